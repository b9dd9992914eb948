/* The threads that compute a map's tiles, each with its own helper process if the law is a C file. */
#pragma once

#include "analysis/map/map.h"

typedef struct map_workers map_workers;

/* Where tiles come from and go to. `take` and `give` are called from every thread at once. */
typedef struct {
    bool (*take)(void *context, uint32_t *tile); /* false when there are no more */
    pnd_status (*give)(void *context, uint32_t tile, const double *values, pnd_error *error);
    void *context;
    const watcher *watcher; /* may be NULL; told, on the calling thread, how far it is through its own tile */
} tile_exchange;

/* `grid` must outlive them. A controller that does not compile fails here. */
pnd_status map_workers_create(const map *grid, int threads, map_workers **made, pnd_error *error);
void map_workers_free(map_workers *team); /* may be NULL */

/* Computes tiles until there are no more, one fails, or a signal asks to stop. */
pnd_status map_workers_run(map_workers *team, const tile_exchange *exchange, pnd_error *error);

/* One tile, on the calling thread. The values hold until the next call. */
pnd_status map_workers_compute(map_workers *team, uint32_t tile, const double **values, pnd_error *error);

/* Runs a point that gave NaN again, to put the reason into `why`. */
void map_workers_explain(map_workers *team, map_point at, pnd_error *why);
