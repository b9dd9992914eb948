/* The inside of a room, for this folder alone: its walls, and the tree that finds them. */
#pragma once

#include "numeric/curve.h"
#include "systems/ball/room.h"

#include <float.h>
#include <stdatomic.h>

#define TREE_MAX_DEPTH 32
#define LEAF_MAX_WALLS 16 /* a room with no more is a single leaf */

#define WALL_BLUR (8 * DBL_EPSILON) /* rad: a bound on the rounding of a long wall's normal */

/* A line, or a circular arc of at most a quarter turn. The room lies to its left. */
typedef struct {
    planar start, along; /* `along` is a unit vector: its direction at the start */
    double length;
    double distance; /* m round the walls to `start` */
    int previous, next;
    int edge;          /* of its outline, that it is or is part of */
    bool reflex;       /* whether `start` juts into the room */
    bool curved;       /* whether it has a room_arc */
    bool after_hollow; /* whether the previous wall curves toward the room */
} room_wall;

typedef struct {
    planar onward, axis; /* its directions at the end and in the middle */
    double curvature;    /* 1/m, positive for a hollow */
    double sag;          /* m from its middle to the chord, with the same sign */
    double from, to;     /* the shares that it spans, */
    int follows;         /* of this one of the room's `followed`; -1 if it is exact */
} room_arc;

/* A box round some walls, turned to fit them. */
typedef struct {
    planar centre, axis;
    double half_length, half_width;
    int first;       /* a leaf's first entry in `order`; otherwise the first of its two children */
    short count;     /* of a leaf's walls; otherwise 0 */
    bool has_reflex; /* whether one of a leaf's walls starts at a reflex vertex */
    bool has_curves;
} room_box;

struct ball_room {
    atomic_int references;
    planar low, high;
    planar origin; /* of the coordinates below: zero, unless the room lies far from there */
    double slack;  /* m: a bound on the rounding of a position. Nearer than this is touching */
    double touch;  /* m: ROOM_TOUCH, adjusted for a room that is very large or very small */
    double stray;  /* m: how far the arcs may lie from the curves that they follow; 0 if there are none */
    double perimeter;
    room_wall *walls;
    room_arc *arcs; /* one for each wall; NULL if all are straight */
    int count;
    room_box *boxes; /* the root comes first */
    int *order;
    outline_list outlines; /* as they were given, and then the discs */
    int first_disc;
    int *firsts;           /* each outline's first wall, and then `count` */
    plane_curve *followed; /* the ellipses and Béziers */
};

static inline int wall_after(const ball_room *room, int wall) {
    return room->walls[wall].next;
}

static inline int wall_before(const ball_room *room, int wall) {
    return room->walls[wall].previous;
}

static inline planar wall_end(const ball_room *room, int wall) {
    return room->walls[wall_after(room, wall)].start;
}

static inline planar wall_onward(const ball_room *room, int wall) {
    return room->walls[wall].curved ? room->arcs[wall].onward : room->walls[wall].along;
}

static inline double wall_curvature(const ball_room *room, int wall) {
    return room->walls[wall].curved ? room->arcs[wall].curvature : 0;
}

/* How far back from its start a wall, or a jutting vertex, still counts (m). It reaches over all that is left of a
 * hollow that the ball all but fills. */
static inline double vertex_lead(const room_wall *wall, double slack) {
    return wall->after_hollow ? 64 * slack : slack;
}

static inline double wall_lead(const room_wall *wall, double slack) {
    return wall->reflex ? slack : vertex_lead(wall, slack);
}

static inline double wall_clamp(const room_wall *wall, double along) {
    return along < 0 ? 0 : along > wall->length ? wall->length : along;
}

/* The least box round one wall. */
static inline room_box wall_box(const ball_room *room, int index) {
    const room_wall *wall = &room->walls[index];
    planar span = planar_minus(wall_end(room, index), wall->start);
    planar axis = wall->curved ? room->arcs[index].axis : wall->along;
    double sag = wall->curved ? room->arcs[index].sag : 0;
    return (room_box){planar_moved(planar_moved(wall->start, 0.5, span), sag / 2, planar_right(axis)), axis,
                      planar_dot(axis, span) / 2, .half_width = fabs(sag) / 2};
}

int outline_of_wall(const ball_room *room, int wall);

/* These write what messages call a thing, such as "disc 2" or "wall 3 of obstacle 1", and return it. */
#define OUTLINE_NAME_SIZE 24
#define EDGE_NAME_SIZE 48
const char *outline_name(const ball_room *room, int outline, char name[OUTLINE_NAME_SIZE]);
const char *edge_name(const ball_room *room, int outline, int edge, char name[EDGE_NAME_SIZE]);

static inline const char *wall_name(const ball_room *room, int wall, char name[EDGE_NAME_SIZE]) {
    return edge_name(room, outline_of_wall(room, wall), room->walls[wall].edge, name);
}

/* Fills in the walls from the outlines, and refuses a polygon that meets itself. */
pnd_status walls_lay(ball_room *room, room_clash *clash, pnd_error *error);

/* Once the tree is built, refuses any other walls that meet, and an obstacle that is out of place. */
pnd_status clash_check(const ball_room *room, room_clash *clash, pnd_error *error);
pnd_status clash_refuse(const ball_room *room, const room_clash *clash, bool crosses, pnd_error *error);

/* Fills `boxes` and `order` from the walls. */
pnd_status tree_build(ball_room *room, pnd_error *error);

/* Visits every wall within `reach` of a point, and some that are farther. `reach` may be cut along the way. */
typedef struct {
    const ball_room *room;
    planar point;
    double reach;
    int depth;
    struct {
        int box;
        double distance_squared;
    } stack[TREE_MAX_DEPTH];
} nearby_walls;

void nearby_start(nearby_walls *walk, const ball_room *room, planar point, double reach);
/* Points `walls` at the next few, and returns how many they are: 0 at the end. */
int nearby_next(nearby_walls *walk, const int **walls);

typedef struct {
    int wall;
    double along;     /* m from the wall's start to the nearest point */
    double clearance; /* m, negative outside */
} nearest_wall;

/* `point` is in the room's own coordinates. With no wall within `reach`, the clearance is infinite. */
nearest_wall room_nearest(const ball_room *room, planar point, double reach);
/* For one wall, whose clearance is never negative. */
nearest_wall wall_nearest(const ball_room *room, int index, planar point);

/* How many times an outline's walls run anticlockwise round a point. For a point in the room, all of them add up to 1.
 */
int outline_winding(const ball_room *room, int outline, planar point);

/* Gives the first obstacle that lies outside the room or inside another, or 0. No walls may meet. */
pnd_status room_find_misplaced(const ball_room *room, int *misplaced, pnd_error *error);
