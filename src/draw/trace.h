/* One curve of a plot, kept in bounded memory however many points it is given. */
#pragma once

#include "numeric/random.h"

#include <stdbool.h>

typedef struct {
    double x, y;
} trace_point;

/* Set `capacity` (a multiple of 4) and `ordered`, and leave the rest zero. */
typedef struct {
    int capacity;
    /* If x only grows, the curve keeps the lowest and highest point of equal runs of points, and so its outline.
     * Any other keeps a random sample once it is full. */
    bool ordered;
    trace_point *points;
    int count;
    uint64_t given, run; /* points in all, and in one run */
    random_stream chance;
} trace;

/* Returns false if memory ran out. */
bool trace_add(trace *curve, double x, double y);
/* Whether the points are a sample, which a line must not join. */
bool trace_is_sample(const trace *curve);
/* The points in the order in which to draw them. */
trace_point trace_at(const trace *curve, int index);
void trace_free(trace *curve);
