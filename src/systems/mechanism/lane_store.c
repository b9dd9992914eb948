/* Copies of a mechanism on the vector kernels. A copy whose step the kernel declines goes on as a motion of its own,
 * with the same bits, until it is placed again. */
#include "base/parallel.h"
#include "integrate/smooth.h"
#include "integrate/step_size.h"
#include "systems/mechanism/lane_kernel.h"

#include <math.h>
#include <stdlib.h>

static const mechanism_kernel *const KERNELS[INSTRUCTIONS_COUNT] = {
    [INSTRUCTIONS_BASELINE] = &mechanism_kernel_baseline,
#ifdef X86_KERNELS
    [INSTRUCTIONS_AVX2] = &mechanism_kernel_avx2,
    [INSTRUCTIONS_AVX512] = &mechanism_kernel_avx512,
#endif
};

typedef struct {
    lane_store base;
    const mechanism_kernel *kernel;
    lane_shape shape;
    system_model *const *models;
    int count, model_count;
    double *groups;
    void *slots[MAX_THREADS];
    system_motion *motions[]; /* of the copies that have left their lanes */
} mechanism_store;

static const system_model *model_of(const mechanism_store *self, int copy) {
    return self->models[copy < self->model_count ? copy : self->model_count - 1];
}

static double *group_at(const mechanism_store *self, int group) {
    return self->groups + (size_t)group * self->shape.at.size * self->base.width;
}

static double *number_of(const mechanism_store *self, int copy, int index) {
    return group_at(self, copy / self->base.width) + index * self->base.width + copy % self->base.width;
}

static void destroy(lane_store *base) {
    mechanism_store *self = (mechanism_store *)base;
    for (int copy = 0; copy < self->count; copy++)
        motion_free(self->motions[copy]);
    for (int worker = 0; worker < MAX_THREADS; worker++)
        free(self->slots[worker]);
    free(self->groups);
    free(self);
}

/* Modes change too often for lanes to keep together. */
static bool can_share(const lane_request *request) {
    const system_model *first = request->models[0];
    for (int i = 0; i < request->model_count; i++) {
        const system_model *model = request->models[i];
        if (model->solver.method != METHOD_TAYLOR || model->solver.tolerance != first->solver.tolerance ||
            !mechanisms_are_alike(mechanism_of(model)->compiled, mechanism_of(first)->compiled))
            return false;
    }
    return tape_of(first)->mode_count == 0 && !request->own_clocks;
}

static lane_shape shape_of(const lane_request *request) {
    const system_model *model = request->models[0];
    int count = model->size / 2, params = mechanism_of(model)->param_count;
    group_layout at = {.end = 0, .excess = 1, .begin = 2, .last = 3};
    at.terms = at.last + 3 * count;
    at.sample = at.terms + count * (SERIES_TERMS + 1);
    at.params = at.sample + 2 * count;
    at.size = at.params + params;
    return (lane_shape){tape_of(model),          count, params, degree_for(model->solver.tolerance),
                        model->solver.tolerance, at};
}

static pnd_status create(const lane_request *request, lane_store **made, pnd_error *error) {
    if (!can_share(request))
        return PND_OK;
    mechanism_store *self = calloc(1, sizeof *self + (size_t)request->count * sizeof(system_motion *));
    if (!self)
        return FAIL_NO_MEMORY(error);
    const mechanism_kernel *kernel = KERNELS[request->instructions];
    *self = (mechanism_store){
        {&mechanism_lane_ops, kernel->width}, kernel, shape_of(request), request->models, request->count,
        .model_count = request->model_count};
    *made = &self->base;
    int groups = (self->count + kernel->width - 1) / kernel->width;
    size_t vector_bytes = (size_t)kernel->width * sizeof(double);
    if (!(self->groups = vector_memory((size_t)groups * self->shape.at.size * vector_bytes)))
        return FAIL_NO_MEMORY(error);
    for (int copy = 0; copy < groups * kernel->width; copy++)
        for (int i = 0; i < self->shape.param_count; i++)
            *number_of(self, copy, self->shape.at.params + i) = mechanism_of(model_of(self, copy))->params[i];
    for (int worker = 0; worker < request->threads && worker < groups; worker++) {
        if (!(self->slots[worker] = vector_memory((size_t)self->shape.tape->first.slot_count * vector_bytes)))
            return FAIL_NO_MEMORY(error);
        kernel->load(&self->shape, self->groups, self->slots[worker]);
    }
    return PND_OK;
}

