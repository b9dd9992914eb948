#include "control/design/linear.h"

#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "systems/chain/dynamics.h"

#include <stdio.h>
#include <stdlib.h>

pnd_status linear_plant_create(int size, linear_plant *plant, pnd_error *error) {
    *plant = (linear_plant){.size = size, .a = calloc((size_t)size * (size + 1), sizeof(double))};
    if (!plant->a)
        return FAIL_NO_MEMORY(error);
    plant->b = plant->a + size * size;
    return PND_OK;
}

void linear_plant_free(linear_plant *plant) {
    free(plant->a);
    *plant = (linear_plant){0};
}

pnd_status linear_plant_about(const chain_model *model, bool upright, linear_plant *plant, pnd_error *error) {
    TRY(linear_plant_create(model->size, plant, error));
    chain_model *still = chain_model_clone(model);
    double *state = calloc((size_t)model->size, sizeof *state);
    chain_dynamics *dynamics = NULL;
    pnd_status status = still && state ? chain_dynamics_create(still, &dynamics, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK) {
        still->drive_omega = still->drive_torque = still->drive_x = still->drive_y = 0;
        for (int link = 0; link < model->links; link++)
            state[chain_angle_index(model, link)] = upright ? PI : 0;
        chain_jacobians(dynamics, 0, state, 0, plant->a, plant->b);
        chain_dynamics_free(dynamics);
    }
    free(state);
    chain_model_free(still);
    return status;
}

pnd_status linear_plant_sample(linear_plant *plant, double period, pnd_error *error) {
    /* A held u is one more state variable, whose rate is zero. */
    int n = plant->size, m = n + 1;
    double *rates = calloc((size_t)3 * m * m, sizeof *rates);
    if (!rates)
        return FAIL_NO_MEMORY(error);
    double *step = rates + m * m;
    for (int i = 0; i < n; i++) {
        vector_add(n, period, plant->a + i * n, rates + i * m);
        rates[i * m + n] = period * plant->b[i];
    }
    matrix_exponential(m, rates, step, step + m * m);
    for (int i = 0; i < n; i++) {
        vector_copy(n, step + i * m, plant->a + i * n);
        plant->b[i] = step[i * m + n];
    }
    plant->period = period;
    free(rates);
    return PND_OK;
}

const char *state_name(const chain_model *model, int index, char out[STATE_NAME_SIZE]) {
    if (model->cart && index < 2)
        (void)snprintf(out, STATE_NAME_SIZE, "cart_%s", index ? "v" : "x");
    else
        (void)snprintf(out, STATE_NAME_SIZE, "%s%d", index % 2 ? "rate" : "angle", index / 2 + !model->cart);
    return out;
}

void offset_from_upright(int size, bool cart, const double *state, double target, double *offset) {
    for (int i = 0; i < size; i += 2) {
        offset[i] = cart && i == 0 ? state[i] - target : wrap_angle(state[i] - PI);
        offset[i + 1] = state[i + 1];
    }
}
