/* All that `pendula map` was asked for. */
#pragma once

#include "analysis/map/options.h"
#include "figures/map_sheet.h"

typedef enum { MAP_AS_NUMBERS, MAP_AS_PNG, MAP_AS_DRAWING } map_form; /* csv or npy; png; svg or pdf */

#define MAP_MAX_DRAWING_SIDE 4096 /* svg and pdf hold the whole picture in memory */

typedef struct {
    map grid;         /* planned */
    const char *path; /* NULL for standard output */
    map_form form;
    map_words words;
    bool bare;      /* no axes or legend */
    bool has_range; /* else the colour scale follows the values */
    map_range range;
    int threads;
    const pnd_options *laws;  /* which run a C file; may be NULL */
    char note[MAP_NOTE_SIZE]; /* said once as the map starts, or "" */
} map_request;
