/* A start that is an unstable equilibrium, which only rounding tips over. */
#pragma once

#include "base/watcher.h"
#include "sim/sim.h"

typedef struct {
    const double *start; /* the state at t = 0, while the motion is still poised there; otherwise NULL */
    double tipped_at;    /* s, when rounding alone had moved it off; or infinity */
} poise;

/* `start` must outlive the poise. */
pnd_status poise_begin(poise *self, const system_model *model, const double *start, pnd_error *error);
/* Call it after each step. */
void poise_watch(poise *self, pnd_sim *sim);

/* Runs a scene for `time` or until it is no longer poised. One with a law, or whose run fails, is never tipped. */
pnd_status poise_try(const pnd_scene *scene, double time, const watcher *progress, bool *tipped, pnd_error *error);
