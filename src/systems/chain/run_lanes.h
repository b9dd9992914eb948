/* A chain's lanes for separate runs. There are such for AVX2 alone: narrower vectors gain too little on a single run,
 * which fills those already. */
#pragma once

#include "system/run_lanes.h"
#include "systems/chain/shape.h"

extern const struct run_lane_makers chain_run_lanes;

step_lanes *chain_step_lanes_avx2(const system_model *model);
carry_lanes *chain_carry_lanes_avx2(const system_model *model);

/* Whether a model has the same terms in its equations as a lane's first, and so the same arithmetic. */
typedef struct {
    chain_shape shape;
    bool shaken;
    int degree;
} chain_form;

chain_form chain_form_of(const system_model *model);
bool chain_has_form(const system_model *model, chain_form form);
