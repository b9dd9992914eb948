/* With no clock, a slice is timed by the kernel's calls to its watcher, which come about a millisecond apart. */
#include "lab/instruments/explorer_work.h"

#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

#define FEWEST_BLOCKS 8 /* for one thread in one slice */
#define FIRST_BLOCKS 128
#define MOST_BLOCKS 2048
#define WANTED_REPORTS 5
#define MOST_REPORTS 20 /* a slice that runs longer is dropped, and tried again with fewer blocks */
#define LAST_REPORTS 80 /* the same, once there can be no fewer */

typedef struct {
    map_sampler sampler;
    raster_block blocks[MOST_BLOCKS];
    map_point points[MOST_BLOCKS];
    double times[MOST_BLOCKS];
    uint8_t shades[MOST_BLOCKS];
    int count, reports, most_reports;
    pnd_status status;
} worker;

struct worker_pool {
    int threads, blocks;
    const survey *plan;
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
        map_sampler_close(&pool->workers[i].sampler);
    free(pool);
}

pnd_status pool_set_question(worker_pool *pool, const map_question *question, const survey *plan, pnd_error *error) {
    pool->blocks = FIRST_BLOCKS;
    pool->plan = plan;
    for (int i = 0; i < pool->threads && !plan; i++) {
        map_sampler_close(&pool->workers[i].sampler);
        TRY(map_sampler_open(&pool->workers[i].sampler, question, NULL, error));
    }
    return PND_OK;
}

static bool count_report(void *context, double fraction) {
    (void)fraction;
    worker *mine = context;
    return ++mine->reports <= mine->most_reports;
}

static void work_share(void *context, size_t index, int thread) {
    (void)thread;
    worker_pool *pool = context;
    worker *mine = &pool->workers[index];
    watcher clock = {count_report, mine};
    mine->status = pool->plan ? survey_sample(pool->plan, mine->points, mine->count, &clock, mine->shades)
                              : map_sample(&mine->sampler, mine->points, mine->count, &clock, mine->times, NULL);
    for (int k = 0; !pool->plan && mine->status == PND_OK && k < mine->count; k++)
        mine->shades[k] = shade_of_time(mine->times[k], mine->sampler.question.time);
}

/* Neighbours cost about the same, so dealing them in turn shares the work evenly. A slice keeps to one pass, since
 * the next pass skips what this one paints. Returns how many workers have blocks. */
static int deal(worker_pool *pool, raster *picture) {
    for (int i = 0; i < pool->threads; i++) {
        pool->workers[i].count = pool->workers[i].reports = 0;
        pool->workers[i].most_reports = pool->blocks > FEWEST_BLOCKS ? MOST_REPORTS : LAST_REPORTS;
    }
    int dealt = 0;
    for (raster_block block; dealt < pool->threads * pool->blocks && raster_next(picture, &block); dealt++) {
        if (dealt > 0 && block.stride != pool->workers[0].blocks[0].stride) {
            raster_rewind(picture, block);
            break;
        }
        worker *to = &pool->workers[dealt % pool->threads];
        to->blocks[to->count] = block;
        to->points[to->count++] =
            (map_point){raster_x(&picture->frame, block.column + 0.5), raster_y(&picture->frame, block.row + 0.5)};
    }
    return dealt < pool->threads ? dealt : pool->threads;
}

pnd_status pool_work(worker_pool *pool, raster *picture) {
    int busy = deal(pool, picture), reports = 0;
    parallel_for(busy, busy > 1 ? busy : 1, work_share, pool);
    for (int i = 0; i < busy; i++) {
        const worker *done = &pool->workers[i];
        if (done->status != PND_OK && done->status != PND_CANCELLED)
            return done->status;
        for (int k = 0; done->status == PND_OK && k < done->count; k++)
            raster_paint(picture, done->blocks[k], done->shades[k]);
        reports = done->reports > reports ? done->reports : reports;
    }
    int blocks = pool->blocks;
    if (reports > pool->workers[0].most_reports) {
        raster_rewind(picture, pool->workers[0].blocks[0]);
        if (blocks == FEWEST_BLOCKS)
            return PND_STALLED;
    }
    blocks = reports < WANTED_REPORTS ? blocks + blocks / 4 : blocks * WANTED_REPORTS / reports;
    pool->blocks = blocks < FEWEST_BLOCKS ? FEWEST_BLOCKS : blocks > MOST_BLOCKS ? MOST_BLOCKS : blocks;
    return PND_OK;
}
