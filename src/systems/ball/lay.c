/* From a room's outlines to its walls. */
#include "numeric/elementary.h"
#include "systems/ball/follow.h"
#include "systems/ball/outline.h"
#include "systems/ball/walls.h"

#include <float.h>
#include <stdlib.h>

typedef struct {
    ball_room *room;
    int capacity, followed_count;
    /* The vertices of the outline in hand that remain once repeats are dropped, and the edge that starts at each. */
    planar *corners;
    int *edges, corner_count;
    int edge, follows; /* in hand */
    room_clash *clash;
    pnd_error *error;
} mason;

/* Coordinates too small to matter would underflow in the exact tests. */
static planar given_vertex(planar p) {
    return (planar){fabs(p.x) < 1e-100 ? 0 : p.x, fabs(p.y) < 1e-100 ? 0 : p.y};
}

static bool coincide(const ball_room *room, planar a, planar b) {
    return planar_length(planar_minus(a, b)) <= 4 * room->slack;
}

/* A Bézier may make a loop and end where it began. */
static bool goes_nowhere(const ball_room *room, const outline_edge *edge, planar start, planar end) {
    for (int i = 0; i < edge_control_count(edge); i++)
        if (!coincide(room, start, edge->control[i]))
            return false;
    return coincide(room, start, end);
}

static void drop_repeats(mason *work, const plane_outline *of) {
    int count = 0;
    for (int i = 0; i < of->count; i++) {
        planar p = given_vertex(of->edges[i].start);
        if (i == 0 || !goes_nowhere(work->room, &of->edges[i - 1], work->corners[count - 1], p))
            work->corners[count++] = p;
        work->edges[count - 1] = i;
    }
    while (count > 1 &&
           goes_nowhere(work->room, &of->edges[work->edges[count - 1]], work->corners[count - 1], work->corners[0]))
        count--;
    work->corner_count = count;
}

static pnd_status grow(mason *work) {
    ball_room *room = work->room;
    if (room->count == ROOM_MAX_WALLS)
        return FAIL(work->error, PND_TOO_LARGE, "the room's curves take more than %d arcs to follow; simplify them",
                    ROOM_MAX_WALLS);
    if (room->count < work->capacity)
        return PND_OK;
    work->capacity *= 2;
    room_wall *walls = realloc(room->walls, (size_t)work->capacity * sizeof *walls);
    room->walls = walls ? walls : room->walls;
    room_arc *arcs = realloc(room->arcs, (size_t)work->capacity * sizeof *arcs);
    room->arcs = arcs ? arcs : room->arcs;
    return walls && arcs ? PND_OK : FAIL_NO_MEMORY(work->error);
}

static pnd_status add_piece(void *context, const curve_piece *piece) {
    mason *work = context;
    ball_room *room = work->room;
    TRY(grow(work));
    if (room->arcs)
        room->arcs[room->count] = (room_arc){.onward = piece->onward,
                                             .curvature = piece->curvature,
                                             .from = piece->from,
                                             .to = piece->to,
                                             .follows = work->follows};
    room->walls[room->count++] = (room_wall){.start = piece->start,
                                             .along = piece->along,
                                             .length = piece->length,
                                             .edge = work->edge,
                                             .curved = !piece->is_straight};
    return PND_OK;
}

static pnd_status add_corner(mason *work, const plane_outline *of, int corner) {
    ball_room *room = work->room;
    planar start = work->corners[corner], end = work->corners[(corner + 1) % work->corner_count];
    work->edge = work->edges[corner];
    work->follows = -1;
    if (of->edges[work->edge].kind == EDGE_LINE)
        return add_piece(work, &(curve_piece){planar_minus(start, room->origin), .is_straight = true});
    plane_curve curve = curve_between(&of->edges[work->edge], start, end);
    curve.start = planar_minus(start, room->origin);
    curve.end = planar_minus(end, room->origin);
    if (curve.radius == 0) {
        work->follows = work->followed_count++;
        room->followed[work->follows] = curve;
    }
    /* With three walls or more, no two share both their ends. */
    return follow_curve(&curve, work->corner_count < 3 ? 2 : 1, room->stray, add_piece, work);
}

/* Twice the area that the walls from `first` on run anticlockwise round. An arc adds (a - sin a)/k² to its chord's. */
static double area_of(const ball_room *room, int first) {
    double area = 0;
    planar base = room->walls[first].start;
    for (int i = first; i < room->count; i++) {
        const room_wall *wall = &room->walls[i];
        planar end = room->walls[i + 1 < room->count ? i + 1 : first].start;
        double turn = wall_curvature(room, i) * wall->length;
        area += planar_cross(planar_minus(wall->start, base), planar_minus(end, base)) +
                wall->length * wall->length * (fabs(turn) < 1e-3 ? turn / 6 : (turn - own_sin(turn)) / (turn * turn));
    }
    return area;
}

/* Makes the walls from `first` on run the other way round, from the same first vertex. */
static void reverse(ball_room *room, int first) {
    planar start = room->walls[first].start;
    for (int i = first; i < room->count; i++) {
        room_wall *wall = &room->walls[i];
        wall->start = i + 1 < room->count ? wall[1].start : start;
        if (!wall->curved)
            continue;
        room_arc arc = room->arcs[i];
        room->arcs[i] = (room_arc){.onward = planar_times(wall->along, -1),
                                   .curvature = -arc.curvature,
                                   .from = arc.to,
                                   .to = arc.from,
                                   .follows = arc.follows};
        wall->along = planar_times(arc.onward, -1);
    }
    for (int a = first, b = room->count - 1; a < b; a++, b--) {
        room_wall wall = room->walls[a];
        room->walls[a] = room->walls[b];
        room->walls[b] = wall;
        if (room->arcs) {
            room_arc arc = room->arcs[a];
            room->arcs[a] = room->arcs[b];
            room->arcs[b] = arc;
        }
    }
}

