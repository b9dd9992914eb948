/* The search for a swing-up: trajectory optimisation from one seeded guess after another, each result tried out in
 * simulation before it is trusted. What it finds depends only on the rig and the start. */
#pragma once

#include "control/plan/plan.h"

typedef struct planner planner;

/* A `robust` planner looks for longer for a plan that survives errors in the model. NULL when out of memory. */
planner *planner_create(bool robust);
planner *planner_clone(const planner *search);
void planner_free(planner *search);
/* Call it when the rig has changed. The last plan found stays readable. */
void planner_forget(planner *search);

/* Works for a few milliseconds on a plan from `start`, giving PND_BUSY until it has one or gives up with
 * PND_NO_SOLUTION. A search that is not `thorough` gives up sooner. Asking the same again costs nothing. */
pnd_status planner_seek(planner *search, rig *of, const double *start, bool thorough, pnd_error *error);
const swing_plan *planner_result(const planner *search);
