#include "systems/ball/flight.h"

#include "systems/ball/gauge.h"

#define STILL 1e-200 /* m/s: stands in for a rate of zero */

typedef struct {
    const ball_room *room;
    ball_path path;
    double body, slack;

    double leaving; /* s: a time by which it has surely left the room; 0 until that is needed */
    int support;    /* the wall that it slides on, or -1 */
    double time;    /* of the earliest contact so far */
    ball_feature target;
} search;

typedef struct {
    double from, to; /* s; empty if from > to */
} interval;

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

/* How near a box the centre must come for the ball to meet anything in it. */
static inline double reach_of(const search *hunt) {
    return hunt->body + 3 * hunt->slack;
}

/* The path's distance from a box's centre along one of its axes, and how far it may be to count as inside. */
typedef struct {
    double at, rate, acceleration, half;
} slab;

static inline slab slab_along(const ball_path *path, planar centre, planar axis, double half) {
    return (slab){planar_dot(axis, planar_minus(path->p, centre)), planar_dot(axis, path->v), planar_dot(axis, path->a),
                  half};
}

/* Moves *time on to when the path is next inside the slab. Returns false if it is already. */
static inline bool enter_slab(const slab *band, double *time) {
    double rate = band->rate + *time * band->acceleration, at = band->at + *time * (band->rate + rate) / 2;
    double outside = fabs(at) - band->half;
    if (outside <= 0)
        return false;
    double side = copysign(1, at);
    *time += fall_time(outside, side * rate, side * band->acceleration);
    return true;
}

/* When, from `time` on, the path is next inside both. It may err on the early side. */
static inline double enter_slabs(const search *hunt, const slab *along, const slab *across, double time) {
    enter_slab(across, &time);
    for (int round = 0; round < 2; round++)
        if (time >= hunt->time || !enter_slab(along, &time) || time >= hunt->time || !enter_slab(across, &time))
            break;
    return time;
}

/* The reach round a box has rounded corners, which matters when the ball is the wider. A line square to the nearest
 * point keeps the two apart until the path crosses it, and repeating that converges fast. */
static double round_corner(const search *hunt, const slab *along, const slab *across, double reach, double time) {
    ball_path path = {
        {along->at, across->at}, {along->rate, across->rate}, {along->acceleration, across->acceleration}};
    for (int round = 0; round < 4 && time < hunt->time; round++) {
        ball_path then = path_after(&path, time);
        planar beyond = {fabs(then.p.x) - along->half + reach, fabs(then.p.y) - across->half + reach};
        planar away = {beyond.x > 0 ? copysign(beyond.x, then.p.x) : 0,
                       beyond.y > 0 ? copysign(beyond.y, then.p.y) : 0};
        double distance = planar_length(away);
        if (distance <= reach + hunt->slack)
            break;
        time += fall_time((distance - reach) * distance, planar_dot(away, then.v), planar_dot(away, then.a));
    }
    return time;
}

/* When, from `time` on, the ball first comes within reach of a box. It may err on the early side. */
static double enter_box(const search *hunt, const room_box *box, double time) {
    double reach = reach_of(hunt);
    slab across = slab_along(&hunt->path, box->centre, planar_left(box->axis), box->half_width + reach);
    slab along = slab_along(&hunt->path, box->centre, box->axis, box->half_length + reach);
    time = enter_slabs(hunt, &along, &across, time);
    return box->half_length < reach ? round_corner(hunt, &along, &across, reach, time) : time;
}

static inline bool claim_wall(search *hunt, int index, double time) {
    const room_wall *wall = &hunt->room->walls[index];
    planar centre = path_after(&hunt->path, time).p;
    if (!wall_covers(wall, planar_dot(wall->along, planar_minus(centre, wall->start)), hunt->slack))
        return false;
    hunt->time = time;
    hunt->target = (ball_feature){index, false};
    return true;
}

/* For a ball that already touches the wall, or skims in over its end. */
static void try_sinking(search *hunt, int index, double gap, double rate, double acceleration) {
    const room_wall *wall = &hunt->room->walls[index];
    double slack = hunt->slack, along = planar_dot(wall->along, planar_minus(hunt->path.p, wall->start));
    bool overlaps = gap > -3 * slack || (gap > -hunt->body && wall_covers(wall, along, slack));
    double sunk = fall_time(overlaps && gap < -slack / 2 ? slack / 2 : gap + slack, rate, acceleration);
    if (sunk < hunt->time)
        claim_wall(hunt, index, sunk);
}

