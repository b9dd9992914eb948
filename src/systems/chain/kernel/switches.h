/* The events of a chain with dry friction or quadratic drag. A joint's mode is the way that it slips, +1 or -1, or
 * STUCK. The modes follow the normals in an augmented state, in the order of the coordinates.
 *
 * Each coordinate has two guards, for the two ways of slipping, and their jumps turn that way on and off. Then each
 * link has one for its speed. */
#pragma once

#include "integrate/recurrence.h"
#include "systems/chain/kernel/series.h"

#include <math.h>
#include <string.h>

/* A joint breaks loose only once its limit is passed by more than rounding, so that it then surely moves the right
 * way. The acceleration starts from zero there, so the error is of the second order in this. */
#define HOLDING_MARGIN 0x1p-44

INLINE int modes_index(int size, int links) {
    return auxiliary_index(size) + 2 * links;
}

static inline int rate_index(const chain_model *chain, int i) {
    return i == chain->links ? 1 : chain_angle_index(chain, i) + 1;
}

/* The rate that coordinate i has when its joint is at rest. */
static inline double resting_rate(const chain_model *chain, int i, const double *state) {
    return i == 0 || i == chain->links ? 0 : state[rate_index(chain, i - 1)];
}

static int guard(const void *memory, int index, double *terms) {
    const series *s = memory;
    real series_terms[SERIES_TERMS];
    int degree = 0;
    series_terms[0] = constant(1); /* for one that cannot fall */
    if (index >= 2 * s->count) {
        const coordinate *c = &s->of[index - 2 * s->count];
        if (has_quadratic_drag(c) && drag_is_moving(&c->air)) {
            degree = s->degree - 1 - c->air.lead;
            memcpy(series_terms, c->air.speed, (size_t)(degree + 1) * sizeof(real));
        }
    } else {
        int i = index / 2, way = index % 2 ? -1 : 1;
        const coordinate *c = &s->of[i];
        if (c->mode == STUCK) {
            degree = s->degree - 2;
            for (int k = 0; k <= degree; k++)
                series_terms[k] = scaled(whole(way), c->hold[k]);
            series_terms[0] = mad(c->is.friction, constant(1 + HOLDING_MARGIN), series_terms[0]);
        } else if (c->mode == way && value_of(c->is.friction) > 0) {
            degree = s->degree - 1;
            bool on_ground = i == 0 || i == s->shape.links;
            for (int k = 0; k <= degree; k++)
                series_terms[k] = scaled(whole(way), on_ground ? c->rate[k] : sub(c->rate[k], c[-1].rate[k]));
        }
    }
    for (int k = 0; k <= degree; k++)
        real_store(series_terms[k], terms + k, SERIES_TERMS);
    return degree;
}

#ifdef ARITHMETIC_DUAL
/* A stuck joint takes away any change of its rate at once. */
static void constrain(const chain_model *chain, const double *modes, double *change) {
    for (int i = 0; i < chain->size / 2; i++)
        if (modes[i] == STUCK)
            change[rate_index(chain, i)] = resting_rate(chain, i, change);
}
#define SWITCHES .guard = guard
#else
static void guess_mode(const system_model *model, double *augmented) {
    const chain_model *chain = chain_of(model);
    double *modes = augmented + modes_index(chain->size, chain->links);
    for (int i = 0; i < chain->size / 2; i++) {
        double slip = augmented[rate_index(chain, i)] - resting_rate(chain, i, augmented);
        modes[i] = slip < 0 ? -1 : slip > 0 || chain_dry_friction(chain, i) == 0 ? 1 : STUCK;
    }
}

static bool jump(const system_model *model, int index, double *augmented) {
    const chain_model *chain = chain_of(model);
    double *modes = augmented + modes_index(chain->size, chain->links);
    int i = index / 2;
    if (index >= chain->size)
        return false;
    if (modes[i] == STUCK) {
        modes[i] = index % 2 ? -1 : 1;
        return false;
    }
    /* The joint stops to the bit, and those at rest beyond it stay so. */
    modes[i] = STUCK;
    double before = augmented[rate_index(chain, i)], after = resting_rate(chain, i, augmented);
    do
        augmented[rate_index(chain, i++)] = after;
    while (i < chain->links && augmented[rate_index(chain, i)] == before);
    return true;
}
#define SWITCHES .guard = guard, .jump = jump, .guess_mode = guess_mode
#endif
