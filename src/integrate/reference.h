/* A smooth system's reference motion: its own recurrence, in double-double numbers. That is a million times nearer the
 * truth than a run at full precision, and some fifty times slower. It is not followed through events. */
#pragma once

#include "system/motion.h"

reference_motion *smooth_reference_create(const system_motion *motion, const double *state);
