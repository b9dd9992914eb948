/* The engine finds what the true ball hits next, and Newton's method finds the digits of that impact. */
#define ARITHMETIC_DOUBLE_DOUBLE
#include "numeric/arithmetic.h"
#include "systems/ball/contact.h"
#include "systems/ball/system.h"

#include <stdlib.h>

#define NEWTON_ROUNDS 3

typedef struct {
    real t;
    plane position, velocity;
} instant;

typedef struct {
    reference_motion base;
    ball_motion scout;
    plane gravity;
    instant first, last; /* just after the impacts that begin and end the present flight */
} ball_reference;

static real typed(double value) {
    return real_of(splat(value), splat(rounding_of(value, false)));
}

static plane plane_from(planar a) {
    return plane_of(typed(a.x), typed(a.y));
}

static plane exactly(planar a) {
    return dd_of((vector){a.x, a.y});
}

static real dot(plane a, plane b) {
    return plane_sum(plane_mul_each(a, b));
}

static plane unit(plane a) {
    real square = dot(a, a), guess = constant(1 / sqrt(square.high[0]));
    return plane_scale(mad(scaled(reciprocal(2), guess), nmad(mul(square, guess), guess, constant(1)), guess), a);
}

static instant flown(const ball_reference *ball, real time) {
    plane fall = plane_scale(time, ball->gravity);
    plane mean_velocity = plane_add(ball->first.velocity, plane_scaled(reciprocal(2), fall));
    return (instant){add(ball->first.t, time), plane_mad(time, mean_velocity, ball->first.position),
                     plane_add(ball->first.velocity, fall)};
}

/* A line, a circle or a vertex, as in arc.h. */
typedef struct {
    plane start, normal;
    real curvature;
} true_wall;

/* An ellipse or a Bézier is the circle that fits it best where the ball comes. */
static true_wall wall_met(const ball_motion *scout) {
    const ball_room *room = scout->room;
    int wall = scout->impact.wall;
    plane start = plane_from(room_vertex(room, wall));
    if (scout->impact.at_vertex || !room->walls[wall].curved) {
        plane end = plane_from(room_vertex(room, wall_after(room, wall)));
        return (true_wall){start, plane_turned(whole(1), unit(plane_sub(end, start))), constant(0)};
    }
    curve_foot foot;
    if (!arc_true_foot(room, wall, scout->path.p, &foot))
        foot = (curve_foot){room->walls[wall].start, planar_left(room->walls[wall].along), room->arcs[wall].curvature};
    return (true_wall){plane_add(exactly(foot.at), exactly(room->origin)), unit(exactly(foot.normal)),
                       constant(foot.curvature)};
}

static double step(reference_motion *base) {
    ball_reference *ball = (ball_reference *)base;
    ball_motion *scout = &ball->scout;
    ball->first = ball->last;
    vector position = ball->first.position.high, velocity = ball->first.velocity.high;
    if (ball_motion_place(scout, 0, (double[]){position[0], position[1], velocity[0], velocity[1]}, NULL) != PND_OK ||
        scout->mode != BALL_FLIGHT || ball_motion_next(scout, NULL) != PND_OK || !scout->hit)
        return NAN;

    const ball_impact *impact = &scout->impact;
    true_wall wall = wall_met(scout);
    bool is_round = wall.curvature.high[0] != 0;
    plane normal = wall.normal;
    real time = constant(impact->t), leaving, change = constant(0);
    for (int round = 0; round <= NEWTON_ROUNDS; round++) {
        time = sub(time, change);
        ball->last = flown(ball, time);
        plane offset = plane_sub(ball->last.position, wall.start);
        plane gradient = plane_sub(wall.normal, plane_scale(wall.curvature, offset));
        normal = impact->at_vertex ? unit(offset) : is_round ? unit(gradient) : normal;
        real height = !is_round ? dot(offset, normal)
                                : mul(dot(offset, plane_add(wall.normal, gradient)),
                                      inverse(add(constant(1), dot(gradient, normal))));
        leaving = dot(ball->last.velocity, normal);
        if (impact->t > 0)
            change = mul(sub(height, typed(scout->radius)), inverse(leaving));
    }
    plane kick = plane_scale(mad(typed(scout->restitution), leaving, leaving), normal);
    ball->last.velocity = plane_sub(ball->last.velocity, kick);
    return fabs(change.high[0]) <= 1e-20 * (1 + impact->t) ? ball->last.t.high[0] : NAN;
}

static void error_of(const reference_motion *base, double t, const double *state, double *difference) {
    const ball_reference *ball = (const ball_reference *)base;
    plane truth = flown(ball, sub(constant(t), ball->first.t)).position;
    vector apart = plane_sub(truth, dd_of((vector){state[0], state[1]})).high;
    difference[0] = apart[0];
    difference[1] = apart[1];
}

reference_motion *ball_reference_create(const system_motion *motion, const double *state) {
    ball_reference *ball = malloc(sizeof *ball);
    if (!ball)
        return NULL;
    const ball_motion *like = ball_of_motion(motion);
    instant start = {constant(0), plane_from((planar){state[0], state[1]}), plane_from((planar){state[2], state[3]})};
    *ball = (ball_reference){{step, error_of}, *like, plane_from((planar){0, -like->gravity}), start, start};
    return &ball->base;
}
