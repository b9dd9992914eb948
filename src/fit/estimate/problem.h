/* What the parts of a fit share: the recording, the parameters being sought, and the models that they make. The
 * residual of channel c in row i is  r = weight[c]·(model's column c at tᵢ + offset[c] - measured). */
#pragma once

#include "fit/fit.h"
#include "numeric/least_squares.h"
#include "system/system.h"

#define MAX_STATE (2 * MAX_CHANNELS) /* each coordinate, and then its rate */
#define MAX_PARAMETERS (MAX_FREE + MAX_CHANNELS + 2)
#define DIFFERENCE_STEP 1e-7 /* of a forward difference, in a number's own scale */
#define EXACT 1e-10          /* a weighted RMS residual that is as good as none */
#define NEGLIGIBLE 1e-6      /* and one that rounding in the solver may explain */

_Static_assert(MAX_STATE + MAX_PARAMETERS + 1 <= QR_MAX_COLUMNS, "an interval's Jacobian must fit a QR factor");

/* The free keys, then the drive's phase at the first row if there is a drive, then the lead of a recorded u, then the
 * offset of each channel that is not a cart's.
 *
 * From row i to the next, u is uᵢ + lead·(uᵢ₊₁ - uᵢ). The lead is 0 for a controller that holds u, ½ for samples of a
 * smooth force, and 1 for a logger that writes u after it has acted. */
typedef struct {
    double at[MAX_PARAMETERS];
} parameters;

typedef struct {
    double low, high;
    double typical;   /* a size at which it begins to matter */
    bool logarithmic; /* it must stay above zero, so it moves by factors */
} parameter_info;

/* The model for one set of parameters. */
typedef struct {
    system_model *model;
    system_motion *motion;
    double clock; /* s, added to the recording's times to give the drive its phase */
    double lead;
    double offsets[MAX_CHANNELS];
} model_instance;

/* A part of the work, which takes the progress from one share of the whole to another. */
typedef struct {
    const watcher *watch;
    double from, to;
} progress_span;

typedef struct {
    const recording *data; /* points to `inliers` */
    recording inliers;     /* as given, but with values of its own, from which outliers are dropped */
    const recording *given;
    const free_keys *keys;
    pnd_scene *scene;
    int size;                                                     /* of the state */
    int unmeasured;                                               /* parts of the state that the channels do not give */
    int count;                                                    /* of parameters */
    int frequency_at, phase_at, lead_at, offset_at[MAX_CHANNELS]; /* where these are among the parameters, or -1 */
    int first_offset;                                             /* or `count` if there is none */
    parameter_info parameter[MAX_PARAMETERS];
    parameters guess;

    double time_scale;             /* s, in which the motion changes much: about a sixth of a swing */
    double state_scale[MAX_STATE]; /* a large change of each variable: 1 rad for an angle */
    double rest[MAX_STATE], rest_readings[MAX_CHANNELS]; /* under the first guess */
    double shortest_interval;                            /* s */
    double noise[MAX_CHANNELS];                          /* of each channel, as the recording itself shows it */
    double spread[MAX_CHANNELS];                         /* how much each varies */
    double weights[MAX_CHANNELS];                        /* of its residuals */
    double input_scale;                                  /* the largest recorded |u| */

    model_instance nominal;
    model_instance perturbed[MAX_PARAMETERS]; /* each with one parameter moved, up to the first offset, */
    double steps[MAX_PARAMETERS];             /* by this much */
    double scales[MAX_PARAMETERS];            /* of this */
    system_motion *neighbours[MAX_STATE];     /* of the nominal model, from perturbed states */
    bool out_of_memory;
    random_stream random;

    progress_span progress;
    double done, goal; /* shares of that: now, and at the end of the present part */
    pnd_error *error;
} fit_problem;

/* Close the problem whatever the result. */
pnd_status problem_open(fit_problem *fit, const pnd_scene *scene, const recording *data, const free_keys *keys,
                        pnd_error *error);
void problem_close(fit_problem *fit);

/* How many parameters, from the first, are in the equations of motion. */
static inline int problem_model_parameters(const fit_problem *fit) {
    return fit->keys->count + (fit->phase_at >= 0);
}

/* A large change of a channel's coordinate, or of its own variable. */
static inline double channel_scale(const fit_problem *fit, int index, bool own) {
    int variable = fit->data->channels[index].variable;
    return variable == NO_VARIABLE ? fit->nominal.model->units.length
                                   : fit->state_scale[own ? variable : variable / 2 * 2];
}

/* How much parameter `index` changes for a move of one. */
double problem_scale(const fit_problem *fit, const parameters *from, int index);
/* p + scale·move, or p·exp(move) if it is logarithmic, kept within its range. Bit i of the result is set if parameter i
 * was stopped at an end. */
uint64_t problem_move(const fit_problem *fit, const parameters *from, const double *move, parameters *to);

/* Make the nominal model, and the perturbed ones, for an estimate. False if the system cannot have it. */
bool problem_load(fit_problem *fit, const parameters *estimate);
bool problem_load_perturbed(fit_problem *fit, const parameters *estimate, const parameters *scales_from);

/* Weights each channel by 1/spread, as at the start of a fit. */
void problem_reset_weights(fit_problem *fit);
/* The weighted mean square that noise alone would leave. */
double problem_noise_mean_square(const fit_problem *fit);

/* Reports progress after `share` more of what was left of the present part. Fails if a load ran out of memory. */
pnd_status problem_report(fit_problem *fit, double share);
