#include "analysis/chaos/poise.h"

#include "integrate/dynamics.h"
#include "numeric/matrix.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define TIPPED 0.01 /* of a coordinate's scale */

/* It is poised if its derivative is no more than what a few roundings of the start would change it by. A drive may be
 * zero at t = 0 alone, so that is tried at later times too. */
pnd_status poise_begin(poise *self, const system_model *model, const double *start, pnd_error *error) {
    *self = (poise){NULL, INFINITY};
    if (!model->system->smooth)
        return PND_OK;
    int size = model->size;
    dynamics *equations = dynamics_create(model);
    double *slopes = calloc(3 * (size_t)size, sizeof *slopes), drift = 0, blur = 0;
    bool made = equations && slopes;
    for (int trial = 0; made && trial < (model->driven ? 3 : 1); trial++) {
        double *moved = slopes + size, *moved_slopes = moved + size, t = 0.37 * trial * trial * model->units.time;
        for (int i = 0; i < size; i++)
            moved[i] = (1 + 4 * DBL_EPSILON) * start[i];
        dynamics_derivative(equations, t, start, 0, slopes);
        dynamics_derivative(equations, t, moved, 0, moved_slopes);
        for (int i = model->cart; i < size; i++) {
            drift = fmax(drift, fabs(slopes[i]) / model->variables[i].scale);
            blur = fmax(blur, fabs(moved_slopes[i] - slopes[i]) / model->variables[i].scale);
        }
    }
    self->start = drift > 0 && drift <= blur ? start : NULL;
    free(equations);
    free(slopes);
    return made ? PND_OK : FAIL_NO_MEMORY(error);
}

void poise_watch(poise *self, pnd_sim *sim) {
    const system_model *model = sim_model(sim);
    if (sim_motion(sim)->input != 0 || (model->disturbance.acts && sim_time(sim) >= model->disturbance.time))
        self->start = NULL;
    for (int i = model_first_coordinate(model); self->start && i < model->size; i += 2)
        if (fabs(sim_state(sim)[i] - self->start[i]) > TIPPED * model->variables[i].scale)
            *self = (poise){NULL, sim_time(sim)};
}

pnd_status poise_try(const pnd_scene *scene, double time, const watcher *progress, bool *tipped, pnd_error *error) {
    *tipped = false;
    pnd_sim *sim;
    if (law_has(scene, LAW_ACTS) || sim_create(scene, NULL, &sim, NULL) != PND_OK)
        return PND_OK;
    poise self = {NULL, INFINITY};
    double *start = malloc((size_t)sim_state_size(sim) * sizeof *start);
    if (start)
        vector_copy(sim_state_size(sim), sim_state(sim), start);
    pnd_status status = start ? poise_begin(&self, sim_model(sim), start, error) : FAIL_NO_MEMORY(error);
    while (status == PND_OK && self.start && sim_time(sim) < time && sim_step(sim, time, NULL) == PND_OK) {
        poise_watch(&self, sim);
        status = watcher_report(progress, 1, error);
    }
    *tipped = isfinite(self.tipped_at);
    free(start);
    pnd_sim_free(sim);
    return status;
}
