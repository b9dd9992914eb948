/* Taking a plan's measures of many scenes, several at a time on vector lanes. */
#include "analysis/measure/measures.h"

#include <stdlib.h>

struct measurement_crew {
    lockstep *group;
    const run_feed *feed;
    const watcher *progress;
    struct {
        measurement *taking; /* the first is the crew's owner */
        int run;
        pnd_scene *scene;
        bool begun;
    } at[RUN_LANES];
    measurement others[RUN_LANES - 1];
};

static bool take(void *context, int lane) {
    struct measurement_crew *crew = context;
    crew->at[lane].begun = false;
    return crew->feed->take(crew->feed->context, &crew->at[lane].run);
}

static pnd_status begin(struct measurement_crew *crew, int lane, pnd_error *error) {
    const pnd_scene *scene;
    TRY(crew->feed->scene(crew->feed->context, crew->at[lane].run, &scene, error));
    pnd_scene_free(crew->at[lane].scene);
    if (!(crew->at[lane].scene = scene_clone(scene)))
        return FAIL_NO_MEMORY(error);
    measurement_begin(crew->at[lane].taking, crew->at[lane].scene);
    crew->at[lane].begun = true;
    return PND_OK;
}

static pnd_status advance(void *context, int lane, long *budget, pnd_error *error) {
    struct measurement_crew *crew = context;
    measurement *taking = crew->at[lane].taking;
    pnd_status status = crew->at[lane].begun ? PND_OK : begin(crew, lane, error);
    if (status == PND_OK)
        status = measurement_advance(taking, budget, error);
    return status == PND_BUSY
               ? status
               : crew->feed->give(crew->feed->context, crew->at[lane].run, status, taking->results, error);
}

static bool report(void *context, double unknown) {
    (void)unknown;
    const struct measurement_crew *crew = context;
    double fraction = crew->at[0].begun ? measurement_fraction(crew->at[0].taking) : 0;
    return watcher_report(crew->progress, fraction, NULL) == PND_OK;
}

pnd_status measurement_take_all(measurement *self, const run_feed *feed, const watcher *progress, pnd_error *error) {
    if (!self->crew && !(self->crew = calloc(1, sizeof *self->crew)))
        return FAIL_NO_MEMORY(error);
    struct measurement_crew *crew = self->crew;
    if (!crew->group && !(crew->group = lockstep_create()))
        return FAIL_NO_MEMORY(error);
    crew->feed = feed;
    crew->progress = progress;
    /* There is only one outside law, and a run that is carried waits for the one before. */
    int lanes = self->judge.outside || self->plan.keeps_end || self->alone ? 1 : RUN_LANES;
    for (int lane = 0; lane < lanes; lane++) {
        measurement *taking = crew->at[lane].taking = lane ? &crew->others[lane - 1] : self;
        taking->plan = self->plan;
        taking->progress = progress;
        taking->seat = (lane_seat){lanes > 1 ? crew->group : NULL, lane};
    }
    pnd_status status =
        lockstep_run(crew->group, &(lockstep_runs){take, advance, crew, lanes}, &(watcher){report, crew}, error);
    self->seat = (lane_seat){0};
    self->progress = NULL;
    return status;
}

void measurement_close(measurement *self) {
    struct measurement_crew *crew = self->crew;
    measurement_release(self);
    for (int lane = 0; crew && lane < RUN_LANES; lane++) {
        if (lane > 0)
            measurement_release(&crew->others[lane - 1]);
        pnd_scene_free(crew->at[lane].scene);
    }
    if (crew)
        lockstep_free(crew->group);
    free(crew);
    self->crew = NULL;
}
