#include "systems/ball/swing.h"

#include "numeric/polynomial.h"
#include "systems/ball/contact.h"

#define ORDER SWING_ORDER
#define PIVOT_STEP 0.2
#define ARC_STEP 0.25 /* rad, of the turn and of the pendulum's phase together */

static double product_term(const double *a, const double *b, int order) {
    double sum = 0;
    for (int k = 0; k <= order; k++)
        sum += a[k] * b[order - k];
    return sum;
}

/* With time in units of sqrt(radius / g),
 *     x' = w·y,   y' = -w·x,   w' = x,
 * and the vertex pushes while y > w². Then w is below 1, so one fixed step and order reach rounding. */
static void expand_pivot(const ball_motion *motion, double speed, swing_series *series) {
    series->base = motion->room->walls[motion->support.wall].start;
    series->unit = sqrt(motion->body / motion->gravity);
    series->step = PIVOT_STEP;
    series->x[0] = series->normal.x;
    series->y[0] = series->normal.y;
    series->w[0] = speed * series->unit / motion->body;
    for (int k = 0; k < ORDER; k++) {
        series->x[k + 1] = product_term(series->w, series->y, k) / (k + 1);
        series->y[k + 1] = -product_term(series->w, series->x, k) / (k + 1);
        series->w[k + 1] = series->x[k] / (k + 1);
    }
}

/* The tangent is (1 - k²·y)·T + k·x·N, where T and N are the first tangent and normal, and
 *     x' = w·(1 - k²·y),   y' = w·x,   w' = -g·tangent.y. */
static void expand_arc(const ball_motion *motion, double speed, swing_series *series) {
    double curvature = series->curvature, square = curvature * curvature, gravity = motion->gravity;
    double bend = fmax(fabs(curvature), ARC_STEP / room_size(motion->room));
    double unit = series->unit = ARC_STEP / (bend * fabs(speed) + sqrt(bend * gravity));
    planar tangent = planar_right(series->normal);
    series->base = motion->path.p;
    series->step = 1;
    series->x[0] = series->y[0] = 0;
    series->w[0] = speed;
    for (int k = 0; k < ORDER; k++) {
        double share = unit / (k + 1), cosine = (k == 0) - square * series->y[k];
        series->x[k + 1] = share * (series->w[k] - square * product_term(series->w, series->y, k));
        series->y[k + 1] = share * product_term(series->w, series->x, k);
        series->w[k + 1] = -share * gravity * (cosine * tangent.y + curvature * series->x[k] * series->normal.y);
    }
}

void swing_expand(const ball_motion *motion, swing_series *series) {
    contact support = contact_with(motion->room, motion->support, motion->path.p, motion->body);
    double speed = copysign(planar_length(motion->path.v), planar_dot(motion->path.v, planar_right(support.normal)));
    series->round_vertex = motion->support.is_vertex;
    series->normal = support.normal;
    series->body = motion->body;
    series->curvature = support.curvature;
    (series->round_vertex ? expand_pivot : expand_arc)(motion, speed, series);
}

static planar terms_at(const swing_series *series, double time) {
    return (planar){polynomial_at(series->x, ORDER, time), polynomial_at(series->y, ORDER, time)};
}

static planar centre_for(const swing_series *series, planar terms) {
    if (series->round_vertex)
        return planar_moved(series->base, series->body, terms);
    planar across = planar_times(series->normal, series->curvature * terms.y);
    return planar_moved(series->base, 1, planar_moved(across, terms.x, planar_right(series->normal)));
}

planar swing_centre(const swing_series *series, double time) {
    return centre_for(series, terms_at(series, time));
}

ball_path swing_after(const ball_motion *motion, double time) {
    swing_series series;
    swing_expand(motion, &series);
    planar terms = terms_at(&series, time / series.unit), centre = centre_for(&series, terms);
    double rate = polynomial_at(series.w, ORDER, time / series.unit), curvature = series.curvature;
    if (series.round_vertex) {
        planar tangent = planar_right(terms);
        return (ball_path){
            centre, planar_times(tangent, rate * motion->body / series.unit),
            planar_times(planar_moved(planar_times(tangent, terms.x), -rate * rate, terms), motion->gravity)};
    }
    planar tangent =
        planar_unit(planar_moved(planar_times(planar_right(series.normal), 1 - curvature * curvature * terms.y),
                                 curvature * terms.x, series.normal));
    return (ball_path){centre, planar_times(tangent, rate),
                       planar_moved(planar_times(tangent, -motion->gravity * tangent.y), curvature * rate * rate,
                                    planar_left(tangent))};
}

/* A change d of the distance obeys d'' = -g·k·normal.y·d. */
void swing_growth(const ball_motion *motion, double time, double growth[4]) {
    swing_series series;
    swing_expand(motion, &series);
    double gain[ORDER + 1], curvature = series.curvature;
    for (int k = 0; k <= ORDER; k++)
        gain[k] = series.round_vertex ? series.y[k]
                                      : -motion->gravity * curvature * series.unit * series.unit *
                                            (((k == 0) - curvature * curvature * series.y[k]) * series.normal.y +
                                             curvature * series.x[k] * series.normal.x);
    for (int start = 0; start < 2; start++) {
        double change[ORDER + 1] = {start == 0, start == 1 ? series.unit : 0}, rate[ORDER];
        for (int k = 0; k + 2 <= ORDER; k++)
            change[k + 2] = product_term(gain, change, k) / ((k + 1) * (k + 2));
        for (int k = 0; k < ORDER; k++)
            rate[k] = (k + 1) * change[k + 1] / series.unit;
        growth[start] = polynomial_at(change, ORDER, time / series.unit);
        growth[2 + start] = polynomial_at(rate, ORDER - 1, time / series.unit);
    }
}
