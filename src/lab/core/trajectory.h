/* One trajectory and what the lab remembers of it. Samples are taken at times that the trajectory itself decides, so
 * the trail and the plots are the same whatever the frame rate. */
#pragma once

#include "analysis/chaos/section.h"
#include "lab/core/history.h"
#include "lab/core/trail.h"
#include "sim/sim.h"

struct lab_system;

/* All zero is no trajectory. */
typedef struct {
    const struct lab_system *system;
    pnd_sim *sim;
    pnd_error failure; /* why it has stopped, unless the status is PND_OK */
    trail path, impacts;
    history rows;
    section *cut;                /* NULL if the run has no section */
    trail crossings;             /* its points, on its usual axes */
    double size;                 /* m, of the scene */
    double memory;               /* s for which the trail is needed */
    double sampled, next_sample; /* s */
    double energy;               /* J, at the start or the latest change by hand */
    double camera;               /* m: where a following camera stood at the latest sample */
    double leftmost, rightmost;  /* m, that a cart has been */
    bool left_track;
} track;

/* `film` allows a far longer trail. */
pnd_status track_start(track *of, const struct lab_system *system, const pnd_scene *scene, law *outside, bool film,
                       pnd_error *error);
void track_free(track *of);

/* Call it after retuning or placing the sim. The section starts again, since it belongs to one energy and model. */
void track_resume(track *of);

/* Advances by one piece of the motion, not past t. Gives PND_BUSY, or a failure that it also keeps. */
pnd_status track_step(track *of, double t);

double track_energy(const track *of);

static inline bool track_moves(const track *of) {
    return of->sim && of->failure.status == PND_OK;
}
