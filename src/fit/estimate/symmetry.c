#include "fit/estimate/symmetry.h"

#include "fit/estimate/interval.h"
#include "integrate/dynamics.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <stdlib.h>

#define PROBES 24         /* states at which the accelerations are compared */
#define UNNOTICEABLE 1e-6 /* a relative change of the accelerations, for a move of one */

typedef double accelerations[PROBES * MAX_STATE / 2];

/* Every model is probed from the same states and times. A key may act through events alone, so a model that has them
 * runs for a while first, and its rates count too. */
static pnd_status probe(const fit_problem *fit, const model_instance *of, double *out) {
    dynamics *equations = dynamics_create(of->model);
    if (!equations)
        return FAIL_NO_MEMORY(fit->error);
    random_stream random = {7};
    bool has_events = fit->nominal.model->guard_count > 0;
    for (int i = 0; i < PROBES; i++) {
        double state[MAX_STATE], derivative[MAX_STATE];
        for (int j = 0; j < fit->size; j++)
            state[j] = fit->rest[j] + random_between(&random, -1, 1) * (j % 2 ? 1 : PI) * fit->state_scale[j];
        double t = random_between(&random, 0, 10 * fit->time_scale);
        if (has_events)
            state_advance(fit, of, t - fit->time_scale, t, state);
        double u = fit->data->input ? random_between(&random, -1, 1) * fit->input_scale : 0;
        dynamics_derivative(equations, of->clock + t, state, u, derivative);
        for (int j = 0; j < fit->size; j += 2)
            *out++ = (derivative[j + 1] + (has_events ? state[j + 1] / fit->time_scale : 0)) / fit->state_scale[j];
    }
    free(equations);
    return PND_OK;
}

/* They are the null space of DᵀD, where D = ∂accelerations/∂parameters. */
pnd_status symmetries_find(const fit_problem *fit, uint64_t held, symmetries *found) {
    int count = problem_model_parameters(fit), size = PROBES * fit->size / 2;
    accelerations nominal, changes[MAX_FREE + 1];
    *found = (symmetries){0};
    TRY(probe(fit, &fit->nominal, nominal));
    for (int i = 0; i < count; i++) {
        TRY(probe(fit, &fit->perturbed[i], changes[i]));
        for (int j = 0; j < size; j++)
            changes[i][j] = held >> i & 1 ? 0 : (changes[i][j] - nominal[j]) / fit->steps[i];
    }
    double overlaps[MAX_PARAMETERS * MAX_PARAMETERS], vectors[MAX_PARAMETERS * MAX_PARAMETERS],
        strengths[MAX_PARAMETERS];
    double whole = vector_dot(size, nominal, nominal);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            overlaps[i * count + j] = vector_dot(size, changes[i], changes[j]);
    if (count > 0)
        matrix_symmetric_eigen(count, overlaps, strengths, vectors);
    for (int i = 0; i < count && strengths[i] <= UNNOTICEABLE * UNNOTICEABLE * whole; i++)
        vector_copy(count, &vectors[i * count], found->directions[found->count++]);
    return PND_OK;
}
