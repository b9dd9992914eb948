/* A room as an editor changes it, which need not be a sound one. Its outlines are numbered as a room_clash has them:
 * the room is 0, then come the drawn obstacles, and then the discs. */
#pragma once

#include "lab/core/stage.h"
#include "scene/scene.h"
#include "systems/ball/room.h"

/* Start from {0}. It is empty if memory has run out. */
typedef struct {
    outline_list outlines;
    double *discs; /* x, y and a radius each, with space for one more */
    int disc_count;
} room_layout;

typedef struct {
    planar centre;
    double radius;
} layout_disc;

/* One edge of an outline, or all of it if `edge` is -1. */
typedef struct {
    int outline, edge;
} layout_wall;

/* These replace the layout. Reading leaves out repeated vertices, which would come apart when dragged. */
void layout_read(room_layout *layout, const pnd_scene *scene);
void layout_copy(room_layout *layout, const room_layout *from);
void layout_free(room_layout *layout);
pnd_status layout_write(const room_layout *layout, pnd_scene *scene, pnd_error *error);
/* Whether it makes a room. If not, `clash` says where it fails. */
bool layout_is_sound(const room_layout *layout, room_clash *clash);

static inline int layout_size(const room_layout *layout) {
    return layout->outlines.count + layout->disc_count;
}

static inline bool layout_is_disc(const room_layout *layout, int outline) {
    return outline >= layout->outlines.count;
}

layout_disc layout_get_disc(const room_layout *layout, int outline);
/* The outline may be the one after the last, once for each read or copy. */
void layout_set_disc(room_layout *layout, int outline, layout_disc disc);
void layout_remove(room_layout *layout, int outline);

framing layout_bounds(const room_layout *layout, int outline);
/* These two follow curves to within `stray` (m). */
bool layout_encloses(const room_layout *layout, int outline, planar at, double stray);
/* A wall that the segment meets. Its outline is -1 if there is none. */
layout_wall layout_wall_across(const room_layout *layout, planar from, planar to, double stray);
