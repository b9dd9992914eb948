/* The control loop round a law: ticks, sensors, clipping and delay. */
#pragma once

#include "control/estimate/estimator.h"
#include "control/law.h"
#include "numeric/grid.h"
#include "numeric/random.h"

typedef struct {
    law *law; /* NULL when nothing is in control */
    bool owns_law;
    law_id choice;

    time_grid ticks;
    double tick;      /* the index of the next one */
    double tick_time; /* s; infinite without a law */
    double limit;
    sensor_set *sensors;
    estimator *estimator; /* NULL unless a built-in law lacks some sensors */
    random_stream random;

    double acting;   /* the u in force */
    double previous; /* the law's last output, clipped */
    double *waiting; /* a ring of `delay` outputs that have yet to act */
    int delay, oldest;

    int state_size;
    double *reading; /* as the law is given it */
    bool asked;      /* the law is busy with `reading` */
} control_loop;

/* Takes a scene's control keys at time `now`; start from {0}. A law that was already in charge keeps its memory.
 * `outside` replaces control.law and stays the caller's. A failure changes nothing. */
pnd_status loop_configure(control_loop *loop, const pnd_scene *scene, law *outside, int state_size, double now,
                          pnd_error *error);
void loop_free(control_loop *loop);

/* Makes a loop that was copied bytewise hold its own memory and law. An outside law stays shared. A loop that fails can
 * still be freed. */
pnd_status loop_detach(control_loop *loop, pnd_error *error);

/* A time that falls short of a tick by rounding alone counts as the tick, so that its row has the new u. */
static inline bool loop_is_due(const control_loop *loop, double t) {
    return t >= loop->tick_time * (1 - 0x1p-50);
}

/* Leaves out the ticks before `now`. */
void loop_skip(control_loop *loop, double now);

/* The delay line, at the present tick: puts a value into a ring of `delay` numbers, and gives the one that has waited
 * that long. */
double loop_delay(const control_loop *loop, double *ring, double entering);

/* The state as the law took it to be at its last tick; NULL without a law. A law from outside has NaN where it has no
 * sensor. */
const double *loop_estimate(const control_loop *loop);

/* Does the tick that is due, given the true state. May give PND_BUSY. */
pnd_status loop_tick(control_loop *loop, const double *state, pnd_error *error);
