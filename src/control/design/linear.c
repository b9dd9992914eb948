#include "control/design/linear.h"

#include "integrate/dynamics.h"
#include "numeric/matrix.h"
#include "system/system.h"

#include <math.h>
#include <stdlib.h>

#define BESIDE 1e-8 /* of a variable's scale */
#define KINKED 1e-3 /* a change of slope across that, over the greatest slope */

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

/* The slopes a little to one side of the pose, in the model's units. */
static void slopes_beside(const system_model *model, dynamics *equations, bool goal, double side, double *state,
                          linear_plant *plant) {
    for (int i = 0; i < model->size; i++) {
        const state_variable *each = &model->variables[i];
        state[i] = (goal ? each->goal : each->rest) + side * each->scale / (i + 1.37);
    }
    dynamics_jacobians(equations, 0, state, side * model->units.input, plant->a, plant->b);
    linear_plant_scale(plant, model);
}

bool linear_plant_has_kink(const system_model *model, bool goal) {
    if (!model->system->check_pose) /* only a system with formulas has kinks */
        return false;
    int n = model->size;
    double *work = calloc((size_t)n * (2 * n + 3), sizeof *work);
    dynamics *equations = dynamics_create(model);
    bool kinked = false;
    if (work && equations) {
        linear_plant ahead = {n, work, work + n * n, 0}, behind = {n, ahead.b + n, ahead.b + n + n * n, 0};
        slopes_beside(model, equations, goal, BESIDE, behind.b + n, &ahead);
        slopes_beside(model, equations, goal, -BESIDE, behind.b + n, &behind);
        vector_add(n * n, -1, ahead.a, behind.a);
        vector_add(n, -1, ahead.b, behind.b);
        kinked = vector_peak(n * n, behind.a) > KINKED * vector_peak(n * n, ahead.a) ||
                 vector_peak(n, behind.b) > KINKED * fmax(vector_peak(n, ahead.b), KINKED / model->units.input);
    }
    free(work);
    free(equations);
    return kinked;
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
