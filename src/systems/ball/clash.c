/* Whether a room's outlines keep clear of each other and of themselves, and lie where they should. */
#include "systems/ball/arc.h"
#include "systems/ball/outline.h"

#include <stdio.h>

typedef enum { APART, TOUCHES, CROSSES } meeting;

const char *outline_name(const ball_room *room, int outline, char name[OUTLINE_NAME_SIZE]) {
    if (outline == 0)
        snprintf(name, OUTLINE_NAME_SIZE, "the room");
    else if (outline < room->first_disc)
        snprintf(name, OUTLINE_NAME_SIZE, "obstacle %d", outline);
    else
        snprintf(name, OUTLINE_NAME_SIZE, "disc %d", outline - room->first_disc + 1);
    return name;
}

const char *edge_name(const ball_room *room, int outline, int edge, char name[EDGE_NAME_SIZE]) {
    char whole[OUTLINE_NAME_SIZE];
    if (outline >= room->first_disc)
        return outline_name(room, outline, name);
    snprintf(name, EDGE_NAME_SIZE, "wall %d%s%s", edge + 1, room->outlines.count > 1 ? " of " : "",
             room->outlines.count > 1 ? outline_name(room, outline, whole) : "");
    return name;
}

static void describe_edge(const ball_room *room, int outline, int edge, char *words, size_t size) {
    char name[EDGE_NAME_SIZE];
    const plane_outline *of = &room->outlines.at[outline];
    planar a = of->edges[edge].start, b = outline_edge_end(of, edge);
    edge_name(room, outline, edge, name);
    if (outline >= room->first_disc)
        snprintf(words, size, "%s, at (%.10g, %.10g)", name, (a.x + b.x) / 2, a.y);
    else
        snprintf(words, size, "%s, from (%.10g, %.10g) to (%.10g, %.10g)", name, a.x, a.y, b.x, b.y);
}

pnd_status clash_refuse(const ball_room *room, const room_clash *clash, bool crosses, pnd_error *error) {
    char name[OUTLINE_NAME_SIZE], walls[2][160];
    bool is_one = clash->outline[0] == clash->outline[1];
    for (int i = 0; i < 2; i++)
        describe_edge(room, clash->outline[i], clash->edge[i], walls[i], sizeof walls[i]);
    return FAIL(error, PND_BAD_SCENE, "%s must not cross or touch %s: %s, %s %s",
                is_one ? outline_name(room, clash->outline[0], name) : "an obstacle",
                is_one ? "itself" : "another wall", walls[0], crosses ? "crosses" : "touches",
                is_one && clash->edge[0] == clash->edge[1] ? "itself" : walls[1]);
}

/* A wall, seen from either end. With t = 2·tan(a/2)/k after a turn of a, it is
 *     start + (t·along + k·t²/2·normal) / (1 + k²·t²/4),
 * on which another wall's f, times that divisor, is a quadratic in t. */
typedef struct {
    planar start, along;
    double curvature, last; /* t at the other end */
} rational_arc;

static rational_arc seen_from(const ball_room *room, int index, bool from_end) {
    const room_wall *wall = &room->walls[index];
    planar onward = wall_onward(room, index), end = wall_end(room, index);
    double curvature = wall_curvature(room, index);
    double last =
        2 * planar_length(planar_minus(end, wall->start)) / planar_length(planar_moved(wall->along, 1, onward));
    return from_end ? (rational_arc){end, planar_times(onward, -1), -curvature, last}
                    : (rational_arc){wall->start, wall->along, curvature, last};
}

static planar point_on(const rational_arc *arc, double t) {
    double half = arc->curvature * t / 2;
    return planar_moved(arc->start, t / (1 + half * half), planar_moved(arc->along, half, planar_left(arc->along)));
}

static void level_terms(const rational_arc *arc, const rational_arc *other, double terms[3]) {
    planar offset = planar_minus(arc->start, other->start);
    planar gradient = planar_moved(planar_left(other->along), -other->curvature, offset);
    double k = arc->curvature;
    terms[0] = planar_cross(other->along, offset) - other->curvature * planar_dot(offset, offset) / 2;
    terms[1] = planar_dot(gradient, arc->along);
    terms[2] = terms[0] * k * k / 4 + (k * planar_cross(arc->along, gradient) - other->curvature) / 2;
}

static bool lies_abreast(const ball_room *room, int wall, planar point) {
    const room_wall *of = &room->walls[wall];
    return planar_dot(of->along, planar_minus(point, of->start)) > 0 && wall_beyond(room, wall, point) < 0;
}

static bool is_near(const ball_room *room, int wall, planar point) {
    return wall_nearest(room, wall, point).clearance <= 2 * room->slack;
}

/* `second` starts where `first` ends. Two circles that meet there do so in at most one other place. */
static meeting neighbours_meet(const ball_room *room, int first, int second) {
    rational_arc back = seen_from(room, first, true), on = seen_from(room, second, false);
    if (fabs(planar_cross(back.along, on.along)) < 1e-3 && planar_dot(back.along, on.along) < 0)
        return APART;
    double terms[3];
    level_terms(&on, &back, terms);
    if (is_near(room, first, wall_end(room, second)) || is_near(room, second, room->walls[first].start))
        return TOUCHES;
    if (terms[2] == 0 || terms[1] * terms[1] <= 4 * fabs(terms[2]) * room->slack)
        return APART;
    double t = -terms[1] / terms[2];
    return t > 0 && t < on.last && lies_abreast(room, first, point_on(&on, t)) ? CROSSES : APART;
}

