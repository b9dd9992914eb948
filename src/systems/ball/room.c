#include "systems/ball/room.h"

#include "scene/scene.h"
#include "systems/ball/keys.h"
#include "systems/ball/outline.h"
#include "systems/ball/walls.h"

#include <float.h>
#include <stdlib.h>

/* The vertices that remain once repeats are dropped. */
typedef struct {
    planar *at;
    int *number; /* of the wall that starts at each */
    int count;
} corner_list;

/* Coordinates too small to matter would underflow in the exact tests. */
static planar given_vertex(const double *xy, int index) {
    double x = xy[2 * index], y = xy[2 * index + 1];
    return (planar){fabs(x) < 1e-100 ? 0 : x, fabs(y) < 1e-100 ? 0 : y};
}

/* Far from zero, coordinates are measured from the room's edge, which subtracts exactly. */
static double origin_for(double low, double high, double size) {
    return low > 2 * size ? low : high < -2 * size ? high : 0;
}

static double largest_coordinate(planar low, planar high) {
    return fmax(fmax(fabs(low.x), fabs(low.y)), fmax(fabs(high.x), fabs(high.y)));
}

static pnd_status measure(ball_room *room, const corner_list *corners, pnd_error *error) {
    room->low = room->high = corners->at[0];
    for (int i = 0; i < corners->count; i++) {
        planar p = corners->at[i];
        if (!(fabs(p.x) <= ROOM_MAX_COORDINATE && fabs(p.y) <= ROOM_MAX_COORDINATE))
            return FAIL(error, PND_BAD_VALUE, "the room's vertex %d, (%g, %g), must lie within %g m of zero", i + 1,
                        p.x, p.y, ROOM_MAX_COORDINATE);
        room->low = (planar){fmin(room->low.x, p.x), fmin(room->low.y, p.y)};
        room->high = (planar){fmax(room->high.x, p.x), fmax(room->high.y, p.y)};
    }
    double size = room_size(room);
    if (size < ROOM_MIN_SIZE)
        return FAIL(error, PND_BAD_VALUE, "the room is %g m across; it must be at least %g m", size, ROOM_MIN_SIZE);
    room->origin = (planar){origin_for(room->low.x, room->high.x, size), origin_for(room->low.y, room->high.y, size)};
    int exponent;
    frexp(largest_coordinate(planar_minus(room->low, room->origin), planar_minus(room->high, room->origin)), &exponent);
    room->slack = ldexp(8 * DBL_EPSILON, exponent); /* 16 units in the last place */
    double rounding = 4 * DBL_EPSILON * largest_coordinate(room->low, room->high);
    room->touch = fmax(fmin(ROOM_TOUCH, 1e-6 * size), fmax(rounding, 8 * room->slack));
    return PND_OK;
}

static bool coincide(const ball_room *room, planar a, planar b) {
    return planar_length(planar_minus(a, b)) <= 4 * room->slack;
}

static void drop_repeats(const ball_room *room, corner_list *corners) {
    int given = corners->count;
    corners->count = 0;
    for (int i = 0; i < given; i++) {
        planar p = corners->at[i];
        if (i == 0 || !coincide(room, p, corners->at[corners->count - 1]))
            corners->at[corners->count++] = p;
        corners->number[corners->count - 1] = i + 1;
    }
    while (corners->count > 1 && coincide(room, corners->at[0], corners->at[corners->count - 1]))
        corners->count--;
}

static pnd_status refuse_crossing(const corner_list *corners, const int walls[2], pnd_error *error) {
    planar a = corners->at[walls[0]], b = corners->at[(walls[0] + 1) % corners->count];
    planar c = corners->at[walls[1]], d = corners->at[(walls[1] + 1) % corners->count];
    bool crosses = planar_side(a, b, c) * planar_side(a, b, d) < 0 && planar_side(c, d, a) * planar_side(c, d, b) < 0;
    return FAIL(error, PND_BAD_SCENE,
                "the room must not cross or touch itself: wall %d, from (%.10g, %.10g) to (%.10g, %.10g), %s wall %d, "
                "from (%.10g, %.10g) to (%.10g, %.10g)",
                corners->number[walls[0]], a.x, a.y, b.x, b.y, crosses ? "crosses" : "touches",
                corners->number[walls[1]], c.x, c.y, d.x, d.y);
}

