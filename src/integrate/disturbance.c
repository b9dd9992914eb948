/* A segment ends at the disturbance's time. The impulse belongs to that end, so whatever reads the state there sees it
 * after the blow, and a motion that is placed there or later is not struck again. */
#include "integrate/dynamics.h"
#include "numeric/matrix.h"

#include <stdlib.h>

/* `struck` gets the state after the impulse, and may be NULL. */
static pnd_status strike(const system_model *model, const double *state, double impulse, double *struck,
                         tangent_set *tangents, pnd_error *error) {
    dynamics *equations = dynamics_create(model);
    double *after = malloc((size_t)model->size * sizeof *after);
    bool made = equations && after;
    if (made) {
        vector_copy(model->size, state, after);
        dynamics_strike(equations, model->disturbance.time, after, impulse, tangents);
    }
    if (made && struck)
        vector_copy(model->size, after, struck);
    free(equations);
    free(after);
    return made ? PND_OK : FAIL_NO_MEMORY(error);
}

static pnd_status strike_start(const system_model *model, double *state, double sign, pnd_error *error) {
    const disturbance *by = &model->disturbance;
    return by->impulse != 0 && by->time == 0 ? strike(model, state, sign * by->impulse, state, NULL, error) : PND_OK;
}

pnd_status disturbance_start(const system_model *model, double *state, pnd_error *error) {
    return strike_start(model, state, 1, error);
}

pnd_status disturbance_undo_start(const system_model *model, double *state, pnd_error *error) {
    return strike_start(model, state, -1, error);
}

pnd_status disturbance_step(system_motion *motion, double u, double limit, pnd_error *error) {
    const system_model *model = motion->model;
    const disturbance *by = &model->disturbance;
    if (motion->end >= by->time)
        return motion->ops->step(motion, u + by->force, limit, error);
    TRY(motion->ops->step(motion, u, limit < by->time ? limit : by->time, error));
    if (motion->end < by->time || by->impulse == 0)
        return PND_OK;
    double *state = malloc((size_t)model->size * sizeof *state);
    pnd_status status =
        state ? strike(model, motion_read(motion, by->time), by->impulse, state, NULL, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        motion->ops->replace_end(motion, state);
    free(state);
    return status;
}

pnd_status disturbance_carry(system_motion *motion, tangent_set *tangents, pnd_error *error) {
    const disturbance *by = &motion->model->disturbance;
    if (by->impulse == 0)
        return PND_OK;
    return strike(motion->model, motion_read(motion, by->time), by->impulse, NULL, tangents, error);
}
