/* One edge of an outline, as a function of a share u of the way along it, from 0 to 1. */
#pragma once

#include "numeric/outlines.h"

#define CURVE_MAX_EXTREMES 4

/* An arc is start + sin(u·turn)·terms[0] + (1 - cos(u·turn))·terms[1], which keeps its digits however flat it is, and
 * terms[2] is for its end what terms[0] is for its start. Anything else is a cubic Bézier, and `terms` are the three
 * steps between its control points. */
typedef struct {
    planar start, end, terms[3];
    double turn;   /* rad, above zero for an arc */
    double radius; /* of a circular arc, negative if it turns clockwise; otherwise 0 */
} plane_curve;

typedef struct {
    planar at, velocity, acceleration; /* derivatives by u */
} curve_point;

plane_curve curve_between(const outline_edge *edge, planar start, planar end);

static inline plane_curve curve_of_edge(const plane_outline *of, int edge) {
    return curve_between(&of->edges[edge], of->edges[edge].start, outline_edge_end(of, edge));
}

curve_point curve_at(const plane_curve *curve, double u);

/* How many equal steps of u it takes for their chords to stay within `tolerance` of it: from 1 to 1000. */
int curve_steps(const plane_curve *curve, double tolerance);

/* The points between its ends where it runs level or upright. Returns how many there are. */
int curve_extremes(const plane_curve *curve, planar points[CURVE_MAX_EXTREMES]);

/* The direction of an arc's first radius. */
planar edge_axis(const outline_edge *arc);
