/* When a flight meets an arc. The square of the distance from its centre is a quartic in time, as for a vertex. */
#include "systems/ball/flight.h"
#include "systems/ball/gauge.h"

#define CLEAR_ANGLE 1e-2 /* rad: a straight path that meets an arc more steeply is no graze */

typedef struct {
    const ball_room *room;
    int wall;
    planar along;
    double curvature, body;
    ball_path path; /* from the wall's start */
} arc_flight;

static gauge gap_at(const void *context, double time) {
    const arc_flight *flight = context;
    ball_path then = path_after(&flight->path, time);
    arc_height above = height_above(flight->along, flight->curvature, then.p);
    double extent = fabs(flight->path.p.x) + fabs(flight->path.p.y) + fabs(then.p.x) + fabs(then.p.y);
    return (gauge){above.height - flight->body,
                   above.stretch > 0 ? planar_dot(above.gradient, then.v) / above.stretch : 0,
                   DBL_EPSILON * extent / 2};
}

/* The rate of f, which is positive while the gap grows. */
static gauge opening_at(const void *context, double time) {
    const arc_flight *flight = context;
    ball_path then = path_after(&flight->path, time);
    planar gradient = planar_moved(planar_left(flight->along), -flight->curvature, then.p);
    double extent = 1 + fabs(flight->curvature) * (fabs(flight->path.p.x) + fabs(flight->path.p.y));
    return (gauge){planar_dot(gradient, then.v),
                   planar_dot(gradient, then.a) - flight->curvature * planar_dot(then.v, then.v),
                   DBL_EPSILON * extent * (fabs(then.v.x) + fabs(then.v.y))};
}

/* Lists, in order, times after `from` and up to `to` between which the gap only shrinks or only grows. */
static int gap_turns(const arc_flight *flight, double from, double to, double turns[4]) {
    const ball_path *path = &flight->path;
    gauge start = opening_at(flight, 0);
    if (planar_is_zero(path->a)) {
        turns[0] = start.slope != 0 ? -start.value / start.slope : to;
        int count = turns[0] > from && turns[0] < to;
        turns[count] = to;
        return count + 1;
    }
    double size = 3 * fabs(flight->curvature), slope = flight->curvature > 0 ? -start.slope : start.slope;
    double rate = size * planar_dot(path->v, path->a), acceleration = size * planar_dot(path->a, path->a);
    double bends[] = {fall_time(slope, rate, acceleration), fall_time(-slope, -rate, -acceleration)};
    return gauge_roots(opening_at, flight, bends, from, to, turns);
}

/* Starts from the root of f's parabola at `from`, which is exact if there is no gravity. */
static double closing_time(const arc_flight *flight, double gap, double level, double from, double to) {
    gauge rate = opening_at(flight, from);
    double height = (gap - level) * (1 - flight->curvature * (flight->body + (gap + level) / 2));
    double guess = from + fall_time(height, rate.value, rate.slope);
    return gauge_solve_from(gap_at, flight, level, from, to, guess < to ? guess : to);
}

/* The gap shrinks from `first` to `last` between two times. Where rounding leaves both arcs of a joint unsure whose
 * contact it is, the deeper levels settle it. */
static double time_within(const arc_flight *flight, double from, double to, double first, double last, bool overlaps) {
    const ball_room *room = flight->room;
    double slack = room->slack, sunk = overlaps ? fmin(-slack, first - slack / 2) : -slack;
    double levels[] = {first > slack ? 0 : INFINITY, sunk, sunk - slack};
    for (int i = 0; i < 3 && last < sunk; i++) {
        if (!(first > levels[i] && last < levels[i]))
            continue;
        double time = closing_time(flight, first, levels[i], from, to);
        planar offset = path_after(&flight->path, time).p;
        if (arc_covers(room, flight->wall, planar_moved(room->walls[flight->wall].start, 1, offset)))
            return time;
    }
    return INFINITY;
}

double flight_to_arc(const ball_room *room, int wall, const ball_path *path, double body, double from, double earliest,
                     double latest) {
    const room_wall *of = &room->walls[wall];
    arc_flight flight = {room, wall, of->along, room->arcs[wall].curvature, body, *path};
    flight.path.p = planar_minus(path->p, of->start);
    double first = gap_at(&flight, from).value, turns[4];
    bool overlaps =
        from == 0 && first < 0 && (first > -3 * room->slack || (first > -body && arc_covers(room, wall, path->p)));
    int count = gap_turns(&flight, from, latest, turns);
    for (int i = 0; i < count && from < earliest; from = turns[i++]) {
        double last = gap_at(&flight, turns[i]).value;
        double time = time_within(&flight, from, turns[i], first, last, overlaps);
        if (time < INFINITY)
            return time;
        overlaps = overlaps && last < 0;
        first = last;
    }
    return INFINITY;
}

bool line_to_arc(const ball_room *room, int wall, const ball_path *path, double body, double earliest, double *time) {
    const room_wall *of = &room->walls[wall];
    planar offset = planar_minus(path->p, of->start), v = path->v;
    double curvature = room->arcs[wall].curvature, square = planar_dot(offset, offset),
           speed_squared = planar_dot(v, v);
    double height = planar_cross(of->along, offset) - body - curvature * (square - body * body) / 2;
    double rate = planar_cross(of->along, v) - curvature * planar_dot(offset, v);
    double discriminant = rate * rate + 2 * curvature * speed_squared * height;
    double doubt = speed_squared * (CLEAR_ANGLE * CLEAR_ANGLE * (1 + curvature * curvature * (square + body * body)) +
                                    8 * fabs(curvature) * room->slack * (1 + fabs(curvature) * body));
    double root = sqrt(fabs(discriminant)), sum = root + fabs(rate);
    double parts[] = {curvature * speed_squared, sum, 2 * height};
    double touching = parts[1 + (rate < 0)] / parts[rate < 0]; /* the root at which the gap shrinks */
    double margin = 64 * room->slack / CLEAR_ANGLE, speed = fabs(v.x) + fabs(v.y);
    planar centre = planar_moved(path->p, touching, v);
    *time = INFINITY;
    if (!(fabs(discriminant) > doubt) || curvature == 0)
        return false;
    /* Most arcs are missed, in ways too random to branch on. */
    double behind = -planar_dot(of->along, planar_minus(centre, of->start));
    double beyond = planar_dot(room->arcs[wall].onward, planar_minus(centre, wall_end(room, wall)));
    int misses = (discriminant < 0) + (touching * speed < -margin) + ((touching - earliest) * speed > margin) +
                 (behind > margin) + (beyond > margin);
    if (misses > 0)
        return true;
    if (touching * speed < margin)
        return false;
    /* One step of Newton's method restores the digits that the coefficients lost. */
    planar there = planar_moved(offset, touching, v);
    *time = touching +
            (planar_cross(of->along, there) - body - curvature * (planar_dot(there, there) - body * body) / 2) / root;
    return arc_covers(room, wall, planar_moved(path->p, *time, v));
}
