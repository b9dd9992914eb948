/* A map in memory. */
#include "analysis/map/options.h"
#include "analysis/map/workers.h"
#include "api/call.h"

#define MOST_PIXELS ((uint64_t)1 << 28) /* 2 GiB of values */

typedef struct {
    api_call *call;
    map grid;
    double *pixels;
    _Atomic uint32_t taken, done; /* tiles */
    map_failures failures;
} whole_map;

static bool take_tile(void *context, uint32_t *tile) {
    whole_map *self = context;
    *tile = atomic_fetch_add(&self->taken, 1);
    return *tile < self->grid.tiles;
}

static pnd_status give_tile(void *context, uint32_t tile, const double *values, pnd_error *error) {
    (void)error;
    whole_map *self = context;
    size_t each = map_pixel_samples(&self->grid), count = map_tile_samples(&self->grid, tile) / each;
    for (size_t i = 0; i < count; i++)
        self->pixels[(size_t)tile * self->grid.tile_pixels + i] = map_pixel_value(values + i * each, each);
    map_count_failures(&self->failures, &self->grid, tile, values);
    atomic_fetch_add(&self->done, 1);
    return PND_OK;
}

static bool report_tiles(void *context, double fraction) {
    (void)fraction;
    whole_map *self = context;
    return watcher_report(&self->call->watcher, (double)atomic_load(&self->done) / self->grid.tiles, NULL) == PND_OK;
}

static pnd_status compute(whole_map *self, map_workers *team, pnd_error *error) {
    const map *grid = &self->grid;
    watcher progress = {report_tiles, self};
    TRY(map_workers_run(team, &(tile_exchange){take_tile, give_tile, self, &progress}, error));
    for (uint64_t pixel = grid->computed; pixel < (uint64_t)grid->width * grid->height; pixel++)
        self->pixels[pixel] = self->pixels[map_source_pixel(grid, pixel)];
    if (self->failures.count > 0) {
        text note = {0};
        map_workers_explain(team, &self->failures, &progress, &note);
        result_take_text(self->call->notes, NULL, &note);
    }
    return PND_OK;
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    whole_map self = {.call = call};
    const map *grid = &self.grid;
    int threads;
    TRY(map_read_options(call->scene, options, &self.grid, error));
    TRY(option_threads(options, &threads, error));
    if (!call->hooks.loader && scene_has_law_file(call->scene))
        return FAIL(error, PND_UNSUPPORTED, "control.law is the C file %s, which the library does not run",
                    scene_text(call->scene, KEY_CONTROL_LAW));
    if ((uint64_t)grid->width * grid->height > MOST_PIXELS)
        return FAIL(error, PND_TOO_LARGE,
                    "`size` is %dx%d; a map in memory has at most %llu pixels, and the map command writes larger ones",
                    grid->width, grid->height, (unsigned long long)MOST_PIXELS);
    self.pixels = result_add_matrix(call->result, "values", NULL, (size_t)grid->height, (size_t)grid->width);
    if (!self.pixels)
        return FAIL_NO_MEMORY(error);
    result_add_text(call->result, "measure", "%s", grid->question.measure->name);
    result_add_text(call->result, "unit", "%s", grid->question.unit);
    result_add_number(call->result, "time", grid->question.time);
    result_add_number(call->result, "skip", grid->question.skip);
    if (*grid->question.of)
        result_add_text(call->result, "of", "%s", grid->question.of);
    call_add_axis(call, "x", grid->question.x, grid->x.low, grid->x.high);
    call_add_axis(call, "y", grid->question.y, grid->y.low, grid->y.high);
    char note[MAP_NOTE_SIZE];
    if (*map_note_usual_axis(grid, options, note))
        CALL_NOTE(call, "%s", note);
    map_workers *team;
    TRY(map_workers_create(grid, threads, &call->hooks, &team, error));
    pnd_status status = compute(&self, team, error);
    map_workers_free(team);
    return status;
}

pnd_status pnd_map(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"map", MAP_OPTIONS " threads", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
