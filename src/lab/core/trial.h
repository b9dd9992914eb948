/* All that runs from one start: the scene's own trajectory, a ghost under another method, the copies of an ensemble,
 * and the twins that measure the horizon. The main track leads and the others follow it. */
#pragma once

#include "analysis/chaos/horizon.h"
#include "lab/core/trajectory.h"
#include "lab/lab.h"
#include "sim/ensemble.h"

#define GHOST_SERIES 0 /* the ghost's colour, among the theme's */

/* When a tick's work must stop. */
typedef struct {
    const lab_host *host;
    double at; /* on the host's clock */
} deadline;

deadline deadline_in(const lab_host *host, double seconds);
bool deadline_passed(deadline limit);

typedef struct {
    bool film; /* nobody waits on it, so it may be slower and better */
    track main, ghost;
    ensemble *copies;
    pnd_error aside; /* why the ghost or the copies are missing or have stopped, unless the status is PND_OK */
    horizon *twins;
    horizon_reading reading;
    bool judging; /* twins have been asked for since the last change */
} run;

/* `outside` is as for sim_create. After a failure there is nothing to free. */
pnd_status run_start(run *of, const struct lab_system *system, const pnd_scene *scene, law *outside,
                     const lab_host *host, pnd_error *error);
void run_free(run *of);

/* Goes on under another scene's values. A failure changes nothing. */
pnd_status run_retune(run *of, const pnd_scene *scene, law *outside, pnd_error *error);
/* Adds to one component of the state. `room` has the size of a state. */
void run_shift(run *of, int component, double amount, double *room);

/* Takes the main track toward t. Gives PND_BUSY if the law is, and otherwise PND_OK, even short of t. */
pnd_status run_lead(run *of, double t, deadline limit);
/* Brings the ghost and the copies up to the main track, and says whether they got there. */
bool run_follow(run *of, deadline limit);
bool run_lags(const run *of);
/* Updates `reading`. The first call after a start or a change must come before the run moves on. */
void run_judge(run *of, deadline limit);
