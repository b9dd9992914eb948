/* What the built-in laws need of a mechanism. */
#include "systems/mechanism/mechanism.h"
#include "systems/mechanism/system.h"

static pnd_status check_reach(const system_model *model, pnd_error *error) {
    if (model->input_unit)
        return PND_OK;
    return FAIL(error, PND_BAD_SCENE, "u acts on nothing; add a force that uses it, such as force.%s = u",
                mechanism_parts_of(model)->coordinates[0].name);
}

static void advise_on_reach(const system_model *model, text *advice) {
    (void)model;
    text_append(advice, "Try u in the force on another coordinate, or damping in mechanism.dissipation");
}

static void advise_on_swing(const system_model *model, text *advice) {
    (void)model;
    text_append(advice, "less friction, or a start nearer to the goal");
}

static double input_velocity(const system_model *model, const double *state) {
    return state[2 * mechanism_of(model)->compiled->input_at + 1];
}

const actuator_ops mechanism_actuator = {check_reach, advise_on_reach, advise_on_swing,
                                         .input_velocity = input_velocity};
