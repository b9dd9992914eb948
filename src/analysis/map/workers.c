#include "analysis/map/workers.h"

#include "base/parallel.h"
#include "control/outside.h"
#include "scene/value.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#define GATHERED_SAMPLES 64 /* at most, from several small tiles, so that the vector lanes seldom idle */
#define TURNS_A_THREAD 8

typedef struct {
    map_workers *team;
    map_sampler sampler;
    law *outside;     /* asked at every tick */
    law_batch *batch; /* or a runner of whole pixels */
    double *values;
    map_point *points;
    const watcher *progress;
    pnd_status status;
    pnd_error error;
} worker;

struct map_workers {
    const map *grid;
    const tile_exchange *exchange;
    const struct map_runner *runner; /* or NULL */
    atomic_bool stopping;
    atomic_int busy;
    int gathered; /* tiles that a thread takes at a time */
    int count;
    worker workers[];
};

static pnd_status open_batch(const map_workers *team, law_batch **batch, pnd_error *error) {
    const map_question *asked = &team->grid->question;
    bool x_first = map_sets_x_first(asked);
    return team->runner->open(asked->scene, x_first ? asked->x : asked->y, x_first ? asked->y : asked->x,
                              asked->skip + asked->time, batch, error);
}

/* A batch sets its keys, in order, to the very values that it is given. */
static map_point batch_pair(const map_question *asked, map_point at) {
    double x = map_key_value(asked->x, at.x), y = map_key_value(asked->y, at.y);
    return map_sets_x_first(asked) ? (map_point){x, y} : (map_point){y, x};
}

static pnd_status open_worker(worker *self, const pnd_options *laws, pnd_error *error) {
    const map *grid = self->team->grid;
    const map_question *asked = &grid->question;
    TRY(self->team->runner ? open_batch(self->team, &self->batch, error)
                           : outside_law_open(laws, asked->scene, &self->outside, error));
    size_t room = map_tile_samples(grid, 0) * (size_t)self->team->gathered;
    self->values = malloc(room * sizeof *self->values);
    self->points = malloc(room * sizeof *self->points);
    if (!self->values || !self->points)
        return FAIL_NO_MEMORY(error);
    return map_sampler_open(&self->sampler, asked, self->outside, error);
}

pnd_status map_workers_create(const map *grid, int threads, const pnd_options *laws, map_workers **made,
                              pnd_error *error) {
    int count = (uint32_t)threads < grid->tiles ? threads : (int)grid->tiles;
    map_workers *team = calloc(1, sizeof *team + count * sizeof(worker));
    if (!team)
        return FAIL_NO_MEMORY(error);
    team->grid = grid;
    team->count = count;
    const pnd_scene *scene = grid->question.scene;
    double gathered = fmin(floor(GATHERED_SAMPLES / (double)map_tile_samples(grid, 0)),
                           floor((double)grid->tiles / count / TURNS_A_THREAD));
    team->gathered = gathered > 1 && system_of(scene)->run_lanes && !law_has(scene, LAW_IS_OUTSIDE) ? (int)gathered : 1;
    if (laws && laws->loader && scene_has_law_file(grid->question.scene) && grid->question.measure == &map_balanced)
        team->runner = laws->loader->runner;
    pnd_status status = PND_OK;
    for (int i = 0; i < count && status == PND_OK; i++) {
        team->workers[i].team = team;
        status = open_worker(&team->workers[i], laws, error);
    }
    if (status == PND_OK)
        *made = team;
    else
        map_workers_free(team);
    return status;
}

void map_workers_free(map_workers *team) {
    for (int i = 0; team && i < team->count; i++) {
        worker *self = &team->workers[i];
        map_sampler_close(&self->sampler);
        outside_law_close(self->outside);
        if (self->batch)
            team->runner->close(self->batch);
        free(self->values);
        free(self->points);
    }
    free(team);
}

static bool may_go_on(void *context, double fraction) {
    const worker *self = context;
    return !atomic_load(&self->team->stopping) && watcher_report(self->progress, fraction, NULL) == PND_OK;
}

static pnd_status compute(worker *self, size_t count, pnd_error *error) {
    const map *grid = self->team->grid;
    watcher guard = {may_go_on, self};
    TRY(watcher_report(&guard, 0, error));
    if (!self->batch)
        return map_sample(&self->sampler, self->points, count, &guard, self->values, error);
    for (size_t i = 0; i < count; i++)
        self->points[i] = batch_pair(&grid->question, self->points[i]);
    return self->team->runner->balanced(self->batch, (const double *)self->points, (int)count, self->values, error);
}

