#include "lab/systems/ball/handles.h"

#include "numeric/curve.h"

#define INNER_SHARE 0.4 /* of an obstacle's half width: how far its handles reach into it, so that it can be moved */

bool handle_of_wall(const plane_outline *of, int edge, const stage *on, planar *middle) {
    planar start = of->edges[edge].start, span = planar_minus(outline_edge_end(of, edge), start);
    *middle = planar_moved(start, 0.5, span);
    if (of->edges[edge].kind != EDGE_LINE) {
        plane_curve curve = curve_of_edge(of, edge);
        *middle = curve_at(&curve, 0.5).at;
    }
    return !planar_is_zero(span) && planar_distance(start, *middle) > 0.8 * stage_reach(on);
}

framing handle_box(const room_layout *layout, int outline, const stage *on) {
    framing bounds = layout_bounds(layout, outline);
    bounds.half = planar_moved(bounds.half, 0.6 * stage_reach(on), (planar){1, 1});
    return bounds;
}

static void keep_nearer(room_handle *best, room_handle other, double reach) {
    if (other.distance < reach && other.distance < best->distance)
        *best = other;
}

static void try_outline(const plane_outline *of, int outline, const stage *on, double reach, room_handle *best) {
    planar at = on->pointer.place, middle;
    for (int i = 0; i < of->count; i++) {
        keep_nearer(best, (room_handle){HANDLE_VERTEX, outline, i, planar_distance(at, of->edges[i].start)}, reach);
        if (handle_of_wall(of, i, on, &middle))
            keep_nearer(best, (room_handle){HANDLE_MIDDLE, outline, i, planar_distance(at, middle)}, reach);
    }
}

static void try_obstacle(const room_layout *layout, int outline, const stage *on, room_handle *best) {
    framing bounds = layout_bounds(layout, outline);
    planar off = planar_minus(on->pointer.place, bounds.centre);
    double reach = stage_reach(on), distance = planar_length(off), half = fmax(bounds.half.x, bounds.half.y);
    if (fmax(fabs(off.x) - bounds.half.x, fabs(off.y) - bounds.half.y) > reach)
        return;
    if (handle_is_whole(bounds, on)) {
        keep_nearer(best, (room_handle){HANDLE_BODY, outline, -1, fmax(distance - half, 0)}, reach - half);
        return;
    }
    bool inside = layout_encloses(layout, outline, on->pointer.place, 0.5 / on->scale);
    room_handle own = {inside ? HANDLE_BODY : HANDLE_NONE, outline, -1, INFINITY};
    if (inside)
        reach = fmin(reach, INNER_SHARE * fmin(bounds.half.x, bounds.half.y));
    if (!layout_is_disc(layout, outline))
        try_outline(&layout->outlines.at[outline], outline, on, reach, &own);
    else if (half > 1.5 * stage_reach(on))
        keep_nearer(&own, (room_handle){HANDLE_SIZE, outline, -1, fabs(distance - half)}, reach / 2);
    if (own.kind == HANDLE_BODY)
        own.distance = reach / 2;
    keep_nearer(best, own, INFINITY);
}

room_handle handle_under_pointer(const room_layout *layout, int selected, const stage *on) {
    room_handle best = {.distance = INFINITY};
    double reach = stage_reach(on);
    if (selected > 0) {
        framing around = handle_box(layout, selected, on);
        double distance = planar_distance(on->pointer.place, planar_moved(around.centre, 1, around.half));
        if (distance < 0.6 * reach)
            return (room_handle){HANDLE_SIZE, selected, -1, 0};
        keep_nearer(&best, (room_handle){HANDLE_SIZE, selected, -1, distance}, reach);
    }
    if (layout->outlines.count > 0)
        try_outline(layout->outlines.at, 0, on, reach, &best);
    for (int outline = 1; outline < layout_size(layout); outline++)
        try_obstacle(layout, outline, on, &best);
    return best;
}
