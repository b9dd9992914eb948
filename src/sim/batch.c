#include "sim/batch.h"

#include "numeric/vector.h"
#include "sim/sim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define JOBS_A_THREAD 16
#define THREAD_WORK 200           /* groups times links; with less, waking a thread costs more than it saves */
#define MOST_COPIES_AT_ONCE 16    /* a larger group is as much work as several */
#define MOST_COST_IN_ALL 10000000 /* links */

pnd_status blame_copy(int copy, pnd_status status, pnd_error *error) {
    if (status != PND_OK && status != PND_BUSY)
        error_prefix(error, "copy %d: ", copy);
    return status;
}

pnd_status batch_check_request(const pnd_scene *scene, size_t count, const pnd_options *options, const char *call,
                               int *threads, pnd_error *error) {
    if (count < 1 || count > MAX_COPIES)
        return FAIL(error, PND_BAD_ARGUMENT, "a batch has from 1 to %d copies, not %zu", MAX_COPIES, count);
    TRY(options_allow(options, call, "threads", error));
    TRY(option_threads(options, threads, error));
    return scene_check(scene, error);
}

pnd_status batch_check_count(const system_model *model, int count, const char *name, pnd_error *error) {
    int most = MOST_COST_IN_ALL / model->cost;
    return count <= most ? PND_OK
                         : FAIL(error, PND_TOO_LARGE, "%s is %d; with %d state variables it can be at most %d", name,
                                count, model->size, most);
}

/* Zero times a finite number is zero. Several sums let the processor work on them at once. */
static bool all_finite(size_t count, const double *numbers) {
    vector sums[4] = {{0}}, next;
    size_t i = 0;
    for (; i + COUNT_OF(sums) * VECTOR_WIDTH <= count;) {
        BRIEF
        for (int k = 0; k < COUNT_OF(sums); k++, i += VECTOR_WIDTH) {
            memcpy(&next, numbers + i, sizeof next);
            sums[k] += 0 * next;
        }
    }
    for (; i < count; i++)
        sums[0] += 0 * splat(numbers[i]);
    next = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return next[0] + next[1] == 0;
}

pnd_status batch_check_states(const batch *self, int first, int count, const double *states, pnd_error *error) {
    int size = self->models[0]->size;
    if (!all_finite((size_t)count * size, states))
        for (int i = 0; i < count; i++)
            TRY(blame_copy(first + i, state_check(size, states + (size_t)i * size, error), error));
    return PND_OK;
}

pnd_status batch_check_actions(const batch *self, const double *u, pnd_error *error) {
    const system_model *model = self->models[0];
    if (!u || (model->input_unit && all_finite((size_t)self->count, u)))
        return PND_OK;
    for (int copy = 0; copy < self->count; copy++)
        if (!action_is_possible(model, u[copy]))
            return blame_copy(copy, action_refuse(model, u[copy], error), error);
    return PND_OK;
}

static pnd_status open_store(batch *self, lane_request request, pnd_error *error) {
    /* No vector kernel has the implicit method. */
    const lane_ops *own = request.models[0]->solver.method == METHOD_IMPLICIT ? NULL : request.models[0]->system->lanes;
    request.models = self->models;
    TRY(instructions_resolve(&request.instructions, error));
    for (int i = 0; i < request.model_count; i++)
        own = request.models[i]->disturbance.acts ? NULL : own;
    if (own)
        TRY(own->create(&request, &self->store, error));
    if (self->store && request.own_clocks && !self->store->ops->place_all) {
        self->store->ops->destroy(self->store);
        self->store = NULL;
    }
    return self->store ? PND_OK : motion_lane_ops.create(&request, &self->store, error);
}

pnd_status batch_open(batch *self, const lane_request *request, double t, pnd_error *error) {
    int widest = request->models[0]->augmented_size; /* a copy with friction carries more than one without */
    for (int i = 1; i < request->model_count; i++)
        widest = request->models[i]->augmented_size > widest ? request->models[i]->augmented_size : widest;
    *self = (batch){.models = calloc((size_t)request->model_count, sizeof(system_model *)),
                    .count = request->count,
                    .t = t,
                    .pool = thread_pool_create(request->threads),
                    .augmented = calloc((size_t)widest, sizeof(double))};
    if (!self->models || !self->pool || !self->augmented)
        return FAIL_NO_MEMORY(error);
    for (; self->model_count < request->model_count; self->model_count++)
        self->models[self->model_count] = model_share(request->models[self->model_count]);
    TRY(open_store(self, *request, error));
    int width = self->store->width;
    self->groups = (self->count + width - 1) / width;
    if (request->forced && !(self->u = calloc((size_t)self->groups * width, sizeof *self->u)))
        return FAIL_NO_MEMORY(error);
    for (int copy = 0; copy < self->count; copy++) {
        request->start(request->context, copy, self->augmented);
        if (request->starting)
            TRY(disturbance_start(batch_model(self, copy), self->augmented, error));
        TRY(batch_place(self, copy, self->augmented, error));
    }
    return PND_OK;
}

