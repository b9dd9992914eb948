/* One shooting window: a stretch of the recording that the model follows from a start state of its own. */
#pragma once

#include "fit/estimate/problem.h"

typedef struct {
    size_t first, end;       /* rows; the end is excluded */
    size_t count;            /* of measurements */
    double state[MAX_STATE]; /* at the first row */
    double squares;          /* the weighted residuals, squared and summed; infinite if the model broke down */
} window;

/* The rows from `first` to `end`, with the state that the measurements themselves suggest. */
window window_over(const problem *fit, size_t first, size_t end);

/* The mean square, allowing for the part that the start state absorbs. */
double window_level(const problem *fit, const window *of);

/* These all go by the base model. */

/* Finds the nearby start state that fits best. */
void window_settle(problem *fit, window *of);
/* Also looks further off, until the level is below `enough`. `before` is the window that precedes it, or NULL. */
void window_search(problem *fit, window *of, const window *before, double enough);

/* The state that the window reaches at a later time. False if the model breaks down. */
bool window_state_at(problem *fit, const window *of, double t, double *state);

/* Calls `visit` for each row with the residual of each channel, model less measurement, unweighted and NaN if lost. */
typedef void window_visitor(void *context, size_t row, const double *residuals);
bool window_walk(problem *fit, const window *of, window_visitor *visit, void *context);

/* The triangle of the window's rows: derivatives by the state (with rates times the pace), the residual, and
 * derivatives by the values. The nudged models must be loaded. */
bool window_slopes(problem *fit, const window *of, qr_factor *jacobian);

/* The largest RMS change of the weighted residuals for a unit move of the start state. */
double window_magnification(problem *fit, const window *of);

/* Moves a state by steps in the units of window_slopes. */
void state_move(const problem *fit, const double *from, const double *move, double *to);
