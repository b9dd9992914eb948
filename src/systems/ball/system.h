/* A ball in a room, as a system. */
#pragma once

#include "system/system.h"
#include "systems/ball/keys.h"
#include "systems/ball/motion.h"

extern const system_info ball_system;

/* For a model and a motion of that system. The model's ball has its room and its values, but no start. */
static inline const ball_motion *ball_of_model(const system_model *model) {
    return model->constants;
}
const ball_motion *ball_of_motion(const system_motion *motion);

/* It is followed for as long as it flies and bounces. */
reference_motion *ball_reference_create(const system_motion *motion, const double *state);
