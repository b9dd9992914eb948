/* Channels that measure where a body is, and not a state variable. */
#pragma once

#include "fit/estimate/problem.h"

/* Writes what each channel would read, without its offset. */
void channels_read(const recording *data, const system_model *model, double t, const double *augmented,
                   double *readings);

/* Moves the coordinates that no channel measures, and sets their rates, so that the bodies' channels read `values` and
 * change at `slopes`. */
void state_match_bodies(const fit_problem *fit, double t, const double *values, const double *slopes, double *state);
