/* The page that a map is shown on: its place, with the title, axes and legend round it. */
#pragma once

#include "draw/map_look.h"

typedef struct {
    axis scale;
    palette_table palette;
    colour failed;
} map_colours;

/* The user's own; any may be NULL. */
typedef struct {
    const char *title, *x, *y;
} map_words;

typedef struct {
    const map *grid;
    map_words words;
    const map_colours *colours;
    bool bare;       /* no axes or legend */
    bool any_failed; /* which puts NaN into the legend */
} map_subject;

typedef struct {
    int width, height; /* of the page, in pixels */
    int left, top;     /* of the map */
    int wide, tall;    /* a small map is enlarged: this many pixels show each one of its own */
    double scale;      /* pixels for one logical pixel */
    shapes list;
} map_sheet;

/* Draws the page, with `image` as the map if it is not NULL. Free the list whatever the result. */
pnd_status map_sheet_draw(map_sheet *sheet, const map_subject *shown, const shape_image *image, pnd_error *error);
