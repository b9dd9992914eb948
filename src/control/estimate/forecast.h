/* Looking ahead with a law's own model. */
#pragma once

#include "integrate/dynamics.h"

/* Moves `state` on by `time` with u held, using the motion and the equations as working space. The state has at most
 * REGULATOR_MAX_SIZE numbers. Unless NULL, `tangents` gets size + 1 vectors: the result's derivative by each state
 * variable, and then by u. `work` counts solver steps. False, leaving both spoilt, if the motion is too wild to follow.
 */
bool forecast_advance(system_motion *motion, dynamics *equations, double *state, double u, double time,
                      double *tangents, long *work);
/* The same from where the motion last ended, which saves placing it. */
bool forecast_extend(system_motion *motion, dynamics *equations, double *state, double u, double time, double *tangents,
                     long *work);
