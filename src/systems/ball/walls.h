/* The inside of a room, for this folder alone: its walls, and the tree that finds them. */
#pragma once

#include "systems/ball/room.h"

#include <stdatomic.h>

#define TREE_MAX_DEPTH 32
#define LEAF_MAX_WALLS 16 /* a room with no more is a single leaf */

/* The room lies to its left. */
typedef struct {
    planar start, along; /* `along` is a unit vector */
    double length;
    double distance; /* m round the room to `start` */
    int number;      /* from 1, as the user's list counts it */
    bool reflex;     /* whether `start` juts into the room */
} room_wall;

/* A box round some walls, turned to fit them. */
typedef struct {
    planar centre, axis;
    double half_length, half_width;
    int first;       /* a leaf's first entry in `order`; otherwise the first of its two children */
    short count;     /* of a leaf's walls; otherwise 0 */
    bool has_reflex; /* whether one of a leaf's walls starts at a reflex vertex */
} room_box;

struct ball_room {
    atomic_int references;
    planar low, high;
    planar origin; /* of the coordinates below: zero, unless the room lies far from there */
    double slack;  /* m: a bound on the rounding of a position. Nearer than this is touching */
    double touch;  /* m: ROOM_TOUCH, adjusted for a room that is very large or very small */
    double perimeter;
    room_wall *walls;
    int count;
    room_box *boxes; /* the root comes first */
    int *order;
};

static inline int wall_after(const ball_room *room, int wall) {
    return wall + 1 == room->count ? 0 : wall + 1;
}

static inline int wall_before(const ball_room *room, int wall) {
    return (wall == 0 ? room->count : wall) - 1;
}

static inline double wall_clamp(const room_wall *wall, double along) {
    return along < 0 ? 0 : along > wall->length ? wall->length : along;
}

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
