#include "analysis/map/sampler.h"

#include "scene/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DRAFT_TOLERANCE 1e-7 /* for runs that the vector kernel does not take */

const map_measure *map_usual_measure(const pnd_scene *scene) {
    int angles = scene_angle_count(scene);
    bool flips = angles > 0 || (angles < 0 && system_of(scene)->flip_times);
    return law_has(scene, LAW_ACTS) ? &map_balanced : flips ? &map_flip : &map_lyapunov;
}

pnd_status map_choose_measure(map_question *question, const char *name, pnd_error *error) {
    measure_choice found;
    TRY(measure_find(name, &found, error));
    question->measure = found.measure;
    question->link = found.link;
    return PND_OK;
}

static measure_plan plan_of(const map_question *question) {
    measure_plan plan = {{{question->measure, question->link}}, 1, .skip = question->skip, .time = question->time};
    memcpy(plan.of, question->of, sizeof plan.of);
    return plan;
}

bool map_varies_size(const map_question *question) {
    return scene_is_size_key(question->scene, question->x.id) || scene_is_size_key(question->scene, question->y.id);
}

static bool covers(key_ref key, key_id id, int item) {
    return key.id == id && (key.item == KEY_ALL || key.item == item);
}

bool map_varies(const map_question *question, key_id id, int item) {
    return covers(question->x, id, item) || covers(question->y, id, item);
}

double map_scene_value(const pnd_scene *scene, key_id id, int item) {
    return key_is_list(id) ? scene_item(scene, id, item) : scene_number(scene, id);
}

static void describe_number(const char *name, double value, text *out) {
    text_append(out, name);
    text_append(out, "=");
    text_append_number(out, value);
    text_append(out, "\n");
}

/* Defaults are left out, so that adding a key to the program changes no description. */
static void describe_key(const map_question *question, key_id id, text *out) {
    const key_info *about = id;
    if (key_point_size(id)) {
        int count = 0;
        const double *xy = scene_points(question->scene, id, &count);
        for (int i = 0; i < key_point_size(id) * count; i++)
            describe_number(about->name, xy[i], out);
    } else if (about->form == FORM_OUTLINES) {
        scene_write_value(question->scene, (key_ref){id, KEY_ALL}, out);
        text_append(out, scene_is_set(question->scene, id) ? "\n" : "");
    } else if (about->form == FORM_TEXT) {
        if (id != KEY_CONTROL_SCRIPT && *scene_text(question->scene, id))
            text_printf(out, "%s=%s\n", about->name, scene_text(question->scene, id));
    } else if (about->form != FORM_PATH) {
        /* Stored checkpoints know a noise that all sensors share as one number, and a C file as law 5. */
        bool as_one = id->form == FORM_PER_SENSOR &&
                      scene_items_are(question->scene, id, scene_item(question->scene, id, 0)) &&
                      !map_varies(question, id, 0);
        for (int item = 0; item < (as_one ? 1 : scene_item_count(question->scene, id)); item++) {
            double value = map_scene_value(question->scene, id, item);
            if (id == KEY_CONTROL_LAW && value >= LAW_GAINS)
                value = value == LAW_FILE ? 5 : 6;
            if (value != about->preset && !isnan(value) && !map_varies(question, id, item)) {
                text_printf(out, "%d ", item + 1);
                describe_number(about->name, value, out);
            }
        }
    }
}

void map_describe(const map_question *question, text *out) {
    char x[KEY_NAME_SIZE], y[KEY_NAME_SIZE];
    text_printf(out, "%s %d over %s and %s%s\n", question->measure->name, question->link + 1, key_name(question->x, x),
                key_name(question->y, y), question->draft ? ", draft" : "");
    describe_number("time", question->time, out);
    if (question->skip > 0)
        describe_number("skip", question->skip, out);
    if (*question->of)
        text_printf(out, "of %s\n", question->of);
    for (key_walk key = scene_keys(question->scene); key_next(&key);)
        if (key.id->roles & (ROLE_MOTION | ROLE_START))
            describe_key(question, key.id, out);
    /* A list that was never set may follow another key, which may be an axis. */
    for (key_walk key = all_keys(); key_next(&key);)
        if (key_is_list(key.id) && key.id->resolve && scene_is_set(question->scene, key.id))
            text_printf(out, "%s is set\n", key.id->name);
}

pnd_status map_check_axis(const pnd_scene *scene, key_ref key, bool resized, pnd_error *error) {
    char name[KEY_NAME_SIZE];
    key_name(key, name);
    if (!key_is_numeric(key.id))
        return FAIL(error, PND_BAD_ARGUMENT, "%s is not a number, so it cannot be an axis", name);
    if (!scene_uses(scene, key.id))
        return FAIL(error, PND_BAD_ARGUMENT, "this system does not use %s", name);
    int items = scene_item_count(scene, key.id);
    if (key.item >= items && !resized)
        return FAIL(error, PND_BAD_ARGUMENT, "%s cannot be an axis: %s has only %d value%s here", name, key.id->name,
                    items, items == 1 ? "" : "s");
    return PND_OK;
}

pnd_status map_check_question(map_question *question, pnd_error *error) {
    TRY(map_check_axis(question->scene, question->x, map_varies_size(question), error));
    TRY(map_check_axis(question->scene, question->y, map_varies_size(question), error));
    char name[KEY_NAME_SIZE];
    if (question->x.id == question->y.id && question->x.item == question->y.item)
        return FAIL(error, PND_BAD_ARGUMENT, "both axes are %s; they need two different keys",
                    key_name(question->x, name));
    if (!(question->time >= 0 && isfinite(question->time)))
        return FAIL(error, PND_BAD_ARGUMENT, "a map's time must be finite and not negative");
    measure_plan plan = plan_of(question);
    TRY(measure_check(&plan, question->scene, question->x, question->y, &question->unit, error));
    memcpy(question->of, plan.of, sizeof plan.of);
    if (question->measure->unit)
        question->unit = question->measure->unit;
    return PND_OK;
}

