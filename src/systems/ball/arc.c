#include "systems/ball/arc.h"

#include "numeric/elementary.h"

#define FOOT_ROUNDS 3
#define FOOT_DOUBT 1e-2 /* rad: a true normal further than this from the arc's is not believed */

planar wall_point(const ball_room *room, int wall, double along, planar *direction) {
    const room_wall *of = &room->walls[wall];
    double curvature = wall_curvature(room, wall), sine, cosine;
    *direction = of->along;
    if (curvature == 0)
        return planar_moved(of->start, along, of->along);
    own_sincos(curvature * along / 2, &sine, &cosine);
    planar chord = planar_moved(planar_times(of->along, cosine), sine, planar_left(of->along));
    *direction = planar_moved(planar_times(chord, cosine), sine, planar_left(chord));
    return planar_moved(of->start, 2 * sine / curvature, chord);
}

double arc_distance(const ball_room *room, int wall, planar point) {
    const room_wall *of = &room->walls[wall];
    planar offset = planar_minus(point, of->start);
    double curvature = room->arcs[wall].curvature, along = planar_dot(of->along, offset);
    if (curvature != 0)
        along = own_atan2(curvature * along, 1 - curvature * planar_cross(of->along, offset)) / curvature;
    return wall_clamp(of, along);
}

/* Newton's method on (curve - point)·curve' = 0. */
bool arc_true_foot(const ball_room *room, int wall, planar point, curve_foot *foot) {
    const room_wall *of = &room->walls[wall];
    const room_arc *arc = &room->arcs[wall];
    double past_start = planar_dot(of->along, planar_minus(point, of->start));
    double width = past_start - wall_beyond(room, wall, point);
    if (arc->follows < 0 || !(width > 0))
        return false;
    double u = arc->from + (arc->to - arc->from) * past_start / width;
    curve_point there = curve_at(&room->followed[arc->follows], u);
    for (int round = 0; round < FOOT_ROUNDS; round++) {
        planar offset = planar_minus(there.at, point);
        u -= planar_dot(offset, there.velocity) /
             (planar_dot(there.velocity, there.velocity) + planar_dot(offset, there.acceleration));
        if (!(fabs(2 * u - arc->from - arc->to) < 2 * fabs(arc->to - arc->from)))
            return false;
        there = curve_at(&room->followed[arc->follows], u);
    }
    double speed = copysign(planar_length(there.velocity), arc->to - arc->from);
    if (speed == 0)
        return false;
    *foot = (curve_foot){there.at, planar_left(planar_times(there.velocity, 1 / speed)),
                         planar_cross(there.velocity, there.acceleration) / (speed * speed * speed)};
    arc_height above = wall_height(room, wall, point);
    return planar_dot(foot->normal, above.gradient) > (1 - FOOT_DOUBT * FOOT_DOUBT / 2) * above.stretch;
}