void batch_close(batch *self) {
    thread_pool_free(self->pool);
    if (self->store)
        self->store->ops->destroy(self->store);
    for (int i = 0; i < self->model_count; i++)
        model_release(self->models[i]);
    free((void *)self->models);
    free(self->u);
    free(self->augmented);
    *self = (batch){0};
}

pnd_status batch_place(batch *self, int copy, const double *state, pnd_error *error) {
    return blame_copy(copy, self->store->ops->place(self->store, copy, self->t, state, error), error);
}

pnd_status batch_place_all(batch *self, double t, const double *states, pnd_error *error) {
    self->t = t;
    if (self->store->ops->place_all) {
        self->store->ops->place_all(self->store, t, states);
        return PND_OK;
    }
    for (int copy = 0; copy < self->count; copy++)
        TRY(batch_place(self, copy, states + (size_t)copy * self->models[0]->size, error));
    return PND_OK;
}

void batch_states(const batch *self, int first, int count, double *states) {
    if (count == self->count && self->store->ops->read_all)
        self->store->ops->read_all(self->store, states);
    else
        for (int i = 0; i < count; i++)
            batch_state(self, first + i, self->t, states + (size_t)i * self->models[0]->size);
}

void batch_row(batch *self, int copy, const double *state, double *row) {
    const system_model *model = batch_model(self, copy);
    model_augment(model, state, self->augmented);
    row[0] = self->t;
    model->system->row(model, self->t, self->augmented, row + 1);
}

pnd_status batch_advance_group(batch *self, int group, int worker, double t, double limit, long *steps,
                               pnd_error *error) {
    int width = self->store->width;
    double *u = self->u ? self->u + (size_t)group * width : NULL;
    /* Spare lanes repeat the last copy. */
    for (int lane = self->count - group * width; u && lane < width; lane++)
        u[lane] = u[lane - 1];
    lane_goal goal = {t, limit, u, *steps, 0};
    pnd_status status = self->store->ops->advance(self->store, group, worker, &goal, error);
    *steps = goal.steps;
    return blame_copy(goal.failed, status, error);
}

typedef struct {
    batch_tally tally;
    bool fell_short;
    int failed_group; /* if error.status is set */
    pnd_error error;
} outcome;

typedef struct {
    const batch_work *work;
    int groups_a_job;
    outcome *of_worker;
} pass;

static void add_tally(batch_tally *into, batch_tally part) {
    into->steps += part.steps;
    into->most_steps = part.most_steps > into->most_steps ? part.most_steps : into->most_steps;
    into->waiting |= part.waiting;
}

/* A worker takes its jobs in order, so its first failure is its lowest. */
static void do_job(void *context, size_t job, int worker) {
    const pass *p = context;
    const batch_work *work = p->work;
    outcome *mine = &p->of_worker[worker];
    int first = work->first + (int)job * p->groups_a_job, end = work->first + work->count;
    for (int group = first; group < first + p->groups_a_job && group < end && mine->error.status == PND_OK; group++) {
        long left = work->allowance;
        pnd_status status = work->job(work->context, group, worker, &left, &mine->error);
        long taken = work->allowance - left;
        add_tally(&mine->tally, (batch_tally){taken, taken, status == PND_BUSY && left > 0});
        mine->fell_short |= status == PND_BUSY;
        mine->error.status = status == PND_BUSY ? PND_OK : status;
        mine->failed_group = group;
    }
}

int batch_threads_for(const batch *self, double dt, int most) {
    double groups = fmax(self->groups, (double)self->count / MOST_COPIES_AT_ONCE);
    return (int)fmin(1 + groups * self->models[0]->cost * fmax(1, 50 * dt) / THREAD_WORK, most);
}

pnd_status batch_run(batch *self, const batch_work *work, batch_tally *tally, pnd_error *error) {
    int threads = work->threads;
    outcome alone = {0};
    outcome *outcomes = threads > 1 ? calloc((size_t)threads, sizeof *outcomes) : &alone;
    if (!outcomes)
        return FAIL_NO_MEMORY(error);
    pass p = {work, 1 + work->count / (JOBS_A_THREAD * threads), outcomes};
    thread_pool_run(self->pool, (size_t)((work->count + p.groups_a_job - 1) / p.groups_a_job), threads, do_job, &p);

    pnd_status status = PND_OK;
    const outcome *failed = NULL;
    *tally = (batch_tally){0};
    for (const outcome *each = outcomes; each < outcomes + threads; each++) {
        add_tally(tally, each->tally);
        if (each->fell_short)
            status = PND_BUSY;
        if (each->error.status != PND_OK && (!failed || each->failed_group < failed->failed_group))
            failed = each;
    }
    if (failed)
        status = FAIL(error, failed->error.status, "%s", failed->error.text);
    if (outcomes != &alone)
        free(outcomes);
    return status;
}
