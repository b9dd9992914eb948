/* A fit with windows of one length. Each window finds its own start state for whatever values are tried, and MINPACK
 * moves the values alone, so the work grows in step with the recording. */
#pragma once

#include "fit/estimate/interval.h"
#include "fit/estimate/symmetry.h"

typedef struct {
    window *windows;
    size_t count;
    double length; /* s, their mean */
    values now;
} stage;

/* Cuts the first `rows` rows into windows of at least `length` seconds, where gaps allow. They take their states from
 * `before`, or with NULL from the measurements. Free the stage whatever the result. */
pnd_status stage_open(problem *fit, stage *made, size_t rows, double length, const values *now, const stage *before);
void stage_free(stage *of);

/* Improves the values until the sum of squares falls by less than the share `gain`. */
pnd_status stage_solve(problem *fit, stage *of, double gain);

/* Takes as lost the single measurements that lie far off the model, and takes back any that no longer do. */
pnd_status stage_drop_slips(problem *fit, stage *of, bool *dropped);

typedef struct {
    double rms[MAX_FIT_LINKS]; /* of each channel */
    double counts[MAX_FIT_LINKS];
    double persistence; /* the correlation of each residual with the next */
    double misfit;      /* RMS over the channels' spreads, allowing for what the fit absorbs */
    double freedom;     /* measurements beyond the numbers fitted */
} residual_summary;

/* `modelled` may be NULL, or has room for a value a row for each channel. */
residual_summary stage_residuals(problem *fit, const stage *of, double *const *modelled);

/* The covariance of moves of the values, `count` by `count`, were the residuals independent. Moves along `found` are
 * left out of it. */
pnd_status stage_covariance(problem *fit, stage *of, double *covariance, symmetries *found);

/* The most that a window magnifies a change of its start state, as an RMS over its rows. */
double stage_magnification(problem *fit, const stage *of);

/* The median of the windows' levels. */
double stage_typical_level(const problem *fit, const stage *of);
