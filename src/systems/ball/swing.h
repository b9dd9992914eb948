/* A ball whose centre follows a circle, as a pendulum does: round a vertex, or along an arc. Each segment is one step
 * of a Taylor series. */
#pragma once

#include "systems/ball/motion.h"

#define SWING_ORDER 20

static inline bool is_swinging(ball_mode mode) {
    return mode == BALL_PIVOT || mode == BALL_SWING;
}

/* Round a vertex, x and y are the normal's, and w is its clockwise rate. Along an arc of curvature k, after a turn of
 * a, x is sin(a)/k and y is (1 - cos a)/k², which stay exact as k goes to zero; w is the speed. Either way the centre's
 * place is linear in x and y. */
typedef struct {
    bool round_vertex;
    planar base, normal; /* the vertex, or else the centre's first place; and the first normal */
    double body, curvature;
    double unit, step; /* the series' unit of time (s), and how many of them it holds for */
    double x[SWING_ORDER + 1], y[SWING_ORDER + 1], w[SWING_ORDER + 1];
} swing_series;

void swing_expand(const ball_motion *motion, swing_series *series);
/* At a time in the series' units. */
planar swing_centre(const swing_series *series, double time);

ball_path swing_after(const ball_motion *motion, double time);

/* How small changes of the distance and speed along the way, at the segment's start, have grown after `time`:
 * {distance by distance, distance by speed, speed by distance, speed by speed}. */
void swing_growth(const ball_motion *motion, double time, double growth[4]);

/* Sets the motion's `duration` and `target`: to the end of the step, or sooner if the ball lifts off, passes from its
 * support to the next or meets something else. */
void swing_find_end(ball_motion *motion);
