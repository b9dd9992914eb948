/* Copies of any system, one motion each. */
#include "sim/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    lane_store base;
    int count;
    system_motion *motions[];
} motion_store;

static system_motion *motion_of(lane_store *base, int copy) {
    return ((motion_store *)base)->motions[copy];
}

static void destroy(lane_store *base) {
    for (int copy = 0; copy < ((motion_store *)base)->count; copy++)
        motion_free(motion_of(base, copy));
    free(base);
}

static pnd_status create(const lane_request *request, lane_store **made, pnd_error *error) {
    motion_store *self = calloc(1, sizeof *self + (size_t)request->count * sizeof(system_motion *));
    if (!self)
        return FAIL_NO_MEMORY(error);
    *self = (motion_store){{&motion_lane_ops, 1}, request->count};
    *made = &self->base;
    for (int copy = 0; copy < request->count; copy++)
        if (!(self->motions[copy] = motion_create(request->models[request->model_count > 1 ? copy : 0])))
            return FAIL_NO_MEMORY(error);
    return PND_OK;
}

static pnd_status place(lane_store *base, int copy, double t, const double *state, pnd_error *error) {
    return motion_place(motion_of(base, copy), t, state, error);
}

static pnd_status advance(lane_store *base, int copy, int worker, lane_goal *goal, pnd_error *error) {
    (void)worker;
    system_motion *motion = motion_of(base, copy);
    goal->failed = copy;
    while (motion->end < goal->t || (motion->end == goal->t && motion->ends_in_event && motion->end < goal->limit)) {
        if (goal->steps <= 0)
            return PND_BUSY;
        goal->steps--;
        TRY(motion_step(motion, goal->u ? *goal->u : 0, goal->limit, error));
    }
    return PND_OK;
}

/* A copy that is ahead of the others is read where its segment begins. */
static const double *augmented_at(system_motion *motion, double t) {
    return motion_read(motion, fmax(t, motion->begin));
}

static void read_state(lane_store *base, int copy, double t, double *state) {
    system_motion *motion = motion_of(base, copy);
    memcpy(state, augmented_at(motion, t), (size_t)motion->model->size * sizeof *state);
}

static void read_points(lane_store *base, int first, int count, double t, double *points) {
    for (int copy = first; copy < first + count; copy++) {
        system_motion *motion = motion_of(base, copy);
        motion->model->system->points(motion->model, t, augmented_at(motion, t), points);
        points += 2 * motion->model->point_count;
    }
}

const lane_ops motion_lane_ops = {create, destroy, place, advance, read_state, .points = read_points};