static void lay_walls(ball_room *room, const corner_list *corners, bool clockwise) {
    int count = room->count;
    for (int i = 0; i < count; i++) {
        room->walls[i].start = planar_minus(corners->at[clockwise ? (count - i) % count : i], room->origin);
        room->walls[i].number = corners->number[clockwise ? count - 1 - i : i];
    }
    for (int i = 0; i < count; i++) {
        room_wall *wall = &room->walls[i];
        planar end = room->walls[wall_after(room, i)].start, span = planar_minus(end, wall->start);
        wall->along = planar_unit(span);
        wall->length = planar_length(span);
        wall->distance = room->perimeter;
        wall->reflex = planar_side(room->walls[wall_before(room, i)].start, wall->start, end) < 0;
        room->perimeter += wall->length;
    }
}

static pnd_status build(ball_room *room, corner_list *corners, pnd_error *error) {
    TRY(measure(room, corners, error));
    drop_repeats(room, corners);
    if (corners->count < 3)
        return FAIL(error, PND_BAD_SCENE, "a room needs at least 3 different vertices; this one has %d",
                    corners->count);
    outline_verdict verdict;
    TRY(outline_examine(corners->at, corners->count, &verdict, error));
    if (!verdict.simple)
        return refuse_crossing(corners, verdict.walls, error);
    room->count = corners->count;
    room->walls = calloc(room->count, sizeof *room->walls);
    if (!room->walls)
        return FAIL_NO_MEMORY(error);
    lay_walls(room, corners, verdict.clockwise);
    return tree_build(room, error);
}

pnd_status room_create(const double *xy, int count, ball_room **room, pnd_error *error) {
    *room = NULL;
    if (count < 3)
        return FAIL(error, PND_BAD_SCENE, "a room needs at least 3 vertices; this one has %d", count);
    if (count > MAX_VERTICES + 1) /* the last may repeat the first */
        return FAIL(error, PND_TOO_LARGE, "a room may have at most %d vertices", MAX_VERTICES);
    ball_room *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    atomic_init(&made->references, 1);
    corner_list corners = {.at = calloc(count, sizeof(planar)), .number = calloc(count, sizeof(int))};
    pnd_status status = corners.at && corners.number ? PND_OK : FAIL_NO_MEMORY(error);
    if (status == PND_OK) {
        for (; corners.count < count; corners.count++)
            corners.at[corners.count] = given_vertex(xy, corners.count);
        status = build(made, &corners, error);
    }
    free(corners.at);
    free(corners.number);
    if (status == PND_OK)
        *room = made;
    else
        room_release(made);
    return status;
}

static void release_kept(void *room) {
    room_release(room);
}

pnd_status room_of_scene(const pnd_scene *scene, ball_room **room, pnd_error *error) {
    ball_room *kept = scene_kept(scene, KEY_ROOM_VERTICES);
    if (kept) {
        *room = room_share(kept);
        return PND_OK;
    }
    int count;
    const double *xy = scene_vertices(scene, &count);
    TRY(room_create(xy, count, room, error));
    scene_keep(scene, KEY_ROOM_VERTICES, room_share(*room), release_kept);
    return PND_OK;
}

ball_room *room_share(ball_room *room) {
    atomic_fetch_add(&room->references, 1);
    return room;
}

