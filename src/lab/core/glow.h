/* Adds up the light of very many lines in floating point, and shows the sum as one image. A painter that blends in
 * eight bits would lose faint lines, and would take far longer over so many. */
#pragma once

#include "draw/shapes.h"

/* Red, green and blue, each times the weight, and the weight. */
typedef float glow_light __attribute__((vector_size(16), aligned(4)));

/* Start from {0}. */
typedef struct {
    glow_light *sums; /* all zero between pictures, unless they are `kept` */
    bool kept;
    uint8_t *rgba;
    int capacity, width, height;
    box area;
    float density; /* pixels of the image to a logical one */
} glow;

/* Begins a picture over about `area`, on the device's pixels or, where those are too many, on whole blocks of them. A
 * film may have more. False when out of memory. */
bool glow_begin(glow *image, box area, float density, bool film);

glow_light glow_light_of(colour ink, float weight);
/* A line's weight is for each pixel of its length. What lies outside the picture is left out. */
void glow_line(glow *image, point from, point to, glow_light light);
/* The same weight for each pixel of a width, which is in pixels of the image. */
void glow_stroke(glow *image, point from, point to, float width, glow_light light);
void glow_dot(glow *image, point at, glow_light light);

typedef enum {
    GLOW_SOFT,    /* a pixel of weight 1 is half opaque */
    GLOW_BURNING, /* the same, and much heavier ones burn toward white */
    GLOW_ADDED,   /* as additive strokes would look, whose opacities are the weights */
    GLOW_LAID     /* as ordinary ones would */
} glow_tone;

/* Shows the picture. If it is to be kept, more may be added and shown, until the next glow_begin. */
void glow_end(glow *image, glow_tone tone, bool keep, shapes *list);
void glow_free(glow *image);
