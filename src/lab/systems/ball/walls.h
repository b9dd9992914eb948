/* Drawing a room's walls. */
#pragma once

#include "lab/core/stage.h"
#include "numeric/outlines.h"

static inline float wall_thickness(const stage *on) {
    return on->coarse ? 1 : 2.5F * on->pen;
}

/* Curves are followed to a fraction of a pixel. An obstacle that is a circle is filled. */
void draw_wall_outline(const stage *on, const plane_outline *of, bool is_obstacle, colour ink);
void draw_wall_edges(const stage *on, const plane_outline *of, int first, int count, float thickness, colour ink);
void draw_wall_disc(const stage *on, planar at, double metres, colour ink);