static meeting walls_meet(const ball_room *room, int a, int b) {
    const room_wall *first = &room->walls[a], *second = &room->walls[b];
    planar ends[] = {first->start, wall_end(room, a), second->start, wall_end(room, b)};
    if (first->next == b || second->next == a) {
        int early = first->next == b ? a : b, late = a + b - early;
        if (first->curved || second->curved)
            return neighbours_meet(room, early, late);
        return planar_doubles_back(room->walls[early].start, room->walls[late].start, wall_end(room, late)) ? TOUCHES
                                                                                                            : APART;
    }
    if (!first->curved && !second->curved)
        return !planar_segments_meet(ends[0], ends[1], ends[2], ends[3]) ? APART
               : segments_cross(ends[0], ends[1], ends[2], ends[3])      ? CROSSES
                                                                         : TOUCHES;
    /* The flatter one's f is the better behaved. */
    int flat = fabs(wall_curvature(room, a)) < fabs(wall_curvature(room, b)) ? a : b;
    rational_arc arc = seen_from(room, a + b - flat, false), other = seen_from(room, flat, false);
    double terms[3];
    level_terms(&arc, &other, terms);
    double closest = terms[2] != 0 ? -terms[1] / (2 * terms[2]) : 0;
    if (closest > 0 && closest < arc.last && is_near(room, flat, point_on(&arc, closest)))
        return TOUCHES;
    for (int i = 0; i < 4; i++)
        if (is_near(room, i < 2 ? b : a, ends[i]))
            return TOUCHES;
    double discriminant = terms[1] * terms[1] - 4 * terms[0] * terms[2];
    if (discriminant <= 0)
        return APART;
    double half_sum = -(terms[1] + copysign(sqrt(discriminant), terms[1])) / 2;
    double roots[] = {terms[0] / half_sum, terms[2] != 0 ? half_sum / terms[2] : 0};
    for (int i = 0; i < 2; i++)
        if (roots[i] > 0 && roots[i] < arc.last && lies_abreast(room, flat, point_on(&arc, roots[i])))
            return CROSSES;
    return APART;
}

typedef struct {
    const ball_room *room;
    int wall;
    room_box box;
    int skip_from, skip_to; /* the walls of its own outline, if that is a polygon */
    meeting worst;
    int other;
} wall_test;

static bool are_parted(const room_box *a, const room_box *b, double margin) {
    planar apart = planar_minus(b->centre, a->centre);
    double cosine = fabs(planar_dot(a->axis, b->axis)), sine = fabs(planar_cross(a->axis, b->axis));
    return fabs(planar_dot(a->axis, apart)) >
               a->half_length + cosine * b->half_length + sine * b->half_width + margin ||
           fabs(planar_cross(a->axis, apart)) > a->half_width + sine * b->half_length + cosine * b->half_width + margin;
}

/* Each pair is tested once, from its later wall. */
static void test_against(wall_test *test, const room_box *box) {
    const ball_room *room = test->room;
    if (test->worst == CROSSES || are_parted(&test->box, box, 4 * room->slack) ||
        are_parted(box, &test->box, 4 * room->slack))
        return;
    for (int i = 0; i < 2 && box->count == 0; i++)
        test_against(test, &room->boxes[box->first + i]);
    for (int i = 0; i < box->count; i++) {
        int other = room->order[box->first + i];
        if (other >= test->wall || (other >= test->skip_from && other < test->skip_to))
            continue;
        room_box around = wall_box(room, other);
        meeting found = are_parted(&test->box, &around, 4 * room->slack) ? APART : walls_meet(room, other, test->wall);
        if (found > test->worst) {
            test->worst = found;
            test->other = other;
        }
    }
}

static pnd_status check_walls(const ball_room *room, int outline, room_clash *clash, pnd_error *error) {
    int first = room->firsts[outline], end = room->firsts[outline + 1];
    bool is_checked = outline >= room->first_disc || outline_is_straight(&room->outlines.at[outline]);
    for (int i = first; i < end && (outline > 0 || !is_checked); i++) {
        wall_test test = {room, i, wall_box(room, i), first, is_checked ? end : first, APART, -1};
        test_against(&test, room->boxes);
        if (test.worst == APART)
            continue;
        int others = outline_of_wall(room, test.other), edges[] = {room->walls[i].edge, room->walls[test.other].edge};
        bool swapped = others == outline && edges[1] < edges[0];
        *clash = (room_clash){{outline, others}, {edges[swapped], edges[!swapped]}};
        return clash_refuse(room, clash, test.worst == CROSSES, error);
    }
    return PND_OK;
}

static pnd_status refuse_place(const ball_room *room, int outline, room_clash *clash, pnd_error *error) {
    planar point = room->walls[room->firsts[outline]].start;
    int holder = 0;
    for (int other = 1; other < room->outlines.count && holder == 0; other++)
        if (other != outline && outline_winding(room, other, point) != 0)
            holder = other;
    char names[2][OUTLINE_NAME_SIZE];
    *clash = (room_clash){{outline, holder}, {-1, -1}};
    point = planar_moved(point, 1, room->origin);
    return FAIL(error, PND_BAD_SCENE,
                "an obstacle must lie in the room's free space: %s, through (%.10g, %.10g), is %s %s",
                outline_name(room, outline, names[0]), point.x, point.y, holder ? "inside" : "outside",
                outline_name(room, holder, names[1]));
}

pnd_status clash_check(const ball_room *room, room_clash *clash, pnd_error *error) {
    for (int i = 0; i < room->outlines.count; i++)
        TRY(check_walls(room, i, clash, error));
    int misplaced;
    TRY(room_find_misplaced(room, &misplaced, error));
    return misplaced > 0 ? refuse_place(room, misplaced, clash, error) : PND_OK;
}
