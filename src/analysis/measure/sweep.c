#include "analysis/measure/sweep.h"

#include "analysis/chaos/energy_start.h"
#include "analysis/map/sampler.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define FAILURE_WORK 250 /* steps of one link: a run may take no step, and yet fail only after a law's design */

/* One thread's working space. */
typedef struct {
    sweep *of;
    measurement taking;
    pnd_scene *scene; /* of the run last begun */
    run_taker *taker;
    bool is_open, under_way;
} sweeper;

struct sweep {
    sweep_request request;
    pnd_scene *base;
    const char *column_unit;
    system_model *model; /* of the base; NULL unless starts are drawn or carried */
    int runs, done;
    measured *results; /* plan.count for each run */
    run_failures failures;
    sweeper own; /* for sweep_advance */
};

/* A step of 0.05 from 3.2 gives 3.15, and not its neighbour. */
static double tidy(double value, double size) {
    double scale = 1;
    while (size * scale < 1e10 && scale < 1e22)
        scale *= 10;
    double round = rint(value * scale) / scale + 0.0;
    return fabs(round - value) <= 4 * DBL_EPSILON * size ? round : value;
}

double sweep_value(const sweep *self, int index) {
    const sweep_request *asked = &self->request;
    double place = index == 0 ? asked->low
                   : index == asked->count - 1
                       ? asked->high
                       : tidy(asked->low + index * (asked->high - asked->low) / (asked->count - 1),
                              fmax(fabs(asked->low), fabs(asked->high)));
    return asked->key.id ? map_key_value(asked->key, place) : place;
}

static pnd_status check_carry(const sweep *self, pnd_error *error) {
    key_id id = self->request.key.id;
    if (!id || id->roles & ROLE_START || scene_is_size_key(self->base, id))
        return FAIL(error, PND_BAD_ARGUMENT, "`carry` starts each value where the last one ended, so it cannot vary %s",
                    id ? id->name : "the energy");
    return PND_OK;
}

static pnd_status check(sweep *self, pnd_error *error) {
    sweep_request *asked = &self->request;
    if (asked->count < 1 || asked->orbits < 1 || asked->plan.count < 1)
        return FAIL(error, PND_BAD_ARGUMENT, "a sweep needs at least one value, one orbit and one measure");
    if ((double)asked->count * asked->orbits > SWEEP_MAX_RUNS)
        return FAIL(error, PND_TOO_LARGE, "`count` times `orbits` can be at most %d", SWEEP_MAX_RUNS);
    key_ref key = asked->key.id ? asked->key : (key_ref){KEY_WORLD_GRAVITY, KEY_ALL};
    if (!(key.id->roles & (ROLE_MOTION | ROLE_START)))
        return FAIL(error, PND_BAD_ARGUMENT, "%s does not change the motion of a single run, so a sweep cannot vary it",
                    key.id->name);
    TRY(map_check_axis(self->base, key, false, error));
    TRY(measure_check(&asked->plan, self->base, key, key, &self->column_unit, error));
    if (asked->key.id && !asked->carry)
        return PND_OK;
    TRY(model_create_with_rest(self->base, &self->model, error));
    if (asked->carry)
        return check_carry(self, error);
    return energy_start_check(self->model, law_has(self->base, LAW_ACTS), fmax(asked->low, asked->high), error);
}

pnd_status sweep_open(const sweep_request *request, sweep **made, pnd_error *error) {
    sweep *self = *made = calloc(1, sizeof *self);
    if (!self || !(self->base = scene_clone(request->scene)))
        return FAIL_NO_MEMORY(error);
    scene_rebase(self->base);
    self->request = *request;
    self->request.scene = self->base;
    self->request.plan.keeps_end = request->carry;
    TRY(check(self, error));
    self->runs = request->count * request->orbits;
    self->results = calloc((size_t)self->runs * (size_t)request->plan.count, sizeof *self->results);
    return self->results ? PND_OK : FAIL_NO_MEMORY(error);
}

static pnd_status sweeper_open(sweeper *worker, sweep *self, pnd_error *error) {
    const sweep_request *asked = &self->request;
    *worker = (sweeper){self, {.plan = asked->plan}, .is_open = true};
    return asked->make_law ? asked->make_law(asked->law_context, self->base, &worker->taking.judge.outside, error)
                           : PND_OK;
}

static void sweeper_close(sweeper *worker) {
    measurement_close(&worker->taking);
    law_destroy(worker->taking.judge.outside);
    pnd_scene_free(worker->scene);
}

void sweep_close(sweep *self) {
    if (!self)
        return;
    sweeper_close(&self->own);
    model_release(self->model);
    pnd_scene_free(self->base);
    free(self->results);
    free(self);
}

static pnd_status start_from(pnd_scene *scene, const system_model *model, const double *state, pnd_error *error) {
    for (int i = 0; i < model->size; i++)
        TRY(scene_set_number(scene, model->variables[i].start, state[i], error));
    return PND_OK;
}

