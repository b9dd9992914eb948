#include "map/job.h"

#include "io/process.h"
#include "io/progress.h"
#include "map/writers.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

struct map_job {
    const map_request *request;
    const map *grid;
    output out; /* open from the start only if it is a pipe or a device */
    checkpoint store;
    map_workers *team;
    tile_exchange exchange;
    progress bar;
    watcher on_tile;
    map_failures failures;
    process_cleanup cleanup;

    pthread_mutex_t lock; /* guards the rest */
    bool *done;           /* for each tile */
    uint32_t next, done_count;
};

static void mark_done(map_job *job, uint32_t tile, const double *values) {
    map_count_failures(&job->failures, job->grid, tile, values);
    pthread_mutex_lock(&job->lock);
    job->done[tile] = true;
    job->done_count++;
    pthread_mutex_unlock(&job->lock);
}

static void forget_tiles(map_job *job) {
    for (uint32_t tile = 0; tile < job->grid->tiles; tile++)
        job->done[tile] = false;
    job->done_count = 0;
    job->failures.count = job->failures.earliest = 0;
}

static bool take_tile(void *context, uint32_t *tile) {
    map_job *job = context;
    pthread_mutex_lock(&job->lock);
    while (job->next < job->grid->tiles && job->done[job->next])
        job->next++;
    bool found = job->next < job->grid->tiles;
    if (found)
        *tile = job->next++;
    pthread_mutex_unlock(&job->lock);
    return found;
}

static pnd_status give_tile(void *context, uint32_t tile, const double *values, pnd_error *error) {
    map_job *job = context;
    /* A signal reaches a law's helper too, and the pixel that it ended did not really fail. */
    if (process_stop_signal())
        return FAIL(error, PND_CANCELLED, "interrupted");
    TRY(checkpoint_save(&job->store, tile, values, error));
    mark_done(job, tile, values);
    return PND_OK;
}

static double share_done(map_job *job) {
    pthread_mutex_lock(&job->lock);
    double share = (double)job->done_count / job->grid->tiles;
    pthread_mutex_unlock(&job->lock);
    return share;
}

static bool report_tile(void *context, double fraction) {
    map_job *job = context;
    return watcher_report(&job->bar.watcher, fmin(share_done(job) + fraction / job->grid->tiles, 1), NULL) == PND_OK;
}

/* Equal settings can still give other values: the program may round differently since, or a file that the controller
 * reads may have changed. So the most varied even tile and odd tile are computed again. */
typedef struct {
    uint32_t tile;
    size_t variety; /* 0 for none yet */
} witness;

static void consider_witness(witness *best, uint32_t tile, const double *values, size_t count) {
    size_t variety = 1;
    for (size_t i = 1; i < count; i++)
        variety += values[i] != values[i - 1] && !isnan(values[i]);
    if (variety > best->variety)
        *best = (witness){tile, variety};
}

static pnd_status gather_tiles(map_job *job, double *loaded, witness witnesses[2], pnd_error *error) {
    for (uint32_t tile = 0; tile < job->grid->tiles; tile++) {
        if (process_stop_signal())
            return FAIL(error, PND_CANCELLED, "interrupted");
        pnd_status status = checkpoint_load(&job->store, tile, loaded, error);
        if (status == PND_BAD_FILE)
            continue;
        TRY(status);
        mark_done(job, tile, loaded);
        consider_witness(&witnesses[tile % 2], tile, loaded, map_tile_samples(job->grid, tile));
    }
    return PND_OK;
}

static pnd_status resume(map_job *job, double *loaded, pnd_error *error) {
    witness witnesses[2] = {{0}};
    TRY(gather_tiles(job, loaded, witnesses, error));
    bool same = true;
    for (int i = 0; same && i < COUNT_OF(witnesses); i++) {
        if (witnesses[i].variety == 0)
            continue;
        uint32_t tile = witnesses[i].tile;
        const double *fresh = NULL;
        TRY(map_workers_compute(job->team, tile, &progress_unseen, &fresh, error));
        if (process_stop_signal())
            return FAIL(error, PND_CANCELLED, "interrupted");
        same = checkpoint_load(&job->store, tile, loaded, error) == PND_OK &&
               checkpoint_agrees(&job->store, loaded, fresh, map_tile_samples(job->grid, tile));
    }
    if (!same && law_has(job->grid->question.scene, LAW_IS_OUTSIDE)) {
        forget_tiles(job);
        return checkpoint_make_way(&job->store, "a program or a controller that gives other values", error);
    }
    if (!same)
        process_say("%s is from a release that rounds differently; its tiles are kept, or delete it to start afresh",
                    job->store.path);
    if (job->done_count > 0)
        process_say("resuming from %s, with %u of %u tiles done", job->store.path, job->done_count, job->grid->tiles);
    return PND_OK;
}

