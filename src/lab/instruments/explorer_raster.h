/* The explorer's picture: a shade for each pixel, and how far from the truth it may be. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SHADE_LAST = 252, /* 0 to here lie along the colour scale */
    SHADE_NEVER,
    SHADE_FAILED,
    SHADE_UNKNOWN
};

#define RASTER_COARSEST 32 /* pixels between the samples of the first pass */

typedef struct {
    uint8_t shade;
    uint8_t blur; /* the side, in pixels, of the block that one sample stands for here; 0 for the pixel's own */
} raster_pixel;

/* The pixels' place in the plane of the two keys. */
typedef struct {
    double x, y;           /* of the centre */
    double x_step, y_step; /* from one pixel to the next, rightward and upward */
    int width, height;
} raster_frame;

/* Start from {0}. */
typedef struct {
    raster_frame frame;
    raster_pixel *pixels;
    uint32_t epoch;  /* changes whenever samples on their way would be out of date; no two rasters share one */
    size_t exact;    /* how many pixels have their own sample */
    int stride;      /* of the present pass; 0 when all are done */
    int column, row; /* where the pass has got to */
} raster;

typedef struct {
    int column, row, stride;
} raster_block;

/* On a log scale of MAP_TIME_SPAN that ends at `longest`. */
uint8_t shade_of_time(double time, double longest);

void raster_free(raster *picture);

/* Moves to another frame, keeping what can be kept: all of it after a shift by whole pixels, a blurred likeness
 * after any other change. False when out of memory, which changes nothing. */
bool raster_reframe(raster *picture, raster_frame frame);

/* Marks every pixel as blurred by at least this much. They still show until they are sampled again. */
void raster_invalidate(raster *picture, uint8_t blur);

/* Moves on to the next pixel worth sampling, coarse passes first. False when there is none. */
bool raster_next(raster *picture, raster_block *block);
/* Goes back to a block that raster_next gave, so that it comes again unless it is painted. */
void raster_rewind(raster *picture, raster_block block);
/* Sets the block, and the pixels round it that know no better. */
void raster_paint(raster *picture, raster_block block, uint8_t shade);

/* From a position in pixels, with 0 at the left or top edge, to the plane. */
static inline double raster_x(const raster_frame *frame, double column) {
    return frame->x + (column - 0.5 * frame->width) * frame->x_step;
}

static inline double raster_y(const raster_frame *frame, double row) {
    return frame->y - (row - 0.5 * frame->height) * frame->y_step;
}