static pnd_status work(worker *self, const tile_exchange *exchange) {
    const map *grid = self->team->grid;
    for (bool more = true; more;) {
        uint32_t tiles[GATHERED_SAMPLES];
        int taken = 0;
        size_t count = 0;
        while (taken < self->team->gathered && (more = exchange->take(exchange->context, &tiles[taken])))
            count += map_tile_points(grid, tiles[taken++], self->points + count);
        if (taken > 0)
            TRY(compute(self, count, &self->error));
        const double *values = self->values;
        for (int i = 0; i < taken; values += map_tile_samples(grid, tiles[i++]))
            TRY(exchange->give(exchange->context, tiles[i], values, &self->error));
    }
    return PND_OK;
}

static void run_worker(void *context, size_t index, int thread) {
    map_workers *team = context;
    worker *self = &team->workers[index];
    self->progress = thread == 0 ? team->exchange->watcher : NULL;
    atomic_fetch_add(&team->busy, 1);
    self->status = work(self, team->exchange);
    atomic_fetch_sub(&team->busy, 1);
    /* Only the calling thread may ask the watcher, so it goes on asking until the others have finished their tiles. */
    while (self->progress && self->status == PND_OK && atomic_load(&team->busy) > 0) {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        self->status = watcher_report(self->progress, 0, &self->error);
    }
    self->progress = NULL;
    if (self->status != PND_OK)
        atomic_store(&team->stopping, true);
}

pnd_status map_workers_run(map_workers *team, const tile_exchange *exchange, pnd_error *error) {
    team->exchange = exchange;
    parallel_for(team->count, team->count, run_worker, team);
    atomic_store(&team->stopping, false);
    /* One failure cancels the others, and is the one to report. */
    const worker *worst = &team->workers[0];
    for (int i = 1; i < team->count; i++)
        if (team->workers[i].status != PND_OK && (worst->status == PND_OK || worst->status == PND_CANCELLED))
            worst = &team->workers[i];
    return worst->status == PND_OK ? PND_OK : FAIL(error, worst->status, "%s", worst->error.text);
}

pnd_status map_workers_compute(map_workers *team, uint32_t tile, const watcher *progress, const double **values,
                               pnd_error *error) {
    worker *self = &team->workers[0];
    *values = self->values;
    self->progress = progress;
    pnd_status status = compute(self, map_tile_points(team->grid, tile, self->points), error);
    self->progress = NULL;
    return status;
}

void map_count_failures(map_failures *failures, const map *grid, uint32_t tile, const double *values) {
    uint64_t each = map_pixel_samples(grid), start = (uint64_t)tile * grid->tile_pixels * each;
    uint64_t with_image = ((uint64_t)grid->width * grid->height - grid->computed) * each;
    uint64_t count = 0, first = UINT64_MAX;
    for (size_t i = map_tile_samples(grid, tile); i-- > 0;) {
        if (isnan(values[i])) {
            first = start + i;
            count += first < with_image ? 2 : 1;
        }
    }
    atomic_fetch_add(&failures->count, count);
    uint64_t known = atomic_load(&failures->earliest);
    while (known < UINT64_MAX - first &&
           !atomic_compare_exchange_weak(&failures->earliest, &known, UINT64_MAX - first)) {
    }
}

static void find_cause(map_workers *team, map_point at, const watcher *progress, pnd_error *why) {
    double value;
    error_set(why, PND_BLEW_UP, "the run failed");
    if (!team->runner) {
        map_sample_one(&team->workers[0].sampler, at, progress, &value, why);
        return;
    }
    /* A fresh batch, whose first failure is this one. */
    law_batch *fresh = NULL;
    at = batch_pair(&team->grid->question, at);
    if (open_batch(team, &fresh, NULL) == PND_OK &&
        team->runner->balanced(fresh, (const double[]){at.x, at.y}, 1, &value, NULL) == PND_OK &&
        *team->runner->first_failure(fresh))
        error_set(why, PND_LAW_FAILED, "%s", team->runner->first_failure(fresh));
    team->runner->close(fresh);
}

void map_workers_explain(map_workers *team, const map_failures *failures, const watcher *progress, text *out) {
    const map *grid = team->grid;
    const map_question *asked = &grid->question;
    uint64_t each = map_pixel_samples(grid), count = failures->count, first = UINT64_MAX - failures->earliest;
    map_point at = map_sample_point(grid, first / each, first % each);
    pnd_error why;
    find_cause(team, at, progress, &why);
    char x_name[KEY_NAME_SIZE], y_name[KEY_NAME_SIZE], x[VALUE_TEXT_SIZE], y[VALUE_TEXT_SIZE];
    text_printf(out, "%llu of %llu %s %s nan. At the first, %s=%s %s=%s: %s", (unsigned long long)count,
                (unsigned long long)grid->width * grid->height * each, each > 1 ? "samples" : "pixels",
                count > 1 ? "are" : "is", key_name(asked->x, x_name),
                value_format(asked->x.id, map_key_value(asked->x, at.x), x), key_name(asked->y, y_name),
                value_format(asked->y.id, map_key_value(asked->y, at.y), y), why.text);
}
