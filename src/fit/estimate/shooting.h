/* Multiple shooting with intervals of one length: minimise Σₖ |rₖ(stateₖ, p)|² over each interval's start state and the
 * parameters p. The intervals need not join up, so the work grows in step with the recording. */
#pragma once

#include "fit/estimate/interval.h"
#include "fit/estimate/symmetry.h"

typedef struct {
    shooting_interval *intervals;
    size_t count;
    double length; /* s, their mean */
    parameters estimate;
} multiple_shooting;

/* Cuts the first `rows` rows into intervals of at least `length` seconds, where gaps allow. They take their states from
 * `before`, or with NULL from the measurements. Free it whatever the result. */
pnd_status shooting_open(fit_problem *fit, multiple_shooting *made, size_t rows, double length,
                         const parameters *estimate, const multiple_shooting *before);
/* The same intervals for another problem on the same rows. */
pnd_status shooting_copy(fit_problem *fit, multiple_shooting *made, const parameters *estimate,
                         const multiple_shooting *from);
void shooting_free(multiple_shooting *of);

/* Improves the estimate until the sum of squares falls by less than the share `tolerance`. */
pnd_status shooting_solve(fit_problem *fit, multiple_shooting *of, double tolerance);

/* Takes as lost the single measurements that lie far off the model, and takes back any that no longer do. */
pnd_status shooting_drop_outliers(fit_problem *fit, multiple_shooting *of, bool *dropped);

typedef struct {
    double rms[MAX_CHANNELS]; /* of each channel */
    double counts[MAX_CHANNELS];
    double autocorrelation;    /* of each residual with the next */
    double relative_rms;       /* √(Σ (residual/spread)² / degrees of freedom) */
    double degrees_of_freedom; /* measurements beyond the numbers fitted */
} residual_summary;

/* `modelled` may be NULL, or has room for a value a row for each channel. */
residual_summary shooting_residuals(fit_problem *fit, const multiple_shooting *of, double *const *modelled);

/* σ²(JᵀJ)⁻¹: the covariance of moves of the parameters, `count` by `count`, were the residuals independent. Moves along
 * `found` are left out of it. */
pnd_status shooting_covariance(fit_problem *fit, multiple_shooting *of, double *covariance, symmetries *found);

/* The most that an interval amplifies a change of its start state, as an RMS over its rows. */
double shooting_amplification(fit_problem *fit, const multiple_shooting *of);

/* The interval that fits worst, if its RMS residual is far more `times` the usual one; or NULL. */
const shooting_interval *shooting_odd_interval(const fit_problem *fit, const multiple_shooting *of, double *times);

/* The median over the intervals. */
double shooting_typical_mean_square(const fit_problem *fit, const multiple_shooting *of);