static pnd_status place(lane_store *base, int copy, double t, const double *state, pnd_error *error) {
    (void)error;
    mechanism_store *self = (mechanism_store *)base;
    const group_layout *at = &self->shape.at;
    int size = 2 * self->shape.count;
    motion_free(self->motions[copy]);
    self->motions[copy] = NULL;
    *number_of(self, copy, at->begin) = *number_of(self, copy, at->end) = t;
    *number_of(self, copy, at->excess) = 0;
    for (int i = 0; i < size; i++) {
        *number_of(self, copy, at->last + i) = *number_of(self, copy, at->sample + i) = state[i];
        *number_of(self, copy, at->last + size + i / 2) = 0;
    }
    return PND_OK;
}

static pnd_status leave_lane(mechanism_store *self, int copy, pnd_error *error) {
    double augmented[3 * MAX_COORDINATES];
    for (int i = 0; i < 3 * self->shape.count; i++)
        augmented[i] = *number_of(self, copy, self->shape.at.last + i);
    if (!(self->motions[copy] = motion_create(model_of(self, copy))))
        return FAIL_NO_MEMORY(error);
    smooth_motion_resume(self->motions[copy], *number_of(self, copy, self->shape.at.end), augmented);
    return PND_OK;
}

static pnd_status advance_lanes(mechanism_store *self, int group, void *slots, lane_goal *goal, pnd_error *error) {
    int width = self->base.width, first = group * width,
        count = self->count - first < width ? self->count - first : width;
    double *memory = group_at(self, group);
    for (bool loaded = self->model_count == 1;; loaded = true) {
        uint32_t wanted = 0;
        for (int lane = 0; lane < count; lane++)
            wanted |= (uint32_t)(!self->motions[first + lane] && memory[self->shape.at.end * width + lane] < goal->t)
                      << lane;
        if (!wanted)
            return PND_OK;
        if (goal->steps <= 0)
            return PND_BUSY;
        goal->steps--;
        if (!loaded)
            self->kernel->load(&self->shape, memory, slots);
        for (uint32_t left = self->kernel->step(&self->shape, memory, slots, wanted, goal); left; left &= left - 1)
            TRY(leave_lane(self, goal->failed = first + __builtin_ctz(left), error));
    }
}

static pnd_status advance(lane_store *base, int group, int worker, lane_goal *goal, pnd_error *error) {
    mechanism_store *self = (mechanism_store *)base;
    int first = group * base->width, end = first + base->width < self->count ? first + base->width : self->count;
    TRY(advance_lanes(self, group, self->slots[worker], goal, error));
    for (int copy = first; copy < end; copy++) {
        system_motion *motion = self->motions[goal->failed = copy];
        while (motion &&
               (motion->end < goal->t || (motion->ends_in_event && motion->end == goal->t && goal->t < goal->limit))) {
            if (goal->steps <= 0)
                return PND_BUSY;
            goal->steps--;
            TRY(motion_step(motion, goal->u ? goal->u[copy - first] : 0, goal->limit, error));
        }
    }
    self->kernel->sample(&self->shape, group_at(self, group), goal->t);
    for (int copy = first; copy < end; copy++)
        for (int i = 0; self->motions[copy] && i < 2 * self->shape.count; i++)
            *number_of(self, copy, self->shape.at.sample + i) = motion_read(self->motions[copy], goal->t)[i];
    return PND_OK;
}

static void read_state(lane_store *base, int copy, double t, double *state) {
    (void)t;
    const mechanism_store *self = (mechanism_store *)base;
    const double *sample = number_of(self, copy, self->shape.at.sample);
    for (int i = 0; i < 2 * self->shape.count; i++)
        state[i] = sample[i * base->width];
}

static void read_points(lane_store *base, int first, int count, double t, double *points) {
    for (int copy = first; copy < first + count; copy++) {
        const system_model *model = model_of((mechanism_store *)base, copy);
        double state[2 * MAX_COORDINATES];
        read_state(base, copy, t, state);
        model->system->points(model, t, state, points);
        points += 2 * model->point_count;
    }
}

const lane_ops mechanism_lane_ops = {create, destroy, place, advance, read_state, .points = read_points};
