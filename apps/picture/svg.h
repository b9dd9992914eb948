/* Shapes as SVG. cairo's own draws each letter as an outline, which no one can search or edit. */
#pragma once

#include "draw/shapes.h"

#include <stdio.h>

#define TEXT_DROP 0.36     /* from the middle of a digit to the baseline, in font sizes */
#define DOTS_A_STROKE 2000 /* viewers choke on longer paths */

/* Appends an image as a png. False when out of memory. */
typedef bool png_encoder(shape_image image, text *png);

/* The picture is `width` by `height` pixels, with `scale` of them to a logical one. */
pnd_status svg_write(FILE *file, const shapes *list, int width, int height, double scale, png_encoder *encode,
                     pnd_error *error);
