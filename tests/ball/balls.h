/* What the tests of a ball's motion share. Each test keeps one `ball`. */
#pragma once

#include "scene/scene.h"
#include "support/check.h"
#include "systems/ball/motion.h"

#include <stdio.h>

#define BOX "0 0, 4 0, 4 3, 0 3"
#define LEDGE "0 3, 2 3, 2 0, 8 0, 8 6, 0 6"
#define SPIKE "-3 -9, 1.9 -9, 2 1, 2.1 -9, 9 -9, 9 4, -3 4"
#define CONCAVE "0 0, 1.5 0.1, 2 0.9, 2.6 -0.2, 4 0.3, 4.2 3, 2 2.2, 0 3"
#define CIRCLE "M -1 0 A 1 1 0 0 1 1 0 A 1 1 0 0 1 -1 0 Z"
#define STADIUM "M -1 -1 L 1 -1 A 1 1 0 0 1 1 1 L -1 1 A 1 1 0 0 1 -1 -1 Z"
#define ELLIPSE "M -2 0 A 2 1 0 0 1 2 0 A 2 1 0 0 1 -2 0 Z"
#define G 9.8

typedef struct {
    double g, r, e, x, y, vx, vy;
} ball_setup;

static inline pnd_status try_ball(ball_motion *ball, const char *room, ball_setup setup, pnd_error *error) {
    pnd_scene *scene = scene_from("world.system=ball world.gravity=%.17g ball.radius=%.17g ball.restitution=%.17g "
                                  "ball.x=%.17g ball.y=%.17g ball.vx=%.17g ball.vy=%.17g",
                                  setup.g, setup.r, setup.e, setup.x, setup.y, setup.vx, setup.vy);
    require(pnd_scene_set(scene, *room == 'M' ? "room.path" : "room.vertices", room, NULL) == PND_OK);
    pnd_status status = ball_motion_prepare(ball, scene, error);
    if (status == PND_OK)
        status = ball_motion_place(ball, 0, (double[]){setup.x, setup.y, setup.vx, setup.vy}, error);
    if (status != PND_OK)
        ball_motion_free(ball);
    pnd_scene_free(scene);
    return status;
}

/* Replaces whatever ball there was. */
static inline void start_ball(ball_motion *ball, const char *room, ball_setup setup) {
    pnd_error error;
    ball_motion_free(ball);
    assert_ok(try_ball(ball, room, setup, &error));
}

#define START(ball, room, ...) start_ball(ball, room, (ball_setup){__VA_ARGS__})

static inline void next_segment(ball_motion *ball) {
    pnd_error error;
    require(ball->mode != BALL_REST);
    assert_ok(ball_motion_next(ball, &error));
}

static inline void next_impact(ball_motion *ball) {
    do
        next_segment(ball);
    while (!ball->hit);
}

/* Returns the number of impacts on the way. */
static inline int run_to(ball_motion *ball, double t, double state[BALL_STATE_SIZE]) {
    int impacts = 0;
    for (; ball->end <= t; impacts += ball->hit)
        next_segment(ball);
    ball_motion_state(ball, t, state);
    return impacts;
}

#define assert_state(state, tolerance, x, y, vx, vy)                               \
    (assert_near((state)[0], x, tolerance), assert_near((state)[1], y, tolerance), \
     assert_near((state)[2], vx, tolerance), assert_near((state)[3], vy, tolerance))
