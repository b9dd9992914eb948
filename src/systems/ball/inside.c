/* Where a point lies in a room: inside or outside, and how far from the walls. */
#include "systems/ball/arc.h"

#include <stdlib.h>

nearest_wall wall_nearest(const ball_room *room, int index, planar point) {
    const room_wall *wall = &room->walls[index];
    planar offset = planar_minus(point, wall->start);
    double along = planar_dot(offset, wall->along);
    if (!wall->curved) {
        along = wall_clamp(wall, along);
        return (nearest_wall){index, along, planar_length(planar_moved(offset, -along, wall->along))};
    }
    if (along > 0 && wall_beyond(room, index, point) < 0)
        return (nearest_wall){index, arc_distance(room, index, point), fabs(wall_height(room, index, point).height)};
    double to_start = planar_length(offset), to_end = planar_length(planar_minus(point, wall_end(room, index)));
    return to_start <= to_end ? (nearest_wall){index, 0, to_start} : (nearest_wall){index, wall->length, to_end};
}

/* A wall adds 1 where it rises through the ray from the point to the right, and -1 where it falls. An arc is its chord
 * and a loop round what lies between the two. Ties are settled as if the point lay a little to the right, and far less
 * above. */
static int wall_winding(const ball_room *room, int index, planar point) {
    planar a = room->walls[index].start, b = wall_end(room, index);
    double curvature = wall_curvature(room, index);
    int rise = (b.y > point.y) - (a.y > point.y);
    if (rise == 0 && curvature == 0)
        return 0;
    int side = planar_side(a, b, point), bend = (curvature > 0) - (curvature < 0);
    if (side == 0)
        side = (a.y != b.y ? a.y > b.y : b.x > a.x) ? 1 : -1;
    bool is_between = side == -bend && planar_dot(planar_minus(point, a), planar_minus(point, b)) < 0 &&
                      bend * wall_height(room, index, point).height > 0;
    return (side == rise ? rise : 0) + (is_between ? bend : 0);
}

/* An outline adds nothing unless it reaches to the left of the point. If `lefts` is given, only those that do are
 * counted. It has the least x of each wall's outline, and then the least of those in each box. */
typedef struct {
    const ball_room *room;
    planar point;
    const double *lefts;
} ray;

static int box_winding(const ray *from, int index) {
    const ball_room *room = from->room;
    const room_box *box = &room->boxes[index];
    planar offset = planar_minus(box->centre, from->point), axis = {fabs(box->axis.x), fabs(box->axis.y)};
    if (fabs(offset.y) > axis.y * box->half_length + axis.x * box->half_width + room->slack ||
        -offset.x > axis.x * box->half_length + axis.y * box->half_width + room->slack ||
        (from->lefts && from->lefts[room->count + index] > from->point.x))
        return 0;
    if (box->count == 0)
        return box_winding(from, box->first) + box_winding(from, box->first + 1);
    int winding = 0;
    for (const int *wall = room->order + box->first; wall < room->order + box->first + box->count; wall++)
        if (!from->lefts || from->lefts[*wall] <= from->point.x)
            winding += wall_winding(room, *wall, from->point);
    return winding;
}

static double find_lefts(const ball_room *room, int index, double *lefts) {
    const room_box *box = &room->boxes[index];
    double least =
        box->count > 0 ? INFINITY : fmin(find_lefts(room, box->first, lefts), find_lefts(room, box->first + 1, lefts));
    for (int i = 0; i < box->count; i++)
        least = fmin(least, lefts[room->order[box->first + i]]);
    return lefts[room->count + index] = least;
}

pnd_status room_find_misplaced(const ball_room *room, int *misplaced, pnd_error *error) {
    *misplaced = 0;
    if (room->outlines.count == 1)
        return PND_OK;
    double *lefts = calloc(2 * (size_t)room->count, sizeof *lefts); /* there are fewer boxes than walls */
    if (!lefts)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < room->outlines.count; i++) {
        planar low, high;
        outline_bounds(&room->outlines.at[i], &low, &high);
        for (int wall = room->firsts[i]; wall < room->firsts[i + 1]; wall++)
            lefts[wall] = low.x - room->origin.x - room->touch;
    }
    find_lefts(room, 0, lefts);
    for (int i = 1; i < room->outlines.count && *misplaced == 0; i++) {
        planar point = room->walls[room->firsts[i]].start;
        if (box_winding(&(ray){room, point, lefts}, 0) - outline_winding(room, i, point) != 1)
            *misplaced = i;
    }
    free(lefts);
    return PND_OK;
}

