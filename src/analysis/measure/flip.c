/* The flip measure: when an angle first reaches the top. */
#include "analysis/map/sampler.h"

#include "integrate/crossings.h"
#include "numeric/elementary.h"

#include <math.h>

#define REPORT_WORK 512 /* steps of one link: about a millisecond */
#define START_WORK 16

int scene_angle_count(const pnd_scene *scene) {
    system_model *model;
    int count = model_create(scene, NULL, &model, NULL) == PND_OK ? model_angle_count(model) : -1;
    model_release(model);
    return count;
}

static pnd_status check_flip(const map_question *question, pnd_error *error) {
    const scene_schema *schema = scene_schema_of(question->scene);
    int angles = scene_angle_count(question->scene);
    if (angles == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "a %s has no link to flip; try `measure` lyapunov", schema->name);
    if (angles > 0 && question->link >= angles && !map_varies_size(question))
        return FAIL(error, PND_BAD_ARGUMENT, "flip%d watches link %d, but %s is %d", question->link + 1,
                    question->link + 1, schema->size_key ? schema->size_key->name : "the number of angles", angles);
    return PND_OK;
}

/* When, in the present segment, an angle first reaches the top; inf if it does not. One that has not flipped yet lies
 * between the two tops on either side of its start. */
static double flip_in_segment(const system_motion *motion, int variable, double start) {
    dense_output angle;
    if (!dense_read(&angle, motion, variable, motion->begin, motion->end))
        return INFINITY;
    double hanging = start - wrap_angle(start);
    if (angle.terms[0] >= hanging + PI || angle.terms[0] <= hanging - PI)
        return motion->begin;
    return dense_first_exit(&angle, hanging, PI);
}

static pnd_status follow_to_flip(map_sampler *sampler, pnd_sim *sim, const watcher *progress, double *value,
                                 pnd_error *error) {
    const map_question *asked = &sampler->question;
    const system_model *model = sim_model(sim);
    if (asked->link >= model_angle_count(model))
        return FAIL(error, PND_BAD_SCENE, "the scene has no link %d", asked->link + 1);
    double flip = INFINITY;
    sampler->work += START_WORK;
    while (isinf(flip) && sim_time(sim) < asked->time) {
        pnd_status status = sim_step(sim, asked->time, error);
        if (status == PND_BUSY || (sampler->work += model->cost) >= REPORT_WORK) {
            sampler->work = 0;
            TRY(watcher_report(progress, sim_time(sim) / asked->time, error));
        }
        if (status == PND_BUSY)
            continue;
        TRY(status);
        for (int i = 0, angle = 0; i < model->size; i++)
            if (model->variables[i].periodic && (angle++ == asked->link || asked->link == FLIP_ANY_ANGLE))
                flip = fmin(flip,
                            flip_in_segment(sim_motion(sim), i, variable_start(&model->variables[i], sampler->pixel)));
    }
    *value = flip <= asked->time ? flip : INFINITY;
    return PND_OK;
}

static pnd_status flip_one(map_sampler *sampler, const watcher *progress, double *value, pnd_error *error) {
    pnd_sim *sim = NULL;
    TRY(sim_create(sampler->pixel, sampler->judge.outside, &sim, error));
    pnd_status status = follow_to_flip(sampler, sim, progress, value, error);
    pnd_sim_free(sim);
    return status;
}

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

static pnd_status flip_many(map_sampler *sampler, const map_point *points, size_t count, const watcher *progress,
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

const map_measure map_flip = {.name = "flip",
                              .label = "time to flip",
                              .unit = "s",
                              .values = MAP_TIMES,
                              .usual_side = 1024,
                              .check = check_flip,
                              .one = flip_one,
                              .many = flip_many};
