/* The constants of step control, shared by single trajectories, tangents and lanes. */
#pragma once

#include "systems/chain/motion.h"

#define LEAST_DEGREE 4
#define LONGEST_STEP 1.0 /* s; only rest and very slow motion reach it */
#define MOST_DEBT 300    /* steps ahead of CHAIN_MAX_STEPS_PER_SECOND */

/* The share of the tolerance that a series' last terms may take. Rates are its derivative, so they err more. */
#define TOLERANCE_SHARE 0.125

#define DRAFT_DEGREE 8
#define DRAFT_TOLERANCE 2e-6

static const double stepping_inverse[CHAIN_MAX_DEGREE + 1] = {
    0,        1,        1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,  1.0 / 8,  1.0 / 9, 1.0 / 10,
    1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15, 1.0 / 16, 1.0 / 17, 1.0 / 18, 1.0 / 19, 1.0 / 20};

/* The cheapest degree gains a factor of about e² with each term. */
static inline int degree_for(double tolerance) {
    int degree = LEAST_DEGREE;
    double reached = 0.02;
    while (reached > tolerance && degree < CHAIN_MAX_DEGREE) {
        reached *= 0.125;
        degree++;
    }
    return degree;
}

/* Past this a run has blown up. For a fixed-step method, that is thousands of turns in one step. */
static inline double fastest_sane_rate(const chain_model *model) {
    return model->method == METHOD_TAYLOR ? 1e100 : 1e4 / model->step;
}

/* Which terms of the equations a model has. Lanes that step together must agree in these. */
typedef struct {
    int links, joint;
    bool cart, driven, damped, dragged;
    method_id method;
} chain_shape;

chain_shape chain_shape_of(const chain_model *model);

/* Two links on a still pivot without friction, under the Taylor method, have a cheaper recurrence of their own. */
static inline bool shape_is_pair(chain_shape shape) {
    return shape.links == 2 && !shape.cart && !shape.driven && !shape.damped && !shape.dragged &&
           shape.method == METHOD_TAYLOR;
}

/* Such a pair has the Lagrangian Σ (inertia·rate²/2 + weight·cos angle) + coupling·rate1·rate2·cos(angle1 - angle2). */
typedef struct {
    double inertia[2], weight[2], coupling;
} chain_pair;

chain_pair chain_pair_of(const chain_model *model);
