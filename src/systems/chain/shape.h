/* Which form of the equations a chain needs. */
#pragma once

#include "system/motion.h"
#include "systems/chain/model.h"

/* Single precision, for a quick look. */
#define DRAFT_DEGREE 8
#define DRAFT_TOLERANCE 2e-6

/* Which terms of the equations a model has. Lanes that step together must agree in these. */
typedef struct {
    int links, joint;
    bool cart, driven, damped, dragged;
    bool lopsided;       /* something is so much lighter than its load that the mass matrix may be near singular */
    bool dry, quadratic; /* it has such friction, or such drag */
    method_id method;
} chain_shape;

/* Such a model's motion has events, so the vector kernels do not take it. */
static inline bool shape_switches(chain_shape shape) {
    return shape.dry || shape.quadratic;
}

chain_shape chain_shape_of(const chain_model *model);

#define SHORT_COORDINATES 5

/* A few links, counting a cart as one, have a cheaper recurrence under the Taylor method, if nothing drags on them.
 * It inverts the mass matrix outright, which loses digits on a lopsided one. */
static inline bool shape_is_short(chain_shape shape) {
    return shape.links + shape.cart <= SHORT_COORDINATES && !shape.dragged && !shape.dry && !shape.lopsided &&
           shape.method == METHOD_TAYLOR;
}

/* Two links on a still pivot without friction, under the Taylor method, have a cheaper recurrence of their own. */
static inline bool shape_is_pair(chain_shape shape) {
    return shape.links == 2 && !shape.cart && !shape.driven && !shape.damped && !shape.dragged && !shape.dry &&
           shape.method == METHOD_TAYLOR;
}

/* Such a pair has the Lagrangian Σ (inertia·rate²/2 + weight·cos angle) + coupling·rate1·rate2·cos(angle1 - angle2). */
typedef struct {
    double inertia[2], weight[2], coupling;
} chain_pair;

chain_pair chain_pair_of(const chain_model *model);
