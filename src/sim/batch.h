/* Many copies of one system, each with its own state, model and u. They run on the system's vector kernels if it has
 * any, and on threads that last as long as the batch. No copy depends on the threads. */
#pragma once

#include "base/parallel.h"
#include "scene/options.h"
#include "system/system.h"

typedef struct {
    lane_store *store;
    system_model **models; /* one for each copy, or one for all */
    int count, model_count, groups;
    double t;  /* s; where the copies are read. The caller sets it once every group is there */
    double *u; /* for each copy; NULL unless the batch is forced */
    thread_pool *pool;
    double *augmented;
} batch;

/* Places the copies at time t, and shares the models. Close the batch whatever the result. */
pnd_status batch_open(batch *self, const lane_request *request, double t, pnd_error *error);
void batch_close(batch *self);

/* What the public calls that make copies ask of their arguments. */
pnd_status batch_check_request(const pnd_scene *scene, size_t count, const pnd_options *options, const char *call,
                               int *threads, pnd_error *error);

/* Refuses more copies than memory should be asked to hold. `name` is for the message. */
pnd_status batch_check_count(const system_model *model, int count, const char *name, pnd_error *error);

/* These refuse a state or a u that a sim would, and name the copy. NULL stands for no u. */
pnd_status batch_check_states(const batch *self, int first, int count, const double *states, pnd_error *error);
pnd_status batch_check_actions(const batch *self, const double *u, pnd_error *error);

static inline const system_model *batch_model(const batch *self, int copy) {
    return self->models[self->model_count > 1 ? copy : 0];
}

/* For a forced batch: replaces a copy's state at the present time. */
pnd_status batch_place(batch *self, int copy, const double *state, pnd_error *error);

/* Puts every copy at time t. A failure leaves them at different times. */
pnd_status batch_place_all(batch *self, double t, const double *states, pnd_error *error);
/* The states of `count` copies from `first`, at the present time. */
void batch_states(const batch *self, int first, int count, double *states);

/* Any thread may read a state. */
static inline void batch_state(const batch *self, int copy, double t, double *state) {
    self->store->ops->read(self->store, copy, t, state);
}
/* The time, and then the model's columns for a state. */
void batch_row(batch *self, int copy, const double *state, double *row);

/* Takes one group to t with its u held. No step passes `limit`. Gives PND_BUSY if *steps runs out (it is counted down).
 */
pnd_status batch_advance_group(batch *self, int group, int worker, double t, double limit, long *steps,
                               pnd_error *error);

/* Puts "copy N: " in front of a failure. */
pnd_status blame_copy(int copy, pnd_status status, pnd_error *error);

/* Work on a run of groups, each of which may take so many steps. A job that gives PND_BUSY with steps left is waiting
 * for a law. */
typedef struct {
    pnd_status (*job)(void *context, int group, int worker, long *steps, pnd_error *error);
    void *context;
    int first, count;
    long allowance;
    int threads;
} batch_work;

typedef struct {
    long steps;      /* in all */
    long most_steps; /* of one group */
    bool waiting;
} batch_tally;

/* How many threads are worth waking to take every copy on by dt (s), up to `most`. */
int batch_threads_for(const batch *self, double dt, int most);

/* Gives PND_BUSY if any group falls short, or the failure of the first that fails. */
pnd_status batch_run(batch *self, const batch_work *work, batch_tally *tally, pnd_error *error);

/* The lanes of a system that has none: one motion to a group. */
extern const lane_ops motion_lane_ops;
