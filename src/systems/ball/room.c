#include "systems/ball/room.h"

#include "scene/scene.h"
#include "systems/ball/arc.h"
#include "systems/ball/keys.h"

#include <stdlib.h>

#define TRACE_STRAY 2e-5 /* of the room's size: how far the chords that draw an arc lie from it */

/* Far from zero, coordinates are measured from the room's edge, which subtracts exactly. */
static double origin_for(double low, double high, double size) {
    return low > 2 * size ? low : high < -2 * size ? high : 0;
}

static double largest_coordinate(planar low, planar high) {
    return fmax(fmax(fabs(low.x), fabs(low.y)), fmax(fabs(high.x), fabs(high.y)));
}

static pnd_status check_range(const ball_room *room, int outline, pnd_error *error) {
    const plane_outline *of = &room->outlines.at[outline];
    char name[OUTLINE_NAME_SIZE];
    for (int i = 0; i < of->count; i++) {
        planar p = of->edges[i].start;
        if (!(fabs(p.x) <= ROOM_MAX_COORDINATE && fabs(p.y) <= ROOM_MAX_COORDINATE))
            return FAIL(error, PND_BAD_VALUE, "%s's vertex %d, (%g, %g), must lie within %g m of zero",
                        outline_name(room, outline, name), i + 1, p.x, p.y, ROOM_MAX_COORDINATE);
    }
    if (of->count == 0)
        return FAIL(error, PND_BAD_SCENE, "%s has no walls", outline_name(room, outline, name));
    return outline_is_within(of, 1e100)
               ? PND_OK
               : FAIL(error, PND_BAD_VALUE, "%s has a curve that is far too large", outline_name(room, outline, name));
}

/* The bounds take in the obstacles, which may yet prove to lie outside. */
static pnd_status measure(ball_room *room, pnd_error *error) {
    room->low = (planar){INFINITY, INFINITY};
    room->high = (planar){-INFINITY, -INFINITY};
    for (int i = 0; i < room->outlines.count; i++) {
        planar low, high;
        char name[OUTLINE_NAME_SIZE];
        TRY(check_range(room, i, error));
        outline_bounds(&room->outlines.at[i], &low, &high);
        if (!(largest_coordinate(low, high) <= ROOM_MAX_COORDINATE))
            return FAIL(error, PND_BAD_VALUE, "%s's curves must lie within %g m of zero", outline_name(room, i, name),
                        ROOM_MAX_COORDINATE);
        room->low = (planar){fmin(room->low.x, low.x), fmin(room->low.y, low.y)};
        room->high = (planar){fmax(room->high.x, high.x), fmax(room->high.y, high.y)};
    }
    double size = room_size(room);
    if (size < ROOM_MIN_SIZE)
        return FAIL(error, PND_BAD_VALUE, "the room is %g m across; it must be at least %g m%s", size, ROOM_MIN_SIZE,
                    room->outlines.at->edges->kind == EDGE_ARC ? ", and a whole circle takes two arcs" : "");
    room->origin = (planar){origin_for(room->low.x, room->high.x, size), origin_for(room->low.y, room->high.y, size)};
    int exponent;
    frexp(largest_coordinate(planar_minus(room->low, room->origin), planar_minus(room->high, room->origin)), &exponent);
    room->slack = ldexp(8 * DBL_EPSILON, exponent); /* 16 units in the last place */
    double rounding = 4 * DBL_EPSILON * largest_coordinate(room->low, room->high);
    room->touch = fmax(fmin(ROOM_TOUCH, 1e-6 * size), fmax(rounding, 8 * room->slack));
    room->stray = ROOM_STRAY * size;
    return PND_OK;
}

static pnd_status build(ball_room *room, const double *discs, int disc_count, room_clash *clash, pnd_error *error) {
    room->first_disc = room->outlines.count;
    if (room->first_disc == 0 && !room->outlines.failed)
        return FAIL(error, PND_BAD_SCENE, "a room needs an outline");
    for (const double *disc = discs; disc_count-- > 0; disc += 3)
        outlines_add_ellipse(&room->outlines, (planar){disc[0], disc[1]}, (planar){disc[2], disc[2]});
    if (room->outlines.failed)
        return FAIL_NO_MEMORY(error);
    TRY(measure(room, error));
    TRY(walls_lay(room, clash, error));
    room->touch = fmax(room->touch, 2.5 * room->stray);
    TRY(tree_build(room, error));
    return clash_check(room, clash, error);
}

