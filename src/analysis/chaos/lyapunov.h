/* Lyapunov exponents (1/s), from tangent vectors carried along a run and kept orthonormal. A direction that the motion
 * flattens outright, as a ball's coming to rest does, has the exponent -INFINITY.
 * Under a law they are the closed loop's. The swingup law counts only from when it begins to balance. */
#pragma once

#include "sim/lockstep.h"

#define LYAPUNOV_MIN_TIME 1e-6     /* s */
#define LYAPUNOV_MAX_NUMBERS 50000 /* exponents times state variables: all of them for 110 links */

/* Refuses a scene whose exponents cannot be found, and says why. */
pnd_status lyapunov_check_scene(const pnd_scene *scene, pnd_error *error);

/* The largest exponent alone, over `time` s that follow `skip` s, a slice of work at a time. `outside` is as for
 * sim_create, and `progress`, which hears only from a law that plans, may be NULL. */
typedef struct lyapunov_run lyapunov_run;
pnd_status lyapunov_open(const pnd_scene *scene, law *outside, double skip, double time, const watcher *progress,
                         lyapunov_run **made, pnd_error *error);
/* Gives the exponent and its standard error, or PND_BUSY once *budget is spent, as measurement_advance does. */
pnd_status lyapunov_advance(lyapunov_run *run, long *budget, double *exponent, double *uncertainty, pnd_error *error);
void lyapunov_take_seat(lyapunov_run *run, lane_seat seat);
double lyapunov_time(const lyapunov_run *run);
void lyapunov_close(lyapunov_run *run); /* may be NULL */

#define LYAPUNOV_BLOCKS 256

typedef struct {
    int count, size;     /* exponents found, and state variables */
    double began;        /* s, when the averaging started */
    double tipped_at;    /* s, when rounding alone had moved it off an equilibrium that it started in; or infinity */
    double *exponents;   /* descending */
    double *uncertainty; /* one standard error each, from how the estimates vary along the run */
    double *history;     /* LYAPUNOV_BLOCKS rows of `count`: the estimates after each equal share of the time */
} lyapunov_spectrum;

/* The `count` largest exponents, or all if it is 0, over `time` s that follow `skip` s. Free the spectrum whatever
 * the result. */
pnd_status lyapunov_find(const pnd_scene *scene, law *outside, double skip, double time, int count,
                         const watcher *progress, lyapunov_spectrum *spectrum, pnd_error *error);
void lyapunov_free(lyapunov_spectrum *spectrum);
