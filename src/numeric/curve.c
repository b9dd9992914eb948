#include "numeric/curve.h"

#include "numeric/elementary.h"
#include "numeric/polynomial.h"

#include <float.h>

#define MOST_STEPS 1000

planar edge_axis(const outline_edge *arc) {
    planar axis = {1, 0};
    if (arc->radii.x == arc->radii.y)
        return axis;
    double tilt = fmod(arc->tilt, 360);
    own_sincos(tilt * DEGREE, &axis.y, &axis.x);
    return fmod(tilt, 90) == 0 ? (planar){round(axis.x), round(axis.y)} : axis;
}

/* Works on the unit circle that the ellipse is a stretch of. There the tangents at the ends lie at ±a to the chord,
 * whose length is 2 sin a. */
static plane_curve arc_between(const outline_edge *arc, planar start, planar end) {
    planar axis = edge_axis(arc), span = planar_minus(end, start), radii = arc->radii;
    planar chord = {planar_dot(axis, span) / radii.x, planar_cross(axis, span) / radii.y};
    double sine = planar_length(chord) / 2, cosine = 0, side = arc->anticlockwise ? 1 : -1;
    if (!(sine > 0 && sine < INFINITY))
        return curve_between(&(outline_edge){.kind = EDGE_LINE}, start, end);
    /* Near half a turn, a rounding of the ends would tilt the tangents by its square root. */
    double rounding = 4 * DBL_EPSILON * (1 + (planar_length(start) + planar_length(end)) / planar_length(span));
    if (sine < 1 - fmin(rounding, 1e-6)) {
        cosine = sqrt((1 - sine) * (1 + sine)) * (arc->large ? -1 : 1);
    } else {
        radii = planar_times(radii, sine);
        sine = 1;
    }
    planar along = planar_unit(chord), inward = planar_times(planar_left(along), side);
    planar first = planar_moved(planar_times(along, cosine), -sine, inward);
    planar terms[] = {first, planar_times(planar_left(first), side),
                      planar_moved(planar_times(along, cosine), sine, inward)};
    plane_curve curve = {start, end, .turn = 2 * own_atan2(sine, cosine),
                         .radius = radii.x == radii.y ? side * radii.x : 0};
    for (int i = 0; i < 3; i++)
        curve.terms[i] =
            planar_moved(planar_times(axis, radii.x * terms[i].x), radii.y * terms[i].y, planar_left(axis));
    return curve;
}

plane_curve curve_between(const outline_edge *edge, planar start, planar end) {
    if (edge->kind == EDGE_ARC)
        return arc_between(edge, start, end);
    planar span = planar_minus(end, start), third = planar_times(span, 1.0 / 3);
    if (edge->kind == EDGE_LINE)
        return (plane_curve){start, end, .terms = {third, third, third}};
    planar first = planar_minus(edge->control[0], start);
    planar last = planar_minus(end, edge->control[edge->kind == EDGE_CUBIC]);
    if (edge->kind == EDGE_CUBIC)
        return (plane_curve){start, end, .terms = {first, planar_minus(edge->control[1], edge->control[0]), last}};
    return (plane_curve){start, end, .terms = {planar_times(first, 2.0 / 3), third, planar_times(last, 2.0 / 3)}};
}

static planar blend(const planar terms[3], double first, double second, double third) {
    return planar_moved(planar_moved(planar_times(terms[0], first), second, terms[1]), third, terms[2]);
}

curve_point curve_at(const plane_curve *curve, double u) {
    const planar *terms = curve->terms;
    double turn = curve->turn, rest = 1 - u;
    curve_point point;
    if (turn > 0) {
        double half_sine, half_cosine;
        own_sincos(u * turn / 2, &half_sine, &half_cosine);
        double sine = 2 * half_sine * half_cosine, versine = 2 * half_sine * half_sine, cosine = 1 - versine;
        point = (curve_point){blend(terms, sine, versine, 0),
                              u == 1 ? planar_times(terms[2], turn) : blend(terms, turn * cosine, turn * sine, 0),
                              blend(terms, -turn * turn * sine, turn * turn * cosine, 0)};
    } else {
        point = (curve_point){blend(terms, u * (1 + rest + rest * rest), u * u * (1 + 2 * rest), u * u * u),
                              blend(terms, 3 * rest * rest, 6 * u * rest, 3 * u * u),
                              blend(terms, -6 * rest, 6 * (rest - u), 6 * u)};
    }
    point.at = u == 1 ? curve->end : planar_moved(curve->start, 1, point.at);
    return point;
}

/* A chord over a step h strays by at most h²/8 of the acceleration. */
int curve_steps(const plane_curve *curve, double tolerance) {
    const planar *terms = curve->terms;
    double most = curve->turn > 0 ? curve->turn * curve->turn * fmax(planar_length(terms[0]), planar_length(terms[1]))
                                  : 6 * fmax(planar_length(planar_minus(terms[1], terms[0])),
                                             planar_length(planar_minus(terms[2], terms[1])));
    return (int)fmin(1 + sqrt(most / (8 * tolerance)), MOST_STEPS);
}

/* Where one coordinate, with these terms, turns back. */
static int find_turns(double turn, double first, double second, double third, double shares[2]) {
    int count = 0;
    if (turn > 0) {
        double angle = own_atan2(-first, second);
        for (int half_turns = 0; half_turns < 3 && count < 2; half_turns++)
            if (angle + half_turns * PI > 0 && angle + half_turns * PI < turn)
                shares[count++] = (angle + half_turns * PI) / turn;
        return count;
    }
    crossing found[2];
    count =
        polynomial_crossings((double[]){first, 2 * (second - first), first - 2 * second + third}, 2, 0, 0, 1, found);
    for (int i = 0; i < count; i++)
        shares[i] = found[i].x;
    return count;
}

int curve_extremes(const plane_curve *curve, planar points[CURVE_MAX_EXTREMES]) {
    const planar *terms = curve->terms;
    double shares[CURVE_MAX_EXTREMES] = {0};
    int count = find_turns(curve->turn, terms[0].x, terms[1].x, terms[2].x, shares);
    count += find_turns(curve->turn, terms[0].y, terms[1].y, terms[2].y, shares + count);
    for (int i = 0; i < count; i++)
        points[i] = curve_at(curve, shares[i]).at;
    return count;
}
