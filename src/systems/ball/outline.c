/* A line sweeps the vertices from left to right, keeping the walls that it cuts in order of height. The first two
 * walls to meet are neighbours in that order at some time, so only new neighbours need testing (Shamos and Hoey). */
#include "systems/ball/outline.h"

#include "systems/ball/room.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    planar at;
    int vertex;
} sweep_stop;

typedef struct {
    const planar *vertices;
    int count;
    int *cut, cut_count; /* walls, lowest first */
    outline_verdict *verdict;
} sweep;

static bool comes_before(planar a, planar b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static int compare_stops(const void *first, const void *second) {
    const sweep_stop *a = first, *b = second;
    if (planar_equal(a->at, b->at))
        return a->vertex - b->vertex;
    return comes_before(a->at, b->at) ? -1 : 1;
}

static int after(const sweep *line, int index) {
    return index + 1 == line->count ? 0 : index + 1;
}

static int before(const sweep *line, int index) {
    return (index == 0 ? line->count : index) - 1;
}

/* +1 if the point is above the wall, -1 if below. */
static int side_of(const sweep *line, int wall, planar point) {
    planar a = line->vertices[wall], b = line->vertices[after(line, wall)];
    return comes_before(a, b) ? planar_side(a, b, point) : planar_side(b, a, point);
}

static void blame(sweep *line, int a, int b) {
    *line->verdict = (outline_verdict){.walls = {a < b ? a : b, a < b ? b : a}};
}

/* Tests the walls on either side of a gap in the order. */
static void test_neighbours(sweep *line, int gap) {
    if (gap <= 0 || gap >= line->cut_count || !line->verdict->simple)
        return;
    int a = line->cut[gap - 1], b = line->cut[gap];
    const planar *v = line->vertices;
    if (after(line, a) != b && after(line, b) != a &&
        planar_segments_meet(v[a], v[after(line, a)], v[b], v[after(line, b)]))
        blame(line, a, b);
}

static int first_wall_not_below(const sweep *line, planar point) {
    int low = 0, high = line->cut_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (side_of(line, line->cut[middle], point) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Widens the stretch of the order from `low` to `high` by `change`, moving whichever side of it is shorter. */
static void resize_gap(sweep *line, int low, int high, int change) {
    if (change == 0)
        return;
    if (low < line->cut_count - high)
        line->cut = memmove(line->cut - change, line->cut, sizeof *line->cut * low);
    else
        memmove(line->cut + high + change, line->cut + high, sizeof *line->cut * (line->cut_count - high));
    line->cut_count += change;
}

/* Replaces the walls that end at a vertex with those that begin there. */
static void pass_vertex(sweep *line, int vertex) {
    int in = before(line, vertex), starting[2], starts = 0;
    planar here = line->vertices[vertex], previous = line->vertices[in], next = line->vertices[after(line, vertex)];
    if (planar_doubles_back(previous, here, next)) {
        blame(line, in, vertex);
        return;
    }
    int low = first_wall_not_below(line, here), high = low;
    for (; high < line->cut_count && side_of(line, line->cut[high], here) == 0; high++)
        if (line->cut[high] != in && line->cut[high] != vertex) {
            blame(line, line->cut[high], vertex);
            return;
        }
    if (comes_before(here, previous))
        starting[starts++] = in;
    if (comes_before(here, next))
        starting[starts++] = vertex;
    bool swapped = starts == 2 && side_of(line, in, next) < 0;
    resize_gap(line, low, high, low + starts - high);
    for (int i = 0; i < starts; i++)
        line->cut[low + i] = starting[swapped ? 1 - i : i];
    test_neighbours(line, low);
    if (starts > 0)
        test_neighbours(line, low + starts);
}

static void run_sweep(sweep *line, sweep_stop *stops) {
    const planar *v = line->vertices;
    for (int i = 0; i < line->count; i++)
        stops[i] = (sweep_stop){v[i], i};
    qsort(stops, line->count, sizeof *stops, compare_stops);
    int leftmost = stops[0].vertex; /* where any simple polygon is convex */
    *line->verdict = (outline_verdict){
        .simple = true, .clockwise = planar_side(v[before(line, leftmost)], v[leftmost], v[after(line, leftmost)]) < 0};
    for (int i = 0; i < line->count && line->verdict->simple; i++) {
        if (i + 1 < line->count && planar_equal(stops[i].at, stops[i + 1].at))
            blame(line, stops[i].vertex, stops[i + 1].vertex);
        else
            pass_vertex(line, stops[i].vertex);
    }
}

pnd_status outline_examine(const planar *vertices, int count, outline_verdict *verdict, pnd_error *error) {
    int *order = calloc(4 * count, sizeof *order); /* it starts in the middle, with room to drift either way */
    sweep_stop *stops = calloc(count, sizeof *stops);
    bool has_memory = order && stops;
    if (has_memory)
        run_sweep(&(sweep){.vertices = vertices, .count = count, .cut = order + 2 * count, .verdict = verdict}, stops);
    free(order);
    free(stops);
    return has_memory ? PND_OK : FAIL_NO_MEMORY(error);
}

int outline_blocking_wall(const double *xy, int count, planar to) {
    if (count < 2)
        return -1;
    planar from = {xy[2 * count - 2], xy[2 * count - 1]};
    for (int wall = 0; wall < count - 1; wall++) {
        planar a = {xy[2 * wall], xy[2 * wall + 1]}, b = {xy[2 * wall + 2], xy[2 * wall + 3]};
        bool blocks = wall == count - 2                  ? planar_doubles_back(a, b, to)
                      : wall == 0 && planar_equal(to, a) ? planar_doubles_back(from, a, b)
                                                         : planar_segments_meet(a, b, from, to);
        if (blocks)
            return wall;
    }
    return -1;
}