/* The gap to the wall's line is a quadratic in time. */
static inline void try_wall(search *hunt, int index, double gap, double rate, double acceleration) {
    double slack = hunt->slack;
    bool is_free = gap > slack || rate > WALL_BLUR * (fabs(hunt->path.v.x) + fabs(hunt->path.v.y));
    double touching = is_free ? fall_time(gap, rate, acceleration) : INFINITY;
    if (touching >= hunt->time && (gap > slack || touching < INFINITY))
        return;
    bool grazes = acceleration > 0 && rate * rate <= 2 * acceleration * (gap + slack);
    if (!grazes && !(touching < hunt->time && claim_wall(hunt, index, touching)))
        try_sinking(hunt, index, gap, rate, acceleration);
}

static void try_walls(search *hunt, const int *walls, int count, double until) {
    const room_wall *all = hunt->room->walls;
    const ball_path path = hunt->path;
    const double body = hunt->body;
    for (int i = 0; i < count; i++) {
        const room_wall *wall = &all[walls[i]];
        double gap = planar_cross(wall->along, planar_minus(path.p, wall->start)) - body;
        double rate = planar_cross(wall->along, path.v), acceleration = planar_cross(wall->along, path.a);
        /* Most gaps are still open at the earliest contact so far, and have not closed on the way. The signs are
         * too random to branch on. */
        double last = lesser(until, hunt->time), last_rate = rate + acceleration * last;
        bool stays_open = (2 * gap + (rate + last_rate) * last > 0) & (gap > 0) & ((rate >= 0) | (last_rate <= 0));
        if (!stays_open && walls[i] != hunt->support)
            try_wall(hunt, walls[i], gap, rate, acceleration);
    }
}

/* These two are for a path seen from a vertex. Working with the vectors, rather than with the quartic's coefficients,
 * keeps the precision for a ball that is tiny beside the distance that it has come. */
static gauge distance_at(const void *context, double time) {
    const ball_path *path = context;
    ball_path then = path_after(path, time);
    double distance = planar_length(then.p);
    return (gauge){distance, distance > 0 ? planar_dot(then.p, then.v) / distance : 0,
                   DBL_EPSILON * (fabs(path->p.x) + fabs(path->p.y))};
}

/* Positive while the distance grows. */
static gauge receding_at(const void *context, double time) {
    const ball_path *path = context;
    ball_path then = path_after(path, time);
    return (gauge){planar_dot(then.p, then.v), planar_dot(then.v, then.v) + planar_dot(then.p, then.a),
                   DBL_EPSILON * (fabs(path->p.x * then.v.x) + fabs(path->p.y * then.v.y))};
}

/* Lists, in order, times after `from` and up to `to` between which the distance only shrinks or only grows. */
static int distance_turns(const ball_path *path, double from, double to, double turns[4]) {
    double slope = receding_at(path, 0).slope, rate = 3 * planar_dot(path->v, path->a);
    double acceleration = 3 * planar_dot(path->a, path->a);
    double bends[] = {fall_time(slope, rate, acceleration), fall_time(-slope, -rate, -acceleration)};
    return gauge_roots(receding_at, path, bends, from, to, turns);
}

/* A time by which the path has surely left the room. */
static double leaving_time(const search *hunt) {
    const room_box *all = hunt->room->boxes;
    double time = INFINITY;
    planar axis = all->axis;
    for (int side = 0; side < 4; side++, axis = planar_left(axis)) {
        slab band = slab_along(&hunt->path, all->centre, axis, all->half_length + all->half_width);
        time = fmin(time, fall_time(band.at + 2 * band.half, band.rate, band.acceleration));
    }
    return time;
}

/* A time by which the distance is below `sunk`, having only shrunk since *from, which is moved on to suit. Infinite if
 * none comes before the earliest contact so far. */
