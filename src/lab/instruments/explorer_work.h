/* Filling in the explorer's raster, a slice at a time. */
#pragma once

#include "analysis/map/sampler.h"
#include "lab/instruments/explorer_raster.h"
#include "lab/instruments/explorer_survey.h"

typedef struct worker_pool worker_pool;

/* NULL when out of memory. */
worker_pool *pool_create(int threads);
void pool_free(worker_pool *pool);

/* Takes a new question, which `plan` answers unless it is NULL. After a failure the pool must not work until it has
 * another. */
pnd_status pool_set_question(worker_pool *pool, const map_question *question, const survey *plan, pnd_error *error);

/* Samples and paints the next blocks. Gives
 * PND_STALLED if not even a few fit in a slice, so that a shorter time must be asked for. */
pnd_status pool_work(worker_pool *pool, raster *picture);
