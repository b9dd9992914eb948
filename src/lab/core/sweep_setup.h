/* The sweep that a scene's view.sweep keys ask for, with choices that suit the scene for those that it leaves open. */
#pragma once

#include "analysis/measure/sweep.h"
#include "lab/core/experiment.h"
#include "scene/instrument_keys.h"

/* These need a sim. */
key_ref sweep_setup_key(const experiment *of);
measure_choice sweep_setup_measure(const experiment *of);
sweep_request sweep_setup_request(const experiment *of);
/* The number in effect for view.sweep_from, _to, _skip or _time. */
double sweep_setup_number(const experiment *of, key_id id);

/* Reads view.sweep_key, which is not empty, and refuses one that a sweep cannot vary. */
pnd_status sweep_setup_find_key(const pnd_scene *scene, key_ref *key, pnd_error *error);

static inline void sweep_setup_forget_range(pnd_scene *scene) {
    scene_unset(scene, KEY_VIEW_SWEEP_FROM);
    scene_unset(scene, KEY_VIEW_SWEEP_TO);
}

/* Whether its runs may stop to plan, which is slow. */
static inline bool sweep_setup_plans(const pnd_scene *scene) {
    return law_has(scene, LAW_ACTS) && !law_has(scene, LAW_IS_LINEAR);
}

static inline bool sweep_can_vary(key_id id) {
    return key_is_numeric(id) && id->roles & (ROLE_MOTION | ROLE_START);
}
