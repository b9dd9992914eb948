/* The geometry of a circular wall. It is measured from the wall's start and never from its centre, which may lie very
 * far off. With d the offset from the start, n the normal there and k the curvature, the circle is where
 *
 *     f = n·d - k·|d|²/2
 *
 * is zero. At a height h above the wall, f = h - k·h²/2, and its gradient n - k·d is the normal times 1 - k·h. */
#pragma once

#include "systems/ball/walls.h"

/* A hollow whose radius is within this many slacks of the ball's is a corner. */
#define TIGHT_SLACKS 32

typedef struct {
    double height; /* m above the circle, on the room's side */
    planar gradient;
    double stretch; /* its length */
} arc_height;

static inline arc_height height_above(planar along, double curvature, planar offset) {
    planar gradient = planar_moved(planar_left(along), -curvature, offset);
    double stretch = planar_length(gradient);
    return (arc_height){(2 * planar_cross(along, offset) - curvature * planar_dot(offset, offset)) / (1 + stretch),
                        gradient, stretch};
}

/* For a straight wall too. */
static inline arc_height wall_height(const ball_room *room, int wall, planar point) {
    const room_wall *of = &room->walls[wall];
    return height_above(of->along, wall_curvature(room, wall), planar_minus(point, of->start));
}

/* A ball can touch a hollow that is no wider than itself only where it just fits. Such an arc stands for its tangent at
 * the start, which any ball that does not fit is kept from by the walls on either side. */
static inline bool is_round_for(const ball_room *room, int wall, double body) {
    return room->walls[wall].curved && room->arcs[wall].curvature * (body + TIGHT_SLACKS * room->slack) < 1;
}

/* Of the way that the ball's centre takes along a wall of this curvature. */
static inline double track_curvature(double curvature, double body) {
    return curvature / (1 - curvature * body);
}

/* How far (m) a point lies past the normal at the wall's end. */
static inline double wall_beyond(const ball_room *room, int wall, planar point) {
    return planar_dot(wall_onward(room, wall), planar_minus(point, wall_end(room, wall)));
}

/* Whether a point lies between the normals at an arc's ends. They overlap the next wall's as a straight wall's do. */
static inline bool arc_covers(const ball_room *room, int wall, planar point) {
    const room_wall *of = &room->walls[wall];
    return planar_dot(of->along, planar_minus(point, of->start)) >= -wall_lead(of, room->slack) &&
           wall_beyond(room, wall, point) <= room->slack;
}

/* The point at a distance along a wall, and the direction there. */
planar wall_point(const ball_room *room, int wall, double along, planar *direction);

/* The distance along an arc to the foot of a point that it covers. */
double arc_distance(const ball_room *room, int wall, planar point);

/* For an arc that follows an ellipse or a Bézier: that curve where it is nearest to a point that the arc covers. */
typedef struct {
    planar at, normal;
    double curvature;
} curve_foot;

bool arc_true_foot(const ball_room *room, int wall, planar point, curve_foot *foot);
