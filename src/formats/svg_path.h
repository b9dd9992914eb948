/* SVG's path grammar, to and from outlines. Coordinates are taken as they stand, with y up: a sweep flag of 1 turns
 * anticlockwise. */
#pragma once

#include "base/text.h"
#include "numeric/outlines.h"

typedef struct {
    const char *at; /* the text, which ends at a NUL or a quote; after a failure, where that lies */
    int most_edges; /* that may yet be read */
    bool rounded;   /* a drawing program wrote it, so a curve that all but closes an outline is meant to */
    bool left_open; /* set if an outline had to be closed with a line that the text does not ask for */
    pnd_error *error;
} svg_path_reader;

/* Adds an outline for each subpath that draws something. Too many edges give PND_TOO_LARGE, with no message. */
pnd_status svg_path_read(svg_path_reader *in, outline_list *list);

/* Writes text that reads back to the same bits. */
void svg_path_write(const outline_list *list, text *out);
