#include "lab/systems/ball/reshape.h"

#include "lab/core/stage.h"
#include "numeric/curve.h"
#include "numeric/elementary.h"

#define SNAP_SHARE 0.08   /* of a chord, at most, so that a short wall still has other shapes */
#define RADIUS_GRAIN 1e-6 /* of a free arc's radius, which is rounded to be short as text */

/* An arc's bulge is the height of its middle to the left of its chord, over half the chord: tan(turn/4). */
static outline_edge arc_of_bulge(planar start, planar end, double bulge) {
    double radius = planar_distance(start, end) * (1 + bulge * bulge) / (4 * fabs(bulge));
    return (outline_edge){start, EDGE_ARC, fabs(bulge) > 1, bulge < 0, .radii = {radius, radius}};
}

/* Applies a linear map about `fixed` to an edge's curve, and leaves its start alone. */
static void map_edge(outline_edge *edge, planar fixed, planar x_axis, planar y_axis) {
    planar start = edge->start, shift = planar_moved(planar_moved(fixed, -fixed.x, x_axis), -fixed.y, y_axis);
    outline_transform(&(plane_outline){edge, 1, 1}, x_axis, y_axis, shift);
    edge->start = start;
}

/* One end of the edge goes from `from` to `to`, and the other stays at `fixed`. */
static void swing_edge(plane_outline *of, int index, planar fixed, planar from, planar to) {
    outline_edge *edge = &of->edges[index];
    planar before = planar_minus(from, fixed), after = planar_minus(to, fixed);
    double square = planar_dot(before, before);
    if (edge->kind == EDGE_LINE || square == 0)
        return;
    plane_curve curve = curve_of_edge(of, index);
    planar axis = {planar_dot(before, after) / square, planar_cross(before, after) / square};
    map_edge(edge, fixed, axis, planar_left(axis));
    if (edge->kind == EDGE_ARC && curve.radius != 0 && curve.turn == PI) /* so that roundings do not add up */
        edge->radii.x = edge->radii.y = planar_length(after) / 2;
}

void reshape_move_vertex(plane_outline *of, int vertex, planar to) {
    int previous = (vertex + of->count - 1) % of->count;
    planar from = of->edges[vertex].start;
    swing_edge(of, previous, of->edges[previous].start, from, to);
    swing_edge(of, vertex, outline_edge_end(of, vertex), from, to);
    of->edges[vertex].start = to;
}

/* The bulge of the arc that leaves the start of a chord in the direction `heading`; NaN if there is none. */
static double bulge_toward(planar along, planar heading) {
    double sum = planar_length(heading) + planar_dot(along, heading);
    return sum > 1e-3 * planar_length(heading) ? planar_cross(along, heading) / sum : NAN;
}

static bend_kind snap_bulge(const plane_outline *of, int edge, planar along, double margin, double *bulge) {
    plane_curve before = curve_of_edge(of, (edge + of->count - 1) % of->count);
    plane_curve after = curve_of_edge(of, (edge + 1) % of->count);
    const double tangents[] = {bulge_toward(along, curve_at(&before, 1).velocity),
                               -bulge_toward(along, curve_at(&after, 0).velocity)};
    if (fabs(fabs(*bulge) - 1) < margin) {
        *bulge = copysign(1, *bulge);
        return BEND_HALF_CIRCLE;
    }
    for (int i = 0; i < COUNT_OF(tangents); i++) {
        if (fabs(*bulge - tangents[i]) < margin && fabs(tangents[i]) > 1e-9) {
            *bulge = tangents[i];
            return BEND_TANGENT;
        }
    }
    return BEND_FREE;
}

bend_kind reshape_bend(plane_outline *of, int edge, planar pull, double snap) {
    outline_edge *wall = &of->edges[edge];
    plane_curve curve = curve_of_edge(of, edge);
    double half = planar_distance(curve.start, curve.end) / 2;
    if (half == 0)
        return BEND_FREE;
    planar along = planar_unit(planar_minus(curve.end, curve.start)), left = planar_left(along);
    double height = planar_dot(left, planar_minus(curve_at(&curve, 0.5).at, curve.start));
    double rise = planar_dot(left, pull), bulge = (height + rise) / half, margin = fmin(snap / half, 2 * SNAP_SHARE);
    if (fabs(bulge) < margin) {
        *wall = (outline_edge){.start = wall->start};
        return BEND_STRAIGHT;
    }
    if (edge_control_count(wall) > 0) { /* they weigh 1/2 in the middle of a quadratic, and 3/4 in that of a cubic */
        for (int i = 0; i < edge_control_count(wall); i++)
            wall->control[i] = planar_moved(wall->control[i], rise * (wall->kind == EDGE_CUBIC ? 4.0 / 3 : 2), left);
        return BEND_FREE;
    }
    if (wall->kind == EDGE_ARC && curve.radius == 0 && height != 0) { /* an ellipse is stretched across its chord */
        planar stretch = planar_times(left, rise / height);
        map_edge(wall, curve.start, planar_moved((planar){1, 0}, left.x, stretch),
                 planar_moved((planar){0, 1}, left.y, stretch));
        return BEND_FREE;
    }
    bend_kind kind = snap_bulge(of, edge, along, margin, &bulge);
    *wall = arc_of_bulge(curve.start, curve.end, bulge);
    if (kind == BEND_FREE)
        wall->radii.x = wall->radii.y = round_to_power(wall->radii.x, power_of_ten_below(RADIUS_GRAIN * wall->radii.x));
    return kind;
}

void reshape_place(plane_outline *of, planar centre, double factor, planar shift, double grain) {
    outline_transform(of, (planar){factor, 0}, (planar){0, factor}, planar_moved(shift, 1 - factor, centre));
    if (!outline_is_straight(of))
        return;
    for (outline_edge *edge = of->edges; edge < of->edges + of->count; edge++)
        edge->start = (planar){round_to_power(edge->start.x, grain), round_to_power(edge->start.y, grain)};
}
