/* Starts that are drawn by chance among the states of one energy. */
#pragma once

#include "system/system.h"

/* These need a model from model_create_with_rest. */

/* Refuses a model that does not keep its energy, or that cannot have this much (J). */
pnd_status energy_start_check(const system_model *model, bool controlled, double energy, pnd_error *error);

/* In these two, `state` has room for an augmented one. */
pnd_status energy_start_draw(const system_model *model, double energy, random_stream *chance, double *state,
                             pnd_error *error);
/* The momentum that is conjugate to the state's variable `rate`. */
double conjugate_momentum(const system_model *model, double *state, int rate);
