/* A smooth system's equations of motion and their derivatives, from the same recurrence as its trajectory and with the
 * same bits on every platform. Only creating allocates. */
#pragma once

#include "system/motion.h"

/* A tangent's terms are larger than the motion's. Allowing for that lets one series span the motion's step. */
static inline double tangent_allowance(double tolerance) {
    return __builtin_fmin(256 * tolerance, __builtin_fmax(1e-6, tolerance));
}

typedef struct dynamics dynamics; /* working space, for one thread */

/* NULL when out of memory. The model must outlive it. Release it with free(). */
dynamics *dynamics_create(const system_model *model);

/* state' = f(t, state, u). */
void dynamics_derivative(dynamics *self, double t, const double *state, double u, double *derivative);

/* a[i·size + j] = ∂f[i]/∂state[j] and b[i] = ∂f[i]/∂u. */
void dynamics_jacobians(dynamics *self, double t, const double *state, double u, double *a, double *b);

/* Takes a state, and tangents unless they are NULL, through an impulse where u acts: the rates gain impulse·∂f/∂u. */
void dynamics_strike(dynamics *self, double t, double *state, double impulse, tangent_set *tangents);

/* Carries tangents for `time` s from an augmented state. A fixed-step method reads inside one step of length `span`. */
void dynamics_carry(dynamics *self, double t, const double *augmented, double u, double time, double span,
                    tangent_set *tangents);

/* Takes them through a guard's event, given the augmented states on both sides of it. */
void dynamics_cross(dynamics *self, double t, const double *before, const double *after, double u, int guard,
                    tangent_set *tangents);
