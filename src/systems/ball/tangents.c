/* How a small change of the state grows along a segment and jumps at a joint. */
#include "systems/ball/segment.h"
#include "systems/ball/swing.h"

typedef struct {
    planar p, v;
} change;

static change load(const double *tangent) {
    return (change){{tangent[0], tangent[1]}, {tangent[2], tangent[3]}};
}

static void store(change d, double *tangent) {
    tangent[0] = d.p.x;
    tangent[1] = d.p.y;
    tangent[2] = d.v.x;
    tangent[3] = d.v.y;
}

/* The direction in which the support lets the ball move. */
static planar track_at(const ball_motion *motion, const ball_path *path) {
    return planar_right(contact_with(motion->room, motion->support, path->p, motion->body).normal);
}

/* The change that is a distance and a speed along the support. On a curve, a shift also turns the velocity. */
static change on_support(const ball_motion *motion, const ball_path *path, double distance, double speed) {
    contact support = contact_with(motion->room, motion->support, path->p, motion->body);
    planar track = planar_right(support.normal);
    double turn = distance * planar_dot(track, path->v) * support.curvature;
    return (change){planar_times(track, distance), planar_moved(planar_times(track, speed), turn, planar_left(track))};
}

static change constrained(const ball_motion *motion, const ball_path *path, change d) {
    if (motion->mode == BALL_REST && motion->gravity != 0)
        return (change){{0, 0}, {0, 0}};
    if (motion->support.wall < 0)
        return d;
    planar track = track_at(motion, path);
    return on_support(motion, path, planar_dot(track, d.p), planar_dot(track, d.v));
}

static void carry_in_swing(const ball_motion *motion, double from, double to, double *tangents, int count) {
    ball_path start = swing_after(motion, from), end = swing_after(motion, to);
    planar track = track_at(motion, &start);
    double back[4], on[4];
    swing_growth(motion, from, back);
    swing_growth(motion, to, on);
    for (int i = 0; i < count; i++, tangents += BALL_STATE_SIZE) {
        change d = load(tangents);
        double distance = planar_dot(track, d.p), speed = planar_dot(track, d.v);
        /* Back to the segment's beginning; the growth has determinant 1. */
        planar first = {back[3] * distance - back[1] * speed, back[0] * speed - back[2] * distance};
        store(on_support(motion, &end, on[0] * first.x + on[1] * first.y, on[2] * first.x + on[3] * first.y), tangents);
    }
}

void ball_tangents_carry(const ball_motion *motion, double from, double to, double *tangents, int count) {
    double start = segment_time(motion, from), end = segment_time(motion, to);
    if (is_swinging(motion->mode)) {
        carry_in_swing(motion, start, end, tangents, count);
        return;
    }
    for (int i = 0; i < count; i++, tangents += BALL_STATE_SIZE) {
        change d = constrained(motion, &motion->path, load(tangents));
        d.p = planar_moved(d.p, end - start, d.v);
        store(d, tangents);
    }
}

/* How much later a neighbouring ball comes to the joint. */
static double delay_of(const ball_motion *motion, change d) {
    planar v = motion->before.v;
    if (motion->hit)
        return planar_dot(motion->impact.normal, d.p) / motion->impact.approach;
    /* One support hands over to the next at a fixed place. Other joints leave the acceleration unchanged. */
    bool supported = motion->mode_before == BALL_SLIDE || is_swinging(motion->mode_before);
    return supported && planar_dot(v, v) > 0 ? -planar_dot(v, d.p) / planar_dot(v, v) : 0;
}

/* The change of v - (1 + e)(v·n)n, where the normal of a vertex or a curve turns as the point of impact shifts. */
static planar reflected(const ball_motion *motion, change d) {
    planar normal = motion->impact.normal, tangent = planar_right(normal);
    double turn = motion->impact.at_vertex ? planar_dot(tangent, d.p) / motion->body
                                           : -motion->impact.curvature * planar_dot(tangent, d.p);
    planar kick = planar_moved(planar_times(normal, planar_dot(normal, d.v) + turn * motion->impact.tangential),
                               -turn * motion->impact.approach, tangent);
    return planar_moved(d.v, -(1 + motion->restitution), kick);
}

void ball_tangents_cross_joint(const ball_motion *motion, double *tangents, int count) {
    const ball_path *before = &motion->before, *after = &motion->path;
    for (int i = 0; i < count; i++, tangents += BALL_STATE_SIZE) {
        change d = load(tangents);
        double delay = delay_of(motion, d);
        d = (change){planar_moved(d.p, delay, before->v), planar_moved(d.v, delay, before->a)};
        if (motion->hit)
            d.v = reflected(motion, d);
        d = (change){planar_moved(d.p, -delay, after->v), planar_moved(d.v, -delay, after->a)};
        store(constrained(motion, after, d), tangents);
    }
}
