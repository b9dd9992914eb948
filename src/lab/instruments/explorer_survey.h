/* What the explorer shows of a system that has no map of its own, such as a mechanism. Its axes are the first two
 * coordinates. A few trial starts tell which question is worth asking, and all starts then run as a batch. */
#pragma once

#include "analysis/map/map.h"

#define SURVEY_MOST_STATE 16
#define MOST_RESTS 8
#define REST_SHADES 31 /* for each resting place, from the quickest to settle to the slowest */

typedef enum {
    SURVEY_FLIP, /* when one of the two angles first goes over the top */
    SURVEY_REST, /* where it comes to rest, and when: the basins of attraction */
    SURVEY_PLACE /* the first coordinate at a given time */
} survey_kind;

/* Start from {0}. It does not change while starts are sampled, so threads share it. */
typedef struct {
    system_model *model;
    int variables[2]; /* along the axes */
    map_range axes[2];
    double start[SURVEY_MOST_STATE], scales[SURVEY_MOST_STATE];
    survey_kind kind;
    double time;      /* s */
    map_range values; /* of SURVEY_PLACE */
    int rest_count;
    double rests[MOST_RESTS][SURVEY_MOST_STATE];
} survey;

/* Takes up a scene. With the same keys on the axes as before, their ranges stay. Fills in the keys and the time of the
 * question. After a failure it must not be sampled. */
pnd_status survey_plan(survey *plan, const pnd_scene *scene, map_question *question, pnd_error *error);
/* Chooses between a quick tolerance and the scene's own. */
pnd_status survey_set_draft(survey *plan, const pnd_scene *scene, bool draft, pnd_error *error);
void survey_close(survey *plan);

/* Writes a shade for each start. Fails only when cancelled or out of memory. */
pnd_status survey_sample(const survey *plan, const map_point *points, int count, const watcher *progress,
                         uint8_t *shades);