static double bracket_sinking(const search *hunt, const ball_path *path, gauge start, double sunk, double *from) {
    double to_go = start.value - sunk;
    if (start.slope < 0 && to_go < hunt->body / 1000) { /* the usual case: all but there, and heading in */
        double soon = *from - 2 * to_go / start.slope;
        if (soon < hunt->time && distance_at(path, soon).value < sunk)
            return soon;
    }
    double turns[4];
    int count = distance_turns(path, *from, isinf(hunt->time) ? leaving_time(hunt) : hunt->time, turns);
    for (int i = 0; i < count; *from = turns[i++])
        if (distance_at(path, turns[i]).value < sunk)
            return turns[i];
    return INFINITY;
}

static void try_vertex(search *hunt, int index, double from) {
    planar vertex = hunt->room->walls[index].start;
    from = enter_box(hunt, &(room_box){.centre = vertex, .axis = hunt->room->walls[index].along}, from);
    if (from >= hunt->time)
        return;
    ball_path path = {planar_minus(hunt->path.p, vertex), hunt->path.v, hunt->path.a};
    gauge start = distance_at(&path, from);
    double sunk = fmin(hunt->body - hunt->slack, start.value - hunt->slack / 2);
    double to = bracket_sinking(hunt, &path, start, sunk, &from);
    if (isinf(to))
        return;
    bool is_free = distance_at(&path, from).value > hunt->body + hunt->slack;
    hunt->time = gauge_solve(distance_at, &path, is_free ? hunt->body : sunk, from, to);
    hunt->target = (ball_feature){index, true};
}

/* Over an interval, the path stays within ±sag of a straight and steady one. Boxes are tried against that, which takes
 * no roots and no branches, and as the boxes shrink so does the interval, and the sag with its square. */
typedef struct {
    double middle; /* s */
    planar p, v, sag;
} chord;

static inline chord chord_over(const ball_path *path, interval within) {
    double half = (within.to - within.from) / 2, middle = within.from + half;
    ball_path then = path_after(path, middle);
    planar sag = planar_times(planar_times(path->a, half), half / 4);
    return (chord){middle, planar_moved(then.p, 1, sag), then.v, sag};
}

/* The part of an interval in which the path may lie within `half` of a box's centre along an axis. */
static inline interval clip_to_slab(interval within, const chord *line, planar centre, planar axis, double half) {
    double rate = planar_dot(axis, line->v), pace = 1 / (fabs(rate) + STILL);
    double ahead = copysign(1, rate) * planar_dot(axis, planar_minus(centre, line->p));
    double margin = half + fabs(planar_dot(axis, line->sag));
    double from = line->middle + (ahead - margin) * pace, to = line->middle + (ahead + margin) * pace;
    return (interval){from > within.from ? from : within.from, lesser(to, within.to)};
}

__attribute__((always_inline)) static inline interval clip_to_box(const search *hunt, interval within,
                                                                  const chord *line, const room_box *box) {
    double reach = reach_of(hunt);
    within = clip_to_slab(within, line, box->centre, box->axis, box->half_length + reach);
    within = clip_to_slab(within, line, box->centre, planar_left(box->axis), box->half_width + reach);
    if (box->half_length < reach && within.from <= within.to)
        within.from = enter_box(hunt, box, within.from);
    return within;
}

/* Whether the vertex is well to one side of the chord. */
static inline bool is_off_course(const search *hunt, const chord *line, planar vertex) {
    double beyond = fabs(planar_cross(line->v, planar_minus(vertex, line->p))) - fabs(planar_cross(line->v, line->sag));
    return beyond > reach_of(hunt) * planar_length(line->v);
}

/* The ball's centre can touch the arc only within the box round that arc, moved out by the radius. */
static double arc_time(search *hunt, int index, double from) {
    const ball_room *room = hunt->room;
    const room_wall *wall = &room->walls[index];
    room_box box = wall_box(room, index);
    double body = hunt->body, margin = 3 * hunt->slack + wall_lead(wall, hunt->slack);
    double sine = planar_cross(wall->along, box.axis), cosine = planar_dot(wall->along, box.axis);
    planar normal = planar_left(box.axis), centre = planar_moved(box.centre, body * (1 + cosine) / 2, normal);
    slab across =
        slab_along(&hunt->path, centre, normal, fabs(room->arcs[index].sag - body * (1 - cosine)) / 2 + margin);
    slab along = slab_along(&hunt->path, centre, box.axis, box.half_length - body * sine + margin);
    from = enter_slabs(hunt, &along, &across, from);
    if (from >= hunt->time)
        return INFINITY;
    if (hunt->leaving == 0)
        hunt->leaving = leaving_time(hunt);
    return flight_to_arc(room, index, &hunt->path, body, from, hunt->time, hunt->leaving);
}

