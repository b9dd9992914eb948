/* A map: one measure of a scene over a grid of two keys. This is its geometry; map_sampler.h works out the values. */
#pragma once

#include "analysis/map/sampler.h"

#include <stdint.h>

#define MAP_MAX_SIDE 65536
#define MAP_MAX_SUPERSAMPLE 16
#define MAP_MAX_SAMPLES ((uint64_t)1 << 34)

typedef struct {
    double low, high; /* at the left or bottom edge, and at the right or top edge */
} map_range;

/* Pixels are numbered along the rows from the top left, and a tile is a run of them. */
typedef struct {
    map_question question;
    map_range x, y;
    int width, height;
    int supersample; /* samples along each side of a pixel */

    /* map_plan fills in the rest, from the above alone. */
    bool mirrored;        /* the second half of the pixels is the first half backwards, and has no tiles */
    uint64_t computed;    /* how many pixels the tiles cover */
    uint32_t tile_pixels; /* the last tile may have fewer */
    uint32_t tiles;
} map;

map_suggestion map_suggestion_for(const pnd_scene *scene, bool about_goal);

/* The axes, size and time that show a scene well, not yet planned. The map points to `scene`. */
map map_usual(const pnd_scene *scene, const map_measure *measure);

/* Refuses a map that makes no sense or is too large, and cuts it into tiles. */
pnd_status map_plan(map *grid, pnd_error *error);

static inline size_t map_pixel_samples(const map *grid) {
    return (size_t)grid->supersample * grid->supersample;
}

size_t map_tile_samples(const map *grid, uint32_t tile);

/* The pixel whose samples stand for `pixel`: itself, or its mirror image. */
static inline uint64_t map_source_pixel(const map *grid, uint64_t pixel) {
    return pixel < grid->computed ? pixel : (uint64_t)grid->width * grid->height - 1 - pixel;
}

/* Where a pixel's samples lie. They too are numbered along the rows from the top left. */
map_point map_sample_point(const map *grid, uint64_t pixel, size_t sample);

/* Writes where all of a tile's samples lie, pixel after pixel, and returns how many there are. */
size_t map_tile_points(const map *grid, uint32_t tile, map_point *points);

/* One number for a pixel: NaN if every sample is, infinity if most of the others are, else the finite ones' mean. */
double map_pixel_value(const double *samples, size_t count);
