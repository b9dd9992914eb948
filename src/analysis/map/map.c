#include "analysis/map/map.h"

#include <math.h>

#define MOST_TILES (1U << 20)

static bool is_odd(const system_info *system, key_id id) {
    for (int i = 0; i < system->odd_key_count; i++)
        if (system->odd_keys[i] == id)
            return true;
    return false;
}

/* True when turning the picture half round gives every pixel's scene in a mirror. An even measure cannot tell the two
 * apart, but a law may favour one side. */
static bool is_symmetric(const map *grid) {
    const map_question *asked = &grid->question;
    const system_info *system = system_of(asked->scene);
    if (!asked->measure->even || law_has(asked->scene, LAW_ACTS) || !is_odd(system, asked->x.id) ||
        !is_odd(system, asked->y.id) || grid->x.low != -grid->x.high || grid->y.low != -grid->y.high)
        return false;
    for (int i = 0; i < system->odd_key_count; i++) {
        key_id id = system->odd_keys[i];
        if (!scene_uses(asked->scene, id))
            continue;
        for (int item = 0; item < scene_item_count(asked->scene, id); item++)
            if (map_scene_value(asked->scene, id, item) != 0 && !map_varies(asked, id, item))
                return false;
    }
    return true;
}

static pnd_status check_size(const map *grid, pnd_error *error) {
    if (grid->width < 1 || grid->height < 1 || grid->supersample < 1)
        return FAIL(error, PND_BAD_ARGUMENT, "a map needs at least one pixel, and one sample in each");
    if (grid->width > MAP_MAX_SIDE || grid->height > MAP_MAX_SIDE)
        return FAIL(error, PND_TOO_LARGE, "a map has at most %d pixels a side", MAP_MAX_SIDE);
    if (grid->supersample > MAP_MAX_SUPERSAMPLE ||
        (uint64_t)grid->width * grid->height * map_pixel_samples(grid) > MAP_MAX_SAMPLES)
        return FAIL(error, PND_TOO_LARGE, "a map has at most %llu samples, and %d by %d in a pixel; supersample less",
                    (unsigned long long)MAP_MAX_SAMPLES, MAP_MAX_SUPERSAMPLE, MAP_MAX_SUPERSAMPLE);
    if (!isfinite(MAP_MAX_SIDE * MAP_MAX_SUPERSAMPLE *
                  (fabs(grid->x.high - grid->x.low) + fabs(grid->y.high - grid->y.low))))
        return FAIL(error, PND_BAD_ARGUMENT, "the range of an axis is too wide");
    return PND_OK;
}

static uint64_t divide_up(uint64_t a, uint64_t b) {
    return (a + b - 1) / b;
}

static uint64_t within(uint64_t value, uint64_t least, uint64_t most) {
    return value < least ? least : value > most ? most : value;
}

/* Threads idle at the end of a map, which asks for small tiles. The kernel's lanes idle at the end of each tile, which
 * asks for large ones: the two losses together are least near the square root. */
static uint64_t wanted_tile_samples(const map *grid) {
    uint64_t all = grid->computed * map_pixel_samples(grid);
    map_suggestion usual = map_suggestion_for(grid->question.scene, false);
    if (usual.declined || !map_uses_kernel(&grid->question))
        return within(all / 1024, 1, 64);
    return within((uint64_t)(2 * sqrt((double)all)), 256, 8192) / within(usual.cost / 4, 1, 16);
}

static void cut_into_tiles(map *grid) {
    uint64_t pixels = divide_up(wanted_tile_samples(grid), map_pixel_samples(grid));
    if (divide_up(grid->computed, pixels) > MOST_TILES)
        pixels = divide_up(grid->computed, MOST_TILES);
    grid->tile_pixels = (uint32_t)pixels;
    grid->tiles = (uint32_t)divide_up(grid->computed, pixels);
}

pnd_status map_plan(map *grid, pnd_error *error) {
    TRY(check_size(grid, error));
    TRY(map_check_question(&grid->question, error));
    uint64_t pixels = (uint64_t)grid->width * grid->height;
    grid->mirrored = is_symmetric(grid);
    grid->computed = grid->mirrored ? divide_up(pixels, 2) : pixels;
    cut_into_tiles(grid);
    return PND_OK;
}

size_t map_tile_samples(const map *grid, uint32_t tile) {
    uint64_t left = grid->computed - (uint64_t)tile * grid->tile_pixels;
    return (size_t)(left < grid->tile_pixels ? left : grid->tile_pixels) * map_pixel_samples(grid);
}

/* The middle of cell `index` of `count`. About zero it is measured from the centre, so that opposite cells round alike.
 */
static double cell_middle(double from, double to, int index, int count) {
    if (from == -to)
        return (index + 0.5 - 0.5 * count) * (to - from) / count;
    return from + (index + 0.5) * (to - from) / count;
}

static map_point point_at(const map *grid, int column, int row) {
    return (map_point){cell_middle(grid->x.low, grid->x.high, column, grid->width * grid->supersample),
                       cell_middle(grid->y.high, grid->y.low, row, grid->height * grid->supersample)};
}

map_point map_sample_point(const map *grid, uint64_t pixel, size_t sample) {
    int side = grid->supersample;
    return point_at(grid, (int)(pixel % grid->width) * side + (int)sample % side,
                    (int)(pixel / grid->width) * side + (int)sample / side);
}

size_t map_tile_points(const map *grid, uint32_t tile, map_point *points) {
    size_t count = map_tile_samples(grid, tile), done = 0;
    uint64_t first = (uint64_t)tile * grid->tile_pixels;
    int side = grid->supersample, column = (int)(first % grid->width), row = (int)(first / grid->width);
    while (done < count) {
        for (int down = 0; down < side; down++)
            for (int across = 0; across < side; across++)
                points[done++] = point_at(grid, column * side + across, row * side + down);
        if (++column == grid->width) {
            column = 0;
            row++;
        }
    }
    return count;
}

double map_pixel_value(const double *samples, size_t count) {
    size_t finite = 0, infinite = 0;
    double sum = 0, infinity = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(samples[i])) {
            sum += samples[i];
            finite++;
        } else if (isinf(samples[i])) {
            infinity = samples[i];
            infinite++;
        }
    }
    return infinite > finite ? infinity : finite ? sum / (double)finite : NAN;
}