/* Where a wall turns straight back, the curvatures tell a spike from a crevice. Rounding may tilt the two a little,
 * which does not count while they stay within the slack of each other. */
static bool juts(const ball_room *room, int index) {
    const room_wall *wall = &room->walls[index], *previous = &room->walls[wall->previous];
    if (!wall->curved && !previous->curved)
        return planar_side(previous->start, wall->start, wall_end(room, index)) < 0;
    planar arriving = wall_onward(room, wall->previous);
    double turn = planar_cross(arriving, wall->along);
    double curvature = wall_curvature(room, index) + wall_curvature(room, wall->previous);
    if (planar_dot(arriving, wall->along) > 0)
        return turn < -WALL_BLUR;
    return turn * turn <= 2 * fabs(curvature) * room->slack ? curvature > 0 : turn < 0;
}

static void join_walls(ball_room *room, int first) {
    for (int i = first; i < room->count; i++) {
        room_wall *wall = &room->walls[i];
        wall->next = i + 1 < room->count ? i + 1 : first;
        wall->previous = (i == first ? room->count : i) - 1;
        planar span = planar_minus(wall_end(room, i), wall->start);
        if (wall->curved) {
            room_arc *arc = &room->arcs[i];
            arc->axis = planar_unit(planar_moved(wall->along, 1, arc->onward));
            arc->sag = planar_dot(arc->axis, span) / 2 * planar_cross(wall->along, arc->axis) /
                       (1 + planar_dot(wall->along, arc->axis));
        } else {
            wall->along = planar_unit(span);
            wall->length = planar_length(span);
        }
        wall->distance = room->perimeter;
        room->perimeter += wall->length;
    }
    for (int i = first; i < room->count; i++) {
        room->walls[i].reflex = juts(room, i);
        room->walls[i].after_hollow = wall_curvature(room, room->walls[i].previous) > 0;
    }
}

static pnd_status refuse_empty(const mason *work, int outline, bool is_straight) {
    char name[OUTLINE_NAME_SIZE];
    outline_name(work->room, outline, name);
    work->clash->outline[0] = outline;
    if (is_straight)
        return FAIL(work->error, PND_BAD_SCENE, "%s needs at least 3 different vertices; this one has %d",
                    outline == 0 ? "a room" : name, work->corner_count);
    if (outline >= work->room->first_disc)
        return FAIL(work->error, PND_BAD_SCENE, "%s is too small for a room of this size", name);
    return FAIL(work->error, PND_BAD_SCENE, "%s encloses nothing; a whole circle takes two arcs", name);
}

static pnd_status check_polygon(const mason *work, int outline, bool *clockwise) {
    if (work->corner_count < 3)
        return refuse_empty(work, outline, true);
    outline_verdict verdict;
    TRY(outline_examine(work->corners, work->corner_count, &verdict, work->error));
    *clockwise = verdict.clockwise;
    if (verdict.simple)
        return PND_OK;
    const int *walls = verdict.walls;
    planar a = work->corners[walls[0]], b = work->corners[(walls[0] + 1) % work->corner_count];
    planar c = work->corners[walls[1]], d = work->corners[(walls[1] + 1) % work->corner_count];
    *work->clash = (room_clash){{outline, outline}, {work->edges[walls[0]], work->edges[walls[1]]}};
    return clash_refuse(work->room, work->clash, segments_cross(a, b, c, d), work->error);
}

static pnd_status lay_outline(mason *work, int outline) {
    ball_room *room = work->room;
    const plane_outline *of = &room->outlines.at[outline];
    int first = room->firsts[outline] = room->count;
    bool is_straight = outline_is_straight(of), clockwise = false;
    drop_repeats(work, of);
    if (is_straight)
        TRY(check_polygon(work, outline, &clockwise));
    for (int i = 0; i < work->corner_count && (work->corner_count > 1 || of->edges[work->edges[0]].kind == EDGE_CUBIC);
         i++)
        TRY(add_corner(work, of, i));
    if (room->count - first < 3)
        return refuse_empty(work, outline, false);
    if (!is_straight)
        clockwise = area_of(room, first) < 0;
    if (clockwise != (outline > 0))
        reverse(room, first);
    join_walls(room, first);
    return PND_OK;
}

pnd_status walls_lay(ball_room *room, room_clash *clash, pnd_error *error) {
    int edges = 1, curves = 0;
    for (const plane_outline *of = room->outlines.at; of < room->outlines.at + room->outlines.count; of++)
        for (int i = 0; i < of->count; i++, edges++)
            curves += of->edges[i].kind != EDGE_LINE;
    mason work = {
        room,           edges,         .corners = calloc(edges, sizeof(planar)), .edges = calloc(edges, sizeof(int)),
        .clash = clash, .error = error};
    room->walls = malloc(edges * sizeof *room->walls);
    room->firsts = calloc(room->outlines.count + 1, sizeof *room->firsts);
    if (curves > 0) {
        room->arcs = malloc(edges * sizeof *room->arcs);
        room->followed = malloc(curves * sizeof *room->followed);
    }
    bool has_memory =
        work.corners && work.edges && room->walls && room->firsts && (curves == 0 || (room->arcs && room->followed));
    pnd_status status = has_memory ? PND_OK : FAIL_NO_MEMORY(error);
    for (int i = 0; i < room->outlines.count && status == PND_OK; i++)
        status = lay_outline(&work, i);
    if (status == PND_OK)
        room->firsts[room->outlines.count] = room->count;
    if (work.followed_count == 0)
        room->stray = 0;
    free(work.corners);
    free(work.edges);
    return status;
}
