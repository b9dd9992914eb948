/* With no clock, a slice is timed by the kernel's calls to its watcher, which come about a millisecond apart. */
#include "lab/instruments/explorer_work.h"

#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

#define FEWEST_BLOCKS 8 /* for one thread in one slice */
#define FIRST_BLOCKS 128
#define WANTED_REPORTS 5
#define LENT_SLICES 4   /* a share that is lent holds up no frame, so it may be as long as this many */
#define MOST_REPORTS 20 /* a slice that runs longer is dropped, and tried again with fewer blocks */
#define LAST_REPORTS 80 /* the same, once there can be no fewer */

typedef struct {
    share_sampler with;
    explorer_share share;
} worker;

struct worker_pool {
    int threads, blocks;
    const map_question *question;
    const survey *plan;
    uint32_t lent_epoch;
    int lent, lent_stride; /* shares that are out, all of one pass */
    worker workers[];
};

worker_pool *pool_create(int threads) {
    threads = threads < 1 ? 1 : threads > MAX_THREADS ? MAX_THREADS : threads;
    worker_pool *pool = calloc(1, sizeof *pool + threads * sizeof(worker));
    if (pool)
        pool->threads = threads;
    return pool;
}

void pool_free(worker_pool *pool) {
    for (int i = 0; pool && i < pool->threads; i++)
        map_sampler_close(&pool->workers[i].with.sampler);
    free(pool);
}

pnd_status pool_set_question(worker_pool *pool, const map_question *question, const survey *plan, pnd_error *error) {
    pool->blocks = FIRST_BLOCKS;
    pool->question = question;
    pool->plan = plan;
    for (int i = 0; i < pool->threads && !plan; i++) {
        map_sampler_close(&pool->workers[i].with.sampler);
        TRY(map_sampler_open(&pool->workers[i].with.sampler, question, NULL, error));
    }
    return PND_OK;
}

static bool count_report(void *context, double fraction) {
    (void)fraction;
    explorer_share *share = context;
    return ++share->reports <= share->most_reports;
}

static void sample(share_sampler *with, bool surveyed, const survey *plan, explorer_share *share) {
    watcher clock = {count_report, share};
    share->status = surveyed ? survey_sample(plan, share->points, share->count, &clock, share->shades)
                             : map_sample(&with->sampler, share->points, share->count, &clock, with->times, NULL);
    for (int k = 0; !surveyed && share->status == PND_OK && k < share->count; k++)
        share->shades[k] = shade_of_time(with->times[k], with->sampler.question.time);
}

static void work_share(void *context, size_t index, int thread) {
    (void)thread;
    worker_pool *pool = context;
    sample(&pool->workers[index].with, pool->plan != NULL, pool->plan, &pool->workers[index].share);
}

static void empty(const worker_pool *pool, int slices, explorer_share *share) {
    share->count = share->reports = 0;
    share->most_reports = slices * (pool->blocks > FEWEST_BLOCKS ? MOST_REPORTS : LAST_REPORTS);
}

/* Adds the next block, unless that begins another pass than `stride`, which is 0 for any. The next pass must wait,
 * since it skips what this one paints. */
static bool add_block(raster *picture, int *stride, explorer_share *to) {
    raster_block block;
    if (!raster_next(picture, &block))
        return false;
    if (*stride && block.stride != *stride) {
        raster_rewind(picture, block);
        return false;
    }
    *stride = block.stride;
    to->blocks[to->count] = block;
    to->points[to->count++] =
        (map_point){raster_x(&picture->frame, block.column + 0.5), raster_y(&picture->frame, block.row + 0.5)};
    return true;
}

/* One that took too long is dealt again. */
static pnd_status paint(raster *picture, const explorer_share *done) {
    for (int k = 0; done->status == PND_OK && k < done->count; k++)
        raster_paint(picture, done->blocks[k], done->shades[k]);
    if (done->status == PND_CANCELLED)
        raster_rewind(picture, done->blocks[0]);
    return done->status == PND_CANCELLED ? PND_OK : done->status;
}

