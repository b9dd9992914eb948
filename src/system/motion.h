/* A motion: one trajectory of a model, a segment at a time. A segment is a solver's step, or the way to an event.
 * Reading inside it changes nothing, so a trajectory does not depend on how it is sampled:
 *
 *     while (motion->end < t)
 *         TRY(motion_step(motion, u, INFINITY, error));
 *     const double *state = motion_read(motion, t);
 */
#pragma once

#include "system/model.h"

#define SEGMENT_MAX_DEGREE 20

typedef struct motion_ops motion_ops;

/* A system's own struct begins with this one, and holds no pointer into itself, so that its bytes can be copied. */
typedef struct system_motion {
    const motion_ops *ops;
    const system_model *model;
    double begin, end;   /* s, of the present segment */
    double input;        /* what is held over it where u acts: u, and any disturbance */
    double u;            /* that u alone */
    unsigned long index; /* counts the segments */
    bool jumped;         /* it began with an impact, at which the state jumped */
    bool ends_in_event;  /* so the state at `end` belongs to the next segment */
    void *scratch;       /* for tangents, made when first needed */
} system_motion;

/* Small changes of the state, which follow the linearised equations. */
typedef struct {
    double *vectors; /* `count` of them, `stride` apart, each beginning with a change of the state */
    int count, stride;
    int input_at;      /* where a vector has its change of u, or 0 for nowhere */
    double input_unit; /* of that number */
    bool constrained;  /* set when a contact may have removed a direction outright */
} tangent_set;

/* The true motion without a law, followed with twice the digits from the values as they were typed. A system's own
 * struct begins with this one. Release it with free(). */
typedef struct reference_motion reference_motion;
struct reference_motion {
    /* Takes the next step, and returns the time at which it ends; NaN if it cannot be followed further. */
    double (*step)(reference_motion *self);
    /* Writes truth - state for each coordinate, at a time inside the present step. */
    void (*error)(const reference_motion *self, double t, const double *state, double *difference);
};

struct motion_ops {
    size_t (*bytes)(const system_model *model);
    void (*open)(system_motion *zeroed);
    pnd_status (*place)(system_motion *motion, double t, const double *state, pnd_error *error);
    pnd_status (*step)(system_motion *motion, double u, double limit, pnd_error *error);
    void (*cut)(system_motion *motion, double t); /* NULL for a system that takes no input */
    const double *(*read)(system_motion *motion, double t);
    int (*polynomial)(const system_motion *motion, int variable, double *terms);
    pnd_status (*carry)(system_motion *motion, double from, double to, tangent_set *tangents, pnd_error *error);
    pnd_status (*cross)(system_motion *motion, tangent_set *tangents, pnd_error *error);
    /* Starts at t = 0. NULL if there is none, or no memory for it. */
    reference_motion *(*reference)(const system_motion *motion, const double *state);
    /* Replaces the state at the present segment's end, and keeps the segment. For a system that takes an input. */
    void (*replace_end)(system_motion *motion, const double *state);
};

/* NULL when out of memory. The model must outlive the motion. Place it before it is stepped or read. */
system_motion *motion_create(const system_model *model);
system_motion *motion_clone(const system_motion *motion);
void motion_free(system_motion *motion);

/* Starts afresh from a finite state. One that the system cannot be in is refused, and nothing changes. */
static inline pnd_status motion_place(system_motion *motion, double t, const double *state, pnd_error *error) {
    return motion->ops->place(motion, t, state, error);
}

/* What motion_step and motion_carry do under a disturbance: see integrate/disturbance.c. */
pnd_status disturbance_step(system_motion *motion, double u, double limit, pnd_error *error);
pnd_status disturbance_carry(system_motion *motion, tangent_set *tangents, pnd_error *error);
/* No step leads to an impulse at t = 0, so whoever starts a run from the scene's keys adds it to the state. */
pnd_status disturbance_start(const system_model *model, double *state, pnd_error *error);
pnd_status disturbance_undo_start(const system_model *model, double *state, pnd_error *error);

/* Moves to the next segment, with u held. If the system takes an input, the segment ends by `limit`, which must lie
 * past the present end and may be INFINITY. After a failure the motion stays at its last good time. */
static inline pnd_status motion_step(system_motion *motion, double u, double limit, pnd_error *error) {
    motion->index++;
    motion->u = u;
    return motion->model->disturbance.acts ? disturbance_step(motion, u, limit, error)
                                           : motion->ops->step(motion, u, limit, error);
}

/* Ends the present segment at t, so that another u can act from there. */
static inline void motion_cut(system_motion *motion, double t) {
    if (t < motion->end && motion->ops->cut)
        motion->ops->cut(motion, t);
}

/* The augmented state at a time inside the present segment, ends included. It holds until the next call. */
static inline const double *motion_read(system_motion *motion, double t) {
    return motion->ops->read(motion, t);
}

/* Writes a state variable over the present segment, in ascending powers of t - begin, and returns the degree. Only a
 * system that is not smooth may have none, and gives -1. */
static inline int motion_polynomial(const system_motion *motion, int variable, double terms[SEGMENT_MAX_DEGREE + 1]) {
    return motion->ops->polynomial(motion, variable, terms);
}

/* Carries tangents between two times inside the present segment. A fixed-step method gives the derivative of its own
 * step, and only from the step's beginning. */
static inline pnd_status motion_carry(system_motion *motion, double from, double to, tangent_set *tangents,
                                      pnd_error *error) {
    if (!(to > from))
        return PND_OK;
    TRY(motion->ops->carry(motion, from, to, tangents, error));
    return to == motion->model->disturbance.time ? disturbance_carry(motion, tangents, error) : PND_OK;
}

/* Takes them through the event, if any, with which the present segment began. */
static inline pnd_status motion_cross(system_motion *motion, tangent_set *tangents, pnd_error *error) {
    return motion->ops->cross(motion, tangents, error);
}
