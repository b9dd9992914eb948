/* The motion of any smooth system: Taylor, implicit or fixed steps, each cut short by the first event in it. It has
 * the same bits on every platform, and only creating it, or first carrying tangents, allocates. */
#pragma once

#include "integrate/recurrence.h"

extern const motion_ops smooth_motion_ops;

/* Starts as motion_place does, from an augmented state that a step has left, so that it goes on with the same bits. */
void smooth_motion_resume(system_motion *motion, double t, const double *augmented);

/* If friction, not the motion itself, is what keeps the steps very short: the key to lower. Otherwise NULL, as it is
 * for a system that is not smooth. */
const char *motion_stiff_key(const system_motion *motion);

/* Why a run stopped at time t. `step` is the length (s) of the last one tried. */
pnd_status failure_blew_up(const system_model *model, double t, pnd_error *error);
pnd_status failure_stalled(const system_model *model, double t, double step, pnd_error *error);