/* Takes over the outlines. */
static pnd_status build_from(outline_list *outlines, const double *discs, int disc_count, ball_room **room,
                             room_clash *clash, pnd_error *error) {
    room_clash found = {{-1, -1}, {-1, -1}};
    *room = calloc(1, sizeof **room);
    if (!*room) {
        outlines_free(outlines);
        return FAIL_NO_MEMORY(error);
    }
    atomic_init(&(*room)->references, 1);
    (*room)->outlines = *outlines;
    pnd_status status = build(*room, discs, disc_count, &found, error);
    if (clash)
        *clash = found;
    if (status != PND_OK) {
        room_release(*room);
        *room = NULL;
    }
    return status;
}

pnd_status room_build(const outline_list *outlines, const double *discs, int disc_count, ball_room **room,
                      room_clash *clash, pnd_error *error) {
    outline_list copy = {0};
    outlines_add_all(&copy, outlines);
    return build_from(&copy, discs, disc_count, room, clash, error);
}

pnd_status room_create(const double *xy, int count, ball_room **room, pnd_error *error) {
    *room = NULL;
    if (count < 3)
        return FAIL(error, PND_BAD_SCENE, "a room needs at least 3 vertices; this one has %d", count);
    if (count > MAX_VERTICES + 1) /* the last may repeat the first */
        return FAIL(error, PND_TOO_LARGE, "a room may have at most %d vertices", MAX_VERTICES);
    outline_list polygon = {0};
    outlines_add_polygon(&polygon, xy, count);
    return build_from(&polygon, NULL, 0, room, NULL, error);
}

static void release_kept(void *room) {
    room_release(room);
}

pnd_status room_of_scene(const pnd_scene *scene, ball_room **room, pnd_error *error) {
    ball_room *kept = scene_kept(scene);
    if (kept) {
        *room = room_share(kept);
        return PND_OK;
    }
    int count;
    const double *discs = scene_points(scene, KEY_ROOM_DISCS, &count);
    outline_list outlines = {0};
    scene_room(scene, &outlines);
    TRY(build_from(&outlines, discs, count, room, NULL, error));
    scene_keep(scene, room_share(*room), release_kept);
    return PND_OK;
}

ball_room *room_share(ball_room *room) {
    atomic_fetch_add(&room->references, 1);
    return room;
}

void room_release(ball_room *room) {
    if (!room || atomic_fetch_sub(&room->references, 1) > 1)
        return;
    outlines_free(&room->outlines);
    free(room->walls);
    free(room->arcs);
    free(room->firsts);
    free(room->followed);
    free(room->boxes);
    free(room->order);
    free(room);
}

const outline_list *room_outlines(const ball_room *room) {
    return &room->outlines;
}

int room_trace(const ball_room *room, int outline, double *xy) {
    int count = 0;
    for (int wall = room->firsts[outline]; wall < room->firsts[outline + 1]; wall++) {
        double length = room->walls[wall].length;
        int steps = 1 + (int)(sqrt(fabs(wall_curvature(room, wall)) / (8 * TRACE_STRAY * room_size(room))) * length);
        for (int step = 0; xy && step < steps; step++) {
            planar direction, at = wall_point(room, wall, length * step / steps, &direction);
            xy[2 * (count + step)] = room->origin.x + at.x;
            xy[2 * (count + step) + 1] = room->origin.y + at.y;
        }
        count += steps;
    }
    return count;
}

int outline_of_wall(const ball_room *room, int wall) {
    int low = 0, high = room->outlines.count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (room->firsts[middle] <= wall)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int room_wall_count(const ball_room *room) {
    return room->count;
}

planar room_vertex(const ball_room *room, int index) {
    return planar_moved(room->origin, 1, room->walls[index].start);
}

double room_perimeter(const ball_room *room) {
    return room->perimeter;
}

void room_bounds(const ball_room *room, planar *low, planar *high) {
    *low = room->low;
    *high = room->high;
}

double room_size(const ball_room *room) {
    return fmax(room->high.x - room->low.x, room->high.y - room->low.y);
}
