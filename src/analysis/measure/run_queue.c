#include "analysis/measure/run_queue.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    run_taker taker;
    pnd_status status;
    pnd_error error;
} member;

struct run_queue {
    int count;
    run_worker *work;
    void *context;
    const watcher *progress;
    atomic_int taken, done, busy;
    atomic_bool stopping;
    member members[];
};

pnd_status run_failures_add(run_failures *failures, int run, pnd_status status, const pnd_error *cause) {
    if (status == PND_OK || status == PND_CANCELLED || status == PND_NO_MEMORY || status == PND_LAW_FAILED)
        return status;
    if (failures->count++ == 0 || run < failures->first) {
        failures->first = run;
        failures->cause = *cause;
    }
    return PND_OK;
}

bool run_take(run_taker *taker, int *run) {
    struct run_queue *queue = taker->queue;
    return !queue->stopping && queue->taken < queue->count && (*run = queue->taken++) < queue->count;
}

pnd_status run_finish(run_taker *taker, int run, pnd_status status, const pnd_error *cause) {
    taker->queue->done++;
    return run_failures_add(&taker->failures, run, status, cause);
}

static bool may_go_on(void *context, double fraction) {
    const run_taker *taker = context;
    struct run_queue *queue = taker->queue;
    if (taker->thread == 0 && watcher_report(queue->progress, (queue->done + fraction) / queue->count, NULL) != PND_OK)
        queue->stopping = true;
    return !queue->stopping;
}

static void serve(void *context, size_t index, int thread) {
    struct run_queue *queue = context;
    member *self = &queue->members[index];
    self->taker = (run_taker){queue, thread, .progress = {may_go_on, &self->taker}};
    queue->busy++;
    self->status = queue->work(queue->context, &self->taker, &self->error);
    if (self->status != PND_OK)
        queue->stopping = true;
    queue->busy--;
    /* Only the calling thread may ask the watcher, so it goes on asking until the others have finished. */
    while (thread == 0 && queue->busy > 0 && may_go_on(&self->taker, 0))
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
}

pnd_status runs_share(int count, int threads, run_worker *work, void *context, const watcher *progress,
                      run_failures *failures, pnd_error *error) {
    threads = threads < 1 ? 1 : threads < count ? threads : count;
    struct run_queue *queue = calloc(1, sizeof *queue + (size_t)threads * sizeof(member));
    if (!queue)
        return FAIL_NO_MEMORY(error);
    *queue = (struct run_queue){count, work, context, .progress = progress};
    parallel_for((size_t)threads, threads, serve, queue);
    *failures = (run_failures){0};
    pnd_status status = queue->stopping ? FAIL(error, PND_CANCELLED, "interrupted") : PND_OK;
    for (const member *each = queue->members; each < queue->members + threads; each++) {
        /* One failure cancels the others, and is the one to report. */
        if (status == PND_CANCELLED && each->status != PND_OK)
            status = FAIL(error, each->status, "%s", each->error.text);
        const run_failures *own = &each->taker.failures;
        int before = failures->count;
        if (own->count && (!before || own->first < failures->first))
            *failures = *own;
        failures->count = before + own->count;
    }
    free(queue);
    return status;
}
