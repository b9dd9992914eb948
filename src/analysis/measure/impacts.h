/* The impacts of a ball, or of all the balls of an ensemble, in order of time and then of copy. */
#pragma once

#include "systems/ball/motion.h"

typedef struct {
    ball_motion *balls;
    int *order; /* a heap of copies, by the time of their next event */
    int count;
} impact_queue;

/* Free the queue whatever the result. `start` writes a copy's starting state. */
pnd_status impact_queue_init(impact_queue *queue, const ball_motion *pattern, int count,
                             void (*start)(void *context, int copy, double *state), void *context, pnd_error *error);
void impact_queue_free(impact_queue *queue);

/* The time of the next event (s), which need not be an impact. */
double impact_queue_time(const impact_queue *queue);
/* Does the next event, and says to which copy it came: see that ball's `hit`. */
pnd_status impact_queue_next(impact_queue *queue, int *copy, pnd_error *error);
