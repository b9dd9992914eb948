/* The recurrence in dual numbers: the working part of chain_jacobians and chain_carry. */
#pragma once

#include "systems/chain/model.h"

typedef struct tangent tangent;

/* NULL when out of memory. Release it with free(). */
tangent *tangent_create(const chain_model *model);

/* Sets where the following calls start from. */
void tangent_start(tangent *work, const chain_model *model, double t, const double *state, double u);

/* Replaces `change`, a change of the state that comes with `input_change` of u, with the change of state'. */
void tangent_derive(tangent *work, double *change, double input_change);
/* Carries it over `time` (s) instead. A fixed-step method takes one step of length `span`, and reads inside it. */
void tangent_carry(tangent *work, double *change, double input_change, double time, double span);
