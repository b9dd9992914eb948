#include "fit/estimate/symmetry.h"

#include <stdlib.h>

#include "numeric/elementary.h"
#include "numeric/matrix.h"

#define PROBES 24         /* states at which the accelerations are compared */
#define UNNOTICEABLE 1e-6 /* a relative change of the accelerations, for a move of one */

typedef double accelerations[PROBES * MAX_FIT_LINKS];

/* Every variant is probed at the same states and times. */
static pnd_status probe(const problem *fit, const variant *of, double *out) {
    dynamics *equations = dynamics_create(of->compiled);
    if (!equations)
        return FAIL_NO_MEMORY(fit->error);
    random_stream random = {7};
    for (int i = 0; i < PROBES; i++) {
        double state[MAX_STATE], derivative[MAX_STATE];
        for (int j = 0; j < fit->size; j++)
            state[j] = random_between(&random, -1, 1) * (j % 2 ? 1 / fit->time_scale : PI);
        dynamics_derivative(equations, of->clock + random_between(&random, 0, 10 * fit->time_scale), state, 0,
                            derivative);
        for (int link = 0; link < fit->links; link++)
            out[i * fit->links + link] = derivative[2 * link + 1];
    }
    free(equations);
    return PND_OK;
}

pnd_status symmetries_find(const problem *fit, uint64_t held, symmetries *found) {
    int count = fit->offsets_at < 0 ? fit->count : fit->offsets_at, size = PROBES * fit->links;
    accelerations base, changes[MAX_FREE + 1];
    *found = (symmetries){0};
    TRY(probe(fit, &fit->base, base));
    for (int i = 0; i < count; i++) {
        TRY(probe(fit, &fit->nudged[i], changes[i]));
        for (int j = 0; j < size; j++)
            changes[i][j] = held >> i & 1 ? 0 : (changes[i][j] - base[j]) / fit->nudges[i];
    }
    double overlaps[MAX_UNKNOWNS * MAX_UNKNOWNS], vectors[MAX_UNKNOWNS * MAX_UNKNOWNS], strengths[MAX_UNKNOWNS];
    double whole = vector_dot(size, base, base);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            overlaps[i * count + j] = vector_dot(size, changes[i], changes[j]);
    if (count > 0)
        matrix_symmetric_eigen(count, overlaps, strengths, vectors);
    for (int i = 0; i < count && strengths[i] <= UNNOTICEABLE * UNNOTICEABLE * whole; i++)
        vector_copy(count, &vectors[i * count], found->directions[found->count++]);
    return PND_OK;
}
