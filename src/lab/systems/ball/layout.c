#include "lab/systems/ball/layout.h"

#include "numeric/curve.h"
#include "systems/ball/keys.h"

#include <stdlib.h>
#include <string.h>

void layout_free(room_layout *layout) {
    outlines_free(&layout->outlines);
    free(layout->discs);
    *layout = (room_layout){0};
}

static void take_discs(room_layout *layout, const double *discs, int count) {
    layout->discs = calloc((size_t)count + 1, 3 * sizeof *discs);
    layout->disc_count = count;
    if (!layout->discs || layout->outlines.failed)
        layout_free(layout);
    else if (count > 0)
        memcpy(layout->discs, discs, (size_t)count * 3 * sizeof *discs);
}

static void drop_repeats(plane_outline *of) {
    planar first = of->edges[0].start;
    int kept = 0;
    for (int i = 0; i < of->count; i++) {
        planar end = i + 1 < of->count ? of->edges[i + 1].start : first;
        if (edge_control_count(&of->edges[i]) > 0 || !planar_equal(of->edges[i].start, end))
            of->edges[kept++] = of->edges[i];
    }
    of->count = kept > 0 ? kept : 1;
}

void layout_read(room_layout *layout, const pnd_scene *scene) {
    int count = 0;
    const double *discs = scene_points(scene, KEY_ROOM_DISCS, &count);
    layout_free(layout);
    scene_room(scene, &layout->outlines);
    take_discs(layout, discs, count);
    for (int i = 0; i < layout->outlines.count; i++)
        drop_repeats(&layout->outlines.at[i]);
}

void layout_copy(room_layout *layout, const room_layout *from) {
    layout_free(layout);
    outlines_add_all(&layout->outlines, &from->outlines);
    take_discs(layout, from->discs, from->disc_count);
}

pnd_status layout_write(const room_layout *layout, pnd_scene *scene, pnd_error *error) {
    if (layout->outlines.count == 0 || layout->outlines.failed)
        return FAIL_NO_MEMORY(error);
    TRY(scene_set_room(scene, &layout->outlines, error));
    return scene_set_points(scene, KEY_ROOM_DISCS, layout->discs, layout->disc_count, error);
}

bool layout_is_sound(const room_layout *layout, room_clash *clash) {
    ball_room *room = NULL;
    pnd_status status = room_build(&layout->outlines, layout->discs, layout->disc_count, &room, clash, NULL);
    room_release(room);
    return status == PND_OK;
}

static double *numbers_of_disc(const room_layout *layout, int outline) {
    return layout->discs + 3 * (outline - layout->outlines.count);
}

layout_disc layout_get_disc(const room_layout *layout, int outline) {
    const double *numbers = numbers_of_disc(layout, outline);
    return (layout_disc){planar_at(numbers, 0), numbers[2]};
}

void layout_set_disc(room_layout *layout, int outline, layout_disc disc) {
    const double numbers[] = {disc.centre.x, disc.centre.y, disc.radius};
    layout->disc_count += outline == layout_size(layout);
    memcpy(numbers_of_disc(layout, outline), numbers, sizeof numbers);
}

void layout_remove(room_layout *layout, int outline) {
    if (!layout_is_disc(layout, outline)) {
        outlines_remove(&layout->outlines, outline);
        return;
    }
    layout->disc_count--;
    memmove(numbers_of_disc(layout, outline), numbers_of_disc(layout, outline + 1),
            (size_t)(layout_size(layout) - outline) * 3 * sizeof *layout->discs);
}

framing layout_bounds(const room_layout *layout, int outline) {
    if (layout_is_disc(layout, outline)) {
        layout_disc disc = layout_get_disc(layout, outline);
        return (framing){disc.centre, {disc.radius, disc.radius}};
    }
    planar low, high;
    outline_bounds(&layout->outlines.at[outline], &low, &high);
    planar half = planar_times(planar_minus(high, low), 0.5);
    return (framing){planar_moved(low, 1, half), half};
}

/* A walk along the chords that follow an outline. Start from {outline, stray}. */
typedef struct {
    const plane_outline *of;
    double stray;
    int edges_begun, step, steps;
    plane_curve curve;
    planar from, to;
} chord_walk;

static bool next_chord(chord_walk *walk) {
    if (walk->step == walk->steps) {
        if (walk->edges_begun == walk->of->count)
            return false;
        walk->curve = curve_of_edge(walk->of, walk->edges_begun++);
        walk->steps = curve_steps(&walk->curve, walk->stray);
        walk->step = 0;
        walk->to = walk->curve.start;
    }
    walk->from = walk->to;
    walk->to = curve_at(&walk->curve, (double)++walk->step / walk->steps).at;
    return true;
}

bool layout_encloses(const room_layout *layout, int outline, planar at, double stray) {
    if (layout_is_disc(layout, outline)) {
        layout_disc disc = layout_get_disc(layout, outline);
        return planar_distance(at, disc.centre) < disc.radius;
    }
    bool inside = false;
    for (chord_walk walk = {&layout->outlines.at[outline], .stray = stray}; next_chord(&walk);) {
        bool rises = walk.to.y > at.y;
        inside ^= (walk.from.y > at.y) != rises && (planar_side(walk.from, walk.to, at) > 0) == rises;
    }
    return inside;
}

layout_wall layout_wall_across(const room_layout *layout, planar from, planar to, double stray) {
    for (int outline = 0; outline < layout->outlines.count; outline++)
        for (chord_walk walk = {&layout->outlines.at[outline], .stray = stray}; next_chord(&walk);)
            if (planar_segments_meet(from, to, walk.from, walk.to))
                return (layout_wall){outline, walk.edges_begun - 1};
    for (int outline = layout->outlines.count; outline < layout_size(layout); outline++) {
        layout_disc disc = layout_get_disc(layout, outline);
        if (distance_to_edge(disc.centre, from, to) <= disc.radius)
            return (layout_wall){outline, -1};
    }
    return (layout_wall){-1, -1};
}
