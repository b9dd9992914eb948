#include "pendula/batch.h"

#include "numeric/matrix.h"
#include "scene/options.h"
#include "sim/batch.h"
#include "sim/sim.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORK_A_REPORT 200000 /* steps times groups times links */

/* A key whose value differs from copy to copy. */
typedef struct varied_key {
    struct varied_key *next;
    key_ref key;
    double values[];
} varied_key;

struct pnd_batch {
    batch copies;
    pnd_scene *scene;
    varied_key *varied; /* in the order that they were set */
    int count, size, threads;
    time_grid steps;
    double goal; /* s, of the step under way */
    bool failed;
    pnd_progress *progress;
    void *progress_user;
    double *states; /* of every copy, while they are moved */
};

void pnd_batch_free(pnd_batch *self) {
    if (!self)
        return;
    batch_close(&self->copies);
    pnd_scene_free(self->scene);
    for (varied_key *each = self->varied, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(self->states);
    free(self);
}

static double *state_of(const pnd_batch *self, int copy) {
    return self->states + (size_t)copy * self->size;
}

static void saved_state(void *context, int copy, double *state) {
    vector_copy(((pnd_batch *)context)->size, state_of(context, copy), state);
}

/* Puts the copies at `states` under these models. A failure changes nothing. */
static pnd_status rebuild(pnd_batch *self, system_model *const *models, int model_count, pnd_error *error) {
    lane_request request = {
        self->count, models, model_count, saved_state, .context = self, .forced = true, .threads = self->threads,
        .held = true};
    batch made;
    pnd_status status = batch_open(&made, &request, self->copies.t, error);
    batch_close(status == PND_OK ? &self->copies : &made);
    if (status == PND_OK)
        self->copies = made;
    return status;
}

static pnd_status start(pnd_batch *self, system_model *model, pnd_error *error) {
    TRY(batch_check_count(model, self->count, "the number of copies", error));
    self->size = model->size;
    if (!(self->states = malloc((size_t)self->count * self->size * sizeof *self->states)))
        return FAIL_NO_MEMORY(error);
    model_start_state(model, self->scene, self->states);
    TRY(disturbance_start(model, self->states, error));
    for (int copy = 1; copy < self->count; copy++)
        vector_copy(self->size, self->states, state_of(self, copy));
    return rebuild(self, &model, 1, error);
}

pnd_status pnd_batch_create(const pnd_scene *scene, size_t count, const pnd_options *options, pnd_batch **made,
                            pnd_error *error) {
    if (!scene || !made)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_batch_create needs a scene and a place for the batch");
    *made = NULL;
    int threads;
    TRY(batch_check_request(scene, count, options, "pnd_batch_create", &threads, error));
    pnd_batch *self = malloc(sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    *self = (pnd_batch){.scene = scene_clone(scene), .count = (int)count, .threads = threads};
    system_model *model = NULL;
    pnd_status status = self->scene ? model_create_plant(scene, &model, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = start(self, model, error);
    model_release(model);
    if (status == PND_OK)
        *made = self;
    else
        pnd_batch_free(self);
    return status;
}

size_t pnd_batch_count(const pnd_batch *self) {
    return self ? (size_t)self->count : 0;
}

size_t pnd_batch_state_size(const pnd_batch *self) {
    return self ? (size_t)self->size : 0;
}

double pnd_batch_time(const pnd_batch *self) {
    return self ? self->copies.t : NAN;
}

static pnd_status check_range(const pnd_batch *self, size_t first, size_t count, const double *states,
                              pnd_error *error) {
    if (!self || !states)
        return FAIL(error, PND_BAD_ARGUMENT, "this needs a batch and an array of states");
    if (first > (size_t)self->count || count > (size_t)self->count - first)
        return FAIL(error, PND_BAD_ARGUMENT, "there are no %zu copies from number %zu in a batch of %d", count, first,
                    self->count);
    return PND_OK;
}

pnd_status pnd_batch_states(const pnd_batch *self, size_t first, size_t count, double *states, pnd_error *error) {
    TRY(check_range(self, first, count, states, error));
    batch_states(&self->copies, (int)first, (int)count, states);
    return PND_OK;
}

pnd_status pnd_batch_restart(pnd_batch *self, double t, const double *states, pnd_error *error) {
    TRY(check_range(self, 0, 0, states, error));
    if (!(t >= 0 && t <= MAX_TIME))
        return FAIL(error, PND_BAD_ARGUMENT, "a batch's time must lie from 0 to %g s, not at %g s", MAX_TIME, t);
    TRY(batch_check_states(&self->copies, 0, self->count, states, error));
    batch *copies = &self->copies;
    double before = copies->t;
    if (!copies->store->ops->place_all) /* that refuses no state */
        batch_states(copies, 0, self->count, self->states);
    pnd_status status = batch_place_all(copies, t, states, error);
    if (status == PND_OK)
        self->failed = false;
    else
        batch_place_all(copies, before, self->states, NULL);
    return status;
}

pnd_status pnd_batch_set_states(pnd_batch *self, size_t first, size_t count, const double *states, pnd_error *error) {
    TRY(check_range(self, first, count, states, error));
    if (count == (size_t)self->count)
        return pnd_batch_restart(self, self->copies.t, states, error);
    TRY(batch_check_states(&self->copies, (int)first, (int)count, states, error));
    TRY(pnd_batch_states(self, first, count, self->states, error));
    for (size_t i = 0; i < count; i++) {
        pnd_status status = batch_place(&self->copies, (int)(first + i), states + i * self->size, error);
        for (size_t undone = 0; status != PND_OK && undone < i; undone++)
            batch_place(&self->copies, (int)(first + undone), state_of(self, (int)undone), NULL);
        TRY(status);
    }
    return PND_OK;
}

static pnd_status check_key(const pnd_batch *self, key_ref key, const char *name, pnd_error *error) {
    bool shapes_motion = (key.id->roles & (ROLE_MODEL | ROLE_SOLVER | ROLE_START)) ||
                         key.id == KEY_CONTROL_PLANT_ERROR || disturbance_has_key(key.id);
    if (!key_is_numeric(key.id) || !scene_uses(self->scene, key.id) || !shapes_motion)
        return FAIL(error, PND_BAD_ARGUMENT, "%s is not a number that shapes the motion of this batch", name);
    if (scene_is_size_key(self->scene, key.id))
        return FAIL(error, PND_BAD_ARGUMENT, "%s cannot differ between copies, since it sets the size of a state",
                    name);
    if (key.item >= scene_item_count(self->scene, key.id))
        return FAIL(error, PND_BAD_ARGUMENT, "there is no %s in this scene", name);
    return PND_OK;
}

static pnd_status compile_copy(pnd_batch *self, const varied_key *latest, int copy, pnd_scene *scene,
                               system_model **model, pnd_error *error) {
    for (const varied_key *each = self->varied; each; each = each->next)
        TRY(scene_set_number(scene, each->key, each->values[copy], error));
    TRY(scene_set_number(scene, latest->key, latest->values[copy], error));
    TRY(scene_check(scene, error));
    TRY(model_create_plant(scene, model, error));
    /* At t = 0, the impulse of the new model takes the place of the old one's. */
    bool unmoved = self->copies.t == 0;
    if (unmoved)
        TRY(disturbance_undo_start(batch_model(&self->copies, copy), state_of(self, copy), error));
    for (int i = 0; i < self->size; i++) {
        key_ref start = (*model)->variables[i].start;
        if (start.id == latest->key.id && (latest->key.item == KEY_ALL || latest->key.item == start.item))
            state_of(self, copy)[i] = latest->values[copy];
    }
    return unmoved ? disturbance_start(*model, state_of(self, copy), error) : PND_OK;
}

static pnd_status vary(pnd_batch *self, const varied_key *latest, pnd_error *error) {
    system_model **models = calloc((size_t)self->count, sizeof(system_model *));
    pnd_scene *scene = scene_clone(self->scene);
    pnd_status status =
        models && scene ? pnd_batch_states(self, 0, (size_t)self->count, self->states, error) : FAIL_NO_MEMORY(error);
    for (int copy = 0; status == PND_OK && copy < self->count; copy++)
        status = blame_copy(copy, compile_copy(self, latest, copy, scene, &models[copy], error), error);
    if (status == PND_OK)
        status = rebuild(self, models, self->count, error);
    for (int copy = 0; models && copy < self->count; copy++)
        model_release(models[copy]);
    free((void *)models);
    pnd_scene_free(scene);
    return status;
}

/* Appends it, in place of any earlier values of the same key. */
static void remember(pnd_batch *self, varied_key *latest) {
    varied_key **link = &self->varied;
    for (varied_key *each; (each = *link);) {
        bool replaced = each->key.id == latest->key.id && each->key.item == latest->key.item;
        if (replaced) {
            *link = each->next;
            free(each);
        } else {
            link = &each->next;
        }
    }
    *link = latest;
}

pnd_status pnd_batch_set(pnd_batch *self, const char *name, const double *values, pnd_error *error) {
    if (!self || !name || !values)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_batch_set needs a batch, a key and its values");
    key_ref key;
    TRY(scene_find_key(self->scene, name, &key, error));
    TRY(check_key(self, key, name, error));
    varied_key *latest = malloc(sizeof *latest + (size_t)self->count * sizeof *values);
    if (!latest)
        return FAIL_NO_MEMORY(error);
    *latest = (varied_key){NULL, key};
    vector_copy(self->count, values, latest->values);
    pnd_status status = vary(self, latest, error);
    if (status == PND_OK)
        remember(self, latest);
    else
        free(latest);
    return status;
}

pnd_status pnd_batch_progress(pnd_batch *self, pnd_progress *progress, void *user, pnd_error *error) {
    if (!self)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_batch_progress needs a batch");
    self->progress = progress;
    self->progress_user = user;
    return PND_OK;
}

static pnd_status step_group(void *context, int group, int worker, long *steps, pnd_error *error) {
    pnd_batch *self = context;
    double limit = self->copies.models[0]->input_unit ? self->goal : INFINITY;
    return batch_advance_group(&self->copies, group, worker, self->goal, limit, steps, error);
}

pnd_status pnd_batch_step(pnd_batch *self, const double *u, double dt, pnd_error *error) {
    if (!self)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_batch_step needs a batch");
    if (self->failed)
        return FAIL(error, PND_BAD_ARGUMENT, "a step of this batch has failed; set all its states to go on");
    batch *copies = &self->copies;
    TRY(action_end(&self->steps, copies->t, dt, &self->goal, error));
    TRY(batch_check_actions(copies, u, error));
    if (u)
        memcpy(copies->u, u, (size_t)self->count * sizeof *u);
    else
        vector_fill(self->count, 0, copies->u);
    long allowance = self->progress ? 4 + WORK_A_REPORT / copies->groups / copies->models[0]->cost : LONG_MAX;
    batch_work work = {step_group, self, 0, copies->groups, allowance, batch_threads_for(copies, dt, self->threads)};
    batch_tally tally;
    pnd_status status;
    while ((status = batch_run(copies, &work, &tally, error)) == PND_BUSY)
        if (self->progress && !self->progress(self->progress_user, 0)) {
            status = FAIL(error, PND_CANCELLED, "interrupted");
            break;
        }
    self->failed = status != PND_OK;
    TRY(status);
    copies->t = self->goal;
    return PND_OK;
}
