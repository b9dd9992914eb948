/* The colour scales of view.colours, built in OKLab so that equal steps look equal. A share outside 0 to 1 is
 * clamped, and NaN counts as 0. */
#pragma once

#include "draw/theme.h"

/* For values: lightness rises evenly from nearly black at 0 to nearly white at 1. */
colour palette_ramp(colours_id id, double share);

/* For lines and bobs: the same hues, kept to what stands out on the theme's background. */
colour palette_sweep(colours_id id, const theme *on, double share);

#define PALETTE_ENTRIES 1024

/* A ramp worked out once, for use at every pixel. */
typedef struct {
    colour entries[PALETTE_ENTRIES];
} palette_table;

/* The table runs from the ramp's share `from` to its share `to`: 1 and 0 reverse it. */
void palette_fill(palette_table *table, colours_id id, double from, double to);

static inline colour palette_look_up(const palette_table *colours, double share) {
    return colours->entries[share >= 1 ? PALETTE_ENTRIES - 1 : share > 0 ? (int)(share * PALETTE_ENTRIES) : 0];
}
