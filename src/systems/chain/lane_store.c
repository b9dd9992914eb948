/* Copies of a chain on the vector kernels. A copy is kept twice: at the start of its present step, from which it goes
 * on, and at the time last asked for, which is only read. So sampling never changes a trajectory. */
#include "base/parallel.h"
#include "integrate/smooth.h"
#include "systems/chain/held_kernel.h"
#include "systems/chain/system.h"
#include "systems/chain/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    lane_store base;
    const lane_kernel *kernel;
    system_model *const *models;
    int count, model_count;
    lane_work *work[MAX_THREADS];
    char *groups, *constants; /* the second only where copies have models of their own */
    size_t group_bytes, constants_bytes;
} chain_store;

/* Spare lanes in the last group repeat the last copy. */
static const system_model *model_of(const chain_store *self, int copy) {
    return self->models[copy < self->model_count ? copy : self->model_count - 1];
}

static lane_group *group_at(const chain_store *self, int group, bool sample) {
    return (lane_group *)(self->groups + (2 * (size_t)group + sample) * self->group_bytes);
}

static void destroy(lane_store *base) {
    chain_store *self = (chain_store *)base;
    for (int worker = 0; worker < MAX_THREADS; worker++)
        free(self->work[worker]);
    free(self->groups);
    free(self->constants);
    free(self);
}

/* One kernel has every term that any copy needs. */
static bool share_shape(const lane_request *request, chain_shape *shape) {
    solver_settings solver = request->models[0]->solver;
    for (int copy = 0; copy < request->model_count; copy++) {
        const chain_model *model = chain_of(request->models[copy]);
        chain_shape own = chain_shape_of(model);
        if (shape_switches(own) || own.joint != shape->joint || own.method != shape->method ||
            model->solver.step != solver.step || model->solver.tolerance != solver.tolerance)
            return false;
        shape->driven |= own.driven;
        shape->damped |= own.damped;
        shape->dragged |= own.dragged;
        shape->lopsided |= own.lopsided;
    }
    return true;
}

static const lane_kernel *choose_kernel(const lane_plan *plan, const lane_request *request) {
    if (!plan->pair || request->forced || request->model_count > 1)
        return plan->chain;
    const lane_kernel *kernel = plan->draft ? plan->draft : plan->pair;
    for (int copy = 0; copy < request->count && kernel != plan->chain; copy++) {
        double state[4];
        request->start(request->context, copy, state);
        const lane_kernel *needed = lane_plan_kernel(plan, state);
        if (needed != plan->draft)
            kernel = needed;
    }
    return kernel;
}

static void load_group(const chain_store *self, lane_work *work, int group, double tolerance) {
    for (int lane = 0; lane < self->base.width; lane++)
        self->kernel->load(work, lane, chain_of(model_of(self, group * self->base.width + lane)), tolerance);
}

static pnd_status equip(chain_store *self, const lane_plan *plan, int threads, pnd_error *error) {
    const lane_kernel *kernel = self->kernel;
    int groups = (self->count + kernel->width - 1) / kernel->width;
    self->group_bytes = kernel->group_bytes(plan->shape);
    if (!(self->groups = vector_memory(2 * (size_t)groups * self->group_bytes)))
        return FAIL_NO_MEMORY(error);
    for (int worker = 0; worker < threads && worker < groups; worker++) {
        if (!(self->work[worker] = vector_memory(kernel->work_bytes(plan->shape))))
            return FAIL_NO_MEMORY(error);
        kernel->open(self->work[worker], plan->shape, plan->degree);
        load_group(self, self->work[worker], 0, plan->tolerance);
    }
    if (self->model_count == 1)
        return PND_OK;
    self->constants_bytes = kernel->constants_bytes(plan->shape);
    if (!(self->constants = vector_memory((size_t)groups * self->constants_bytes)))
        return FAIL_NO_MEMORY(error);
    for (int group = 0; group < groups; group++) {
        load_group(self, self->work[0], group, plan->tolerance);
        kernel->save_constants(self->work[0], self->constants + (size_t)group * self->constants_bytes);
    }
    return PND_OK;
}

static pnd_status create(const lane_request *request, lane_store **made, pnd_error *error) {
    lane_plan plan = lane_plan_of(chain_of(request->models[0]), request->instructions, request->draft);
    if (!share_shape(request, &plan.shape))
        return PND_OK;
    if (request->held && held_store_suits(request))
        return held_store_create(request, made, error);
    chain_store *self = malloc(sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    const lane_kernel *kernel = choose_kernel(&plan, request);
    *self = (chain_store){
        {&chain_lane_ops, kernel->width}, kernel, request->models, request->count, .model_count = request->model_count};
    *made = &self->base;
    return equip(self, &plan, request->threads, error);
}

static pnd_status place(lane_store *base, int copy, double t, const double *state, pnd_error *error) {
    (void)error;
    const chain_store *self = (chain_store *)base;
    double normals[2 * MAX_LINKS];
    int group = copy / base->width, lane = copy % base->width;
    for (int end = copy == self->count - 1 ? base->width : lane + 1; lane < end; lane++)
        for (int sample = 0; sample < 2; sample++)
            self->kernel->put(self->work[0], group_at(self, group, sample), lane, t, state, normals);
    return PND_OK;
}

static pnd_status advance(lane_store *base, int group, int worker, lane_goal *goal, pnd_error *error) {
    const chain_store *self = (chain_store *)base;
    lane_group *start = group_at(self, group, false), *sample = group_at(self, group, true);
    if (self->constants)
        self->kernel->restore_constants(self->work[worker], self->constants + (size_t)group * self->constants_bytes);
    lane_fault fault;
    pnd_status status = self->kernel->advance(self->work[worker], start, sample, goal, &fault);
    if (status == PND_OK || status == PND_BUSY)
        return status;
    memcpy(sample, start, self->group_bytes);
    goal->failed = group * base->width + fault.lane;
    const system_model *model = model_of(self, goal->failed);
    return status == PND_BLEW_UP ? failure_blew_up(model, fault.t, error)
                                 : failure_stalled(model, fault.t, fault.step, error);
}

static void read_state(lane_store *base, int copy, double t, double *state) {
    (void)t;
    const chain_store *self = (chain_store *)base;
    double normals[2 * MAX_LINKS];
    self->kernel->get(self->work[0], group_at(self, copy / base->width, true), copy % base->width, state, normals);
}

static void read_points(lane_store *base, int first, int count, double t, double *points) {
    const chain_store *self = (chain_store *)base;
    double normals[2 * MAX_LINKS];
    for (int copy = first, group = first / base->width, lane = first % base->width; copy < first + count; copy++) {
        const chain_model *model = chain_of(model_of(self, copy));
        double cart_x = self->kernel->get(self->work[0], group_at(self, group, true), lane, NULL, normals);
        chain_walk walk = walk_from_base(model, t, cart_x, 0);
        walk_mark(&walk, 0, points);
        for (int i = 0; i < model->links; i++) {
            walk_link(&walk, i, normals[2 * i], normals[2 * i + 1], 0);
            walk_mark(&walk, i + 1, points);
        }
        points += 2 * (model->links + 1);
        lane = lane + 1 < base->width ? lane + 1 : 0;
        group += lane == 0;
    }
}

const lane_ops chain_lane_ops = {create, destroy, place, advance, read_state, .points = read_points};
