#include "analysis/chaos/bifurcation.h"

#include "analysis/measure/run_queue.h"
#include "numeric/matrix.h"
#include "sim/lockstep.h"

#include <math.h>
#include <stdlib.h>

/* Near a doubling the motion settles slowly, so most of the time goes into waiting. */
#define USUAL_SKIP 200 /* drive periods, or else seconds */
#define USUAL_TIME 100
#define LONGEST_USUAL_PERIOD 1000 /* s */

/* The run of one value. */
typedef struct {
    int index;
    pnd_sim *sim;
    section *cut;     /* once the motion has settled */
    double skip, end; /* s */
    int count;
    double points[BIFURCATION_MAX_POINTS];
} orbit;

typedef struct {
    const pnd_scene *scene;
    const bifurcation_request *request;
    bifurcation *diagram;
} diagram_job;

/* One thread's working space. */
typedef struct {
    const diagram_job *job;
    run_taker *taker;
    lockstep *group;
    orbit orbits[RUN_LANES];
} orbit_worker;

static void orbit_close(orbit *self) {
    section_free(self->cut);
    pnd_sim_free(self->sim);
    self->cut = NULL;
    self->sim = NULL;
}

static pnd_status orbit_open(orbit *self, const diagram_job *job, lane_seat seat, pnd_error *error) {
    const bifurcation_request *request = job->request;
    pnd_scene *scene = scene_clone(job->scene);
    double value = job->diagram->slices[self->index].value;
    pnd_status status = scene ? scene_set_number(scene, request->key, value, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = sim_create(scene, request->outside, &self->sim, error);
    pnd_scene_free(scene);
    TRY(status);
    seat_take_steps(seat, self->sim);
    double unit = request->rule.kind == SECTION_DRIVE ? section_drive_period(self->sim) : 1;
    if (unit > LONGEST_USUAL_PERIOD && (isnan(request->skip) || isnan(request->time)))
        return FAIL(error, PND_TOO_LARGE, "the drive's period is %.3g s, too long to wait for; give `skip` and `time`",
                    unit);
    self->skip = isnan(request->skip) ? USUAL_SKIP * unit : request->skip;
    self->end = self->skip + (isnan(request->time) ? USUAL_TIME * unit : request->time);
    self->count = 0;
    return PND_OK;
}

static pnd_status step(orbit *self, lane_seat seat, double t, long *budget, pnd_error *error) {
    if (*budget <= 0)
        return PND_BUSY;
    *budget -= sim_model(self->sim)->cost;
    if (self->cut)
        section_pass_over(self->cut, seat, t);
    else
        seat_pass_over(seat, t, -1);
    return sim_step(self->sim, t, error);
}

static pnd_status record(orbit *self, const bifurcation_request *request, lane_seat seat, long *budget,
                         pnd_error *error) {
    while (sim_time(self->sim) < self->skip)
        TRY(step(self, seat, self->skip, budget, error));
    if (!self->cut)
        TRY(section_create(self->sim, request->rule, &self->cut, error));
    while (self->count < BIFURCATION_MAX_POINTS) {
        const double *row = section_next(self->cut, self->sim);
        double now = sim_time(self->sim);
        if (row && row[0] > self->skip * (1 + 0x1p-50))
            self->points[self->count++] = row[request->column];
        else if (!row && now >= self->end)
            break;
        else if (!row)
            TRY(step(self, seat, self->end, budget, error));
    }
    return PND_OK;
}

static pnd_status keep(const orbit *self, bifurcation_slice *slice, pnd_error *error) {
    if (!(slice->points = malloc((size_t)(self->count + 1) * sizeof *slice->points)))
        return FAIL_NO_MEMORY(error);
    vector_copy(slice->count = self->count, self->points, slice->points);
    return PND_OK;
}

static bool take(void *context, int lane) {
    orbit_worker *worker = context;
    return run_take(worker->taker, &worker->orbits[lane].index);
}

static pnd_status advance(void *context, int lane, long *budget, pnd_error *error) {
    orbit_worker *worker = context;
    const diagram_job *job = worker->job;
    orbit *self = &worker->orbits[lane];
    lane_seat seat = {job->request->outside || job->request->alone ? NULL : worker->group, lane};
    pnd_status status = self->sim ? PND_OK : orbit_open(self, job, seat, error);
    if (status == PND_OK && (status = record(self, job->request, seat, budget, error)) == PND_BUSY)
        return PND_BUSY;
    bifurcation_slice *slice = &job->diagram->slices[self->index];
    if (status == PND_OK)
        status = keep(self, slice, error);
    orbit_close(self);
    if (status != PND_OK)
        error_prefix(error, "at %s = %.6g: ", key_name(job->request->key, (char[KEY_NAME_SIZE]){0}), slice->value);
    return run_finish(worker->taker, self->index, status, error);
}

static pnd_status work(void *context, run_taker *taker, pnd_error *error) {
    const diagram_job *job = context;
    orbit_worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return FAIL_NO_MEMORY(error);
    worker->job = job;
    worker->taker = taker;
    worker->group = lockstep_create();
    lockstep_runs runs = {take, advance, worker, job->request->outside ? 1 : RUN_LANES};
    pnd_status status =
        worker->group ? lockstep_run(worker->group, &runs, &taker->progress, error) : FAIL_NO_MEMORY(error);
    for (int lane = 0; lane < RUN_LANES; lane++)
        orbit_close(&worker->orbits[lane]);
    lockstep_free(worker->group);
    free(worker);
    return status;
}

pnd_status bifurcation_find(const pnd_scene *scene, const bifurcation_request *request, bifurcation *diagram,
                            pnd_error *error) {
    int count = request->count;
    *diagram = (bifurcation){.slices = calloc((size_t)count, sizeof *diagram->slices)};
    if (!diagram->slices)
        return FAIL_NO_MEMORY(error);
    diagram->count = count;
    for (int i = 0; i < count; i++)
        diagram->slices[i].value = i > 0 && i == count - 1
                                       ? request->high
                                       : request->low + i * (request->high - request->low) / fmax(count - 1, 1);
    run_failures failures;
    TRY(runs_share(count, request->outside ? 1 : request->threads, work, &(diagram_job){scene, request, diagram},
                   request->watcher, &failures, error));
    diagram->failures = failures.count;
    diagram->failure = failures.cause;
    return failures.count < count ? PND_OK : FAIL(error, failures.cause.status, "%s", failures.cause.text);
}

void bifurcation_free(bifurcation *diagram) {
    for (int i = 0; i < diagram->count; i++)
        free(diagram->slices[i].points);
    free(diagram->slices);
    *diagram = (bifurcation){0};
}
