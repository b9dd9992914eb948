/* Closed outlines of lines, arcs and Béziers, as SVG's path grammar gives them. */
#pragma once

#include "numeric/plane.h"

typedef enum { EDGE_LINE, EDGE_ARC, EDGE_QUADRATIC, EDGE_CUBIC } edge_kind;

/* It runs from `start` to the start of the next edge of its outline, so moving a vertex moves both its edges. */
typedef struct {
    planar start;
    edge_kind kind;
    bool large, anticlockwise; /* which of the four arcs it is */
    planar radii;      /* of an arc, both above zero. If they are too small to span it, they grow in proportion */
    double tilt;       /* degrees, anticlockwise from x to the first of them */
    planar control[2]; /* of a Bézier; a quadratic one has only the first */
} outline_edge;

typedef struct {
    outline_edge *edges;
    int count, capacity;
} plane_outline;

/* Start from {0}. Once memory runs out, `failed` is set and additions do nothing, so check once at the end. */
typedef struct {
    plane_outline *at;
    int count, capacity;
    bool failed;
    int left_out; /* the line of its file with the first shape that was not taken, or 0 */
} outline_list;

/* Adds an outline with no edges. */
void outlines_begin(outline_list *list);
/* Adds an edge to the last outline. */
void outlines_add_edge(outline_list *list, outline_edge edge);
/* These add whole outlines. A polygon is `count` x, y pairs; an ellipse is two arcs, anticlockwise from the right. */
void outlines_add_polygon(outline_list *list, const double *xy, int count);
void outlines_add_ellipse(outline_list *list, planar centre, planar radii);
void outlines_add_all(outline_list *list, const outline_list *others);
void outlines_remove(outline_list *list, int index);
void outlines_free(outline_list *list);

bool outlines_equal(const outline_list *a, const outline_list *b);
bool outline_is_straight(const plane_outline *of);
/* Whether all its numbers are finite, and no further from zero than `limit`. */
bool outline_is_within(const plane_outline *of, double limit);

static inline planar outline_edge_end(const plane_outline *of, int edge) {
    return of->edges[edge + 1 == of->count ? 0 : edge + 1].start;
}

/* How many of `control` it uses. */
static inline int edge_control_count(const outline_edge *edge) {
    return edge->kind == EDGE_CUBIC ? 2 : edge->kind == EDGE_QUADRATIC;
}

/* The least upright box round an outline that has an edge, curves included. */
void outline_bounds(const plane_outline *of, planar *low, planar *high);

/* Moves every point p to shift + p.x·x_axis + p.y·y_axis. Circles stay circles if the axes are square and equal. */
void outline_transform(plane_outline *of, planar x_axis, planar y_axis, planar shift);
