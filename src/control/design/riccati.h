/* The algebraic Riccati equation for one input, by the structure-preserving doubling algorithm.
 * Each link that is added makes the solution some thousand times worse conditioned, so it works to 32 digits. */
#pragma once

#include "control/design/linear.h"

/* Finds the u = -gain·state that minimises the integral, or for a sampled plant the sum, of Σ q[i]·state[i]² + r·u².
 * Unless NULL, `cost` gets the matrix P of the least cost stateᵀ·P·state. Gives PND_NO_SOLUTION if no feedback brings
 * every motion to rest within `patience` seconds. */
pnd_status riccati_solve(const linear_plant *plant, const double *q, double r, double patience, double *gain,
                         double *cost, pnd_error *error);
