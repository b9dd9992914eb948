/* Chains and carts without a law, on the vector kernel. A copy is kept twice: at the start of its present step, from
 * which it goes on, and at the time last asked for, which is only read. So sampling never changes a trajectory. */
#include "analysis/ensemble_flock.h"

#include "base/parallel.h"
#include "sim/sim.h"
#include "systems/chain/failure.h"
#include "systems/chain/keys.h"
#include "systems/chain/lane_kernel.h"
#include "systems/chain/walk.h"

#include <stdlib.h>
#include <string.h>

#define MOST_LINKS_IN_ALL 10000000

typedef struct {
    flock base;
    chain_model *model;
    const lane_kernel *kernel;
    lane_work *work[MAX_THREADS];
    char *memory;
    size_t group_bytes;
    flock_origin origin; /* gives the first states to the bit, if it has a centre */
    pnd_sim *reader;     /* turns a state into a row */
    double *state, *normals;
} lane_copies;

static lane_group *group_at(const lane_copies *self, int group, bool sample) {
    return (lane_group *)(self->memory + (2 * (size_t)group + sample) * self->group_bytes);
}

static void destroy(flock *base) {
    lane_copies *self = (lane_copies *)base;
    for (int worker = 0; worker < MAX_THREADS; worker++)
        free(self->work[worker]);
    chain_model_free(self->model);
    pnd_sim_free(self->reader);
    free(self->memory);
    free(self->state);
    free(self);
}

/* One kernel must suit every copy. Spreading changes no rate, so only inherited states can differ in what they need. */
static const lane_kernel *choose_kernel(lane_copies *self, const lane_plan *plan, const flock_origin *origin) {
    const lane_kernel *kernel = plan->draft ? plan->draft : plan->pair ? plan->pair : plan->chain;
    for (int copy = 0; copy < (origin->from ? origin->count : 1) && kernel != plan->chain; copy++) {
        flock_origin_state(origin, copy, self->state);
        const lane_kernel *needed = lane_plan_kernel(plan, self->state);
        if (needed != plan->draft)
            kernel = needed;
    }
    return kernel;
}

static pnd_status equip(lane_copies *self, const flock_origin *origin, pnd_error *error) {
    lane_plan plan = lane_plan_of(self->model, origin->options->lanes, origin->options->draft);
    const lane_kernel *kernel = self->kernel = choose_kernel(self, &plan, origin);
    int coordinates = self->model->size / 2;
    self->base.batch = self->base.groups = (origin->count + kernel->width - 1) / kernel->width;
    self->group_bytes = kernel->group_bytes(coordinates);
    self->memory = lanes_allocate(2 * (size_t)self->base.groups * self->group_bytes);
    if (!self->memory)
        return FAIL_NO_MEMORY(error);
    for (int worker = 0; worker < origin->options->threads && worker < self->base.groups; worker++) {
        lane_work *work = self->work[worker] = lanes_allocate(kernel->work_bytes(coordinates));
        if (!work)
            return FAIL_NO_MEMORY(error);
        kernel->open(work, coordinates, plan.degree);
        for (int lane = 0; lane < kernel->width; lane++)
            kernel->load(work, lane, self->model, plan.tolerance);
    }
    return PND_OK;
}

/* Spare lanes in the last group repeat the last copy. */
static void fill(lane_copies *self, const flock_origin *origin) {
    int width = self->kernel->width;
    for (int group = 0; group < self->base.groups; group++) {
        for (int lane = 0; lane < width; lane++) {
            if (group * width + lane < origin->count)
                flock_origin_state(origin, group * width + lane, self->state);
            self->kernel->put(self->work[0], group_at(self, group, false), lane, origin->t, self->state, self->normals);
        }
        memcpy(group_at(self, group, true), group_at(self, group, false), self->group_bytes);
    }
}

static pnd_status create(const flock_origin *origin, flock **made, pnd_error *error) {
    int links = scene_int(origin->scene, KEY_CHAIN_LINKS);
    if ((double)origin->count * links > MOST_LINKS_IN_ALL)
        return FAIL(error, PND_TOO_LARGE, "ensemble.count is %d; with %d links it can be at most %d", origin->count,
                    links, MOST_LINKS_IN_ALL / links);
    lane_copies *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    self->base = (flock){.kind = &lane_flock, .step_cost = links, .point_count = links + 1, .t = origin->t};
    *made = &self->base;
    TRY(sim_create(origin->scene, NULL, &self->reader, error));
    size_t size = (size_t)origin->state_size;
    self->model = chain_model_clone(sim_chain_model(self->reader));
    self->state = calloc(3 * size, sizeof *self->state);
    if (!self->model || !self->state)
        return FAIL_NO_MEMORY(error);
    self->normals = self->state + size;
    if (!origin->from) {
        self->origin = *origin;
        self->origin.centre = memcpy(self->normals + size, origin->centre, size * sizeof *origin->centre);
    }
    TRY(equip(self, origin, error));
    fill(self, origin);
    return PND_OK;
}

static pnd_status advance(flock *base, int group, int worker, double t, long *steps, pnd_error *error) {
    const lane_copies *self = (lane_copies *)base;
    lane_group *start = group_at(self, group, false), *sample = group_at(self, group, true);
    lane_fault fault;
    pnd_status status = self->kernel->advance(self->work[worker], start, sample, t, steps, &fault);
    if (status == PND_OK || status == PND_BUSY)
        return status;
    memcpy(sample, start, self->group_bytes);
    return blame_copy(group * self->kernel->width + fault.lane,
                      status == PND_BLEW_UP ? failure_blew_up(self->model, fault.t, error)
                                            : failure_stalled(self->model, fault.t, fault.step, error),
                      error);
}

static double read_lane(lane_copies *self, int copy, double *state) {
    int width = self->kernel->width;
    return self->kernel->get(self->work[0], group_at(self, copy / width, true), copy % width, state, self->normals);
}

static void read_state(flock *base, int copy, double *state) {
    lane_copies *self = (lane_copies *)base;
    if (self->origin.centre && base->t == self->origin.t)
        flock_origin_state(&self->origin, copy, state);
    else
        read_lane(self, copy, state);
}

static void read_row(flock *base, int copy, double *row) {
    lane_copies *self = (lane_copies *)base;
    read_state(base, copy, self->state);
    sim_restart(self->reader, base->t, self->state, NULL);
    memcpy(row, pnd_sim_row(self->reader), (size_t)pnd_sim_column_count(self->reader) * sizeof *row);
}

static void read_points(flock *base, int copy, double *points) {
    lane_copies *self = (lane_copies *)base;
    chain_walk walk = walk_from_base(self->model, base->t, read_lane(self, copy, NULL), 0);
    walk_mark(&walk, 0, points);
    for (int i = 0; i < self->model->links; i++) {
        walk_link(&walk, i, self->normals[2 * i], self->normals[2 * i + 1], 0);
        walk_mark(&walk, i + 1, points);
    }
}

const flock_kind lane_flock = {create, destroy, advance, read_state, read_row, read_points, NULL};