/* Sizes the next shares by one that had so many blocks. */
static pnd_status pace(worker_pool *pool, int blocks, const explorer_share *done, int slices) {
    int wanted = slices * WANTED_REPORTS;
    if (done->reports > slices * LAST_REPORTS && blocks <= FEWEST_BLOCKS)
        return PND_STALLED;
    blocks = done->reports < wanted ? pool->blocks + pool->blocks / 4 : blocks * wanted / done->reports;
    pool->blocks = blocks < FEWEST_BLOCKS ? FEWEST_BLOCKS : blocks > MOST_BLOCKS ? MOST_BLOCKS : blocks;
    return PND_OK;
}

/* Neighbours cost about the same, so dealing them in turn shares the work evenly. */
pnd_status pool_work(worker_pool *pool, raster *picture) {
    int dealt = 0, stride = 0;
    for (int i = 0; i < pool->threads; i++)
        empty(pool, 1, &pool->workers[i].share);
    while (dealt < pool->threads * pool->blocks &&
           add_block(picture, &stride, &pool->workers[dealt % pool->threads].share))
        dealt++;
    int busy = dealt < pool->threads ? dealt : pool->threads;
    parallel_for(busy, busy > 1 ? busy : 1, work_share, pool);
    const explorer_share *slowest = &pool->workers[0].share;
    for (int i = 0; i < busy; i++) {
        TRY(paint(picture, &pool->workers[i].share));
        slowest = pool->workers[i].share.reports > slowest->reports ? &pool->workers[i].share : slowest;
    }
    return pace(pool, pool->blocks, slowest, 1);
}

bool pool_awaits(const worker_pool *pool, const raster *picture) {
    return pool->lent > 0 && pool->lent_epoch == picture->epoch;
}

bool pool_lend(worker_pool *pool, raster *picture, explorer_share *share) {
    if (!pool_awaits(pool, picture))
        pool->lent = pool->lent_stride = 0;
    empty(pool, LENT_SLICES, share);
    while (share->count < pool->blocks && add_block(picture, &pool->lent_stride, share))
        continue;
    share->epoch = pool->lent_epoch = picture->epoch;
    share->draft = pool->question->draft;
    share->time = pool->question->time;
    if ((share->surveyed = pool->plan))
        share->plan = *pool->plan;
    pool->lent += share->count > 0;
    return share->count > 0;
}

pnd_status pool_take(worker_pool *pool, raster *picture, const explorer_share *share) {
    if (share->epoch != picture->epoch)
        return PND_OK;
    pool->lent--;
    TRY(paint(picture, share));
    return pace(pool, share->count, share, LENT_SLICES);
}

void share_sampler_close(share_sampler *self) {
    map_sampler_close(&self->sampler);
    survey_close(&self->plan);
    pnd_scene_free(self->scene);
    self->scene = NULL;
}

pnd_status share_sampler_open(share_sampler *self, pnd_scene *scene, const explorer_share *share, pnd_error *error) {
    share_sampler_close(self);
    self->scene = scene;
    self->epoch = share->epoch;
    pnd_status status = scene_check(scene, error);
    if (status == PND_OK && share->surveyed) {
        self->plan = share->plan;
        self->plan.model = NULL;
        status = survey_set_draft(&self->plan, scene, share->draft, error);
    } else if (status == PND_OK) {
        map_question question = map_usual(scene, &map_flip).question;
        question.draft = share->draft;
        question.time = share->time;
        status = map_sampler_open(&self->sampler, &question, NULL, error);
    }
    if (status != PND_OK)
        share_sampler_close(self);
    return status;
}

void share_sampler_run(share_sampler *self, explorer_share *share) {
    sample(self, share->surveyed, &self->plan, share);
}