void room_release(ball_room *room) {
    if (!room || atomic_fetch_sub(&room->references, 1) > 1)
        return;
    free(room->walls);
    free(room->boxes);
    free(room->order);
    free(room);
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

static bool is_left_of(const ball_room *room, int wall, planar point) {
    return planar_side(room->walls[wall].start, room->walls[wall_after(room, wall)].start, point) > 0;
}

/* Close to a vertex, both of its walls have a say. */
static bool is_inside(const ball_room *room, nearest_wall nearest, planar point) {
    double length = room->walls[nearest.wall].length;
    if (nearest.along > room->touch && nearest.along < length - room->touch)
        return is_left_of(room, nearest.wall, point);
    int vertex = nearest.along < length / 2 ? nearest.wall : wall_after(room, nearest.wall);
    bool before = is_left_of(room, wall_before(room, vertex), point), after = is_left_of(room, vertex, point);
    return room->walls[vertex].reflex ? before || after : before && after;
}

static nearest_wall nearest_on(const ball_room *room, int index, planar point) {
    const room_wall *wall = &room->walls[index];
    planar offset = planar_minus(point, wall->start);
    double along = wall_clamp(wall, planar_dot(offset, wall->along));
    return (nearest_wall){index, along, planar_length(planar_moved(offset, -along, wall->along))};
}

/* No wall is nearer than `share` of the distance to the one found. */
static nearest_wall find_near(const ball_room *room, planar point, double reach, double share) {
    nearest_wall nearest = {.wall = -1, .clearance = reach};
    nearby_walls walk;
    nearby_start(&walk, room, point, reach);
    const int *walls;
    for (int count; (count = nearby_next(&walk, &walls)) > 0; walk.reach = share * nearest.clearance)
        for (int i = 0; i < count; i++) {
            nearest_wall found = nearest_on(room, walls[i], point);
            if (found.clearance < nearest.clearance)
                nearest = found;
        }
    return nearest;
}

nearest_wall room_nearest(const ball_room *room, planar point, double reach) {
    nearest_wall nearest = find_near(room, point, reach, 1);
    if (nearest.wall < 0) /* with no limit on the reach, the point is not finite */
        return (nearest_wall){.clearance = isinf(reach) ? -INFINITY : INFINITY};
    if (!is_inside(room, nearest, point))
        nearest.clearance = -nearest.clearance;
    return nearest;
}

double room_clearance(const ball_room *room, planar point) {
    return room_nearest(room, planar_minus(point, room->origin), INFINITY).clearance;
}

/* From the middle of a round room, finding the nearest wall means trying them all. So the point first moves up to one,
 * in steps too short to cross any. */
static bool holds_point(const ball_room *room, planar point) {
    for (int walls = room->count; walls > 256; walls /= 2) {
        nearest_wall near = find_near(room, point, INFINITY, 0.75);
        if (near.wall < 0 || near.clearance < room->touch)
            break;
        planar foot = planar_moved(room->walls[near.wall].start, near.along, room->walls[near.wall].along);
        point = planar_moved(point, 0.5, planar_minus(foot, point));
    }
    return room_nearest(room, point, INFINITY).clearance > 0;
}

/* The tries lie inward from the middles of walls, ever nearer to them, so that a narrow room has some too. */
planar room_inner_point(const ball_room *room) {
    enum { MOST_WALLS = 32, DEPTHS = 24 };
    int count = room_wall_count(room);
    planar best = room_vertex(room, 0);
    double widest = 0;
    for (int wall = 0; wall < count; wall += 1 + count / MOST_WALLS) {
        planar start = room_vertex(room, wall), along = planar_minus(room_vertex(room, (wall + 1) % count), start);
        planar middle = planar_moved(start, 0.5, along), inward = planar_left(planar_unit(along));
        double depth = room_size(room) / 2;
        for (int i = 0; i < DEPTHS && depth > widest; i++, depth *= 0.6) {
            planar point = planar_moved(middle, depth, inward);
            double clearance = room_clearance(room, point);
            if (clearance > widest) {
                widest = clearance;
                best = point;
            }
        }
    }
    return best;
}

pnd_status room_check_disc(const ball_room *room, planar centre, double radius, pnd_error *error) {
    planar point = planar_minus(centre, room->origin);
    nearest_wall nearest = room_nearest(room, point, radius + 2 * room->touch);
    if (isinf(nearest.clearance) && !holds_point(room, point))
        nearest.clearance = -INFINITY;
    if (nearest.clearance >= radius - room->touch)
        return PND_OK;
    if (nearest.clearance < 0)
        return FAIL(error, PND_BAD_SCENE, "the ball is outside the room: its centre is at (%.10g, %.10g)", centre.x,
                    centre.y);
    return FAIL(error, PND_BAD_SCENE,
                "the ball is not wholly inside the room: at (%.10g, %.10g) it overlaps wall %d by %.3g m", centre.x,
                centre.y, room->walls[nearest.wall].number, radius - nearest.clearance);
}
