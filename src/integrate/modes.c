/* With dry friction, the accelerations a of the joints at rest minimise the strictly convex ½·aᵀ·M·a - Fᵀ·a +
 * Σ friction·|a|. That is the dual of finding their holding forces in the box |force| <= friction. A mode is a guess at
 * the signs of a, the recurrence minimises over one mode, and the guards are the conditions for the whole minimum. So
 * Lawson and Hanson's active-set method needs no matrix, and nothing of the system but its guards. */
#include "integrate/modes.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdint.h>

#define MOST_ROUNDS 64 /* for each guard; only rounding can make them cycle */

typedef struct {
    const system_model *model;
    double *augmented;
    double *values;
    double *slopes;  /* of the guards that begin at zero; 0 for the others */
    double *allowed; /* slopes of which none is negative: the best point so far */
} guard_set;

static void read_guards(guard_set *set, const void *series) {
    for (int guard = 0; guard < set->model->switch_count; guard++) {
        double terms[SERIES_TERMS];
        int degree = set->model->smooth->values->guard(series, guard, terms);
        set->values[guard] = terms[0];
        set->slopes[guard] = terms[0] == 0 && degree > 0 ? terms[1] : 0;
    }
}

/* The share of the way from `allowed` to `slopes` at which a guard's slope turns negative. */
static double share_allowed(const guard_set *set, int guard) {
    return set->slopes[guard] < 0 ? set->allowed[guard] / (set->allowed[guard] - set->slopes[guard]) : INFINITY;
}

/* Moves `allowed` toward `slopes`, and switches the guards that stop it. False if none does. */
static bool step_toward(guard_set *set) {
    double share = INFINITY;
    for (int guard = 0; guard < set->model->switch_count; guard++)
        share = fmin(share, share_allowed(set, guard));
    for (int guard = 0; guard < set->model->switch_count; guard++) {
        bool stops = isfinite(share) && share_allowed(set, guard) == share;
        double *allowed = &set->allowed[guard];
        *allowed = stops ? 0 : fmax(*allowed + fmin(share, 1) * (set->slopes[guard] - *allowed), 0);
        if (stops)
            set->model->smooth->values->jump(set->model, guard, set->augmented);
    }
    return isfinite(share);
}

/* A hash of which guards are below zero, or 0 for none. */
static uint64_t those_below(const guard_set *set) {
    uint64_t hash = 0;
    for (int guard = 0; guard < set->model->switch_count; guard++)
        if (set->values[guard] < 0)
            hash = hash * 1000003 + (uint64_t)guard + 1;
    return hash;
}

void modes_settle(const system_model *model, void *series, double *work, double t, double *augmented, double u) {
    const recurrence *ops = model->smooth->values;
    int count = model->switch_count;
    guard_set set = {model, augmented, work, work + count, work + 2 * count};
    vector_fill(count, 0, set.allowed);
    uint64_t switched = 0;
    for (int round = 0; round < MOST_ROUNDS * count; round++) {
        ops->begin(series, t, augmented, &u);
        read_guards(&set, series);
        if (step_toward(&set))
            continue;
        /* If all that were last switched have come back, the two modes differ by rounding alone. */
        uint64_t below = those_below(&set);
        if (below == 0 || below == switched)
            return;
        switched = below;
        for (int guard = 0; guard < count; guard++)
            if (set.values[guard] < 0)
                ops->jump(model, guard, augmented);
    }
}
