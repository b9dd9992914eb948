#include "lab/core/glow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LIVE_PIXELS 2.2e6F
#define FILM_PIXELS 1.7e7F
#define WHITEST 0.6F       /* the most that a colour moves toward white */
#define WHITE_WEIGHT 16.0F /* moves it half as far */

typedef int32_t whole_light __attribute__((vector_size(16)));

bool glow_begin(glow *image, box area, float density, bool film) {
    if (image->kept)
        memset(image->sums, 0, (size_t)image->width * (size_t)image->height * sizeof *image->sums);
    image->kept = false;
    float left = floorf(area.x * density) / density, top = floorf(area.y * density) / density;
    density /= ceilf(density * sqrtf((area.width + 1) * (area.height + 1) / (film ? FILM_PIXELS : LIVE_PIXELS)));
    image->width = (int)(area.width * density) + 2;
    image->height = (int)(area.height * density) + 2;
    image->area = (box){left, top, (float)image->width / density, (float)image->height / density};
    image->density = density;

    int pixels = image->width * image->height;
    if (pixels > image->capacity) {
        free(image->sums);
        image->sums = calloc((size_t)pixels, sizeof(glow_light) + 4);
        image->capacity = image->sums ? pixels : 0;
        image->rgba = image->sums ? (uint8_t *)(image->sums + pixels) : NULL;
    }
    return image->sums != NULL;
}

glow_light glow_light_of(colour ink, float weight) {
    return (glow_light){(float)(ink >> 24), (float)(ink >> 16 & 0xFF), (float)(ink >> 8 & 0xFF), 1} * weight;
}

/* To the image's own coordinates, in which whole numbers are the centres of pixels. False if it is near the edge or
 * past it. */
static bool to_image(const glow *image, point *at) {
    at->x = (at->x - image->area.x) * image->density - 0.5F;
    at->y = (at->y - image->area.y) * image->density - 0.5F;
    return at->x >= 1 && at->y >= 1 && at->x < (float)image->width - 2 && at->y < (float)image->height - 2;
}

void glow_line(glow *image, point from, point to, glow_light light) {
    if (!to_image(image, &from) || !to_image(image, &to))
        return;
    /* Walks along x, which a steep line swaps with y, sharing the light between the two nearest pixels. */
    bool steep = fabsf(to.y - from.y) > fabsf(to.x - from.x);
    point a = steep ? (point){from.y, from.x} : from, b = steep ? (point){to.y, to.x} : to;
    int along = steep ? image->width : 1, across = steep ? 1 : image->width;
    float low = fminf(a.x, b.x), high = fmaxf(a.x, b.x);
    if (high - low < 1e-3F)
        return;
    float slope = (b.y - a.y) / (b.x - a.x);
    light *= sqrtf(1 + slope * slope);
    int first = (int)rintf(low), last = (int)rintf(high);
    for (int x = first; x <= last; x++) {
        float y = a.y + slope * ((float)x - a.x);
        glow_light share = light;
        if (x == first || x == last) /* an end covers only part of its pixel */
            share *= fminf((float)x + 0.5F, high) - fmaxf((float)x - 0.5F, low);
        int row = (int)y;
        glow_light *nearest = image->sums + x * along + row * across, beyond = share * (y - (float)row);
        nearest[0] += share - beyond;
        nearest[across] += beyond;
    }
}

void glow_stroke(glow *image, point from, point to, float width, glow_light light) {
    int lines = (int)ceilf(width);
    if (lines <= 1) {
        glow_line(image, from, to, light * width);
        return;
    }
    /* Lines a pixel wide lie side by side, the outer two flush with the edges. */
    float dx = to.x - from.x, dy = to.y - from.y, length = sqrtf(dx * dx + dy * dy) * image->density;
    for (int i = 0; i < lines && length > 0; i++) {
        float offset = (width - 1) * ((float)i / (float)(lines - 1) - 0.5F) / length;
        glow_line(image, (point){from.x - offset * dy, from.y + offset * dx},
                  (point){to.x - offset * dy, to.y + offset * dx}, light * (width / (float)lines));
    }
}

void glow_dot(glow *image, point at, glow_light light) {
    if (!to_image(image, &at))
        return;
    int x = (int)at.x, y = (int)at.y;
    float right = at.x - (float)x, down = at.y - (float)y;
    glow_light *corner = image->sums + y * image->width + x;
    corner[0] += light * ((1 - right) * (1 - down));
    corner[1] += light * (right * (1 - down));
    corner[image->width] += light * ((1 - right) * down);
    corner[image->width + 1] += light * (right * down);
}

/* Red, green, blue and opacity, from 0 to 255. */
static inline glow_light tone_of(glow_light sum, glow_tone tone) {
    if (tone == GLOW_ADDED) {
        for (int channel = 0; channel < 3; channel++)
            sum[channel] = sum[channel] < 255 ? sum[channel] : 255;
        sum[3] = 255;
        return sum;
    }
    /* The mean colour, the share of white and the opacity, in one division. Laid strokes let exp(-weight) through. */
    float weight = sum[3], depth = tone == GLOW_LAID ? weight * (1 + weight * (0.5F + weight / 6)) : weight;
    glow_light shares = (glow_light){1, weight, depth, 0} /
                        (glow_light){1e-6F + fabsf(weight), WHITE_WEIGHT + fabsf(weight), 1 + fabsf(depth), 1};
    glow_light mean = sum * shares[0];
    mean += (255 - mean) * ((tone == GLOW_BURNING ? WHITEST : 0) * shares[1]);
    mean[3] = 255 * shares[2];
    return mean;
}

void glow_end(glow *image, glow_tone tone, bool keep, shapes *list) {
    glow_light *sums = image->sums;
    uint8_t *rgba = image->rgba;
    int pixels = image->width * image->height;
    memset(rgba, 0, (size_t)pixels * 4);
    for (int i = 0; i < pixels; i++) {
        if (sums[i][3] == 0)
            continue;
        whole_light whole = __builtin_convertvector(tone_of(sums[i], tone), whole_light);
        for (int channel = 0; channel < 4; channel++)
            rgba[4 * i + channel] = (uint8_t)whole[channel];
        if (!keep)
            sums[i] = (glow_light){0};
    }
    image->kept = keep;
    uint32_t shown = list->count;
    shapes_image(list, image->area, (shape_image){image->rgba, image->width, image->height});
    if (tone == GLOW_ADDED && list->count > shown)
        list->items[shown].flags |= SHAPE_ADDITIVE;
}

void glow_free(glow *image) {
    free(image->sums);
    *image = (glow){0};
}
