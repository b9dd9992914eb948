/* The geometry of dragging an outline's vertices and walls. */
#pragma once

#include "numeric/outlines.h"

/* The two walls that meet there turn and stretch, each keeping its shape. */
void reshape_move_vertex(plane_outline *of, int vertex, planar to);

typedef enum { BEND_FREE, BEND_STRAIGHT, BEND_HALF_CIRCLE, BEND_TANGENT } bend_kind;

/* Moves a wall's middle by the part of `pull` that is across its chord. A line or a circular arc becomes a circular
 * arc, and an ellipse or a Bézier stays one. Within `snap` (m) of a special shape, it takes that shape exactly. */
bend_kind reshape_bend(plane_outline *of, int edge, planar pull, double snap);

/* Scales it about `centre`, and then shifts it. A polygon's coordinates are rounded to `grain`, a power of ten. */
void reshape_place(plane_outline *of, planar centre, double factor, planar shift, double grain);
