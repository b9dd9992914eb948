/* All that runs from one start: the scene's own trajectory, a ghost under another method, the copies of an ensemble,
 * and the twins that measure the horizon. The main trajectory leads and the others follow it. */
#pragma once

#include "analysis/chaos/horizon.h"
#include "lab/core/copy_trails.h"

#define GHOST_COLOUR 0 /* the ghost's colour, among the theme's */

/* When a tick's work must stop. */
typedef struct {
    const lab_host *host;
    double at; /* on the host's clock */
} deadline;

deadline deadline_in(const lab_host *host, double seconds);
bool deadline_passed(deadline limit);

typedef struct {
    bool film; /* nobody waits on it, so it may be slower and better */
    trajectory main, ghost;
    ensemble *copies;
    copy_trails copy_paths;
    double copies_size; /* of the largest, over the main trajectory's; at least 1 */
    pnd_error warning;  /* why the ghost or the copies are missing or have stopped, unless the status is PND_OK */
    horizon *twins;
    horizon_reading reading;
    bool measuring; /* twins have been asked for since the last change */
} trial;

/* `outside` is as for sim_create. After a failure there is nothing to free. */
pnd_status trial_start(trial *of, const lab_system *system, const pnd_scene *scene, law *outside, const lab_host *host,
                       pnd_error *error);
void trial_free(trial *of);

/* Goes on under another scene's values. A failure changes nothing. */
pnd_status trial_retune(trial *of, const pnd_scene *scene, law *outside, pnd_error *error);
void trial_clear_trails(trial *of);
/* Adds to one component of the state. */
void trial_shift(trial *of, int component, double amount);

/* Takes the main trajectory toward t. Gives PND_BUSY if the law is, and otherwise PND_OK, even short of t. */
pnd_status trial_lead(trial *of, double t, deadline limit);
/* Brings the ghost and the copies up to the main trajectory, and says whether they got there. */
bool trial_follow(trial *of, deadline limit);
bool trial_lags(const trial *of);
/* Updates `reading`. The first call after a start or a change must come before the trial moves on. */
void trial_measure_horizon(trial *of, deadline limit);

static inline double trial_time(const trial *of) {
    return of->main.sim ? sim_time(of->main.sim) : 0;
}
