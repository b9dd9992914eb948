/* Trajectory optimisation by the iterative linear-quadratic regulator, a little at a time. The cost is effort and
 * speed, steep penalties near control.limit and cart.track, and a weight on missing upright at the end. */
#pragma once

#include "control/plan/plan.h"

/* A backward pass under way: the cost to go from `knot`, as a quadratic in the state's offset from the plan. */
typedef struct {
    int knot;
    double slope[RIG_MAX_SIZE], curvature[RIG_MAX_SIZE * RIG_MAX_SIZE];
} cost_to_go;

typedef struct {
    double goal;         /* m, where the cart should end */
    double ending;       /* the weight on missing upright */
    double limit_weight; /* the weight on nearing the limit or the track's end */
    double free_share;   /* the share of each that is free of that penalty; feedback needs the rest */
    double speed_weight; /* the weight on speed */
} ilqr_aims;

typedef struct {
    swing_plan path, trial;
    double feedforward[PLAN_MAX_KNOTS]; /* the change of u that the last backward pass asks for */
    ilqr_aims aims;
    double cost;
    double expected_saving; /* the fall in cost that the full feedforward should bring */
    double step_length;     /* the share of them to try next */
    double regularisation;  /* Levenberg-Marquardt damping */
    int iterations;
    cost_to_go ahead;
} ilqr;

/* Runs path.inputs from `start` over path.knots, to fill in the states. False if the motion is too wild. */
bool ilqr_guess(ilqr *search, rig *of, const double *start);
/* Begins to improve the path toward new aims. */
void ilqr_aim(ilqr *search, const rig *of, ilqr_aims aims);
/* Does under a millisecond of work. False once the path has stopped improving. */
bool ilqr_improve(ilqr *search, rig *of);
/* How far the path ends from upright, as rig_distance. */
double ilqr_miss(const ilqr *search, const rig *of);

/* Time-varying LQR: replaces the path's gains with ones for following it. `ending` is the cost matrix of the regulator
 * that takes over, for the same weights. Call ilqr_track until it gives false. */
void ilqr_begin_tracking(ilqr *search, const rig *of, const double *ending);
bool ilqr_track(ilqr *search, rig *of, const regulator_weights *weights);
