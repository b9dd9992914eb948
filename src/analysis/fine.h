/* A motion without a law, followed with twice the digits. It is a million times nearer the truth than a run at full
 * precision, and some fifty times slower. */
#pragma once

#include "systems/ball/motion.h"
#include "systems/chain/model.h"

/* A system's own struct begins with this one. */
typedef struct fine_motion fine_motion;
struct fine_motion {
    /* Takes the next step, and returns the time at which it ends; NaN if the motion cannot be followed further. */
    double (*step)(fine_motion *self);
    /* How far a state is from the truth at a time inside the present step: the worst angle, or the ball's position. */
    double (*error)(const fine_motion *self, double t, const double *state);
    void (*destroy)(fine_motion *self);
};

/* These start at t = 0, and give NULL when out of memory. A ball is followed for as long as it flies and bounces. */
fine_motion *fine_chain_create(const chain_model *model, const double *state);
fine_motion *fine_ball_create(const ball_motion *like, const double *state);
