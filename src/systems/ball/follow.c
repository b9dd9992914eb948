/* A curve is followed by biarcs: pairs of arcs that match its points and tangents. Their error falls with the cube of
 * their length, and their curvature tends to the curve's, as that of chords does not. */
#include "systems/ball/follow.h"

#include "numeric/elementary.h"
#include "systems/ball/arc.h"

#define MOST_DEPTH 60
#define MOST_PARTS 8 /* of one division */
#define SAMPLES 6
#define LEAST_COSINE 0.8 /* between a biarc's chord and the tangents at its ends */

typedef struct {
    const plane_curve *curve;
    double tolerance;
    piece_taker *take;
    void *context;
} follower;

/* The middle of an arc runs parallel to its chord, and lies radius·(1 - cos a) from it, for a turn of 2a. */
static pnd_status split_circle(const follower *job, curve_piece piece, planar end, int least) {
    double radius = job->curve->radius;
    if (least <= 1 && piece.length <= fabs(radius) * (PI / 2 + 1e-9))
        return job->take(job->context, &piece);
    planar span = planar_minus(end, piece.start), sum = planar_moved(piece.along, 1, piece.onward);
    planar middle = planar_unit(piece.length < 2 * fabs(radius) ? sum : span);
    double cosine = planar_dot(piece.along, middle), sine = planar_cross(piece.along, middle);
    double sag = radius * (cosine > 0.5 ? sine * sine / (1 + cosine) : 1 - cosine);
    piece.length /= 2;
    curve_piece second = piece;
    second.start = planar_moved(planar_moved(piece.start, 0.5, span), sag, planar_right(middle));
    piece.onward = second.along = middle;
    TRY(split_circle(job, piece, second.start, (least + 1) / 2));
    return split_circle(job, second, end, least / 2);
}

/* The arc whose tangents meet at `reach` from both its ends. */
static curve_piece arc_of(planar start, planar along, planar onward, double reach, double from, double to) {
    double tangent = planar_cross(along, onward) / (1 + planar_dot(along, onward)); /* of half its turn */
    double length = 2 * reach * (tangent == 0 ? 1 : own_atan2(tangent, 1) / tangent);
    return (curve_piece){start, along, onward, tangent / reach, length, from, to, false};
}

/* The direction of travel just after a point (side 1) or just before it (-1), even where the curve stands still. */
static planar heading_at(const curve_point *point, double side, planar span) {
    double speed = planar_length(point->velocity), change = planar_length(point->acceleration);
    return planar_unit(speed > 1e-14 * change ? point->velocity
                       : change > 0           ? planar_times(point->acceleration, side)
                                              : span);
}

/* Fits the biarc whose four tangent lengths d are equal: |span - d·(t0 + t1)| = 2d. Gives how far the curve strays. */
static double fit_biarc(const follower *job, double from, double to, const curve_point ends[2], curve_piece pair[2]) {
    planar span = planar_minus(ends[1].at, ends[0].at);
    double length = planar_length(span);
    if (length < job->tolerance / 4)
        return INFINITY;
    planar first = heading_at(&ends[0], 1, span), last = heading_at(&ends[1], -1, span);
    if (fmin(planar_dot(first, span), planar_dot(last, span)) < LEAST_COSINE * length)
        return INFINITY;
    planar sum = planar_moved(first, 1, last), change = planar_minus(last, first);
    double ahead = planar_dot(span, sum) / length, halfway = (from + to) / 2;
    double reach = length / (ahead + sqrt(ahead * ahead + planar_dot(change, change)));
    planar middle = planar_unit(planar_moved(span, -reach, sum));
    planar joint = planar_moved(ends[0].at, reach, planar_moved(first, 1, middle));
    pair[0] = arc_of(ends[0].at, first, middle, reach, from, halfway);
    pair[1] = arc_of(joint, middle, last, reach, halfway, to);
    double most = 0;
    for (int i = 1; i < SAMPLES; i++) {
        planar offset = planar_minus(curve_at(job->curve, from + (to - from) * i / SAMPLES).at, joint);
        double along = planar_dot(middle, offset);
        most = fmax(most, fabs(height_above(middle, pair[along > 0].curvature, offset).height));
        most = fmax(most, fabs(along) - length); /* it may run out along the chord and come back */
    }
    return most;
}

static pnd_status take_chord(const follower *job, planar start, planar end) {
    planar span = planar_minus(end, start);
    if (planar_length(span) < job->tolerance / 1000)
        return PND_OK;
    planar along = planar_unit(span);
    return job->take(job->context, &(curve_piece){start, along, along, 0, planar_length(span), .is_straight = true});
}

static pnd_status follow_part(const follower *job, double from, double to, int depth) {
    curve_point ends[] = {curve_at(job->curve, from), curve_at(job->curve, to)};
    curve_piece pair[2];
    double stray = fit_biarc(job, from, to, ends, pair);
    if (stray <= job->tolerance) {
        TRY(job->take(job->context, &pair[0]));
        return job->take(job->context, &pair[1]);
    }
    double speed = planar_length(ends[0].velocity) + planar_length(ends[1].velocity) +
                   planar_length(curve_at(job->curve, (from + to) / 2).velocity);
    if (speed * (to - from) <= 3 * job->tolerance || depth == MOST_DEPTH) /* at a cusp */
        return take_chord(job, ends[0].at, ends[1].at);
    int parts = 2;
    while (stray < INFINITY && parts < MOST_PARTS && parts * parts * parts * job->tolerance < 1.3 * stray)
        parts++;
    for (int i = 0; i < parts; i++)
        TRY(follow_part(job, from + (to - from) * i / parts, i + 1 == parts ? to : from + (to - from) * (i + 1) / parts,
                        depth + 1));
    return PND_OK;
}

/* Drawing programs often save a straight line as a Bézier. */
static bool is_line(const plane_curve *curve, double tolerance) {
    planar span = planar_minus(curve->end, curve->start);
    double square = planar_dot(span, span), margin = tolerance * sqrt(square);
    for (int i = 0; i < 3; i += 2) {
        double along = planar_dot(span, curve->terms[i]);
        if (fabs(planar_cross(span, curve->terms[i])) > margin || along < -margin || along > square + margin)
            return false;
    }
    return curve->turn == 0 && square > 0;
}

pnd_status follow_curve(const plane_curve *curve, int least, double tolerance, piece_taker *take, void *context) {
    follower job = {curve, tolerance, take, context};
    if (curve->radius != 0) {
        curve_piece whole = {curve->start, planar_unit(curve->terms[0]), planar_unit(curve->terms[2]),
                             1 / curve->radius, .length = curve->turn * fabs(curve->radius)};
        return split_circle(&job, whole, curve->end, least);
    }
    return is_line(curve, tolerance) ? take_chord(&job, curve->start, curve->end) : follow_part(&job, 0, 1, 0);
}
