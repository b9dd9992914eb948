/* A sweep: some measures of a scene at evenly spaced values of one key, or of the energy. */
#pragma once

#include "analysis/measure/measures.h"
#include "analysis/measure/run_queue.h"

#define SWEEP_MAX_VALUES 100000
#define SWEEP_MAX_ORBITS 1000
#define SWEEP_MAX_RUNS 1000000

typedef struct {
    const pnd_scene *scene;
    key_ref key; /* an id of NULL stands for the energy (J), with starts drawn as a section's are */
    double low, high;
    int count;  /* of values, both ends included */
    int orbits; /* starts at each energy, whose measures are averaged; 1 for a key */
    bool carry; /* each value starts where the last one ended, in step with the drive */
    measure_plan plan;

    /* Makes an outside law for one thread, which the sweep then owns. Without it, a scene that needs one is refused. */
    pnd_status (*make_law)(void *context, const pnd_scene *scene, law **made, pnd_error *error);
    void *law_context;
} sweep_request;

typedef struct sweep sweep;

/* Checks the request, and copies it with its scene. Close the sweep whatever the result. */
pnd_status sweep_open(const sweep_request *request, sweep **made, pnd_error *error);
void sweep_close(sweep *self); /* may be NULL */

/* Either of these does the work, with the same results. A value whose scene is impossible or whose run fails gets NaN,
 * and only if all do is that an error. The first works through the values in order on the caller's thread, and gives
 * PND_BUSY once *budget is spent, as measurement_advance does. */
pnd_status sweep_advance(sweep *self, long *budget, pnd_error *error);
pnd_status sweep_run(sweep *self, int threads, const watcher *progress, pnd_error *error);

/* How many values, from the first, are done. */
int sweep_done(const sweep *self);
double sweep_value(const sweep *self, int index);
/* One measure there. With several orbits, its error is that of their mean. */
measured sweep_result(const sweep *self, int index, int measure);
/* The plan, with its column's name; and a measure's unit. */
const measure_plan *sweep_plan(const sweep *self);
const char *sweep_unit(const sweep *self, int measure);
/* Among the runs, of which each value has `orbits`. The cause names the value. */
const run_failures *sweep_failures(const sweep *self);
