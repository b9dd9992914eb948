/* The ways in which an ensemble holds its copies. A flock advances in groups that share nothing. */
#pragma once

#include "sim/ensemble.h"

typedef struct flock flock;

/* Where a flock's copies come from: the states of another flock, or else spread about one state. */
typedef struct {
    const pnd_scene *scene;
    const ensemble_options *options; /* with threads and lanes resolved */
    int count, state_size;
    double t;
    flock *from;
    const double *centre;
    int spread_index; /* the component that differs */
    double spread;
} flock_origin;

void flock_origin_state(const flock_origin *origin, int copy, double *state);

typedef struct {
    /* Sets `made` as soon as there is anything to destroy, even if it then fails. */
    pnd_status (*create)(const flock_origin *origin, flock **made, pnd_error *error);
    void (*destroy)(flock *self);
    /* Gives PND_BUSY if *steps runs out (it is counted down) or a law is busy. A failure names the copy. */
    pnd_status (*advance)(flock *self, int group, int worker, double t, long *steps, pnd_error *error);
    void (*state)(flock *self, int copy, double *state);
    void (*row)(flock *self, int copy, double *row);
    void (*points)(flock *self, int copy, double *points);
    /* For a flock with a memory beyond its states: takes the origin's states or, if `from` is itself, its scene. */
    pnd_status (*renew)(flock *self, const flock_origin *origin, pnd_error *error);
} flock_kind;

/* A flock's own struct begins with this one. */
struct flock {
    const flock_kind *kind;
    int groups;
    int batch;       /* how many groups to advance between looks at the budget */
    int step_cost;   /* of a group, in the budget's units */
    int point_count; /* a copy */
    double t;        /* s; where the copies are read */
};

extern const flock_kind lane_flock, ball_flock, sim_flock;

static inline pnd_status blame_copy(int copy, pnd_status status, pnd_error *error) {
    if (status != PND_OK && status != PND_BUSY)
        error_prefix(error, "copy %d: ", copy);
    return status;
}
