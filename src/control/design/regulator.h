/* Linear-quadratic regulators about upright, with a reason when a rig has none. */
#pragma once

#include "control/design/linear.h"

#define REGULATOR_MAX_LINKS 12
#define REGULATOR_MAX_SIZE (2 * REGULATOR_MAX_LINKS + 2)

/* Typical sizes for a rig, from the chain held straight. Tuning in these units carries over from rig to rig. */
typedef struct {
    double length; /* m, of the simple pendulum with the same period */
    double time;   /* s for that pendulum's phase to advance by 1 rad */
    double input;  /* the whole weight (N) for a cart, or its torque about the driven joint (N m) */
} rig_units;

rig_units rig_units_of(const chain_model *model);

typedef struct {
    double q[REGULATOR_MAX_SIZE], r;
} regulator_weights;

/* Makes the model that a law is told, refusing a ball, or more links than `most`. `purpose` is for the message. */
pnd_status regulator_model(const pnd_scene *scene, const char *purpose, int most, chain_model **model,
                           pnd_error *error);

/* control.q and control.r. */
regulator_weights regulator_weights_given(const pnd_scene *scene, const chain_model *model);
/* Weights that suit the rig's own units, its limit on u and its track. Both may be infinite. */
regulator_weights regulator_weights_natural(const chain_model *model, double limit, double track);

/* The gains of u = -gain·offset, for u held over `period`, or in continuous time if that is 0. `cost` is as for
 * riccati_solve. A rig or weights that allow none give PND_BAD_SCENE and the reason. */
pnd_status regulator_design(const chain_model *model, const regulator_weights *weights, double period, double *gain,
                            double *cost, pnd_error *error);

/* A law keeps a copy of the scene that it was designed for, NULL at first. It designs again only when a key that the
 * design depends on has changed, which spares maps and sliders. */
bool design_is_stale(const pnd_scene *designed_for, const pnd_scene *scene);
void design_record(pnd_scene **designed_for, const pnd_scene *scene);
