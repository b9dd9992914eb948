/* A map's flip times on the system's own kernel. */
#include "analysis/map/sampler.h"

typedef struct {
    map_sampler *sampler;
    const map_point *points;
    bool out_of_memory;
} start_feed;

static const pnd_scene *scene_at(void *context, size_t index) {
    start_feed *feed = context;
    pnd_status status = map_sampler_visit(feed->sampler, feed->points[index], NULL);
    feed->out_of_memory |= status == PND_NO_MEMORY;
    return status == PND_OK ? feed->sampler->pixel : NULL;
}

static bool is_accepted(key_ref key, double value) {
    return value >= key.id->low && value <= key.id->high;
}

/* The short way, when both axes are state variables. */
static bool vary_state(void *context, size_t index, double *state) {
    const start_feed *feed = context;
    const map_sampler *sampler = feed->sampler;
    map_point at = feed->points[index];
    state[sampler->x_variable] = at.x;
    state[sampler->y_variable] = at.y;
    return is_accepted(sampler->question.x, at.x) && is_accepted(sampler->question.y, at.y);
}

pnd_status map_sample_flips(map_sampler *sampler, const map_point *points, size_t count, const watcher *progress,
                            double *values, pnd_error *error) {
    const map_question *asked = &sampler->question;
    start_feed feed = {sampler, points, false};
    flip_request request = {.count = count,
                            .scene = sampler->base,
                            .vary = sampler->x_variable >= 0 && sampler->y_variable >= 0 ? vary_state : NULL,
                            .scene_at = scene_at,
                            .context = &feed,
                            .time = asked->time,
                            .angle = asked->link,
                            .draft = asked->draft,
                            .watcher = progress};
    TRY(system_of(sampler->base)->flip_times(&request, values, error));
    return feed.out_of_memory ? FAIL_NO_MEMORY(error) : PND_OK;
}
