/* Tangent vectors through a control loop. After the change in the rig's state, a vector holds the change in the u that
 * acts, in the law's memory, and in each u that control.delay keeps waiting. */
#pragma once

#include "base/watcher.h"
#include "sim/loop.h"
#include "systems/chain/dynamics.h"

typedef struct {
    control_loop loop;
    int size;       /* of a vector */
    double unit;    /* of u in a vector, so that it weighs about as much as an angle */
    double runaway; /* rad/s: a link this fast has been driven out of all bounds */
    double *state;  /* the rig's; the start of the working space */
    double *slopes, *by_input, *carried;
    bool smooth; /* whether the vectors passed through the last tick */
} loop_tangents;

/* How many numbers a vector has beyond the rig's state. */
int loop_tangents_extra(const pnd_scene *scene);

/* `outside` is as for sim_create. Start from {0}, and free whatever the result. */
pnd_status loop_tangents_init(loop_tangents *self, const pnd_scene *scene, const chain_model *model, law *outside,
                              int count, pnd_error *error);
void loop_tangents_free(loop_tangents *self);

/* Does the tick at the end of the motion's present step. `progress` may be NULL. */
pnd_status loop_tangents_tick(loop_tangents *self, const chain_motion *motion, double *vectors, int count,
                              const watcher *progress, pnd_error *error);

/* As chain_carry, over the whole of the present step. */
void loop_tangents_carry(loop_tangents *self, chain_dynamics *dynamics, const chain_motion *motion, double *vectors,
                         int count);
