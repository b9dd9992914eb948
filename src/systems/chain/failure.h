/* Why a run crawls or stopped. Each `step` is the length (s) of the last one tried. */
#pragma once

#include "systems/chain/model.h"

/* The key whose friction keeps steps this short, or NULL. */
const char *failure_stiff_key(const chain_model *model, double step);

pnd_status failure_blew_up(const chain_model *model, double t, pnd_error *error);
pnd_status failure_stalled(const chain_model *model, double t, double step, pnd_error *error);
