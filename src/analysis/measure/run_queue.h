/* Numbered runs that threads take in order as they come free. A run that fails is counted, and the rest go on. */
#pragma once

#include "base/watcher.h"

typedef struct {
    int count;
    int first;       /* the lowest that failed, */
    pnd_error cause; /* and why */
} run_failures;

/* Counts one. Returns `status` if it must end all the runs, as a lack of memory or a law's failure must; else PND_OK.
 */
pnd_status run_failures_add(run_failures *failures, int run, pnd_status status, const pnd_error *cause);

/* One thread's end of the queue. */
typedef struct {
    struct run_queue *queue;
    int thread;       /* from 0, which is the caller's */
    watcher progress; /* tell it how far the thread is through its present run */
    run_failures failures;
} run_taker;

/* False when there are no more. */
bool run_take(run_taker *taker, int *run);
/* Says how a run that was taken has ended, and returns as run_failures_add does. */
pnd_status run_finish(run_taker *taker, int run, pnd_status status, const pnd_error *cause);

/* Takes runs until there are no more, or until it must stop. */
typedef pnd_status run_worker(void *context, run_taker *taker, pnd_error *error);

/* `progress` may be NULL. */
pnd_status runs_share(int count, int threads, run_worker *work, void *context, const watcher *progress,
                      run_failures *failures, pnd_error *error);
