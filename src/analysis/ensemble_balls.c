/* Balls that share one room. */
#include "analysis/ensemble_flock.h"

#include "systems/ball/motion.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    flock base;
    ball_motion ball[];
} ball_copies;

static void destroy(flock *base) {
    ball_copies *self = (ball_copies *)base;
    for (int copy = 0; copy < base->groups; copy++)
        ball_motion_free(&self->ball[copy]);
    free(self);
}

static pnd_status create(const flock_origin *origin, flock **made, pnd_error *error) {
    ball_copies *self = calloc(1, sizeof *self + (size_t)origin->count * sizeof(ball_motion));
    if (!self)
        return FAIL_NO_MEMORY(error);
    self->base = (flock){&ball_flock, origin->count, origin->count, .step_cost = 1, .point_count = 1, .t = origin->t};
    *made = &self->base;
    for (int copy = 0; copy < origin->count; copy++) {
        double state[BALL_STATE_SIZE];
        flock_origin_state(origin, copy, state);
        TRY(ball_motion_prepare(&self->ball[copy], origin->scene, self->ball[0].room, error));
        TRY(blame_copy(copy, ball_motion_place(&self->ball[copy], origin->t, state, error), error));
    }
    return PND_OK;
}

static pnd_status advance(flock *base, int copy, int worker, double t, long *steps, pnd_error *error) {
    (void)worker;
    ball_motion *ball = &((ball_copies *)base)->ball[copy];
    for (; ball->end <= t; --*steps) {
        if (*steps <= 0)
            return PND_BUSY;
        TRY(blame_copy(copy, ball_motion_next(ball, error), error));
    }
    return PND_OK;
}

static void read_state(flock *base, int copy, double *state) {
    const ball_motion *ball = &((ball_copies *)base)->ball[copy];
    ball_motion_state(ball, fmax(base->t, ball->begin), state);
}

static void read_row(flock *base, int copy, double *row) {
    row[0] = base->t;
    read_state(base, copy, row + 1);
    row[1 + BALL_STATE_SIZE] = ball_energy(&((ball_copies *)base)->ball[copy], row + 1);
}

static void read_points(flock *base, int copy, double *points) {
    double state[BALL_STATE_SIZE];
    read_state(base, copy, state);
    points[0] = state[0];
    points[1] = state[1];
}

const flock_kind ball_flock = {create, destroy, advance, read_state, read_row, read_points, NULL};
