/* A room: an outline and the obstacles in it, checked and indexed once. It never changes, so any number of balls and
 * threads share it. */
#pragma once

#include "base/error.h"
#include "numeric/outlines.h"

#define ROOM_MAX_COORDINATE 1e9 /* m */
#define ROOM_MIN_SIZE 1e-6      /* m */
#define ROOM_TOUCH 1e-9         /* m: a ball placed this near a wall touches it */
#define ROOM_STRAY 4e-10 /* of its size: how far from an ellipse or a Bézier its arcs are found to lie, at most */
#define ROOM_MAX_WALLS 1000000 /* lines and arcs */

typedef struct ball_room ball_room;

/* What is wrong with a room: two edges that meet, by their places in its outlines, among which the discs come last. An
 * obstacle that is out of place is the first outline. What does not apply is -1. */
typedef struct {
    int outline[2], edge[2];
} room_clash;

/* The first outline is the room, and the others are obstacles, as are `disc_count` discs, each x, y and a radius. Any
 * winding is fine, and so are repeated and collinear vertices. Walls that cross or touch are refused, with both named.
 * `clash` may be NULL. The caller holds one reference. */
pnd_status room_build(const outline_list *outlines, const double *discs, int disc_count, ball_room **room,
                      room_clash *clash, pnd_error *error);
/* The same for a polygon of `count` x, y pairs. */
pnd_status room_create(const double *xy, int count, ball_room **room, pnd_error *error);
/* The same for a scene's keys. The room is built once for the scene and all its copies, whatever their ball. */
pnd_status room_of_scene(const pnd_scene *scene, ball_room **room, pnd_error *error);
/* Takes another reference, and returns `room`. */
ball_room *room_share(ball_room *room);
/* Drops a reference; the last one frees the room. NULL is fine. */
void room_release(ball_room *room);

/* What it was built from, with an outline for each disc at the end. */
const outline_list *room_outlines(const ball_room *room);
/* Writes x, y of points round one of those, closely enough to draw it, unless `xy` is NULL. Returns how many. */
int room_trace(const ball_room *room, int outline, double *xy);

/* Walls run from the first vertex given, without repeats: anticlockwise round the room, and then clockwise round each
 * obstacle. A curve makes several. Wall i starts at vertex i. The perimeter is the length of them all. */
int room_wall_count(const ball_room *room);
planar room_vertex(const ball_room *room, int index);
double room_perimeter(const ball_room *room);
void room_bounds(const ball_room *room, planar *low, planar *high);
/* The longer side of the bounds (m). */
double room_size(const ball_room *room);

/* The distance (m) from a point to the nearest wall: positive inside the room, negative outside. */
double room_clearance(const ball_room *room, planar point);
/* A point well inside: the one furthest from the walls among some hundreds that are tried. */
planar room_inner_point(const ball_room *room);

/* Refuses a disc that is not wholly inside, and says whether it is outside or which wall it overlaps. */
pnd_status room_check_disc(const ball_room *room, planar centre, double radius, pnd_error *error);

/* For an editor, on an outline that is still open: `count` x, y pairs, with wall i from vertex i to vertex i + 1.
 * Gives the first wall that a new one from the last vertex to `to` would cross, touch or run back along, or -1.
 * When `to` is the first vertex, the new wall closes the outline and may meet wall 0 there. */
int outline_blocking_wall(const double *xy, int count, planar to);
