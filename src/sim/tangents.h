/* Tangent vectors that follow a sim, control loop and all. Under a law, after the change in the state, a vector holds
 * the change in the u that acts, in the law's memory, and in each u that control.delay keeps waiting. */
#pragma once

#include "sim/loop.h"
#include "system/motion.h"

typedef struct {
    tangent_set set;
    bool differentiable; /* whether the law had a derivative at its last tick. Until then the vectors stand still */
    bool carried_apart;  /* their owner takes them along each step, and the sim only through ticks */
    double *reading, *slopes;
} sim_tangents;

/* Makes `count` vectors of zeros. Close them whatever the result. */
pnd_status tangents_open(sim_tangents *self, const system_model *model, const control_loop *loop, int count,
                         pnd_error *error);
void tangents_close(sim_tangents *self);

/* Takes them through the tick that the loop has just done at time t. `previous` is the law's output before it. */
pnd_status tangents_tick(sim_tangents *self, const control_loop *loop, double t, double previous, pnd_error *error);
