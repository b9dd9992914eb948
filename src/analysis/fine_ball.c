/* The engine finds what the true ball hits next, and Newton's method finds the digits of that impact. */
#include "analysis/fine.h"

#include "numeric/arithmetic/precise.h"

#include <stdlib.h>

#define NEWTON_ROUNDS 3

typedef struct {
    real t;
    plane position, velocity;
} instant;

typedef struct {
    fine_motion base;
    ball_motion scout;
    instant first, last; /* just after the impacts that begin and end the present flight */
} fine_ball;

static plane plane_from(planar a) {
    return (plane){{a.x, a.y}, splat(0)};
}

static real dot(plane a, plane b) {
    return plane_sum(plane_mul_each(a, b));
}

static plane unit(plane a) {
    real square = dot(a, a), guess = constant(1 / sqrt(square.head[0]));
    return plane_scale(mad(scaled(0.5, guess), less(mul(square, guess), guess, constant(1)), guess), a);
}

static instant flown(const fine_ball *ball, real time) {
    plane fall = plane_scale(time, plane_from((planar){0, -ball->scout.gravity}));
    plane mean_velocity = plane_add(ball->first.velocity, plane_scaled(0.5, fall));
    return (instant){add(ball->first.t, time), plane_mad(time, mean_velocity, ball->first.position),
                     plane_add(ball->first.velocity, fall)};
}

static double step(fine_motion *base) {
    fine_ball *ball = (fine_ball *)base;
    ball_motion *scout = &ball->scout;
    ball->first = ball->last;
    vector position = ball->first.position.head, velocity = ball->first.velocity.head;
    if (ball_motion_place(scout, 0, (double[]){position[0], position[1], velocity[0], velocity[1]}, NULL) != PND_OK ||
        scout->mode != BALL_FLIGHT || ball_motion_next(scout, NULL) != PND_OK || !scout->hit)
        return NAN;

    const ball_impact *impact = &scout->impact;
    plane start = plane_from(room_vertex(scout->room, impact->wall));
    plane end = plane_from(room_vertex(scout->room, (impact->wall + 1) % room_wall_count(scout->room)));
    plane normal = plane_turned(1, unit(plane_sub(end, start)));
    real time = constant(impact->t), leaving, change = constant(0);
    for (int round = 0; round <= NEWTON_ROUNDS; round++) {
        time = sub(time, change);
        ball->last = flown(ball, time);
        plane offset = plane_sub(ball->last.position, start);
        normal = impact->at_vertex ? unit(offset) : normal;
        leaving = dot(ball->last.velocity, normal);
        if (impact->t > 0)
            change = mul(sub(dot(offset, normal), constant(scout->radius)), inverse(leaving));
    }
    plane kick = plane_scale(mad(constant(scout->restitution), leaving, leaving), normal);
    ball->last.velocity = plane_sub(ball->last.velocity, kick);
    return fabs(change.head[0]) <= 1e-20 * (1 + impact->t) ? ball->last.t.head[0] : NAN;
}

static double error_of(const fine_motion *base, double t, const double *state) {
    const fine_ball *ball = (const fine_ball *)base;
    plane apart =
        plane_sub(flown(ball, sub(constant(t), ball->first.t)).position, plane_from((planar){state[0], state[1]}));
    return planar_length((planar){apart.head[0], apart.head[1]});
}

static void destroy(fine_motion *base) {
    ball_motion_free(&((fine_ball *)base)->scout);
    free(base);
}

fine_motion *fine_ball_create(const ball_motion *like, const double *state) {
    fine_ball *ball = calloc(1, sizeof *ball);
    if (!ball)
        return NULL;
    ball->base = (fine_motion){step, error_of, destroy};
    ball_motion_copy(&ball->scout, like);
    ball->last =
        (instant){constant(0), plane_from((planar){state[0], state[1]}), plane_from((planar){state[2], state[3]})};
    return &ball->base;
}
