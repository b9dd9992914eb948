/* Many copies of a scene, spread about its start: a batch, with a control loop for each copy if there is a law. No copy
 * depends on the threads or on which times are asked for. */
#pragma once

#include "base/watcher.h"
#include "control/law.h"
#include "numeric/instruction_set.h"
#include "sim/columns.h"

typedef struct ensemble ensemble;

/* All zero is a good default. */
typedef struct {
    int threads; /* 0 for every core */
    bool draft;  /* single precision, where the scene allows */
    instruction_set lanes;
    /* Makes one copy's outside law, which the ensemble then owns. Without it, a scene that needs one is refused. */
    pnd_status (*make_law)(void *context, const pnd_scene *scene, law **made, pnd_error *error);
    void *law_context;
} ensemble_options;

/* Copies advance level with each other, so a motion that is too fast to follow would have to be followed for every one
 * of them before any reached the limit. This finds that out from the scene's own start, and gives PND_STALLED. */
pnd_status ensemble_scout(const pnd_scene *scene, double time, pnd_error *error);

/* Starts ensemble.count copies at t = 0. The scene is copied. `options` may be NULL. */
pnd_status ensemble_create(const pnd_scene *scene, const ensemble_options *options, ensemble **made, pnd_error *error);
void ensemble_free(ensemble *all);

int ensemble_count(const ensemble *all);
/* The time that every copy has reached, and at which they are read. */
double ensemble_time(const ensemble *all);
/* A sim of the scene, for the names and units of the columns and the size of a state. Do not advance it. */
const pnd_sim *ensemble_sim(const ensemble *all);

/* Moves every copy forward to t. A failure names the copy; after one, only placing, retuning and freeing make sense. */
pnd_status ensemble_advance(ensemble *all, double t, const watcher *progress, pnd_error *error);
/* The same, but gives PND_BUSY, somewhere short of t, once a law is busy or about *budget is spent (it is counted
 * down). A unit is roughly the work of one link through one solver step of a sim, or of one impact. */
pnd_status ensemble_advance_within(ensemble *all, double t, long *budget, pnd_error *error);

/* One copy's columns, as pnd_sim_row gives them, and its state, as sim_state does. */
void ensemble_row(ensemble *all, int copy, double *row);
void ensemble_state(ensemble *all, int copy, double *state);
/* What its other columns come from. It holds until the next call. */
column_moment ensemble_moment(ensemble *all, int copy);
/* A copy's law, or NULL. */
const law *ensemble_law(const ensemble *all, int copy);

/* For drawing: the system's points, for `count` copies from `first`. */
int ensemble_points_per_copy(const ensemble *all);
void ensemble_points(ensemble *all, int first, int count, double *points);

/* Spreads the copies about a new state at the present time, as they were spread about the start. */
pnd_status ensemble_place(ensemble *all, const double *state, pnd_error *error);
/* Goes on from the present time and states under another scene's values. The system and the size of its state must be
 * the same, and the ensemble keys are ignored. A refused scene changes nothing. */
pnd_status ensemble_retune(ensemble *all, const pnd_scene *scene, pnd_error *error);
