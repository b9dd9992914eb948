/* One trajectory of a chain, a solver step at a time. It has the same bits on every platform, and only creating it
 * allocates. Reading never changes the trajectory, but only one thread may read at a time. */
#pragma once

#include "systems/chain/model.h"

#define CHAIN_MAX_DEGREE 20
#define CHAIN_MAX_STEPS_PER_SECOND 1e7

typedef struct chain_motion chain_motion;

/* The motion reads `model`, which must outlive it. It starts at t = 0, hanging at rest. */
pnd_status chain_motion_create(const chain_model *model, chain_motion **motion, pnd_error *error);
void chain_motion_free(chain_motion *motion);
const chain_model *chain_motion_model(const chain_motion *motion);

/* Starts afresh from a finite state, taking up any change to the model. The present step is then empty: it begins and
 * ends at t. */
void chain_motion_place(chain_motion *motion, double t, const double *state);

/* Takes the step after the present one, with u held. It ends no later than `limit`, which must lie past the present
 * step's end and may be INFINITY; a step that reaches the limit ends exactly on it. Gives PND_BLEW_UP or PND_STALLED
 * on failure, leaving an empty step at the last good time. */
pnd_status chain_motion_step(chain_motion *motion, double u, double limit, pnd_error *error);

/* The present step: its times (s) and its u. */
double chain_motion_begin(const chain_motion *motion);
double chain_motion_end(const chain_motion *motion);
double chain_motion_input(const chain_motion *motion);
/* Its length (s) before any cut. */
double chain_motion_span(const chain_motion *motion);

/* The motion at a time inside the present step, ends included. The points are as for chain_points. */
void chain_motion_state(const chain_motion *motion, double t, double *state);
void chain_motion_points(const chain_motion *motion, double t, double *points);
chain_energy chain_motion_energy(const chain_motion *motion, double t);

/* Writes one component of the state over the present step, in ascending powers of t - begin, and returns the degree.
 * The fixed-step methods give a cubic through both ends. */
int chain_motion_polynomial(const chain_motion *motion, int component, double coefficients[CHAIN_MAX_DEGREE + 1]);

/* If friction, not the motion itself, is what keeps the steps very short: the key to lower, such as "chain.damping".
 * Otherwise NULL. */
const char *chain_motion_stiffness(const chain_motion *motion);
