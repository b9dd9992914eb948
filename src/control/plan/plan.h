/* A planned motion with the feedback that keeps a rig on it, and forecasts of how it will end. */
#pragma once

#include "control/plan/rig.h"

#define PLAN_MAX_KNOTS 1000

typedef struct {
    int knots; /* u is held from each to the next; there is one more state */
    double states[(PLAN_MAX_KNOTS + 1) * RIG_MAX_SIZE];
    double inputs[PLAN_MAX_KNOTS];
    double gains[PLAN_MAX_KNOTS * RIG_MAX_SIZE];
} swing_plan;

void plan_copy(const rig *of, const swing_plan *from, swing_plan *to);

/* The u at a knot, unclipped. `distance` gets how far the state is from the plan. */
double plan_follow(const rig *of, const swing_plan *plan, int knot, const double *state, double *distance);

/* Whether the rig stays on its track and ends up balanced, if it follows the plan from `knot` and then holds upright.
 * With no plan it holds from the start. */
bool plan_succeeds(rig *of, const swing_plan *plan, int knot, const double *start);
