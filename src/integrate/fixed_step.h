/* The fixed-step methods, for any smooth system. Each leaves its step as a cubic in every variable, to be read as a
 * Taylor step is. A source file first defines STEP_NUMBER: double, or a vector for a group of lanes. */
#pragma once

#include "scene/keys.h"

#define CUBIC_DEGREE 3

typedef STEP_NUMBER step_number;

/* slopes = f(t, state) */
typedef void slope_function(void *context, step_number t, const step_number *state, step_number *slopes);

typedef struct {
    step_number terms[CUBIC_DEGREE + 1]; /* in ascending powers of the time into the step */
    step_number mean_slope;
} cubic;

/* The classical Runge-Kutta method: mean slope = (k1 + 2·k2 + 2·k3 + k4)/6. `slopes` holds k1, and is left with k4. */
static inline void runge_kutta(int size, step_number t, step_number h, slope_function *f, void *context,
                               step_number *trial, step_number *slopes, cubic *of) {
    for (int stage = 1; stage <= 3; stage++) {
        step_number after = stage < 3 ? 0.5 * h : h;
        for (int i = 0; i < size; i++)
            trial[i] = after * slopes[i] + of[i].terms[0];
        f(context, t + after, trial, slopes);
        for (int i = 0; i < size; i++)
            of[i].mean_slope =
                stage < 3 ? of[i].mean_slope + (slopes[i] + slopes[i]) : 1.0 / 6 * (of[i].mean_slope + slopes[i]);
    }
}

/* One step of length h from `state`, which holds each coordinate and then its rate, and is spoilt. `slopes` is working
 * space of the same size. */
static inline void fixed_step(method_id method, int size, step_number t, step_number h, slope_function *f,
                              void *context, step_number *state, step_number *slopes, cubic *of) {
    f(context, t, state, slopes);
    for (int i = 0; i < size; i++) {
        of[i].terms[0] = state[i];
        of[i].terms[1] = of[i].mean_slope = slopes[i];
    }
    if (method == METHOD_RK4)
        runge_kutta(size, t, h, f, context, state, slopes, of);
    step_number per_step = 1 / h;
    for (int i = 0; i < size; i++) {
        /* Hermite's cubic, from the first, mean and last slopes. */
        step_number early = of[i].mean_slope - of[i].terms[1], third = (slopes[i] - of[i].mean_slope) - early;
        of[i].terms[2] = per_step * (early - third);
        of[i].terms[3] = per_step * (per_step * third);
    }
    /* Semi-implicit Euler moves each coordinate at its new rate. */
    for (int i = 0; method == METHOD_SEMI_EULER && i < size; i += 2)
        of[i].terms[1] = h * of[i + 1].terms[1] + of[i].terms[1];
}

/* How much the variable has changed, a time `after` into the step. */
static inline step_number cubic_rise(const cubic *of, step_number after) {
    return ((of->terms[3] * after + of->terms[2]) * after + of->terms[1]) * after;
}
