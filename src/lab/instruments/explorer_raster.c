#include "lab/instruments/explorer_raster.h"

#include "draw/map_look.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#define NOTHING_KNOWN ((raster_pixel){SHADE_UNKNOWN, UINT8_MAX})

void raster_free(raster *picture) {
    free(picture->pixels);
    *picture = (raster){0};
}

static void begin_pass(raster *picture, int stride) {
    picture->stride = stride;
    picture->column = picture->row = 0;
}

static void begin_afresh(raster *picture) {
    static atomic_uint epochs;
    picture->epoch = atomic_fetch_add(&epochs, 1) + 1;
    begin_pass(picture, RASTER_COARSEST);
}

/* Where the pixels of one frame lie along an axis of another: pixel i has its middle at first + i·ratio. */
typedef struct {
    double first, ratio;
} overlay;

static overlay overlay_of(double offset, double old_step, int old_count, double step, int count) {
    double ratio = step / old_step;
    return (overlay){offset / old_step + 0.5 * old_count + (0.5 - 0.5 * count) * ratio, ratio};
}

static bool is_whole_shift(overlay along) {
    return along.ratio == 1 && fabs(along.first - floor(along.first) - 0.5) < 0.01;
}

static void carry_over(const raster *old, raster *fresh) {
    const raster_frame *from = &old->frame, *to = &fresh->frame;
    overlay across = overlay_of(to->x - from->x, from->x_step, from->width, to->x_step, to->width);
    overlay down = overlay_of(from->y - to->y, from->y_step, from->height, to->y_step, to->height);
    bool shifted = is_whole_shift(across) && is_whole_shift(down);
    uint8_t blurs[UINT8_MAX + 1];
    for (int blur = 0; blur <= UINT8_MAX; blur++)
        blurs[blur] =
            shifted || blur == UINT8_MAX ? blur : (uint8_t)fmin(ceil(fmax(blur, 1) / across.ratio), UINT8_MAX);

    for (int row = 0; row < to->height; row++) {
        double old_row = down.first + row * down.ratio;
        if (!(old_row >= 0 && old_row < from->height))
            continue;
        const raster_pixel *source = old->pixels + (size_t)old_row * from->width;
        raster_pixel *target = fresh->pixels + (size_t)row * to->width;
        for (int column = 0; column < to->width; column++) {
            double old_column = across.first + column * across.ratio;
            if (!(old_column >= 0 && old_column < from->width))
                continue;
            raster_pixel was = source[(int)old_column];
            target[column] = (raster_pixel){was.shade, blurs[was.blur]};
            fresh->exact += blurs[was.blur] == 0;
        }
    }
}

bool raster_reframe(raster *picture, raster_frame frame) {
    size_t count = (size_t)frame.width * frame.height;
    raster fresh = {.frame = frame, .pixels = malloc(count * sizeof(raster_pixel))};
    if (!fresh.pixels)
        return false;
    for (size_t i = 0; i < count; i++)
        fresh.pixels[i] = NOTHING_KNOWN;
    if (picture->pixels)
        carry_over(picture, &fresh);
    raster_free(picture);
    *picture = fresh;
    begin_afresh(picture);
    return true;
}

void raster_invalidate(raster *picture, uint8_t blur) {
    if (!picture->pixels)
        return;
    for (size_t i = 0; i < (size_t)picture->frame.width * picture->frame.height; i++)
        if (picture->pixels[i].blur < blur)
            picture->pixels[i].blur = blur;
    picture->exact = 0;
    begin_afresh(picture);
}

static raster_pixel *pixel_at(const raster *picture, int column, int row) {
    return &picture->pixels[(size_t)row * picture->frame.width + column];
}

bool raster_next(raster *picture, raster_block *block) {
    while (picture->stride > 0) {
        if (picture->row >= picture->frame.height) {
            begin_pass(picture, picture->stride / 2);
            continue;
        }
        *block = (raster_block){picture->column, picture->row, picture->stride};
        picture->column += picture->stride;
        if (picture->column >= picture->frame.width) {
            picture->column = 0;
            picture->row += picture->stride;
        }
        if (pixel_at(picture, block->column, block->row)->blur > (block->stride > 1 ? block->stride : 0))
            return true;
    }
    return false;
}

void raster_rewind(raster *picture, raster_block block) {
    bool passed = block.stride != picture->stride ? block.stride > picture->stride
                  : block.row != picture->row     ? block.row < picture->row
                                                  : block.column < picture->column;
    if (!passed)
        return;
    picture->column = block.column;
    picture->row = block.row;
    picture->stride = block.stride;
}

void raster_paint(raster *picture, raster_block block, uint8_t shade) {
    for (int row = block.row; row < block.row + block.stride && row < picture->frame.height; row++)
        for (int column = block.column; column < block.column + block.stride && column < picture->frame.width; column++)
            if (pixel_at(picture, column, row)->blur > block.stride)
                *pixel_at(picture, column, row) = (raster_pixel){shade, (uint8_t)block.stride};
    raster_pixel *own = pixel_at(picture, block.column, block.row);
    picture->exact += own->blur > 0;
    *own = (raster_pixel){shade, 0};
}

uint8_t shade_of_time(double time, double longest) {
    if (!isfinite(time))
        return isnan(time) ? SHADE_FAILED : SHADE_NEVER;
    return (uint8_t)rint(SHADE_LAST * fmax(1 + log(time / longest) / log(MAP_TIME_SPAN), 0));
}
