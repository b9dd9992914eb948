/* The sweep that a scene's view.sweep keys ask for, with choices that suit the scene for those that it leaves open. */
#pragma once

#include "analysis/measure/sweep.h"
#include "lab/core/experiment.h"
#include "lab/core/swept_key.h"

/* These need a sim. */
key_ref sweep_setup_key(const experiment *of);
measure_choice sweep_setup_measure(const experiment *of);
sweep_request sweep_setup_request(const experiment *of);
/* The number in effect for view.sweep_from, _to, _skip or _time. */
double sweep_setup_number(const experiment *of, key_id id);

/* Whether its runs may stop to plan, which is slow. */
static inline bool sweep_setup_plans(const pnd_scene *scene) {
    return law_has(scene, LAW_ACTS) && !law_has(scene, LAW_IS_LINEAR);
}