double map_key_value(key_ref key, double place) {
    /* The margin keeps a half that was rounded up with the halves that were not. Adding zero makes -0 plain. */
    return key.id->form == FORM_INTEGER ? ceil(place - 0.5 - 1e-9) + 0.0 : place;
}

static int variable_started_by(const system_model *model, key_ref key) {
    for (int i = 0; model && i < model->size; i++)
        if (model->variables[i].start.id == key.id && model->variables[i].start.item == key.item)
            return i;
    return -1;
}

pnd_status map_sampler_open(map_sampler *sampler, const map_question *question, law *outside, pnd_error *error) {
    *sampler = (map_sampler){.question = *question,
                             .base = scene_clone(question->scene),
                             .taking = {plan_of(question), .judge.outside = outside}};
    if (!sampler->base)
        return FAIL_NO_MEMORY(error);
    scene_rebase(sampler->base);
    sampler->question.scene = sampler->base;
    system_model *model = NULL;
    if (map_uses_kernel(question))
        model_create_plant(sampler->base, &model, NULL);
    sampler->x_variable = variable_started_by(model, question->x);
    sampler->y_variable = variable_started_by(model, question->y);
    model_release(model);
    if (question->draft && scene_uses(sampler->base, KEY_SOLVER_TOLERANCE) &&
        scene_number(sampler->base, KEY_SOLVER_TOLERANCE) < DRAFT_TOLERANCE)
        return scene_set_number(sampler->base, (key_ref){KEY_SOLVER_TOLERANCE, KEY_ALL}, DRAFT_TOLERANCE, error);
    return PND_OK;
}

void map_sampler_close(map_sampler *sampler) {
    pnd_scene_free(sampler->base);
    pnd_scene_free(sampler->pixel);
    measurement_close(&sampler->taking);
    *sampler = (map_sampler){0};
}

static int precedence(const pnd_scene *scene, key_ref key) {
    return scene_is_size_key(scene, key.id) ? 0 : key.item == KEY_ALL ? 1 : 2;
}

bool map_sets_x_first(const map_question *question) {
    return precedence(question->scene, question->x) <= precedence(question->scene, question->y);
}

static pnd_status set_key(pnd_scene *scene, key_ref key, double place, pnd_error *error) {
    char name[KEY_NAME_SIZE];
    if (key.item >= scene_item_count(scene, key.id))
        return FAIL(error, PND_BAD_SCENE, "the scene has too few parts for %s", key_name(key, name));
    return scene_set_number(scene, key, map_key_value(key, place), error);
}

pnd_status map_sampler_visit(map_sampler *sampler, map_point at, pnd_error *error) {
    key_ref x = sampler->question.x, y = sampler->question.y;
    /* Lists take their length from the size key, so one point must not inherit them from another. */
    if (!sampler->pixel || map_varies_size(&sampler->question)) {
        pnd_scene_free(sampler->pixel);
        sampler->pixel = scene_clone(sampler->base);
        if (!sampler->pixel)
            return FAIL_NO_MEMORY(error);
    }
    bool x_first = map_sets_x_first(&sampler->question);
    TRY(set_key(sampler->pixel, x_first ? x : y, x_first ? at.x : at.y, error));
    TRY(set_key(sampler->pixel, x_first ? y : x, x_first ? at.y : at.x, error));
    return scene_check(sampler->pixel, error);
}

pnd_status map_sample_one(map_sampler *sampler, map_point at, const watcher *progress, double *value,
                          pnd_error *error) {
    TRY(map_sampler_visit(sampler, at, error));
    TRY(measurement_take(&sampler->taking, sampler->pixel, progress, error));
    *value = sampler->taking.results[0].value;
    const char *missing = sampler->question.measure->missing;
    return isnan(*value) && missing ? FAIL(error, PND_NO_SOLUTION, "%s", missing) : PND_OK;
}

typedef struct {
    map_sampler *sampler;
    const map_point *points;
    double *values;
    size_t count, next;
    bool declined_only; /* the flip kernel has done the others */
} point_feed;

static bool take_point(void *context, int *run) {
    point_feed *feed = context;
    while (feed->next < feed->count && feed->declined_only && feed->values[feed->next] != FLIP_DECLINED)
        feed->next++;
    *run = (int)feed->next;
    return feed->next < feed->count && ++feed->next;
}

static pnd_status scene_of_point(void *context, int run, const pnd_scene **scene, pnd_error *error) {
    const point_feed *feed = context;
    pnd_status status = map_sampler_visit(feed->sampler, feed->points[run], error);
    *scene = feed->sampler->pixel;
    return status;
}

static pnd_status give_point(void *context, int run, pnd_status status, const measured *results, pnd_error *error) {
    (void)error;
    ((const point_feed *)context)->values[run] = status == PND_OK ? results->value : NAN;
    return status == PND_CANCELLED || status == PND_NO_MEMORY ? status : PND_OK;
}

pnd_status map_sample(map_sampler *sampler, const map_point *points, size_t count, const watcher *progress,
                      double *values, pnd_error *error) {
    point_feed feed = {sampler, points, values, count, 0, map_uses_kernel(&sampler->question)};
    if (feed.declined_only)
        TRY(map_sample_flips(sampler, points, count, progress, values, error));
    return measurement_take_all(&sampler->taking, &(run_feed){take_point, scene_of_point, give_point, &feed}, progress,
                                error ? error : &(pnd_error){0});
}
