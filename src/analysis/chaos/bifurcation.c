#include "analysis/chaos/bifurcation.h"

#include "base/parallel.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Near a doubling the motion settles slowly, so most of the time goes into waiting. */
#define USUAL_SKIP 200 /* drive periods, or else seconds */
#define USUAL_TIME 100
#define LONGEST_USUAL_PERIOD 1000 /* s */

typedef struct sweep sweep;

typedef struct {
    sweep *of;
    bool leads;      /* on the caller's thread */
    int failed_at;   /* the first slice that failed here, from 1; 0 if it ends the sweep; -1 for none */
    pnd_error error; /* its reason */
} sweep_worker;

struct sweep {
    const pnd_scene *scene;
    const bifurcation_request *request;
    bifurcation *diagram;
    sweep_worker *workers;
    atomic_int done;
    atomic_int stop; /* the status that ends the whole sweep */
};

static bool keep_going(void *context, double fraction) {
    const sweep_worker *worker = context;
    sweep *work = worker->of;
    if (worker->leads && watcher_report(work->request->watcher, (work->done + fraction) / work->request->count, NULL))
        work->stop = PND_CANCELLED;
    return work->stop == PND_OK;
}

static pnd_status record(const bifurcation_request *request, pnd_sim *sim, section *cut, const watcher *progress,
                         bifurcation_slice *slice, pnd_error *error) {
    bool strobed = request->rule.kind == SECTION_DRIVE;
    double unit = strobed ? section_drive_period(sim) : 1;
    if (unit > LONGEST_USUAL_PERIOD && (isnan(request->skip) || isnan(request->time)))
        return FAIL(error, PND_TOO_LARGE, "the drive's period is %.3g s, too long to wait for; give `skip` and `time`",
                    unit);
    double skip = isnan(request->skip) ? USUAL_SKIP * unit : request->skip;
    double end = skip + (isnan(request->time) ? USUAL_TIME * unit : request->time);
    double points[BIFURCATION_MAX_POINTS];
    int count = 0;
    for (const double *row; count < BIFURCATION_MAX_POINTS;) {
        TRY(section_advance(cut, sim, end, progress, &row, error));
        if (!row)
            break;
        if (row[0] > skip * (1 + 0x1p-50))
            points[count++] = row[request->column];
    }
    slice->points = malloc((size_t)(count + 1) * sizeof *points);
    if (!slice->points)
        return FAIL_NO_MEMORY(error);
    vector_copy(count, points, slice->points);
    slice->count = count;
    return PND_OK;
}

static pnd_status run_slice(sweep_worker *worker, bifurcation_slice *slice, pnd_error *error) {
    const bifurcation_request *request = worker->of->request;
    watcher progress = {keep_going, worker};
    TRY(watcher_report(&progress, 0, error));
    pnd_scene *scene = scene_clone(worker->of->scene);
    pnd_sim *sim = NULL;
    section *cut = NULL;
    pnd_status status = scene ? scene_set_number(scene, request->key, slice->value, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = sim_create(scene, request->outside, &sim, error);
    if (status == PND_OK)
        status = section_create(sim, request->rule, &cut, error);
    if (status == PND_OK)
        status = record(request, sim, cut, &progress, slice, error);
    section_free(cut);
    pnd_sim_free(sim);
    pnd_scene_free(scene);
    return status;
}

static void do_slice(void *context, size_t index, int thread) {
    sweep *work = context;
    sweep_worker *worker = &work->workers[thread];
    bifurcation_slice *slice = &work->diagram->slices[index];
    pnd_error error;
    pnd_status status = run_slice(worker, slice, &error);
    work->done++;
    slice->failed = status != PND_OK;
    if (status == PND_OK || status == PND_CANCELLED)
        return;
    bool fatal = status == PND_NO_MEMORY || status == PND_LAW_FAILED;
    if (fatal)
        work->stop = status;
    if (fatal || worker->failed_at < 0) {
        char name[KEY_NAME_SIZE];
        error_prefix(&error, "at %s = %.6g: ", key_name(work->request->key, name), slice->value);
        worker->failed_at = fatal ? 0 : (int)index + 1;
        worker->error = error;
    }
}

static pnd_status conclude(const sweep *work, int threads, pnd_error *error) {
    bifurcation *diagram = work->diagram;
    if (work->stop == PND_CANCELLED)
        return FAIL(error, PND_CANCELLED, "interrupted");
    const sweep_worker *first = NULL;
    for (const sweep_worker *each = work->workers; each < work->workers + threads; each++)
        if (each->failed_at >= 0 && (!first || each->failed_at < first->failed_at))
            first = each;
    if (!first)
        return PND_OK;
    diagram->failure = first->error;
    for (int i = 0; i < diagram->count; i++)
        diagram->failures += diagram->slices[i].failed;
    if (work->stop == PND_OK && diagram->failures < diagram->count)
        return PND_OK;
    return FAIL(error, first->error.status, "%s", first->error.text);
}

pnd_status bifurcation_find(const pnd_scene *scene, const bifurcation_request *request, bifurcation *diagram,
                            pnd_error *error) {
    int count = request->count, threads = request->outside || request->threads < 1 ? 1 : request->threads;
    *diagram = (bifurcation){.slices = calloc((size_t)count, sizeof *diagram->slices)};
    sweep work = {scene, request, diagram, calloc((size_t)threads, sizeof *work.workers), 0, PND_OK};
    if (!diagram->slices || !work.workers) {
        free(work.workers);
        return FAIL_NO_MEMORY(error);
    }
    diagram->count = count;
    for (int i = 0; i < count; i++)
        diagram->slices[i].value = i > 0 && i == count - 1
                                       ? request->high
                                       : request->low + i * (request->high - request->low) / fmax(count - 1, 1);
    for (int i = 0; i < threads; i++)
        work.workers[i] = (sweep_worker){.of = &work, .leads = i == 0, .failed_at = -1};
    parallel_for((size_t)count, threads, do_slice, &work);
    pnd_status status = conclude(&work, threads, error);
    free(work.workers);
    return status;
}

void bifurcation_free(bifurcation *diagram) {
    for (int i = 0; i < diagram->count; i++)
        free(diagram->slices[i].points);
    free(diagram->slices);
    *diagram = (bifurcation){0};
}
