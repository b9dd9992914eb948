/* The places at which the pointer can take hold of a room. */
#pragma once

#include "lab/systems/ball/layout.h"

typedef enum {
    HANDLE_NONE,
    HANDLE_VERTEX,
    HANDLE_MIDDLE, /* of a wall, which bends it */
    HANDLE_BODY,   /* of an obstacle, which moves it */
    HANDLE_SIZE    /* the corner of the selected obstacle's box, or the rim of a large disc */
} handle_kind;

typedef struct {
    handle_kind kind;
    int outline, edge;
    double distance; /* m, from the pointer */
} room_handle;

/* `selected` is an obstacle, or 0. */
room_handle handle_under_pointer(const room_layout *layout, int selected, const stage *on);

/* Gives a wall's middle, and whether the wall is long enough on the stage to have a handle there. */
bool handle_of_wall(const plane_outline *of, int edge, const stage *on, planar *middle);
/* Whether an obstacle with these bounds is too small to aim at, and so is taken whole, from nearby too. */
static inline bool handle_is_whole(framing bounds, const stage *on) {
    return fmax(bounds.half.x, bounds.half.y) < 0.7 * stage_reach(on);
}

/* The box round a selected obstacle. Its top right corner is a handle. */
framing handle_box(const room_layout *layout, int outline, const stage *on);
