/* What the swing-up law knows of its rig: a model to look ahead with, the bounds on it, and the regulator that holds
 * it upright. */
#pragma once

#include "control/design/regulator.h"
#include "integrate/dynamics.h"
#include "system/system.h"

#define RIG_MAX_LINKS 4
#define RIG_MAX_SIZE (2 * RIG_MAX_LINKS + 2)

typedef struct {
    design_basis basis;
    const system_model *model; /* the basis's */
    system_motion *motion;
    dynamics *dynamics;
    int size;
    bool cart;
    natural_units units;
    double scale[RIG_MAX_SIZE]; /* a typical size for each state variable */
    double limit, track;        /* control.limit and cart.track */
    double strength;            /* the limit, or the rig's unit of input if that is less */
    double target;              /* m, control.target brought inside the track */
    double period;              /* s, control.period */
    int ticks_per_beat;         /* the law acts once a beat, so a needlessly short period costs nothing */
    int beats_per_knot;         /* a plan holds u from knot to knot */
    double beat;                /* s */
    double gain[RIG_MAX_SIZE];  /* for holding upright */
    double max_position_error;  /* m; the regulator sees a further target as this far, and so cruises to it */
    long work;                  /* solver steps so far, tangents included: a clock that is the same on any machine */
} rig;

/* Free the rig whatever the result. */
pnd_status rig_create(const pnd_scene *scene, rig *made, pnd_error *error);
void rig_free(rig *of);
/* The same rig, and the same gains, with a plant error: its masses and lengths are off by this fraction. */
pnd_status rig_copy(const rig *of, double plant_error, rig *made, pnd_error *error);
void rig_aim(rig *of, double target);

/* As forecast_advance. */
bool rig_advance(rig *of, double *state, double u, double time, double *tangents);

/* Whether it is one link, which can be pumped up. */
static inline bool rig_is_single(const rig *of) {
    return of->size / 2 - of->cart == 1 && of->model->system->actuator->pendulum;
}

static inline double clamp_to(double bound, double value) {
    return value > bound ? bound : value < -bound ? -bound : value;
}

/* The largest item of a difference between states, each by its scale. */
double rig_distance(const rig *of, const double *offset);
/* The regulator's u, unclipped. `distance` gets how far it sees the state from its goal. */
double rig_hold(const rig *of, const double *state, double *distance);
