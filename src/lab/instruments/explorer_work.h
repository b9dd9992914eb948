/* Filling in the explorer's canvas, a slice at a time. */
#pragma once

#include "analysis/map/sampler.h"
#include "lab/instruments/explorer_raster.h"

typedef struct explorer_crew explorer_crew;

/* NULL when out of memory. */
explorer_crew *crew_create(int threads);
void crew_free(explorer_crew *crew);

/* Takes a new question. After a failure the crew must not work until it has another. */
pnd_status crew_ask(explorer_crew *crew, const map_question *question, pnd_error *error);

/* Samples and paints the next spots, on a log scale of MAP_TIME_SPAN that ends at the question's time. Gives
 * PND_STALLED if not even a few fit in a slice, so that a shorter time must be asked for. */
pnd_status crew_work(explorer_crew *crew, canvas *picture);
