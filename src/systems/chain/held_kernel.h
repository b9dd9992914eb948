/* What each compiled form of the kernel for held inputs offers. It takes plain states of one short chain across an
 * interval in which each has a constant u, and keeps nothing from one interval to the next. */
#pragma once

#include "systems/chain/lane_kernel.h"

#define HELD_GROUP 256     /* copies that may be given at once */
#define HELD_COORDINATES 4 /* links, and any cart */

typedef struct held_work held_work; /* the model and its series, for one thread */

typedef struct {
    size_t (*work_bytes)(chain_shape shape);
    void (*open)(held_work *work, const chain_model *model);
    /* Moves `count` states on by dt (s). Gives PND_BLEW_UP or PND_STALLED with the fault, whose lane is the copy and
     * whose time is from the interval's start. */
    pnd_status (*advance)(held_work *work, int count, double *states, const double *u, double dt, lane_fault *fault);
} held_kernel;

extern const held_kernel held_kernel_baseline, held_kernel_avx2, held_kernel_avx512;

/* For a request that is `held`, of models that can share a vector kernel. */
bool held_store_suits(const lane_request *request);
pnd_status held_store_create(const lane_request *request, lane_store **made, pnd_error *error);
