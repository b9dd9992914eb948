/* A mechanism's formulas, compiled, and a model's values for their parameters. */
#pragma once

#include "integrate/recurrence.h"
#include "systems/mechanism/tape.h"

/* The tolerance is relative to the largest number in the state times this gain, kept from the least to 1. */
#define AMPLITUDE_GAIN 8
#define LEAST_AMPLITUDE 1e-20

/* A program with a list of results. */
typedef struct {
    program program;
    int *results; /* slots */
    int count;
} readout;

/* It never changes, and models whose scenes have the same formulas share one. */
typedef struct {
    atomic_int references;
    text signature;         /* all that it was made from, but for */
    double *shaping_values; /* of each param that is in an exponent; NaN for the others */
    mechanism_parts parts;
    tape tape;
    readout pose;      /* x, y, z of each body */
    readout row;       /* the same, and then the energy_parts */
    readout constants; /* each body's mass, each coordinate's friction, and then frequencies */
    readout losses;    /* Σ q'·∂D/∂q', and each force when u is 0 */
    bool timed;        /* t is in its equations or its energy */
    bool periodic;     /* but only in sines and cosines, of the frequencies among its constants */
    int input_at;      /* the first coordinate whose force has u, or -1 */
} compiled_mechanism;

/* Takes a reference, to one that is made unless it is among the last few. */
pnd_status mechanism_compile(const pnd_scene *scene, mechanism_variant variant, compiled_mechanism **made,
                             pnd_error *error);
void mechanism_release(compiled_mechanism *self);
/* Whether they have the same tape. */
bool mechanisms_are_alike(const compiled_mechanism *a, const compiled_mechanism *b);

/* A model's constants. */
typedef struct {
    compiled_mechanism *compiled;
    double *masses, *frictions; /* a friction that varies is given as 1 */
    double *frequencies;
    int param_count, frequency_count;
    double damping_rate; /* 1/s: about how fast its fastest rate is damped */
    double params[];
} mechanism_model;

static inline const mechanism_model *mechanism_of(const system_model *model) {
    return model->constants;
}

static inline const tape *tape_of(const system_model *model) {
    return &mechanism_of(model)->compiled->tape;
}

/* Writes its results from `first` on, with u = 0. `state` may be NULL for the constants. */
void readout_run(const mechanism_model *model, const readout *of, int first, double t, const double *state,
                 double *results);

/* The formula of the first of its constants that is not finite, or NULL. */
key_id readout_bad_constant(const mechanism_model *model, const readout *of);

/* A function's value, as every arithmetic's first part has it. */
double operation_value(node_op op, double a, double b);

extern const recurrence mechanism_values, mechanism_duals, mechanism_double_doubles;
extern const lane_ops mechanism_lane_ops;

/* The slots of a series of mechanism_values. */
const double *series_slots(const void *memory);

/* What an event cannot follow at a kink: a jump of the energy, or forces that push back onto it from both sides. */
typedef enum { KINK_PASSED, KINK_IS_CORNER, KINK_TRAPS } kink_fault;
/* For a series of mechanism_values that has just begun. It then has no finite acceleration. */
kink_fault series_kink_fault(void *memory, key_id *source);

/* Tries a model at a few states: refuses one that lacks inertia, and sets its units and whether it is driven or
 * conservative. */
pnd_status mechanism_survey(const pnd_scene *scene, system_model *model, pnd_error *error);

/* As smooth_ops has it. */
bool mechanism_explain(const system_model *model, double t, const double *augmented, double u, pnd_error *error);