static void warn_of_little_room(const map_job *job) {
    struct statvfs disk;
    struct stat file;
    if (fstatvfs(job->store.file, &disk) != 0 || fstat(job->store.file, &file) != 0 || disk.f_blocks == 0)
        return;
    double wanted = (double)checkpoint_full_size(&job->store) - (double)file.st_size;
    double room = (double)disk.f_bavail * (double)disk.f_frsize;
    if (wanted > room)
        process_say("warning: the tiles need %.0f MB more on the disk, which has %.0f MB free", wanted / 1e6,
                    room / 1e6);
}

/* A file's temporary twin would be left behind by a kill, so it is only tried here, and made again at the end. */
static pnd_status try_output(map_job *job, bool *is_file, pnd_error *error) {
    TRY(output_open(&job->out, job->request->path, error));
    *is_file = job->out.temporary != NULL;
    if (*is_file)
        output_close(&job->out, PND_CANCELLED, NULL);
    return PND_OK;
}

/* Settles what becomes of the checkpoint when the map is not finished: it stays if it holds any work. */
static void abandon(void *context) {
    map_job *job = context;
    pthread_mutex_lock(&job->lock);
    uint32_t done = job->done_count;
    pthread_mutex_unlock(&job->lock);
    if (done == 0 && !job->store.inherited)
        checkpoint_remove(&job->store);
    if (done > 0 && job->store.path)
        process_say("%u of %u tiles are kept in %s; the same command goes on from there", done, job->grid->tiles,
                    job->store.path);
}

static pnd_status prepare(map_job *job, pnd_error *error) {
    bool is_file = false;
    job->done = malloc(job->grid->tiles * sizeof *job->done);
    if (!job->done)
        return FAIL_NO_MEMORY(error);
    forget_tiles(job);
    TRY(try_output(job, &is_file, error));
    TRY(map_workers_create(job->grid, job->request->threads, job->request->laws, &job->team, error));
    TRY(checkpoint_open(&job->store, job->request, is_file ? job->request->path : NULL, error));
    process_add_cleanup(&job->cleanup, abandon, job);
    warn_of_little_room(job);
    if (!job->store.inherited)
        return PND_OK;
    double *loaded = malloc(map_tile_samples(job->grid, 0) * sizeof *loaded);
    pnd_status status = loaded ? resume(job, loaded, error) : FAIL_NO_MEMORY(error);
    free(loaded);
    return status;
}

pnd_status map_job_open(const map_request *request, map_job **made, pnd_error *error) {
    map_job *job = malloc(sizeof *job);
    if (!job)
        return FAIL_NO_MEMORY(error);
    *job = (map_job){.request = request,
                     .grid = &request->grid,
                     .store.file = -1,
                     .exchange = {take_tile, give_tile, job, &job->on_tile},
                     .on_tile = {report_tile, job}};
    pthread_mutex_init(&job->lock, NULL);
    if (*request->note)
        process_say("%s", request->note);
    pnd_status status = prepare(job, error);
    progress_begin(&job->bar, "map");
    if (status != PND_OK) {
        map_job_close(job, status, error);
        return status;
    }
    *made = job;
    return PND_OK;
}

const tile_exchange *map_job_exchange(const map_job *job) {
    return &job->exchange;
}

void map_job_halt(map_job *job) {
    pthread_mutex_lock(&job->lock);
    job->next = job->grid->tiles;
    pthread_mutex_unlock(&job->lock);
}

pnd_status map_job_work(map_job *job, pnd_error *error) {
    return map_workers_run(job->team, &job->exchange, error);
}

static void warn_of_failures(const map_job *job) {
    text warning = {0};
    map_workers_explain(job->team, &job->failures, &progress_unseen, &warning);
    process_say("warning: %s", text_string(&warning));
    text_free(&warning);
}

static pnd_status write_output(map_job *job, pnd_error *error) {
    if (!job->out.file)
        TRY(output_open(&job->out, job->request->path, error));
    progress_begin(&job->bar, "writing");
    map_reader reader;
    pnd_status status = map_reader_open(&reader, &job->store, error);
    if (status == PND_OK && job->request->form == MAP_AS_NUMBERS)
        status = map_write_numbers(&reader, &job->out, &job->bar.watcher, error);
    else if (status == PND_OK)
        status = map_write_picture(job->request, &reader, job->failures.count > 0, &job->out, &job->bar.watcher, error);
    map_reader_close(&reader);
    progress_erase(&job->bar);
    return status;
}

pnd_status map_job_close(map_job *job, pnd_status status, pnd_error *error) {
    progress_erase(&job->bar);
    if (status == PND_OK)
        status = write_output(job, error);
    if (job->out.file)
        status = output_close(&job->out, status, error);
    process_remove_cleanup(&job->cleanup);
    if (status == PND_OK)
        checkpoint_remove(&job->store);
    else
        abandon(job);
    checkpoint_close(&job->store);
    if (status == PND_OK && job->failures.count > 0)
        warn_of_failures(job);
    map_workers_free(job->team);
    pthread_mutex_destroy(&job->lock);
    free(job->done);
    free(job);
    return status;
}

pnd_status map_job_run(const map_request *request, pnd_error *error) {
    map_job *job = NULL;
    TRY(map_job_open(request, &job, error));
    return map_job_close(job, map_job_work(job, error), error);
}
