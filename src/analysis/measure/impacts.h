/* The impacts of one motion, or of all the copies of an ensemble, in order of time and then of copy. */
#pragma once

#include "system/motion.h"

typedef struct {
    system_motion **motions;
    int *order; /* a heap of copies, by the end of their present segments */
    int count;
} impact_queue;

/* Free the queue whatever the result. `start` writes a copy's starting state. */
pnd_status impact_queue_init(impact_queue *queue, const system_model *model, int count,
                             void (*start)(void *context, int copy, double *state), void *context, pnd_error *error);
void impact_queue_free(impact_queue *queue);

/* When the next segment begins (s), which need not be at an impact. */
double impact_queue_time(const impact_queue *queue);

/* Moves on to it, and says whose it is: see that motion's `jumped`. */
pnd_status impact_queue_next(impact_queue *queue, int *copy, pnd_error *error);
