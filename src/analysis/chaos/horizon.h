/* How long a run stays true. Full-precision twins run beside it, each started a rounding error away and so rounding
 * differently from then on. Their distance from the run shows the method's error, and their spread shows rounding's.
 * Errors are in rad (the worst angle), or in m (the distance) for a system without angles. */
#pragma once

#include "base/watcher.h"
#include "sim/sim.h"

#define HORIZON_SHARE 0.01 /* of a radian, or of the model's length, such as a room's size */

typedef struct {
    bool known;       /* false where the run cannot be judged; then ignore the rest */
    bool passed;      /* once set, nothing changes until a restart */
    double time;      /* s: the horizon if it is passed, and otherwise how far the run has been checked */
    double error;     /* a bound on the largest error from the (re)start up to `time` */
    double limit;     /* the error at which the horizon lies */
    const char *unit; /* "rad" or "m" */
} horizon_reading;

/* Following a live sim. */
typedef struct horizon horizon;

/* Starts from the sim's present time, state and scene, which count as exact. After sim_place, sim_retune or a reset,
 * free it and make another (for a chain that takes microseconds). A controlled run is judged only under pid or lqr and
 * from t = 0, since the twins need the law's memory. */
pnd_status horizon_create(pnd_sim *sim, horizon **made, pnd_error *error);
void horizon_free(horizon *tracker);

/* Compares the twins with the sim, which it does not change; once a frame is enough. Until the horizon is passed, that
 * takes two or three times the steps of a full-precision run, and they are counted off *budget. When the budget runs
 * out, the reading lags behind the sim and later calls catch up. */
horizon_reading horizon_follow(horizon *tracker, pnd_sim *sim, long *budget);

/* Judging a whole run from its scene. Where rounding sets the horizon and there is no law, it is checked against the
 * reference motion, which has twice the digits and starts from the numbers as they were typed. */
typedef struct {
    double time; /* s */
    /* Few twins, and a limited share of the run's own work: the reading may end short of `time` without being passed.
     * Laws other than pid and lqr are not judged. */
    bool quick;
    /* Makes an outside law, for the run and for each twin. The horizon frees them through `destroy`. */
    pnd_status (*make_law)(void *context, const pnd_scene *scene, law **made, pnd_error *error);
    /* Sees the bound as it grows, and then the error itself if that is measured too. */
    void (*trace)(void *context, bool measured, double t, double error);
    void *context;
    const watcher *watcher; /* like the two functions, it may be NULL */
} horizon_request;

pnd_status horizon_find(const pnd_scene *scene, const horizon_request *request, horizon_reading *reading,
                        pnd_error *error);
