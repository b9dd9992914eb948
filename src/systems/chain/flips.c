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
} crew;

typedef struct {
    const flip_batch *batch;
    double *times;
    lane_set lanes;
    lane_plan plan;
    double least_energy; /* J; with less, the watched links cannot flip */
    crew crew;
    double *state, *normals; /* as large as the crew needs */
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
        if (watched == FLIP_ANY_LINK || watched == i)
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

static void settle(search *s, lane_events events) {
    crew *c = &s->crew;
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
    s->steps_to_report = 1 + REPORT_WORK / (s->crew.shape.links + 1);
    size_t done = s->begun - (size_t)__builtin_popcount(s->crew.active);
    return watcher_report(s->batch->watcher, (double)done / (double)s->batch->count, error);
}

static pnd_status run_to_event(search *s, pnd_error *error) {
    crew *c = &s->crew;
    settle(s, c->kernel->seek(c->work, c->group, s->batch->time, s->batch->link, c->active, &s->steps_to_report));
    return report(s, error);
}

static pnd_status drain(search *s, pnd_error *error) {
    while (s->crew.active)
        TRY(run_to_event(s, error));
    return PND_OK;
}

static void dismiss(search *s) {
    free(s->crew.work);
    free(s->crew.group);
    free(s->state);
}

static bool suits(const crew *c, const lane_kernel *kernel, const lane_plan *plan) {
    chain_shape a = c->shape, b = plan->shape;
    return c->kernel == kernel && c->degree == plan->degree && a.links == b.links && a.cart == b.cart &&
           a.driven == b.driven && a.damped == b.damped && a.dragged == b.dragged && a.method == b.method;
}

/* Finishes the starts under way, and makes a crew for ones of another kind. Its idle lanes hang at rest. */
static pnd_status hire(search *s, const lane_kernel *kernel, const chain_model *model, pnd_error *error) {
    TRY(drain(s, error));
    dismiss(s);
    int count = model->size / 2;
    crew *c = &s->crew;
    *c = (crew){.kernel = kernel,
                .shape = s->plan.shape,
                .degree = s->plan.degree,
                .work = lanes_allocate(kernel->work_bytes(count)),
                .group = lanes_allocate(kernel->group_bytes(count))};
    s->state = calloc(2 * (size_t)model->size, sizeof *s->state);
    if (!c->work || !c->group || !s->state)
        return FAIL_NO_MEMORY(error);
    s->normals = s->state + model->size;
    kernel->open(c->work, count, c->degree);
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
        if (link >= 0 && (s->batch->link == FLIP_ANY_LINK || s->batch->link == link))
            upright |= PI - fabs(s->state[i]) <= 0x1p-53 * fabs(state[i]);
    }
    return upright;
}

static pnd_status begin(search *s, size_t index, const chain_model *model, const double *state, pnd_error *error) {
    crew *c = &s->crew;
    if (!s->batch->one_model || !c->kernel) {
        s->plan = lane_plan_of(model, s->lanes, s->batch->draft);
        s->least_energy = s->batch->run_all ? -INFINITY : least_energy_to_flip(model, s->plan.shape, s->batch->link);
    }
    const lane_kernel *kernel = lane_plan_kernel(&s->plan, state);
    if (!suits(c, kernel, &s->plan))
        TRY(hire(s, kernel, model, error));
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
    TRY(lanes_resolve(&s.lanes, error));
    pnd_status status = search_all(&s, error);
    dismiss(&s);
    return status;
}
