/* The colours and axes that a map's picture and the explorer have in common. */
#pragma once

#include "analysis/map/map.h"
#include "draw/plot.h"

#define MAP_NEVER_COLOUR 0x030308FF /* for infinity: darker than any scale goes */
#define MAP_TIME_SPAN 50.0          /* the usual ratio of the last flip time on a scale to the first */

/* For NaN: a colour that the scale does not have. */
colour map_failed_colour(colours_id colours);

/* From the lowest value to the highest. */
void map_fill_palette(palette_table *palette, colours_id colours);

/* The axis points to `name`. */
axis map_plot_axis(key_ref key, map_range range, char name[KEY_NAME_SIZE]);
