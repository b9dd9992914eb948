/* Turning a curve into circular arcs of at most a quarter turn, each of which shares its tangent with the next. */
#pragma once

#include "base/error.h"
#include "numeric/curve.h"

typedef struct {
    planar start, along, onward; /* the directions at its two ends */
    double curvature, length;
    double from, to; /* the shares of the curve that it spans */
    bool is_straight;
} curve_piece;

typedef pnd_status piece_taker(void *context, const curve_piece *piece);

/* Hands over the pieces in order. A circular arc is met exactly, in at least `least` of them, from 1 to 4; any other
 * curve within `tolerance` (m). */
pnd_status follow_curve(const plane_curve *curve, int least, double tolerance, piece_taker *take, void *context);
