/* What a smooth system gives: the recurrence for the Taylor series of q'' = f(t, q, q', u), in up to three arithmetics.
 * Its steps, methods, events, Jacobians, tangents and reference run all follow from that.
 *
 * Its augmented state is the state; then for each coordinate the residue that rounding has left out of it; and then
 * any auxiliary variables, such as sines and cosines, or its mode: which of several smooth forms its equations have for
 * now. Dual and double-double numbers have two parts: every array here then holds all the first parts, followed by all
 * the second. */
#pragma once

#include "system/system.h"

#define SERIES_TERMS (SEGMENT_MAX_DEGREE + 1)
#define DAMPING_WORK 8

typedef struct {
    double first, second;
} term_size;

/* A step that a limit keeps short needs fewer terms: as many as it takes for two in a row to be within `allowed`. */
typedef struct {
    double span, allowed;
    double power; /* of the span, at the degree reached */
    int small_terms;
} truncation;

/* Takes the size of the next degree's terms, and says whether that is enough. */
static inline bool truncation_met(truncation *early, double size) {
    early->power *= early->span;
    early->small_terms = size * early->power <= early->allowed ? early->small_terms + 1 : 0;
    return early->small_terms == 2;
}

/* A `series` is zeroed memory that holds no pointer into itself. */
typedef struct {
    size_t (*bytes)(const system_model *model);
    void (*open)(void *series, const system_model *model);
    /* Fills in the auxiliary variables from the state. It leaves the mode as it is. In dual numbers, the first parts
     * are already there, and it also takes from the second parts whatever the mode forbids. May be NULL. */
    void (*augment)(const system_model *model, double *augmented);
    /* Expands about time t as far as degree 2, and then on to a higher degree. Given `early`, it may stop once that
     * is met. */
    void (*begin)(void *series, double t, const double *augmented, const double *u);
    void (*extend)(void *series, int degree, truncation *early);
    /* The largest term of one degree in any coordinate, without units: in radians, or over a length. */
    term_size (*size)(const void *series, int degree);
    /* The augmented state a time `after` into the step. */
    void (*evaluate)(const void *series, double after, double *augmented);
    /* Writes the first parts of a state variable's terms, and returns their degree. */
    int (*polynomial)(const void *series, int variable, double *terms);
    /* state', where the series begins. */
    void (*derivative)(const void *series, double *derivative);

    /* For a model with guards. An event is where one of them falls to zero, and `jump` then changes the augmented
     * state. `guard` writes a series as `polynomial` does, with any second parts SERIES_TERMS further on.
     *
     * An impact's jump changes the state. A switch's changes the mode, and the state by rounding at most, so it is not
     * needed in dual numbers. Switches are also taken wherever a guard begins below zero: see modes.h. `jump` returns
     * false if the state and its derivative are both continuous. */
    int (*guard)(const void *series, int index, double *terms);
    bool (*jump)(const system_model *model, int index, double *augmented);
    /* For a model with modes: writes the one that the state alone suggests. */
    void (*guess_mode)(const system_model *model, double *augmented);

    /* May be NULL. A short cut for tangents: carries a change of the state from the step's start along the series that
     * is there. False, with the change as it was, if it has no such way, or none that is within `allowed`. */
    bool (*carry)(const void *series, double after, double allowed, double *change);
} recurrence;

struct smooth_ops {
    const recurrence *values, *duals;
    const recurrence *double_doubles; /* NULL leaves the horizon to its twins */

    /* The rest is optional. */

    /* The recurrence for this model's Taylor steps, with or without a u. If it is not `values`, it needs no `augment`
     * or `derivative`, and is extended only once after each `begin`. */
    const recurrence *(*quickest)(const system_model *model, bool forced);
    /* How large the motion is, from above 0 to 1. The tolerance is relative to this. */
    double (*amplitude)(const system_model *model, const double *augmented);
    /* The key whose friction keeps steps as short as this (s), or NULL. */
    const char *(*stiff_key)(const system_model *model, double step);
    const char *suspects; /* what to check when the motion is too fast */
    /* For the implicit method, which otherwise solves with a dense matrix. Replaces each q'' in `slopes` with
     * (M + h·D)⁻¹·M·q'', where M is the mass matrix and D about that of the damping. `work` has DAMPING_WORK numbers
     * for each coordinate. */
    void (*damp)(const system_model *model, const double *augmented, double h, double *slopes, double *work);
    /* For a run that failed after this state: writes why, and returns true, if the system knows better. */
    bool (*explain)(const system_model *model, double t, const double *augmented, double u, pnd_error *error);
};

/* Where the residue of a state variable that is a coordinate lies, and where the auxiliary variables begin. */
static inline int residue_index(int size, int variable) {
    return size + variable / 2;
}
static inline int auxiliary_index(int size) {
    return size + size / 2;
}
