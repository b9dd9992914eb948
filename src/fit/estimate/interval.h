/* One interval of multiple shooting: a stretch of the recording that the model follows from a start state of its own.
 * Reports call it a window. */
#pragma once

#include "fit/estimate/problem.h"

typedef struct {
    size_t first, end;       /* rows; the end is excluded */
    size_t count;            /* of measurements */
    double state[MAX_STATE]; /* at the first row */
    double squares;          /* Σ r²; infinite if the model broke down */
} shooting_interval;

/* The rows from `first` to `end`, with the state that the measurements themselves suggest. */
shooting_interval interval_over(const fit_problem *fit, size_t first, size_t end);

/* Σ r² / (measurements - state variables). */
double interval_mean_square(const fit_problem *fit, const shooting_interval *of);

/* These all go by the nominal model. */

/* Finds the nearby start state that fits best. */
void interval_fit_state(fit_problem *fit, shooting_interval *of);
/* Also looks further off, until the mean square is below `enough`. `before` is the interval before, or NULL. */
void interval_search_state(fit_problem *fit, shooting_interval *of, const shooting_interval *before, double enough);

/* The state that the interval reaches at a later time. False if the model breaks down. */
bool interval_state_at(fit_problem *fit, const shooting_interval *of, double t, double *state);

/* Calls `visit` for each row with the residual of each channel, model less measurement, unweighted and NaN if lost. */
typedef void residual_visitor(void *context, size_t row, const double *residuals);
bool interval_residuals(fit_problem *fit, const shooting_interval *of, residual_visitor *visit, void *context);

/* The QR factor of [∂r/∂state, ∂r/∂parameters, r], by moves in their scales. The perturbed models must be loaded. */
bool interval_jacobian(fit_problem *fit, const shooting_interval *of, qr_factor *jacobian);

/* The largest RMS change of the residuals for a unit move of the start state. */
double interval_amplification(fit_problem *fit, const shooting_interval *of);

/* to = from + state_scale·move */
void state_move(const fit_problem *fit, const double *from, const double *move, double *to);
/* Takes a state between two times of the recording. False, with no change, if the model breaks down. */
bool state_advance(const fit_problem *fit, const model_instance *of, double from, double to, double *state);
