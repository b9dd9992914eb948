/* Filling in the explorer's raster, a slice at a time. */
#pragma once

#include "analysis/map/sampler.h"
#include "lab/instruments/explorer_raster.h"
#include "lab/instruments/explorer_survey.h"

#define MOST_BLOCKS 2048

/* Some blocks to sample, with all that it takes but the scene. Its bytes may be copied to another engine. */
typedef struct explorer_share {
    uint32_t epoch; /* the raster's; it comes first, for the page */
    int count, reports, most_reports;
    pnd_status status;
    bool draft, surveyed;
    double time; /* s */
    survey plan; /* if surveyed, but for its model */
    raster_block blocks[MOST_BLOCKS];
    map_point points[MOST_BLOCKS];
    uint8_t shades[MOST_BLOCKS];
} explorer_share;

/* For whoever is lent shares. Start from {0}. */
typedef struct {
    pnd_scene *scene;
    uint32_t epoch;
    map_sampler sampler;
    survey plan;
    double times[MOST_BLOCKS];
} share_sampler;

/* Takes over the scene, for shares of this one's epoch. After a failure it is closed. */
pnd_status share_sampler_open(share_sampler *self, pnd_scene *scene, const explorer_share *share, pnd_error *error);
void share_sampler_run(share_sampler *self, explorer_share *share);
void share_sampler_close(share_sampler *self);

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

/* The same in two halves, for work that is done elsewhere. Lending gives false if there is nothing to lend for now. */
bool pool_lend(worker_pool *pool, raster *picture, explorer_share *share);
pnd_status pool_take(worker_pool *pool, raster *picture, const explorer_share *share);
bool pool_awaits(const worker_pool *pool, const raster *picture);