/* An orbit has the same seed at every energy, so that its start changes smoothly along the sweep. */
static pnd_status draw_start(const sweep *self, int run, pnd_scene *scene, pnd_error *error) {
    double *state = calloc((size_t)self->model->augmented_size, sizeof *state);
    if (!state)
        return FAIL_NO_MEMORY(error);
    double energy = sweep_value(self, run / self->request.orbits);
    random_stream seeds = {1 + (uint64_t)(run % self->request.orbits)}, chance = {random_bits(&seeds)};
    pnd_status status = energy_start_check(self->model, false, energy, error);
    if (status == PND_OK)
        status = energy_start_draw(self->model, energy, &chance, state, error);
    if (status == PND_OK)
        status = start_from(scene, self->model, state, error);
    free(state);
    return status;
}

static pnd_status make_scene(sweeper *worker, int run, pnd_error *error) {
    const sweep *self = worker->of;
    pnd_scene_free(worker->scene);
    if (!(worker->scene = scene_clone(self->base)))
        return FAIL_NO_MEMORY(error);
    if (worker->taking.end)
        TRY(start_from(worker->scene, self->model, worker->taking.end, error));
    TRY(self->request.key.id ? scene_set_number(worker->scene, self->request.key, sweep_value(self, run), error)
                             : draw_start(self, run, worker->scene, error));
    return scene_check(worker->scene, error);
}

static void keep_results(sweep *self, int run, pnd_status status, const measured *results, pnd_error *error) {
    const sweep_request *asked = &self->request;
    for (int i = 0; i < asked->plan.count; i++)
        self->results[run * asked->plan.count + i] = status == PND_OK ? results[i] : (measured){NAN, NAN};
    if (status != PND_OK && status != PND_CANCELLED)
        error_prefix(error, "at %s = %.6g: ", asked->key.id ? key_name(asked->key, (char[KEY_NAME_SIZE]){0}) : "energy",
                     sweep_value(self, run / asked->orbits));
}

static pnd_status conclude(const sweep *self, pnd_error *error) {
    const pnd_error *cause = &self->failures.cause;
    return self->failures.count < self->runs ? PND_OK : FAIL(error, cause->status, "%s", cause->text);
}

pnd_status sweep_advance(sweep *self, long *budget, pnd_error *error) {
    sweeper *worker = &self->own;
    if (!worker->is_open)
        TRY(sweeper_open(worker, self, error));
    for (; self->done < self->runs; self->done++) {
        pnd_error cause;
        if (*budget <= 0)
            return PND_BUSY;
        --*budget;
        pnd_status status = worker->under_way ? PND_OK : make_scene(worker, self->done, &cause);
        if (!worker->under_way)
            measurement_begin(&worker->taking, worker->scene);
        if (status == PND_OK)
            status = measurement_advance(&worker->taking, budget, &cause);
        if ((worker->under_way = status == PND_BUSY))
            return PND_BUSY;
        *budget -= status == PND_OK ? 0 : FAILURE_WORK;
        keep_results(self, self->done, status, worker->taking.results, &cause);
        if (run_failures_add(&self->failures, self->done, status, &cause) != PND_OK)
            return FAIL(error, status, "%s", cause.text);
    }
    return conclude(self, error);
}

static bool take_run(void *context, int *run) {
    return run_take(((sweeper *)context)->taker, run);
}

static pnd_status scene_of_run(void *context, int run, const pnd_scene **scene, pnd_error *error) {
    sweeper *worker = context;
    pnd_status status = make_scene(worker, run, error);
    *scene = worker->scene;
    return status;
}

static pnd_status give_run(void *context, int run, pnd_status status, const measured *results, pnd_error *error) {
    sweeper *worker = context;
    keep_results(worker->of, run, status, results, error);
    return run_finish(worker->taker, run, status, error);
}

static pnd_status work(void *context, run_taker *taker, pnd_error *error) {
    sweeper worker;
    pnd_status status = sweeper_open(&worker, context, error);
    worker.taker = taker;
    if (status == PND_OK)
        status = measurement_take_all(&worker.taking, &(run_feed){take_run, scene_of_run, give_run, &worker},
                                      &taker->progress, error);
    sweeper_close(&worker);
    return status;
}

pnd_status sweep_run(sweep *self, int threads, const watcher *progress, pnd_error *error) {
    TRY(runs_share(self->runs, self->request.carry ? 1 : threads, work, self, progress, &self->failures, error));
    self->done = self->runs;
    return conclude(self, error);
}

int sweep_done(const sweep *self) {
    return self->done / self->request.orbits;
}

measured sweep_result(const sweep *self, int index, int measure) {
    int orbits = self->request.orbits, stride = self->request.plan.count, count = 0;
    const measured *first = self->results + index * orbits * stride + measure;
    measured one = *first;
    double sum = 0, squares = 0;
    for (const measured *each = first; each < first + orbits * stride; each += stride)
        if (!isnan(each->value)) {
            one = *each;
            sum += each->value;
            count++;
        }
    if (count < 2)
        return one;
    double mean = sum / count;
    for (const measured *each = first; each < first + orbits * stride; each += stride)
        squares += isnan(each->value) ? 0 : (each->value - mean) * (each->value - mean);
    return (measured){mean, sqrt(squares / count / (count - 1))};
}

const measure_plan *sweep_plan(const sweep *self) {
    return &self->request.plan;
}

const char *sweep_unit(const sweep *self, int measure) {
    const char *own = self->request.plan.chosen[measure].measure->unit;
    return own ? own : self->column_unit;
}

const run_failures *sweep_failures(const sweep *self) {
    return &self->failures;
}
