/* The threads that compute a map's tiles, each with an outside law of its own if the scene needs one. */
#pragma once

#include "analysis/map/map.h"
#include "scene/options.h"

#include <stdatomic.h>

typedef struct map_workers map_workers;

/* Runs whole pixels of the `balanced` measure where the law lives, which spares a message at each tick. `xy` has
 * `count` pairs, which go to scene_set_number as they are, x first. */
typedef struct law_batch law_batch;
struct map_runner {
    pnd_status (*open)(const pnd_scene *scene, key_ref x, key_ref y, double time, law_batch **made, pnd_error *error);
    void (*close)(law_batch *self);
    pnd_status (*balanced)(law_batch *self, const double *xy, int count, double *values, pnd_error *error);
    const char *(*first_failure)(const law_batch *self); /* or "" */
};

/* Where tiles come from and go to. `take` and `give` are called from every thread at once. */
typedef struct {
    bool (*take)(void *context, uint32_t *tile); /* false when there are no more */
    pnd_status (*give)(void *context, uint32_t tile, const double *values, pnd_error *error);
    void *context;
    const watcher *watcher; /* may be NULL; told, on the calling thread, how far it is through its own tile */
} tile_exchange;

/* `grid` and `laws`, the options that bring outside laws, must outlive them. `laws` may be NULL. A controller that does
 * not compile fails here. */
pnd_status map_workers_create(const map *grid, int threads, const pnd_options *laws, map_workers **made,
                              pnd_error *error);
void map_workers_free(map_workers *team); /* may be NULL */

/* Computes tiles until there are no more, one fails, or the watcher asks to stop. */
pnd_status map_workers_run(map_workers *team, const tile_exchange *exchange, pnd_error *error);

/* One tile, on the calling thread. The values hold until the next call. */
pnd_status map_workers_compute(map_workers *team, uint32_t tile, const watcher *progress, const double **values,
                               pnd_error *error);

/* The samples that are NaN. Start from {0}; any thread may count. */
typedef struct {
    _Atomic uint64_t count;    /* mirror images included */
    _Atomic uint64_t earliest; /* UINT64_MAX less the first among the computed samples */
} map_failures;

void map_count_failures(map_failures *failures, const map *grid, uint32_t tile, const double *values);

/* Appends a sentence on how many there are, and on why the first failed, for which it is run again. */
void map_workers_explain(map_workers *team, const map_failures *failures, const watcher *progress, text *out);
