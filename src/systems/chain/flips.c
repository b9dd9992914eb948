#include "systems/chain/flips.h"

#include "numeric/elementary.h"
#include "systems/chain/lane_kernel.h"
#include "systems/chain/walk.h"

#include <math.h>
#include <stdlib.h>

/* Steps of one link between reports: about a millisecond. */
#define REPORT_WORK 2000

/* One kernel at work, and the start in each of its lanes. */
typedef struct {
    const lane_kernel *kernel;
    chain_shape shape;
    int degree;
    lane_work *work;
    lane_group *group;
    lane_mask active;
    size_t index[MAX_LANES];
} lane_set;

typedef struct {
    const flip_batch *batch;
    double *times;
    instruction_set lanes;
    lane_plan plan;
    double least_energy; /* J; with less, the watched links cannot flip */
    lane_set busy;
    double *state, *normals; /* as large as the kernel needs */
    size_t begun;
    long steps_to_report;
} search;

/* The lowest pose with a watched link upright has every other link at its lowest. Friction only takes energy away, but
 * a drive adds it, and so may a fixed-step method. */
static double least_energy_to_flip(const chain_model *model, chain_shape shape, int watched) {
    if (shape.driven || shape.method != METHOD_TAYLOR)
        return -INFINITY;
    double carried = 0, depth = 0, rise = INFINITY;
    for (int i = model->links - 1; i >= 0; i--) {
        const chain_link *link = &model->link[i];
        double weight = model->gravity * (link->mass * link->com + carried * link->length);
        depth += fabs(weight);
        if (watched == FLIP_ANY_ANGLE || watched == i)
            rise = fmin(rise, weight + fabs(weight));
        carried += link->mass;
    }
    const double margin = 1e-5; /* for a draft's rounding */
    return rise - depth * (1 + margin);
}

static double start_energy(const search *s, const chain_model *model) {
    chain_walk walk = walk_from_base(model, 0, s->state[0], s->state[1]);
    for (int i = 0; i < model->links; i++)
        walk_link(&walk, i, s->normals[2 * i], s->normals[2 * i + 1], s->state[chain_angle_index(model, i) + 1]);
    return walk.energy.kinetic + walk.energy.potential;
}

static double energy_of(const chain_model *model, const double *state) {
    chain_walk walk = walk_from_base(model, 0, state[0], state[1]);
    for (int i = 0; i < model->links; i++) {
        const double *link = state + chain_angle_index(model, i);
        double sine, cosine;
        own_sincos(link[0], &sine, &cosine);
        walk_link(&walk, i, cosine, sine, link[1]);
    }
    return walk.energy.kinetic + walk.energy.potential;
}

static void record_events(search *s, lane_events events) {
    lane_set *c = &s->busy;
    for (lane_mask left = events.near_top | events.finished | events.failed; left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        lane_mask bit = (lane_mask)1 << lane;
        double time = events.failed & bit     ? NAN
                      : events.near_top & bit ? c->kernel->flip_time(c->work, c->group, lane)
                                              : INFINITY;
        if (time == INFINITY && !(events.finished & bit))
            continue;
        s->times[c->index[lane]] = time > s->batch->time ? INFINITY : time;
        c->active &= ~bit;
    }
}

static pnd_status report(search *s, pnd_error *error) {
    if (s->steps_to_report > 0)
        return PND_OK;
    s->steps_to_report = 1 + REPORT_WORK / (s->busy.shape.links + 1);
    size_t done = s->begun - (size_t)__builtin_popcount(s->busy.active);
    return watcher_report(s->batch->watcher, (double)done / (double)s->batch->count, error);
}

static pnd_status run_to_event(search *s, pnd_error *error) {
    lane_set *c = &s->busy;
    record_events(s,
                  c->kernel->seek(c->work, c->group, s->batch->time, s->batch->link, c->active, &s->steps_to_report));
    return report(s, error);
}

static pnd_status drain(search *s, pnd_error *error) {
    while (s->busy.active)
        TRY(run_to_event(s, error));
    return PND_OK;
}

static void release_kernel(search *s) {
    free(s->busy.work);
    free(s->busy.group);
    free(s->state);
}

static bool suits(const lane_set *c, const lane_kernel *kernel, const lane_plan *plan) {
    chain_shape a = c->shape, b = plan->shape;
    return c->kernel == kernel && c->degree == plan->degree && a.links == b.links && a.cart == b.cart &&
           a.driven == b.driven && a.damped == b.damped && a.dragged == b.dragged && a.lopsided == b.lopsided &&
           a.method == b.method;
}

/* Finishes the starts under way, and opens a kernel for ones of another kind. Its idle lanes hang at rest. */
static pnd_status change_kernel(search *s, const lane_kernel *kernel, const chain_model *model, pnd_error *error) {
    TRY(drain(s, error));
    release_kernel(s);
    lane_set *c = &s->busy;
    *c = (lane_set){.kernel = kernel,
                    .shape = s->plan.shape,
                    .degree = s->plan.degree,
                    .work = vector_memory(kernel->work_bytes(s->plan.shape)),
                    .group = vector_memory(kernel->group_bytes(s->plan.shape))};
    s->state = calloc(2 * (size_t)model->size, sizeof *s->state);
    if (!c->work || !c->group || !s->state)
        return FAIL_NO_MEMORY(error);
    s->normals = s->state + model->size;
    kernel->open(c->work, c->shape, c->degree);
    for (int lane = 0; lane < kernel->width; lane++) {
        kernel->load(c->work, lane, model, s->plan.tolerance);
        kernel->put(c->work, c->group, lane, 0, s->state, s->normals);
    }
    return PND_OK;
}

