/* With time in units of sqrt(radius / g), the normal n and its clockwise rate w obey
 *     n.x' = w·n.y,   n.y' = -w·n.x,   w' = n.x,
 * and the vertex pushes while n.y > w². Then w is below 1, so one fixed step and order reach rounding. */
#include "systems/ball/pivot.h"

#include "numeric/polynomial.h"
#include "systems/ball/contact.h"

#define ORDER 20
#define STEP 0.2

typedef struct {
    planar vertex;
    double unit; /* s */
    double x[ORDER + 1], y[ORDER + 1], w[ORDER + 1];
} swing;

static double product_term(const double *a, const double *b, int order) {
    double sum = 0;
    for (int k = 0; k <= order; k++)
        sum += a[k] * b[order - k];
    return sum;
}

static void expand(const ball_motion *motion, swing *series) {
    series->vertex = motion->room->walls[motion->support.wall].start;
    series->unit = sqrt(motion->body / motion->gravity);
    planar normal = planar_unit(planar_minus(motion->path.p, series->vertex));
    double speed = copysign(planar_length(motion->path.v), planar_dot(motion->path.v, planar_right(normal)));
    series->x[0] = normal.x;
    series->y[0] = normal.y;
    series->w[0] = speed * series->unit / motion->body;
    for (int k = 0; k < ORDER; k++) {
        series->x[k + 1] = product_term(series->w, series->y, k) / (k + 1);
        series->y[k + 1] = -product_term(series->w, series->x, k) / (k + 1);
        series->w[k + 1] = series->x[k] / (k + 1);
    }
}

static planar normal_at(const swing *series, double time) {
    return (planar){polynomial_at(series->x, ORDER, time), polynomial_at(series->y, ORDER, time)};
}

ball_path pivot_after(const ball_motion *motion, double time) {
    swing series;
    expand(motion, &series);
    planar normal = normal_at(&series, time / series.unit), tangent = planar_right(normal);
    double rate = polynomial_at(series.w, ORDER, time / series.unit);
    return (ball_path){
        planar_moved(series.vertex, motion->body, normal), planar_times(tangent, rate * motion->body / series.unit),
        planar_times(planar_moved(planar_times(tangent, normal.x), -rate * rate, normal), motion->gravity)};
}

/* A change d of the angle obeys d'' = n.y·d. */
void pivot_growth(const ball_motion *motion, double time, double growth[4]) {
    swing series;
    expand(motion, &series);
    for (int start = 0; start < 2; start++) {
        double change[ORDER + 1] = {start == 0, start == 1 ? series.unit : 0}, rate[ORDER];
        for (int k = 0; k + 2 <= ORDER; k++)
            change[k + 2] = product_term(series.y, change, k) / ((k + 1) * (k + 2));
        for (int k = 0; k < ORDER; k++)
            rate[k] = (k + 1) * change[k + 1] / series.unit;
        growth[start] = polynomial_at(change, ORDER, time / series.unit);
        growth[2 + start] = polynomial_at(rate, ORDER - 1, time / series.unit);
    }
}

/* Every event is the fall through zero of height + direction·(n - n at the start). Infinite if none comes by `end`. */
static double fall_time_of(const swing *series, double height, planar direction, double end) {
    double terms[ORDER + 1] = {height}, most_change = 0;
    for (int k = ORDER; k > 0; k--) {
        terms[k] = direction.x * series->x[k] + direction.y * series->y[k];
        most_change = (most_change + fabs(terms[k])) * end;
    }
    crossing found[ORDER];
    int count = fabs(height) > most_change ? 0 : polynomial_crossings(terms, ORDER, 0, 0, end, found);
    for (int i = 0; i < count; i++)
        if (found[i].direction < 0)
            return found[i].x;
    return INFINITY;
}

static bool is_on_feature(const ball_motion *motion, const swing *series, ball_feature feature, double time) {
    const room_wall *wall = &motion->room->walls[feature.wall];
    planar centre = planar_moved(series->vertex, motion->body, normal_at(series, time));
    return feature.is_vertex ||
           wall_covers(wall, planar_dot(wall->along, planar_minus(centre, wall->start)), motion->room->slack);
}

/* Follows the rule in flight.h: a feature is met only if the ball would sink into it by the slack. */
static void try_feature(ball_motion *motion, const swing *series, ball_feature feature, double *end) {
    const room_wall *wall = &motion->room->walls[feature.wall];
    double slack = motion->room->slack, gap = contact_with(motion->room, feature, motion->path.p, motion->body).gap;
    planar direction = planar_times(planar_left(wall->along), motion->body);
    if (feature.is_vertex) { /* (distance² - body²) / 2·body is linear in n */
        gap += gap * gap / (2 * motion->body);
        direction = planar_minus(series->vertex, wall->start);
    }
    double sunk = fall_time_of(series, gap > -3 * slack ? fmax(gap + slack, slack / 2) : gap + slack, direction, *end);
    if (isinf(sunk))
        return;
    double time = gap > slack ? fmin(fall_time_of(series, gap, direction, sunk), sunk) : sunk;
    if (!is_on_feature(motion, series, feature, time))
        time = sunk;
    if (is_on_feature(motion, series, feature, time)) {
        *end = time;
        motion->target = feature;
    }
}

void pivot_find_end(ball_motion *motion) {
    const ball_room *room = motion->room;
    swing series;
    expand(motion, &series);
    int own = motion->support.wall, previous = wall_before(room, own);
    planar normal = {series.x[0], series.y[0]};
    /* By energy, the push n.y - w² changes three times as fast as n.y. */
    double end = fmin(STEP, fall_time_of(&series, normal.y - series.w[0] * series.w[0], (planar){0, 3}, STEP));
    planar edges[] = {planar_times(room->walls[own].along, -1), room->walls[previous].along};
    for (int i = 0; i < 2; i++)
        end = fmin(end, fall_time_of(&series, fmax(planar_dot(edges[i], normal), 0), edges[i], end));
    nearby_walls walk;
    nearby_start(&walk, room, motion->path.p, motion->body * (1 + end * (fabs(series.w[0]) + end)) + room->slack);
    const int *walls;
    for (int count; (count = nearby_next(&walk, &walls)) > 0;)
        for (int k = 0; k < count; k++) {
            int i = walls[k];
            if (i != own && i != previous)
                try_feature(motion, &series, (ball_feature){i, false}, &end);
            if (i != own && room->walls[i].reflex)
                try_feature(motion, &series, (ball_feature){i, true}, &end);
        }
    motion->duration = end * series.unit;
}
