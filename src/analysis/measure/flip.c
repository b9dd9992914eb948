/* The flip measure: how long an angle takes to reach the top. */
#include "analysis/measure/measures.h"

#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

/* When, in the present segment but not before `from`, an angle first reaches the top; inf if it does not. One that has
 * not flipped yet lies between the two tops on either side of its start. */
static double flip_in_segment(const system_motion *motion, int variable, double from, double start) {
    dense_output angle;
    from = fmax(from, motion->begin);
    if (!dense_read(&angle, motion, variable, from, motion->end))
        return INFINITY;
    double hanging = start - wrap_angle(start);
    double first = angle.from > 0 ? polynomial_at(angle.terms, angle.degree, angle.from) : angle.terms[0];
    if (first >= hanging + PI || first <= hanging - PI)
        return from;
    return dense_first_exit(&angle, hanging, PI);
}

static pnd_status begin_watch(measurement *self, int link, long *budget, pnd_error *error) {
    TRY(measurement_open_sim(self, error));
    if (link >= model_angle_count(sim_model(self->sim)))
        return FAIL(error, PND_BAD_SCENE, "the scene has no link %d", link + 1);
    while (sim_time(self->sim) < self->plan.skip) {
        seat_pass_over(self->seat, self->plan.skip, -1);
        TRY(measurement_step(self, self->plan.skip, budget, error));
    }
    int size = sim_state_size(self->sim);
    if (!(self->angles = malloc((size_t)size * sizeof *self->angles)))
        return FAIL_NO_MEMORY(error);
    vector_copy(size, sim_state(self->sim), self->angles);
    return PND_OK;
}

static pnd_status advance_flip(measurement *self, long *budget, measured *result, pnd_error *error) {
    int link = self->plan.chosen[self->stage].link;
    if (!self->angles)
        TRY(begin_watch(self, link, budget, error));
    const system_model *model = sim_model(self->sim);
    double skip = self->plan.skip, end = skip + self->plan.time, flip = INFINITY;
    while (isinf(flip) && sim_time(self->sim) < end) {
        TRY(measurement_step(self, end, budget, error));
        for (int i = 0, angle = 0; i < model->size; i++)
            if (model->variables[i].periodic && (angle++ == link || link == FLIP_ANY_ANGLE))
                flip = fmin(flip, flip_in_segment(sim_motion(self->sim), i, skip, self->angles[i]));
    }
    result->value = flip <= end ? flip - skip : INFINITY;
    return PND_OK;
}

const map_measure map_flip = {"flip", "time to flip", "s", MAP_TIMES, 1024, .even = true, .advance = advance_flip};
