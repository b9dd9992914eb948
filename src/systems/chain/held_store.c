/* Copies of a short chain as plain states, for steps with a held input. */
#include "base/parallel.h"
#include "integrate/smooth.h"
#include "systems/chain/held_kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A plain state rounds its angles at every step, which a tighter tolerance would show. */
#define LEAST_TOLERANCE 1e-12
#define SLICE 1.0 /* s, between looks at the steps that are left */

typedef struct {
    lane_store base;
    const held_kernel *kernel;
    const system_model *model;
    int count, groups;
    held_work *work[MAX_THREADS];
    double *states;
    double t[]; /* s, of each group */
} held_store;

static double *state_of(const held_store *self, int copy) {
    return self->states + (size_t)copy * self->model->size;
}

static size_t bytes_of(const held_store *self, int copies) {
    return (size_t)copies * self->model->size * sizeof *self->states;
}

static void destroy(lane_store *base) {
    held_store *self = (held_store *)base;
    for (int worker = 0; worker < MAX_THREADS; worker++)
        free(self->work[worker]);
    free(self->states);
    free(self);
}

static pnd_status place(lane_store *base, int copy, double t, const double *state, pnd_error *error) {
    (void)error;
    held_store *self = (held_store *)base;
    self->t[copy / HELD_GROUP] = t;
    memcpy(state_of(self, copy), state, bytes_of(self, 1));
    return PND_OK;
}

static void place_all(lane_store *base, double t, const double *states) {
    held_store *self = (held_store *)base;
    for (int group = 0; group < self->groups; group++)
        self->t[group] = t;
    memcpy(self->states, states, bytes_of(self, self->count));
}

static void read_state(lane_store *base, int copy, double t, double *state) {
    (void)t;
    const held_store *self = (held_store *)base;
    memcpy(state, state_of(self, copy), bytes_of(self, 1));
}

static void read_all(lane_store *base, double *states) {
    const held_store *self = (held_store *)base;
    memcpy(states, self->states, bytes_of(self, self->count));
}

static pnd_status advance(lane_store *base, int group, int worker, lane_goal *goal, pnd_error *error) {
    held_store *self = (held_store *)base;
    int first = group * HELD_GROUP, count = self->count - first < HELD_GROUP ? self->count - first : HELD_GROUP;
    for (double *t = &self->t[group]; *t < goal->t; goal->steps -= count) {
        if (goal->steps <= 0)
            return PND_BUSY;
        double end = fmin(*t + SLICE, goal->t);
        lane_fault fault;
        pnd_status status =
            self->kernel->advance(self->work[worker], count, state_of(self, first), goal->u, end - *t, &fault);
        if (status != PND_OK) {
            goal->failed = first + fault.lane;
            return status == PND_BLEW_UP ? failure_blew_up(self->model, *t + fault.t, error)
                                         : failure_stalled(self->model, *t + fault.t, fault.step, error);
        }
        *t = end;
    }
    return PND_OK;
}

static const lane_ops held_lane_ops = {held_store_create,   destroy, place, advance, read_state, .place_all = place_all,
                                       .read_all = read_all};

static const held_kernel *const KERNELS[INSTRUCTIONS_COUNT] = {
    [INSTRUCTIONS_BASELINE] = &held_kernel_baseline,
#ifdef X86_KERNELS
    [INSTRUCTIONS_AVX2] = &held_kernel_avx2,
    [INSTRUCTIONS_AVX512] = &held_kernel_avx512,
#endif
};

bool held_store_suits(const lane_request *request) {
    const system_model *model = request->models[0];
    return request->model_count == 1 && shape_is_short(chain_shape_of(chain_of(model))) && !model->driven &&
           model->size <= 2 * HELD_COORDINATES && model->solver.tolerance >= LEAST_TOLERANCE;
}

pnd_status held_store_create(const lane_request *request, lane_store **made, pnd_error *error) {
    int groups = (request->count + HELD_GROUP - 1) / HELD_GROUP;
    held_store *self = calloc(1, sizeof *self + (size_t)groups * sizeof *self->t);
    if (!self)
        return FAIL_NO_MEMORY(error);
    *self = (held_store){{&held_lane_ops, HELD_GROUP},
                         KERNELS[request->instructions],
                         request->models[0],
                         request->count,
                         .groups = groups};
    *made = &self->base;
    const chain_model *chain = chain_of(self->model);
    for (int worker = 0; worker < request->threads && worker < groups; worker++) {
        if (!(self->work[worker] = vector_memory(self->kernel->work_bytes(chain_shape_of(chain)))))
            return FAIL_NO_MEMORY(error);
        self->kernel->open(self->work[worker], chain);
    }
    self->states = malloc(bytes_of(self, self->count));
    return self->states ? PND_OK : FAIL_NO_MEMORY(error);
}
