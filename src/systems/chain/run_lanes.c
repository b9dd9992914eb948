#include "systems/chain/run_lanes.h"

#include "integrate/step_size.h"
#include "numeric/instruction_set.h"

chain_form chain_form_of(const system_model *model) {
    const chain_model *chain = chain_of(model);
    return (chain_form){chain_shape_of(chain), chain->drive_x != 0 || chain->drive_y != 0,
                        degree_for(model->solver.tolerance)};
}

static bool is_plain(const system_model *model) {
    return model->solver.method == METHOD_TAYLOR && model->guard_count == 0 && !model->disturbance.acts;
}

bool chain_has_form(const system_model *model, chain_form form) {
    chain_form own = chain_form_of(model);
    chain_shape a = own.shape, b = form.shape;
    return is_plain(model) && own.shaken == form.shaken && own.degree == form.degree && a.links == b.links &&
           a.joint == b.joint && a.cart == b.cart && a.driven == b.driven && a.damped == b.damped &&
           a.dragged == b.dragged && shape_is_short(a) == shape_is_short(b);
}

#ifdef X86_KERNELS
static step_lanes *make_steps(const system_model *model) {
    bool taken = is_plain(model) && shape_is_short(chain_shape_of(chain_of(model)));
    return taken && instructions_available(INSTRUCTIONS_AVX2) ? chain_step_lanes_avx2(model) : NULL;
}

static carry_lanes *make_carries(const system_model *model) {
    return is_plain(model) && instructions_available(INSTRUCTIONS_AVX2) ? chain_carry_lanes_avx2(model) : NULL;
}

const struct run_lane_makers chain_run_lanes = {make_steps, make_carries};
#else
const struct run_lane_makers chain_run_lanes = {0};
#endif
