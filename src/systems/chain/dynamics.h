/* The equations of motion and their derivatives, from the same recurrence as the trajectory and with the same bits on
 * every platform. Only creating allocates. */
#pragma once

#include "systems/chain/motion.h"

typedef struct chain_dynamics chain_dynamics; /* working space, for one thread */

/* Every call reads `model` as it then is, so it may be reloaded between calls. */
pnd_status chain_dynamics_create(const chain_model *model, chain_dynamics **dynamics, pnd_error *error);
void chain_dynamics_free(chain_dynamics *dynamics);

/* state' = f(t, state, u). */
void chain_derivative(chain_dynamics *dynamics, double t, const double *state, double u, double *derivative);

/* a[i·size + j] = ∂f[i]/∂state[j] and b[i] = ∂f[i]/∂u. */
void chain_jacobians(chain_dynamics *dynamics, double t, const double *state, double u, double *a, double *b);

/* Carries tangent vectors from the beginning of the motion's present step to t, a time inside it. `vectors` holds
 * `count` of them, one after another, each the size of a state. `by_input`, unless NULL, is one more, which also feels
 * a unit change of u: start it at zero to get ∂state/∂u. A fixed-step method gives the derivative of its own step. */
void chain_carry(chain_dynamics *dynamics, const chain_motion *motion, double t, double *vectors, int count,
                 double *by_input);