int outline_winding(const ball_room *room, int outline, planar point) {
    int winding = 0;
    for (int i = room->firsts[outline]; i < room->firsts[outline + 1]; i++)
        winding += wall_winding(room, i, point);
    return winding;
}

nearest_wall room_nearest(const ball_room *room, planar point, double reach) {
    nearest_wall nearest = {.wall = -1, .clearance = reach};
    if (!(fabs(point.x) + fabs(point.y) < 1e100))
        return (nearest_wall){.clearance = -INFINITY};
    nearby_walls walk;
    nearby_start(&walk, room, point, reach);
    const int *walls;
    for (int count; (count = nearby_next(&walk, &walls)) > 0; walk.reach = nearest.clearance)
        for (int i = 0; i < count; i++) {
            nearest_wall found = wall_nearest(room, walls[i], point);
            if (found.clearance < nearest.clearance)
                nearest = found;
        }
    if (nearest.wall < 0)
        nearest = (nearest_wall){.clearance = INFINITY};
    if (box_winding(&(ray){room, point, NULL}, 0) != 1)
        nearest.clearance = -nearest.clearance;
    return nearest;
}

double room_clearance(const ball_room *room, planar point) {
    return room_nearest(room, planar_minus(point, room->origin), INFINITY).clearance;
}

static planar middle_of(const ball_room *room, int wall, planar *direction) {
    if (room->walls[wall].curved)
        return planar_moved(room->origin, 1, wall_point(room, wall, room->walls[wall].length / 2, direction));
    planar start = room_vertex(room, wall), span = planar_minus(room_vertex(room, wall_after(room, wall)), start);
    *direction = planar_unit(span);
    return planar_moved(start, 0.5, span);
}

/* The tries lie inward from the middles of walls, ever nearer to them, so that a narrow room has some too. */
planar room_inner_point(const ball_room *room) {
    enum { MOST_WALLS = 32, DEPTHS = 24 };
    planar best = room_vertex(room, 0), direction;
    double widest = 0;
    int own = room->firsts[1]; /* the room's own walls get as many tries as all its obstacles do */
    for (int wall = 0; wall < room->count; wall += 1 + (wall < own ? own : room->count - own) / MOST_WALLS) {
        planar middle = middle_of(room, wall, &direction);
        double depth = room_size(room) / 2;
        for (int i = 0; i < DEPTHS && depth > widest; i++, depth *= 0.6) {
            planar point = planar_moved(middle, depth, planar_left(direction));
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
    char name[EDGE_NAME_SIZE];
    planar point = planar_minus(centre, room->origin);
    nearest_wall nearest = room_nearest(room, point, radius + 2 * room->touch);
    if (nearest.clearance >= radius - room->touch)
        return PND_OK;
    for (int i = 1; error && nearest.clearance < 0 && isfinite(point.x + point.y) && i < room->outlines.count; i++)
        if (outline_winding(room, i, point) != 0)
            return FAIL(error, PND_BAD_SCENE, "the ball is inside %s: its centre is at (%.10g, %.10g)",
                        outline_name(room, i, name), centre.x, centre.y);
    if (nearest.clearance < 0)
        return FAIL(error, PND_BAD_SCENE, "the ball is outside the room: its centre is at (%.10g, %.10g)", centre.x,
                    centre.y);
    if (2 * radius > room_size(room))
        return FAIL(error, PND_BAD_SCENE,
                    "the ball is not wholly inside the room, which is only %.3g m across; enlarge the room, or make "
                    "ball.radius less than %.3g m",
                    room_size(room), room_size(room) / 2);
    return FAIL(error, PND_BAD_SCENE,
                "the ball is not wholly inside the room: at (%.10g, %.10g) it overlaps %s by %.3g m", centre.x,
                centre.y, wall_name(room, nearest.wall, name), radius - nearest.clearance);
}
