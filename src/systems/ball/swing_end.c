/* What ends a swing. Every event is the fall through zero of a height that is linear in the series' x and y. */
#include "numeric/polynomial.h"
#include "systems/ball/contact.h"
#include "systems/ball/swing.h"

#define ORDER SWING_ORDER

/* The first time by `end` at which height + weights·(the change of x and y) falls through zero; or infinity. */
static double fall_time_of(const swing_series *series, double height, planar weights, double end) {
    double terms[ORDER + 1] = {height}, most_change = 0;
    for (int k = ORDER; k > 0; k--) {
        terms[k] = weights.x * series->x[k] + weights.y * series->y[k];
        most_change = (most_change + fabs(terms[k])) * end;
    }
    crossing found[ORDER];
    int count = fabs(height) > most_change ? 0 : polynomial_crossings(terms, ORDER, 0, 0, end, found);
    for (int i = 0; i < count; i++)
        if (found[i].direction < 0)
            return found[i].x;
    return INFINITY;
}

/* The weights that give gradient·d - curvature·|d|²/2, for a move d of the centre. */
static planar weights_for(const swing_series *series, planar gradient, double curvature) {
    if (series->round_vertex)
        return planar_times(planar_moved(gradient, curvature * series->body, series->normal), series->body);
    return (planar){planar_cross(gradient, series->normal),
                    series->curvature * planar_dot(gradient, series->normal) - curvature};
}

/* When the gap to a feature, which is `gap` at first, has shrunk by `loss`. */
static double closing_time(const ball_motion *motion, const swing_series *series, ball_feature feature, double gap,
                           double loss, double end) {
    const ball_room *room = motion->room;
    const room_wall *wall = &room->walls[feature.wall];
    if (feature.is_vertex) /* the height is (distance² - body²) / 2·body */
        return fall_time_of(series, loss,
                            series->round_vertex
                                ? planar_minus(series->base, wall->start)
                                : weights_for(series,
                                              planar_times(planar_minus(series->base, wall->start), 1 / motion->body),
                                              -1 / motion->body),
                            end);
    if (!is_round_for(room, feature.wall, motion->body))
        return fall_time_of(series, loss, weights_for(series, planar_left(wall->along), 0), end);
    double curvature = room->arcs[feature.wall].curvature;
    return fall_time_of(series, loss * (1 - curvature * (motion->body + gap - loss / 2)),
                        weights_for(series, wall_height(room, feature.wall, motion->path.p).gradient, curvature), end);
}

static bool is_on_feature(const ball_motion *motion, const swing_series *series, ball_feature feature, double time) {
    return feature.is_vertex || wall_holds(motion->room, feature.wall, swing_centre(series, time), motion->body);
}

/* Follows the rule in flight.h: a feature is met only if the ball would sink into it by the slack. */
static void try_feature(ball_motion *motion, const swing_series *series, ball_feature feature, double *end) {
    double slack = motion->room->slack, gap = contact_with(motion->room, feature, motion->path.p, motion->body).gap;
    if (feature.is_vertex)
        gap += gap * gap / (2 * motion->body);
    double sunk =
        closing_time(motion, series, feature, gap, gap > -3 * slack ? fmax(gap + slack, slack / 2) : gap + slack, *end);
    if (isinf(sunk))
        return;
    double time = gap > slack ? fmin(closing_time(motion, series, feature, gap, gap, sunk), sunk) : sunk;
    if (!is_on_feature(motion, series, feature, time))
        time = sunk;
    if (is_on_feature(motion, series, feature, time)) {
        *end = time;
        motion->target = feature;
    }
}

/* By energy, the push changes three times as fast as its part from gravity does. */
static double pivot_end(const ball_motion *motion, const swing_series *series) {
    const ball_room *room = motion->room;
    int own = motion->support.wall;
    double push = series->normal.y - series->w[0] * series->w[0];
    double end = fmin(series->step, fall_time_of(series, push, (planar){0, 3}, series->step));
    planar edges[] = {planar_times(room->walls[own].along, -1), wall_onward(room, wall_before(room, own))};
    for (int i = 0; i < 2; i++)
        end = fmin(end, fall_time_of(series, fmax(planar_dot(edges[i], series->normal), 0), edges[i], end));
    return end;
}

static double arc_end(const ball_motion *motion, const swing_series *series) {
    const ball_room *room = motion->room;
    int own = motion->support.wall;
    const room_wall *wall = &room->walls[own];
    planar edges[] = {wall->along, planar_times(room->arcs[own].onward, -1)};
    double heights[] = {planar_dot(wall->along, planar_minus(series->base, wall->start)),
                        -wall_beyond(room, own, series->base)};
    double end = series->step;
    for (int i = 0, side = series->w[0] > 0; i < 2; i++, side = !side)
        end = fmin(end, fall_time_of(series, fmax(heights[side], 0), weights_for(series, edges[side], 0), end));
    double push = motion->gravity * series->normal.y + series->curvature * series->w[0] * series->w[0];
    planar weights = weights_for(series, (planar){0, -3 * motion->gravity * series->curvature}, 0);
    return fmin(end, fall_time_of(series, push, weights, end));
}

/* Whether the centre is too far from a wall's ends to come abreast of it. */
static bool is_out_of_reach(const ball_motion *motion, int index, double travel) {
    const ball_room *room = motion->room;
    const room_wall *wall = &room->walls[index];
    double margin = travel + wall_lead(wall, room->slack);
    return is_round_for(room, index, motion->body) &&
           (planar_dot(wall->along, planar_minus(motion->path.p, wall->start)) < -margin ||
            wall_beyond(room, index, motion->path.p) > margin);
}

void swing_find_end(ball_motion *motion) {
    const ball_room *room = motion->room;
    swing_series series;
    swing_expand(motion, &series);
    bool pivots = series.round_vertex;
    int own = motion->support.wall, previous = wall_before(room, own), next = wall_after(room, own);
    double end = pivots ? pivot_end(motion, &series) : arc_end(motion, &series);
    double travel = pivots ? motion->body * end * (fabs(series.w[0]) + end)
                           : end * series.unit * (fabs(series.w[0]) + end * series.unit * motion->gravity);
    nearby_walls walk;
    nearby_start(&walk, room, motion->path.p, motion->body + travel + room->slack);
    const int *walls;
    for (int count; (count = nearby_next(&walk, &walls)) > 0;)
        for (int k = 0; k < count; k++) {
            int i = walls[k];
            if (i != own && !(pivots && i == previous) && !is_out_of_reach(motion, i, travel))
                try_feature(motion, &series, (ball_feature){i, false}, &end);
            if (i != own && (pivots || i != next) && room->walls[i].reflex)
                try_feature(motion, &series, (ball_feature){i, true}, &end);
        }
    motion->duration = end * series.unit;
}
