/* A balanced tree of boxes over the walls. The boxes turn to fit, so that they stay thin round a smooth curve and do
 * not pile up over long slanting walls. */
#include "numeric/random.h"
#include "systems/ball/walls.h"

#include <stdlib.h>

#define LEAF_WALLS 8

typedef struct {
    planar ends[2];
    double key;
    int wall;
} entry;

typedef struct {
    ball_room *room;
    entry *entries;
    int box_count;
    random_stream pivots;
} builder;

/* The direction in which the walls' ends spread most. */
static planar main_axis(const entry *entries, int count) {
    planar base = entries[0].ends[0], sum = {0, 0};
    double difference = 0, product = 0; /* sums of x² - y² and of x·y */
    for (int i = 0; i < count; i++)
        for (int end = 0; end < 2; end++) {
            planar p = planar_minus(entries[i].ends[end], base);
            sum = planar_moved(sum, 1, p);
            difference += p.x * p.x - p.y * p.y;
            product += p.x * p.y;
        }
    planar doubled = {difference - (sum.x * sum.x - sum.y * sum.y) / (2 * count),
                      2 * product - sum.x * sum.y / count}; /* lies at twice the axis's angle */
    double length = planar_length(doubled);
    if (length < 1e-140)
        return (planar){1, 0};
    return planar_unit(doubled.x > 0 ? (planar){length + doubled.x, doubled.y}
                                     : (planar){doubled.y, length - doubled.x});
}

static void widen(planar *low, planar *high, planar p) {
    *low = (planar){p.x < low->x ? p.x : low->x, p.y < low->y ? p.y : low->y};
    *high = (planar){p.x > high->x ? p.x : high->x, p.y > high->y ? p.y : high->y};
}

/* An arc lies in the triangle that its ends make with this point, where their tangents meet. */
static planar apex_of(const ball_room *room, int index) {
    const room_wall *wall = &room->walls[index];
    planar axis = room->arcs[index].axis, span = planar_minus(wall_end(room, index), wall->start);
    return planar_moved(wall->start, planar_dot(axis, span) / (2 * planar_dot(axis, wall->along)), wall->along);
}

/* Fits the box, and gives the direction, along or across it, in which the walls' middles spread most. */
static planar fit_box(const ball_room *room, room_box *box, const entry *entries, int count) {
    planar axis = main_axis(entries, count), base = entries[0].ends[0];
    planar low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY}, middles_low = low, middles_high = high;
    for (int i = 0; i < count; i++) {
        planar turned[2];
        for (int end = 0; end < 2; end++) {
            planar p = planar_minus(entries[i].ends[end], base);
            turned[end] = (planar){planar_dot(axis, p), planar_cross(axis, p)};
            widen(&low, &high, turned[end]);
        }
        if (room->arcs && room->walls[entries[i].wall].curved) {
            planar p = planar_minus(apex_of(room, entries[i].wall), base);
            widen(&low, &high, (planar){planar_dot(axis, p), planar_cross(axis, p)});
        }
        widen(&middles_low, &middles_high, planar_moved(turned[0], 1, turned[1]));
    }
    box->axis = axis;
    box->centre = planar_moved(planar_moved(base, (low.x + high.x) / 2, axis), (low.y + high.y) / 2, planar_left(axis));
    box->half_length = (high.x - low.x) / 2;
    box->half_width = (high.y - low.y) / 2;
    planar spread = planar_minus(middles_high, middles_low);
    return spread.x >= spread.y ? axis : planar_left(axis);
}

/* Puts the `half` smallest keys first. */
static void select_lower(entry *entries, int count, int half, random_stream *pivots) {
    for (int low = 0, high = count - 1; low < high;) {
        double pivot = entries[low + (int)(random_bits(pivots) % (unsigned)(high - low + 1))].key;
        int i = low, j = high;
        while (i <= j) {
            while (entries[i].key < pivot)
                i++;
            while (entries[j].key > pivot)
                j--;
            if (i <= j) {
                entry held = entries[i];
                entries[i++] = entries[j];
                entries[j--] = held;
            }
        }
        if (half <= j)
            high = j;
        else if (half >= i)
            low = i;
        else
            return;
    }
}

