/* What the parts of a fit share: the recording, the values being sought, and the models that they make. */
#pragma once

#include "fit/fit.h"
#include "integrate/dynamics.h"
#include "numeric/least_squares.h"
#include "numeric/random.h"
#include "systems/chain/model.h"

#define MAX_STATE (2 * MAX_FIT_LINKS)
#define MAX_UNKNOWNS (MAX_FREE + MAX_FIT_LINKS + 1)
#define NUDGE 1e-7  /* the step of a finite difference, in an unknown's own scale */
#define EXACT 1e-10 /* a weighted RMS residual that is as good as none */

_Static_assert(MAX_STATE + 1 + MAX_UNKNOWNS <= QR_MAX_COLUMNS, "a window's rows must fit a QR factor");

/* The values are the free keys, then the drive's phase at the first row if there is a drive, then each channel's offset
 * if the recording is unsure of its zero. */
typedef struct {
    double at[MAX_UNKNOWNS];
} values;

typedef struct {
    double low, high;
    double natural;   /* a size at which it begins to matter */
    bool logarithmic; /* it must stay above zero, so it moves by factors */
} unknown;

typedef struct {
    system_model *compiled;
    const chain_model *model;
    system_motion *motion;
    double clock; /* s, added to the recording's times to give the drive its phase */
    double offsets[MAX_FIT_LINKS];
} variant;

typedef struct {
    const recording *data; /* points to `kept` */
    recording kept;        /* as given, but with values of its own, from which slips are dropped */
    const recording *given;
    const free_keys *keys;
    pnd_scene *scene;
    int links, size;          /* of the chain, and of its state */
    int hidden;               /* parts of the state that the channels do not give */
    int count;                /* of unknowns */
    int phase_at, offsets_at; /* where these are among the values, or -1 */
    unknown unknowns[MAX_UNKNOWNS];
    values guess;

    double time_scale;             /* s, in which the motion changes much; it scales rates to angles */
    double shortest;               /* s, the first windows */
    double noise[MAX_FIT_LINKS];   /* of each channel, as the recording itself shows it */
    double spread[MAX_FIT_LINKS];  /* how much each varies */
    double weights[MAX_FIT_LINKS]; /* of its residuals */

    variant base;
    variant nudged[MAX_UNKNOWNS];         /* each with one value moved */
    double nudges[MAX_UNKNOWNS];          /* by this much of its scale */
    system_motion *neighbours[MAX_STATE]; /* of the base model, from nudged states */
    random_stream random;

    const watcher *progress;
    double done, goal; /* shares of the whole work: now, and at the end of the present part */
    pnd_error *error;
} problem;

/* Close the problem whatever the result. */
pnd_status problem_open(problem *fit, const pnd_scene *scene, const recording *data, const free_keys *keys,
                        pnd_error *error);
void problem_close(problem *fit);

/* How much value `index` changes for a move of one. */
double problem_scale(const problem *fit, const values *from, int index);
/* Moves each value by a multiple of its scale, stopping at the ends of its range. Bit i of the result is set if value i
 * was stopped. */
uint64_t problem_move(const problem *fit, const values *from, const double *move, values *to);

/* Make the base model, and the nudged ones, take on values. False if no chain can have them. */
bool problem_load(problem *fit, const values *now);
bool problem_load_nudged(problem *fit, const values *now, const values *scales_from);

/* Weighs each channel by the inverse of its variation, as at the start of a fit. */
void problem_reset_weights(problem *fit);
/* The weighted mean square that noise alone would leave. */
double problem_noise_level(const problem *fit);

/* Reports progress after `share` more of what was left of the present part. */
pnd_status problem_report(problem *fit, double share);
