/* Normal modes. */
#pragma once

#include "control/design/linear.h"
#include "numeric/eigen.h"

/* The small oscillations of a system with its damping and drag taken away. Start from {0}. */
typedef struct {
    int count;
    int width;           /* of a shape: cart_x if there is a cart, then each angle */
    double *frequencies; /* rad/s, ascending */
    double *shapes;      /* one after another; the largest angle is ±1, and the first that moves is positive */
    int falling;         /* motions that grow instead of oscillating */
    double *growth;      /* their rates (1/s), ascending */
} normal_modes;

/* `cart` is as a model has it. Free the modes whatever the result. */
pnd_status normal_modes_find(const eigen_solver *eigen, const linear_plant *plant, bool cart, normal_modes *modes,
                             pnd_error *error);
void normal_modes_free(normal_modes *modes);