/* Copies the state with its angles wrapped. Returns whether a watched link is as upright as a double can say. */
static bool take_state(search *s, const chain_model *model, const double *state) {
    bool upright = false;
    for (int i = 0; i < model->size; i += 2) {
        int link = i / 2 - model->cart;
        s->state[i] = link < 0 ? state[i] : wrap_angle(state[i]);
        s->state[i + 1] = state[i + 1];
        if (link >= 0 && (s->batch->link == FLIP_ANY_ANGLE || s->batch->link == link))
            upright |= PI - fabs(s->state[i]) <= 0x1p-53 * fabs(state[i]);
    }
    return upright;
}

static pnd_status begin(search *s, size_t index, const chain_model *model, const double *state, pnd_error *error) {
    lane_set *c = &s->busy;
    if (!s->batch->one_model || !c->kernel) {
        s->plan = lane_plan_of(model, s->lanes, s->batch->draft);
        s->least_energy = s->batch->run_all ? -INFINITY : least_energy_to_flip(model, s->plan.shape, s->batch->link);
    }
    if (shape_switches(s->plan.shape) || s->plan.shape.method == METHOD_IMPLICIT) {
        s->times[index] = energy_of(model, state) < s->least_energy ? INFINITY : FLIP_DECLINED;
        return PND_OK;
    }
    const lane_kernel *kernel = lane_plan_kernel(&s->plan, state);
    if (!suits(c, kernel, &s->plan))
        TRY(change_kernel(s, kernel, model, error));
    if (take_state(s, model, state)) {
        s->times[index] = 0;
        return PND_OK;
    }

    lane_mask everyone = ~(lane_mask)0 >> (MAX_LANES - kernel->width);
    while (c->active == everyone)
        TRY(run_to_event(s, error));
    int lane = __builtin_ctz(~c->active);
    if (!s->batch->one_model)
        kernel->load(c->work, lane, model, s->plan.tolerance);
    kernel->put(c->work, c->group, lane, 0, s->state, s->normals);
    if (s->least_energy > -INFINITY && start_energy(s, model) < s->least_energy) {
        s->times[index] = INFINITY;
    } else {
        c->index[lane] = index;
        c->active |= (lane_mask)1 << lane;
    }
    return PND_OK;
}

static pnd_status search_all(search *s, pnd_error *error) {
    const flip_batch *batch = s->batch;
    for (size_t index = 0; index < batch->count; index++) {
        const double *state = NULL;
        const chain_model *model = batch->start(batch->context, index, &state);
        if (model && batch->link < model->links)
            TRY(begin(s, index, model, state, error));
        else
            s->times[index] = NAN;
        s->begun++;
        s->steps_to_report--;
        TRY(report(s, error));
    }
    return drain(s, error);
}

pnd_status chain_flip_times(const flip_batch *batch, double *times, pnd_error *error) {
    search s = {.batch = batch, .times = times, .lanes = batch->lanes};
    TRY(instructions_resolve(&s.lanes, error));
    pnd_status status = search_all(&s, error);
    release_kernel(&s);
    return status;
}

/* Turns a request's starts into models and states. */
typedef struct {
    const flip_request *request;
    chain_model *model;
    double *state;
    bool out_of_memory;
} scene_starts;

static pnd_status take_scene(scene_starts *starts, const pnd_scene *scene) {
    model_options plant = plant_options(scene);
    if (starts->model && starts->model->links == scene_int(scene, KEY_CHAIN_LINKS)) {
        TRY(chain_model_load(starts->model, scene, &plant, NULL));
    } else {
        free(starts->model);
        free(starts->state);
        starts->state = NULL;
        TRY(chain_model_create(scene, &plant, &starts->model, NULL));
        starts->state = malloc((size_t)starts->model->size * sizeof *starts->state);
    }
    if (!starts->state)
        return PND_NO_MEMORY;
    chain_start_state(scene, starts->state);
    return PND_OK;
}

static const chain_model *next_start(void *context, size_t index, const double **state) {
    scene_starts *starts = context;
    const flip_request *request = starts->request;
    pnd_status status = PND_BAD_SCENE;
    if (request->vary) {
        status = request->vary(request->context, index, starts->state) ? PND_OK : status;
    } else {
        const pnd_scene *scene = request->scene_at(request->context, index);
        status = scene ? take_scene(starts, scene) : status;
        starts->out_of_memory |= status == PND_NO_MEMORY;
    }
    *state = starts->state;
    return status == PND_OK ? starts->model : NULL;
}

pnd_status chain_flips_of_scenes(const flip_request *request, double *times, pnd_error *error) {
    scene_starts starts = {.request = request};
    flip_batch batch = {request->count, next_start,     &starts,        request->vary != NULL,
                        request->time,  request->angle, request->draft, .watcher = request->watcher};
    starts.out_of_memory = request->vary && take_scene(&starts, request->scene) != PND_OK;
    pnd_status status = starts.out_of_memory ? PND_OK : chain_flip_times(&batch, times, error);
    free(starts.model);
    free(starts.state);
    return starts.out_of_memory ? FAIL_NO_MEMORY(error) : status;
}
