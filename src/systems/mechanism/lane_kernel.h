/* Copies of a mechanism on vector lanes: what the store and its kernels share. */
#pragma once

#include "systems/mechanism/mechanism.h"

#include <stdint.h>

/* Where each part of a group lies, counted in vectors. */
typedef struct {
    int end, excess;  /* of the present step; and as excess_after has it */
    int last;         /* the augmented state there */
    int begin, terms; /* of the step: each coordinate's terms, and then its residue */
    int sample;       /* the state at the time last asked for */
    int params;
    int size;
} group_layout;

/* What all the groups have alike. */
typedef struct {
    const tape *tape;
    int count; /* of coordinates */
    int param_count, degree;
    double tolerance;
    group_layout at;
} lane_shape;

/* `slots` are the tape's, one vector each. A set of lanes has a bit for each. */
typedef struct {
    int width;
    /* Finds the constants that follow from the group's params. */
    void (*load)(const lane_shape *shape, const double *group, void *slots);
    /* Takes the next step in the `wanted` lanes, just as a motion would. Returns those of them that it has left as they
     * were, because the step may hold an event, a root near zero or a failure. */
    uint32_t (*step)(const lane_shape *shape, double *group, void *slots, uint32_t wanted, const lane_goal *goal);
    void (*sample)(const lane_shape *shape, double *group, double t);
} mechanism_kernel;

extern const mechanism_kernel mechanism_kernel_baseline, mechanism_kernel_avx2, mechanism_kernel_avx512;