static void build_box(builder *tree, room_box *box, int first, int count) {
    entry *entries = tree->entries + first;
    planar split = fit_box(tree->room, box, entries, count);
    if (count <= LEAF_WALLS || tree->room->count <= LEAF_MAX_WALLS) {
        box->first = first;
        box->count = (short)count;
        for (int i = 0; i < count; i++) {
            box->has_reflex |= tree->room->walls[entries[i].wall].reflex;
            box->has_curves |= tree->room->walls[entries[i].wall].curved;
        }
        return;
    }
    for (int i = 0; i < count; i++)
        entries[i].key = planar_dot(split, planar_moved(entries[i].ends[0], 1, entries[i].ends[1]));
    select_lower(entries, count, count / 2, &tree->pivots);
    box->first = tree->box_count;
    tree->box_count += 2;
    build_box(tree, &tree->room->boxes[box->first], first, count / 2);
    build_box(tree, &tree->room->boxes[box->first + 1], first + count / 2, count - count / 2);
}

pnd_status tree_build(ball_room *room, pnd_error *error) {
    int most_leaves = room->count / (LEAF_WALLS / 2) + 1;
    room->boxes = calloc(2 * most_leaves, sizeof *room->boxes);
    room->order = calloc(room->count, sizeof *room->order);
    builder tree = {.room = room, .entries = calloc(room->count, sizeof(entry)), .box_count = 1};
    if (!room->boxes || !room->order || !tree.entries) {
        free(tree.entries);
        return FAIL_NO_MEMORY(error);
    }
    for (int i = 0; i < room->count; i++)
        tree.entries[i] = (entry){.ends = {room->walls[i].start, wall_end(room, i)}, .wall = i};
    build_box(&tree, room->boxes, 0, room->count);
    for (int i = 0; i < room->count; i++)
        room->order[i] = tree.entries[i].wall;
    free(tree.entries);
    return PND_OK;
}

static inline double distance_squared_to(const room_box *box, planar point) {
    planar p = planar_minus(point, box->centre);
    planar beyond = {fabs(planar_dot(box->axis, p)) - box->half_length,
                     fabs(planar_cross(box->axis, p)) - box->half_width};
    planar outside = {(beyond.x + fabs(beyond.x)) / 2, (beyond.y + fabs(beyond.y)) / 2};
    return planar_dot(outside, outside);
}

static inline void remember(nearby_walls *walk, int box, double distance_squared) {
    walk->stack[walk->depth].box = box;
    walk->stack[walk->depth++].distance_squared = distance_squared;
}

void nearby_start(nearby_walls *walk, const ball_room *room, planar point, double reach) {
    walk->room = room;
    walk->point = point;
    walk->reach = reach;
    walk->depth = 0;
    remember(walk, 0, 0);
}

int nearby_next(nearby_walls *walk, const int **walls) {
    const room_box *boxes = walk->room->boxes;
    double reach = walk->reach + walk->room->slack, limit = reach * reach;
    while (walk->depth > 0) {
        if (walk->stack[--walk->depth].distance_squared > limit)
            continue;
        const room_box *box = &boxes[walk->stack[walk->depth].box];
        if (box->count > 0) {
            *walls = walk->room->order + box->first;
            return box->count;
        }
        double distances[] = {distance_squared_to(&boxes[box->first], walk->point),
                              distance_squared_to(&boxes[box->first + 1], walk->point)};
        int nearer = distances[1] < distances[0];
        if (distances[1 - nearer] <= limit)
            remember(walk, box->first + 1 - nearer, distances[1 - nearer]);
        remember(walk, box->first + nearer, distances[nearer]);
    }
    return 0;
}
