/* The flip measure: when a link first points straight up. */
#include "analysis/map/sampler.h"
#include "numeric/elementary.h"
#include "numeric/polynomial.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"
#include "systems/chain/motion.h"

#include <math.h>
#include <stdlib.h>

#define STEPS_A_REPORT 64

static pnd_status check_flip(const map_question *question, pnd_error *error) {
    if (scene_schema_of(question->scene) == &ball_schema)
        return FAIL(error, PND_BAD_ARGUMENT, "a ball has no link to flip; try --measure lyapunov");
    int links = scene_int(question->scene, KEY_CHAIN_LINKS);
    if (question->link >= links && question->x.id != KEY_CHAIN_LINKS && question->y.id != KEY_CHAIN_LINKS)
        return FAIL(error, PND_BAD_ARGUMENT, "flip%d watches link %d, but chain.links is %d", question->link + 1,
                    question->link + 1, links);
    return PND_OK;
}

/* When, in the present step, a link first points up; inf if it does not. `start` is its angle at t = 0: a link that
 * has not flipped yet lies between the two uprights on either side of that. */
static double flip_in_step(const chain_motion *motion, int link, double start) {
    double series[CHAIN_MAX_DEGREE + 1];
    int degree = chain_motion_polynomial(motion, chain_angle_index(chain_motion_model(motion), link), series);
    double begin = chain_motion_begin(motion), hanging = start - wrap_angle(start), first = INFINITY;
    for (int side = -1; side <= 1; side += 2) {
        double upright = hanging + side * PI;
        crossing found[CHAIN_MAX_DEGREE];
        if (side * (series[0] - upright) >= 0)
            return begin;
        if (polynomial_crossings(series, degree, upright, 0, chain_motion_end(motion) - begin, found) > 0)
            first = fmin(first, begin + found[0].x);
    }
    return first;
}

static pnd_status follow_to_flip(const map_sampler *sampler, pnd_sim *sim, const watcher *progress, double *value,
                                 pnd_error *error) {
    const map_question *asked = &sampler->question;
    int links = scene_int(sampler->pixel, KEY_CHAIN_LINKS);
    if (asked->link >= links)
        return FAIL(error, PND_BAD_SCENE, "the chain has no link %d", asked->link + 1);
    int first = asked->link == FLIP_ANY_LINK ? 0 : asked->link, end = asked->link == FLIP_ANY_LINK ? links : first + 1;
    double flip = INFINITY;
    for (long steps = 1; isinf(flip) && sim_time(sim) < asked->time; steps++) {
        pnd_status status = sim_step(sim, asked->time, error);
        if (status == PND_BUSY || steps % STEPS_A_REPORT == 0)
            TRY(watcher_report(progress, sim_time(sim) / asked->time, error));
        if (status == PND_BUSY)
            continue;
        TRY(status);
        for (int link = first; link < end; link++)
            flip = fmin(flip, flip_in_step(sim_chain(sim), link, scene_item(sampler->pixel, KEY_CHAIN_ANGLE, link)));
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

/* Gives the sampler the model and the start of a scene. */
static pnd_status load_chain(map_sampler *sampler, const pnd_scene *scene) {
    if (sampler->model && sampler->model->links == scene_int(scene, KEY_CHAIN_LINKS)) {
        TRY(chain_model_load(sampler->model, scene, NULL));
    } else {
        chain_model *model = NULL;
        TRY(chain_model_create(scene, &model, NULL));
        double *state = realloc(sampler->state, model->size * sizeof *state);
        if (!state) {
            chain_model_free(model);
            return PND_NO_MEMORY;
        }
        chain_model_free(sampler->model);
        sampler->model = model;
        sampler->state = state;
    }
    chain_model_misjudge(sampler->model, scene_number(scene, KEY_CONTROL_PLANT_ERROR));
    chain_start_state(scene, sampler->state);
    return PND_OK;
}

typedef struct {
    map_sampler *sampler;
    const map_point *points;
    int x_at, y_at; /* where the axes are in a state, or -1 */
    bool out_of_memory;
} start_feed;

static const chain_model *start_from_scene(void *context, size_t index, const double **state) {
    start_feed *feed = context;
    pnd_status status = map_sampler_visit(feed->sampler, feed->points[index], NULL);
    if (status == PND_OK)
        status = load_chain(feed->sampler, feed->sampler->pixel);
    feed->out_of_memory |= status == PND_NO_MEMORY;
    *state = feed->sampler->state;
    return status == PND_OK ? feed->sampler->model : NULL;
}

static bool is_accepted(key_ref key, double value) {
    const key_info *about = key_about(key.id);
    return value >= about->low && value <= about->high;
}

/* The short way, when both axes are state variables. */
static const chain_model *start_from_state(void *context, size_t index, const double **state) {
    const start_feed *feed = context;
    map_sampler *sampler = feed->sampler;
    map_point at = feed->points[index];
    sampler->state[feed->x_at] = at.x;
    sampler->state[feed->y_at] = at.y;
    *state = sampler->state;
    return is_accepted(sampler->question.x, at.x) && is_accepted(sampler->question.y, at.y) ? sampler->model : NULL;
}

static int place_in_state(const pnd_scene *scene, key_ref key) {
    if (key.id == KEY_CART_X || key.id == KEY_CART_V)
        return key.id == KEY_CART_V;
    if ((key.id != KEY_CHAIN_ANGLE && key.id != KEY_CHAIN_RATE) || key.item == KEY_ALL)
        return -1;
    return 2 * (key.item + (scene_schema_of(scene) == &cart_schema)) + (key.id == KEY_CHAIN_RATE);
}

static pnd_status flip_many(map_sampler *sampler, const map_point *points, size_t count, const watcher *progress,
                            double *values, pnd_error *error) {
    const map_question *asked = &sampler->question;
    start_feed feed = {sampler, points, place_in_state(sampler->base, asked->x),
                       place_in_state(sampler->base, asked->y), false};
    bool one_model = feed.x_at >= 0 && feed.y_at >= 0 && load_chain(sampler, sampler->base) == PND_OK;
    flip_batch batch = {.count = count,
                        .start = one_model ? start_from_state : start_from_scene,
                        .context = &feed,
                        .one_model = one_model,
                        .time = asked->time,
                        .link = asked->link,
                        .draft = asked->draft,
                        .watcher = progress};
    TRY(chain_flip_times(&batch, values, error));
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
