/* How the copies of an ensemble differ: ensemble.key takes values across ensemble.spread, about the scene's own. */
#pragma once

#include "system/model.h"

typedef struct {
    key_ref key; /* an id of NULL is the first coordinate that is not a cart's */
    double spread;
    spacing_id spacing;
    int count;
} variation;

pnd_status variation_read(const pnd_scene *scene, variation *read, pnd_error *error);

/* Whether the copies need scenes of their own, rather than only starts. */
static inline bool variation_needs_scenes(const variation *of) {
    return of->key.id && !(of->key.id->roles & ROLE_START);
}

/* A copy's start, given the one in the middle. */
void variation_state(const variation *of, const system_model *model, const double *centre, int copy, double *state);

/* Makes `own`, which is a copy of the scene in the middle or another copy's, this copy's. */
pnd_status variation_scene(const variation *of, const pnd_scene *centre, int copy, pnd_scene *own, pnd_error *error);
