#include "map/shading.h"

#include <math.h>
#include <stdlib.h>

#define SURVEY_TILES 509 /* primes, so that the survey does not fall in step with the rows */
#define SURVEY_SAMPLES 127
#define OUTLIERS 0.005 /* the share of values that may lie off each end of the scale */
#define EARLY 0.15     /* and the share of flip times that may lie below it */

static int compare_values(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static bool can_show(double value, bool positive) {
    return isfinite(value) && (value > 0 || !positive);
}

/* Gathers values that a scale can show from all over the map. */
static pnd_status survey(map_reader *reader, bool positive, double *found, size_t *count, pnd_error *error) {
    const map *grid = reader->store->grid;
    uint64_t tiles = grid->tiles < SURVEY_TILES ? grid->tiles : SURVEY_TILES;
    for (uint64_t i = 0; i < tiles; i++) {
        uint32_t tile = (uint32_t)(i * grid->tiles / tiles);
        TRY(map_reader_load(reader, tile, error));
        size_t samples = map_tile_samples(grid, tile), taken = samples < SURVEY_SAMPLES ? samples : SURVEY_SAMPLES;
        for (size_t k = 0; k < taken; k++) {
            double value = reader->values[k * samples / taken];
            if (can_show(value, positive))
                found[(*count)++] = value;
        }
    }
    return PND_OK;
}

static void fit_scale(axis *scale, double time, double *found, size_t count) {
    bool times = scale->kind == AXIS_LOG;
    qsort(found, count, sizeof *found, compare_values);
    size_t outliers = (size_t)(OUTLIERS * (double)count);
    scale->low = count ? found[outliers] : times ? fmax(time, 1e-9) / 10 : 0;
    scale->high = count ? found[count - 1 - outliers] : times ? fmax(time, 1e-9) : 1;
    if (times && scale->high > 0.8 * time)
        scale->high = fmax(scale->high, time);
    /* Starts near the top flip almost at once, and would take much of a log scale from the detail. */
    if (times && count)
        scale->low = fmax(scale->low, fmin(scale->high / MAP_TIME_SPAN, found[(size_t)(EARLY * (double)count)]));
    axis_pad(scale, 0);
}

/* `found` are finite values from all over the map, and are left in order. */
static void set_up(map_shading *shading, const map_request *request, double *found, size_t count) {
    const map_question *asked = &request->grid.question;
    const map_measure *measure = asked->measure;
    colours_id colours = (colours_id)scene_int(asked->scene, KEY_VIEW_COLOURS);
    axis *scale = &shading->colours.scale;
    *scale = (axis){measure->label, asked->unit, 0, 1, measure->values == MAP_TIMES ? AXIS_LOG : AXIS_LINEAR};
    shading->colours.failed = map_failed_colour(colours);
    map_fill_palette(&shading->colours.palette, colours);
    if (request->has_range) {
        scale->low = request->range.low;
        scale->high = request->range.high;
    } else if (measure->values != MAP_VERDICTS) {
        fit_scale(scale, asked->time, found, count);
    }
    shading->origin = scale->kind == AXIS_LOG ? log(scale->low) : scale->low;
    shading->gain = 1 / ((scale->kind == AXIS_LOG ? log(scale->high) : scale->high) - shading->origin);
}

pnd_status map_shading_begin(map_shading *shading, const map_request *request, map_reader *reader, pnd_error *error) {
    double *found = malloc(sizeof *found * SURVEY_TILES * SURVEY_SAMPLES);
    if (!found)
        return FAIL_NO_MEMORY(error);
    size_t count = 0;
    shading->reader = reader;
    pnd_status status = survey(reader, request->grid.question.measure->values == MAP_TIMES, found, &count, error);
    set_up(shading, request, found, count);
    free(found);
    return status;
}

pnd_status map_shading_of_values(map_shading *shading, const map_request *request, const double *values, size_t count,
                                 pnd_error *error) {
    size_t taken = (size_t)SURVEY_TILES * SURVEY_SAMPLES, kept = 0;
    double *found = malloc(sizeof *found * taken);
    if (!found)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < taken; i++) {
        found[kept] = values[(uint64_t)i * count / taken];
        kept += can_show(found[kept], request->grid.question.measure->values == MAP_TIMES);
    }
    set_up(shading, request, found, kept);
    free(found);
    return PND_OK;
}

void map_shading_move(map_shading *shading, const map_shading *other, double share) {
    shading->origin += share * (other->origin - shading->origin);
    shading->gain = 1 / ((1 - share) / shading->gain + share / other->gain);
}

static colour colour_of(const map_shading *shading, double value) {
    if (!isfinite(value))
        return isnan(value) ? shading->colours.failed : MAP_NEVER_COLOUR;
    double place = shading->colours.scale.kind == AXIS_LOG ? log(value) : value;
    return palette_look_up(&shading->colours.palette, shading->gain * (place - shading->origin));
}

/* Light goes nearly as the square of a byte, and it is light that must be averaged. */
colour map_shading_blend(const map_shading *shading, const double *samples, size_t count) {
    uint32_t squares[3] = {0};
    for (size_t i = 0; i < count; i++) {
        colour ink = colour_of(shading, samples[i]);
        for (int channel = 0; channel < 3; channel++) {
            uint32_t byte = ink >> (24 - 8 * channel) & 0xFF;
            squares[channel] += byte * byte;
        }
    }
    colour mean = 0;
    for (int channel = 0; channel < 3; channel++)
        mean = (mean | (colour)lrint(sqrt((double)squares[channel] / (double)count))) << 8;
    return mean | 0xFF;
}

pnd_status map_shading_row(map_shading *shading, int row, uint8_t *pixels, size_t step, pnd_error *error) {
    const map *grid = shading->reader->store->grid;
    size_t each = map_pixel_samples(grid);
    for (int column = 0; column < grid->width; column++, pixels += step) {
        const double *samples = NULL;
        TRY(map_reader_pixel(shading->reader, (uint64_t)row * grid->width + column, &samples, error));
        colour ink = each == 1 ? colour_of(shading, *samples) : map_shading_blend(shading, samples, each);
        pixels[0] = (uint8_t)(ink >> 24);
        pixels[1] = (uint8_t)(ink >> 16);
        pixels[2] = (uint8_t)(ink >> 8);
    }
    return PND_OK;
}
