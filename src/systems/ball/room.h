/* A room: a simple polygon, checked and indexed once. It never changes, so any number of balls and threads share it. */
#pragma once

#include "base/error.h"
#include "numeric/plane.h"

#define ROOM_MAX_COORDINATE 1e9 /* m */
#define ROOM_MIN_SIZE 1e-6      /* m */
#define ROOM_TOUCH 1e-9         /* m: a ball placed this near a wall touches it */

typedef struct ball_room ball_room;

/* From `count` x, y pairs in either winding; repeated and collinear vertices are fine. A polygon that crosses or
 * touches itself is refused with the two walls named. The caller holds one reference. */
pnd_status room_create(const double *xy, int count, ball_room **room, pnd_error *error);
/* The same for a scene's vertices. The room is built once for the scene and all its copies, whatever their ball. */
pnd_status room_of_scene(const pnd_scene *scene, ball_room **room, pnd_error *error);
/* Takes another reference, and returns `room`. */
ball_room *room_share(ball_room *room);
/* Drops a reference; the last one frees the room. NULL is fine. */
void room_release(ball_room *room);

/* Walls run anticlockwise from the first vertex given, without repeats. Wall i starts at vertex i. */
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
