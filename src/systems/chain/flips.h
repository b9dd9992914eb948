/* When links first point straight up, for many starts at once, on the vector kernel. */
#pragma once

#include "system/lanes.h"
#include "systems/chain/model.h"

typedef struct {
    size_t count;
    /* Gives start `index`, asked for once each and in order: its model, or NULL if it is impossible, and its state at
     * t = 0. Both need to last only until the next call. Models may differ in anything, even in their links. */
    const chain_model *(*start)(void *context, size_t index, const double **state);
    void *context;
    bool one_model; /* every start has the same model, unchanged, which saves reading it again */
    double time;    /* s */
    int link;       /* from 0, or FLIP_ANY_ANGLE */
    bool draft;     /* single precision, where the model allows */
    bool run_all;   /* also run the starts whose energy cannot reach a flip */
    instruction_set lanes;
    const watcher *watcher; /* may be NULL; asked every millisecond or so, on the calling thread */
} flip_batch;

/* Writes one time a start, with u = 0: 0 if it starts upright, INFINITY if nothing flips in time, and NaN if it is
 * impossible, lacks the link or its run fails. One with dry friction or quadratic drag that may flip is FLIP_DECLINED.
 * Each depends on its own start alone. Uses one thread, and fails only when cancelled, out of memory or given lanes
 * that the CPU lacks. */
pnd_status chain_flip_times(const flip_batch *batch, double *times, pnd_error *error);

/* The same for a system's descriptor. */
pnd_status chain_flips_of_scenes(const flip_request *request, double *times, pnd_error *error);
