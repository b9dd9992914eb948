/* A scene's model and motion, ready to run. */
#pragma once

#include "support/check.h"

#include "integrate/dynamics.h"
#include "integrate/smooth.h"
#include "numeric/elementary.h"
#include "systems/chain/model.h"

#include <stdlib.h>

#define RIG_MOST_STATES 2002

/* Between them these have every term of the equations. */
#define RIG_RODS "chain.com=0.5 chain.inertia=1/12 chain.angle=2rad,1rad"
#define RIG_TRIPLE                                                                                                     \
    "chain.links=3 chain.length=1,0.4,0.5 chain.mass=2.1,1.7,1.9 chain.com=0.4,0.3,-0.2 chain.inertia=0.02,0.06,0.04 " \
    "chain.angle=1.7rad,-0.4rad,-1.3rad chain.rate=-0.5,-0.3,0.2"
#define RIG_FRICTION " chain.damping=0.03 chain.drag=0.1"
#define RIG_DRIVE " drive.omega=9 drive.torque=0.7 drive.x=0.04 drive.y=0.02"
#define RIG_CART " world.system=cart cart.mass=3.7 cart.x=-0.7 cart.v=0.3"

typedef struct {
    system_model *compiled;
    const chain_model *model;
    system_motion *motion;
    double start[RIG_MOST_STATES], state[RIG_MOST_STATES];
    long steps;
} rig;

/* Takes the scene and frees it. */
static inline rig rig_open(pnd_scene *scene) {
    pnd_error error;
    rig made = {0};
    assert_ok(model_create_plant(scene, &made.compiled, &error));
    made.model = chain_of(made.compiled);
    made.motion = motion_create(made.compiled);
    require(made.motion);
    require(made.model->size <= RIG_MOST_STATES);
    chain_start_state(scene, made.start);
    motion_place(made.motion, 0, made.start, NULL);
    pnd_scene_free(scene);
    return made;
}

static inline void rig_close(rig *r) {
    motion_free(r->motion);
    model_release(r->compiled);
}

static inline pnd_status rig_try(rig *r, double t, double u, pnd_error *error) {
    for (; r->motion->end < t; r->steps++)
        TRY(motion_step(r->motion, u, INFINITY, error));
    memcpy(r->state, motion_read(r->motion, t), (size_t)r->model->size * sizeof *r->state);
    return PND_OK;
}

/* Runs on to t, and gives the state there. */
static inline const double *rig_run(rig *r, double t, double u) {
    pnd_error error;
    assert_ok(rig_try(r, t, u, &error));
    return r->state;
}

static inline double rig_energy(rig *r, double t, double u) {
    rig_run(r, t, u);
    energy_parts energy = r->compiled->system->energy(r->compiled, t, motion_read(r->motion, t));
    return energy.kinetic + energy.potential;
}

static inline double largest_difference(const double *a, const double *b, int count) {
    double largest = 0;
    for (int i = 0; i < count; i++) {
        require(!isnan(a[i] - b[i]));
        largest = fmax(largest, fabs(a[i] - b[i]));
    }
    return largest;
}
