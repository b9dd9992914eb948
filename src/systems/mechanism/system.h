#pragma once

#include "system/system.h"

extern const system_info mechanism_system;
extern const actuator_ops mechanism_actuator;

/* As the descriptor has them. */
pnd_status mechanism_write_equations(const pnd_scene *scene, bool latex, text *out, pnd_error *error);
pnd_status mechanism_find_rest(const pnd_scene *scene, system_model *model, pnd_error *error);
pnd_status mechanism_check_pose(const system_model *model, bool goal, pnd_error *error);