static void try_arc(search *hunt, int index, double from) {
    double time;
    if (!planar_is_zero(hunt->path.a) || !line_to_arc(hunt->room, index, &hunt->path, hunt->body, hunt->time, &time))
        time = arc_time(hunt, index, from);
    if (time < hunt->time) {
        hunt->time = time;
        hunt->target = (ball_feature){index, false};
    }
}

/* Straight walls go first, since they are cheap and may rule the arcs out. */
static void try_walls_and_arcs(search *hunt, const int *walls, int count, interval within) {
    int sorted[LEAF_MAX_WALLS], lines = 0, first_arc = count;
    for (int i = 0; i < count; i++)
        sorted[is_round_for(hunt->room, walls[i], hunt->body) ? --first_arc : lines++] = walls[i];
    if (lines > 0)
        try_walls(hunt, sorted, lines, within.to);
    for (int i = lines; i < count; i++)
        try_arc(hunt, sorted[i], within.from);
}

static void try_leaf(search *hunt, const room_box *leaf, interval within) {
    const int *walls = hunt->room->order + leaf->first;
    if (leaf->has_curves)
        try_walls_and_arcs(hunt, walls, leaf->count, within);
    else
        try_walls(hunt, walls, leaf->count, within.to);
    if (!leaf->has_reflex)
        return;
    within.to = lesser(within.to, hunt->time);
    if (isinf(within.to))
        within.to = leaving_time(hunt);
    chord line = chord_over(&hunt->path, within);
    for (int i = 0; i < leaf->count; i++) {
        const room_wall *wall = &hunt->room->walls[walls[i]];
        if (wall->reflex && !is_off_course(hunt, &line, wall->start))
            try_vertex(hunt, walls[i], within.from);
    }
}

static void try_box(search *hunt, const room_box *box, interval within);

/* For half of an interval whose chord was too rough for the box. */
static void try_part(search *hunt, const room_box *box, interval within) {
    if (within.from >= hunt->time)
        return;
    chord line = chord_over(&hunt->path, within);
    within = clip_to_box(hunt, within, &line, box);
    if (within.from <= within.to && within.from < hunt->time)
        try_box(hunt, box, within);
}

/* The ball can meet nothing in the box outside the interval. */
static void try_box(search *hunt, const room_box *box, interval within) {
    while (box->count == 0) {
        const room_box *children = hunt->room->boxes + box->first;
        within.to = lesser(within.to, hunt->time);
        chord line = chord_over(&hunt->path, within);
        if (fabs(line.sag.x) + fabs(line.sag.y) > (box->half_length + reach_of(hunt)) / 4 &&
            line.middle > within.from && line.middle < within.to) {
            try_part(hunt, box, (interval){within.from, line.middle});
            try_part(hunt, box, (interval){line.middle, within.to});
            return;
        }
        interval parts[] = {clip_to_box(hunt, within, &line, &children[0]),
                            clip_to_box(hunt, within, &line, &children[1])};
        bool met[] = {parts[0].from <= parts[0].to, parts[1].from <= parts[1].to};
        int last = met[1];
        if (met[0] + met[1] == 2) {
            last = parts[0].from <= parts[1].from;
            try_box(hunt, &children[1 - last], parts[1 - last]);
        }
        if (!met[last] || parts[last].from >= hunt->time)
            return;
        box = &children[last];
        within = parts[last];
    }
    try_leaf(hunt, box, within);
}

void flight_find_contact(ball_motion *motion) {
    search hunt = {.room = motion->room,
                   .path = motion->path,
                   .body = motion->body,
                   .slack = motion->room->slack,
                   .support = motion->support.wall,
                   .time = motion->duration,
                   .target = NO_FEATURE};
    const room_box *root = motion->room->boxes;
    try_box(&hunt, root, (interval){0, root->count > 0 ? INFINITY : leaving_time(&hunt)});
    motion->duration = hunt.time;
    motion->target = hunt.target;
}
