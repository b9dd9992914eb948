/* Normal modes and closed-loop poles, through LAPACK. */
#pragma once

#include "control/design/regulator.h"

/* The small oscillations of a chain with its damping and drag taken away. Start from {0}. */
typedef struct {
    int count;
    int width;           /* of a shape: cart_x if there is a cart, then each angle */
    double *frequencies; /* rad/s, ascending */
    double *shapes;      /* one after another; the largest angle is ±1, and the first that moves is positive */
    int falling;         /* motions that grow instead of oscillating */
    double *growth;      /* their rates (1/s), ascending */
} normal_modes;

/* Free the modes whatever the result. */
pnd_status normal_modes_find(const chain_model *model, bool upright, normal_modes *modes, pnd_error *error);
void normal_modes_free(normal_modes *modes);

typedef struct {
    double real, imaginary;
} pole;

/* The poles under regulator_design's gains, slowest first: in 1/s, or as a factor for each period if there is one. */
pnd_status regulator_poles(const chain_model *model, const regulator_weights *weights, double period, pole *poles,
                           pnd_error *error);
