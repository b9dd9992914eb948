#include "control/design/linear.h"

#include "integrate/dynamics.h"
#include "numeric/matrix.h"
#include "system/system.h"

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

pnd_status linear_plant_about(const system_model *model, bool goal, linear_plant *plant, pnd_error *error) {
    TRY(linear_plant_create(model->size, plant, error));
    if (model->system->check_pose)
        TRY(model->system->check_pose(model, goal, error));
    double *state = calloc((size_t)model->size, sizeof *state);
    dynamics *equations = dynamics_create(model);
    bool made = state && equations;
    for (int i = 0; made && i < model->size; i++)
        state[i] = goal ? model->variables[i].goal : model->variables[i].rest;
    if (made)
        dynamics_jacobians(equations, 0, state, 0, plant->a, plant->b);
    free(state);
    free(equations);
    return made ? PND_OK : FAIL_NO_MEMORY(error);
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

void linear_plant_scale(linear_plant *plant, const system_model *model) {
    int n = plant->size;
    for (int i = 0; i < n; i++) {
        double factor = (plant->period > 0 ? 1 : model->units.time) / model->variables[i].scale;
        plant->b[i] *= factor;
        for (int j = 0; j < n; j++)
            plant->a[i * n + j] *= factor * model->variables[j].scale;
    }
}

void offset_from_goal(const system_model *model, const double *state, double target, double *offset) {
    for (int i = 0; i < model->size; i++)
        offset[i] = model->cart && i == 0 ? state[i] - target : variable_offset(&model->variables[i], state[i]);
}
