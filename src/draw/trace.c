#include "draw/trace.h"

#include <stdlib.h>

/* `pair` is the lowest point of a run and then the highest. */
static void widen(trace_point *pair, trace_point at) {
    pair[0] = at.y < pair[0].y ? at : pair[0];
    pair[1] = at.y > pair[1].y ? at : pair[1];
}

static void join_runs(trace *curve) {
    for (int i = 0; i < curve->count; i += 4) {
        trace_point *four = curve->points + i;
        widen(four, four[2]);
        widen(four, four[3]);
        curve->points[i / 2] = four[0];
        curve->points[i / 2 + 1] = four[1];
    }
    curve->count /= 2;
    curve->run *= 2;
}

bool trace_add(trace *curve, double x, double y) {
    if (!curve->points) {
        curve->points = calloc((size_t)curve->capacity, sizeof *curve->points);
        curve->run = 1;
    }
    if (!curve->points)
        return false;
    trace_point at = {x, y};
    uint64_t index = curve->given++;
    if (!curve->ordered) {
        uint64_t place =
            curve->count < curve->capacity ? (uint64_t)curve->count++ : random_bits(&curve->chance) % curve->given;
        if (place < (uint64_t)curve->capacity)
            curve->points[place] = at;
    } else if (index % curve->run) {
        widen(curve->points + curve->count - 2, at);
    } else {
        if (curve->count == curve->capacity)
            join_runs(curve);
        curve->points[curve->count++] = at;
        curve->points[curve->count++] = at;
    }
    return true;
}

bool trace_is_sample(const trace *curve) {
    return !curve->ordered && curve->given > (uint64_t)curve->capacity;
}

trace_point trace_at(const trace *curve, int index) {
    const trace_point *points = curve->points;
    return points[curve->ordered && points[index & ~1].x > points[index | 1].x ? index ^ 1 : index];
}

void trace_free(trace *curve) {
    free(curve->points);
}
