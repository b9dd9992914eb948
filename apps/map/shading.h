/* From a map's values to colours. */
#pragma once

#include "figures/map_sheet.h"
#include "map/reader.h"

typedef struct {
    map_reader *reader;
    map_colours colours;
    double origin, gain; /* a share of the scale is gain · (value - origin), in logarithms for a log scale */
} map_shading;

/* Takes the scale from the request, or else fits it to the values. */
pnd_status map_shading_begin(map_shading *shading, const map_request *request, map_reader *reader, pnd_error *error);

/* The same for values in memory. It has no rows to write. */
pnd_status map_shading_of_values(map_shading *shading, const map_request *request, const double *values, size_t count,
                                 pnd_error *error);
/* Moves its scale a share of the way to another's. */
void map_shading_move(map_shading *shading, const map_shading *other, double share);

/* The colour of a pixel with these samples. */
colour map_shading_blend(const map_shading *shading, const double *samples, size_t count);

/* Writes a row's red, green and blue bytes, `step` bytes from one pixel to the next. */
pnd_status map_shading_row(map_shading *shading, int row, uint8_t *pixels, size_t step, pnd_error *error);
