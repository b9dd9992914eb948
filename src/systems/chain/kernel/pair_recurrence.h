/* One trajectory of a frictionless double pendulum, while u is zero. The two links share each vector.
 * Defines the `recurrence` named RECURRENCE. */
#pragma once

#define ARITHMETIC_DOUBLE
#include "systems/chain/kernel/series.h"
#include "systems/chain/system.h"

#define PAIR_ROWS 1
#define OTHER(values, row) swapped((values)[row])
#include "systems/chain/kernel/pair.h"
#include "systems/chain/kernel/pair_angle.h"
#include "systems/chain/kernel/pair_tangent.h"

/* The augmented state. */
enum { ANGLE1, RATE1, ANGLE2, RATE2, RESIDUE1, RESIDUE2, COSINE1, SINE1, COSINE2, SINE2 };

typedef struct {
    pair_series terms;
    vector angle, residue; /* at the step's start */
    int degree;
} pair_step;

static size_t bytes(const system_model *model) {
    (void)model;
    return sizeof(pair_step);
}

static void open_series(void *memory, const system_model *model) {
    pair_series *p = &((pair_step *)memory)->terms;
    chain_pair pair = chain_pair_of(chain_of(model));
    vector inertia = {pair.inertia[0], pair.inertia[1]};
    p->coupling[0] = pair.coupling / inertia;
    p->weight[0] = (vector){pair.weight[0], pair.weight[1]} / inertia;
    p->along[0][0] = splat(1);
}

static void begin(void *memory, double t, const double *at, const double *u) {
    (void)t, (void)u;
    pair_step *step = memory;
    step->angle = (vector){at[ANGLE1], at[ANGLE2]};
    step->residue = (vector){at[RESIDUE1], at[RESIDUE2]};
    step->terms.cosine[0] = (vector){at[COSINE1], at[COSINE2]};
    step->terms.sine[0] = (vector){at[SINE1], at[SINE2]};
    step->terms.across[1][0] = (vector){at[RATE1], at[RATE2]};
}

static void extend(void *memory, int degree, truncation *early) {
    (void)early;
    pair_step *step = memory;
    step->degree = degree;
    pair_expand(&step->terms, degree);
}

static term_size size(const void *memory, int k) {
    const pair_series *p = &((const pair_step *)memory)->terms;
    return (term_size){plane_largest(max_abs(vector_abs(p->along[k][0]), p->across[k][0]))[0], 0};
}

static void evaluate(const void *memory, double after, double *at) {
    const pair_step *step = memory;
    pair_state state;
    pair_evaluate(&step->terms, step->degree, &(vector){after, after}, &state);
    coordinate_state both;
    set_position(&both, step->angle, angle_of(state.along[0], state.across[0]) + step->residue);
    UNROLLED
    for (int i = 0; i < 2; i++) {
        at[ANGLE1 + 2 * i] = both.position[i];
        at[RATE1 + 2 * i] = state.rate[0][i];
        at[RESIDUE1 + i] = both.residue[i];
        at[COSINE1 + 2 * i] = state.cosine[0][i];
        at[SINE1 + 2 * i] = state.sine[0][i];
    }
}

/* The rate comes from across' = rate·along, and the angle is its integral. */
static int polynomial(const void *memory, int variable, double *terms) {
    const pair_step *step = memory;
    const pair_series *p = &step->terms;
    int link = variable / 2, is_angle = variable % 2 == 0;
    double *rate = terms + is_angle;
    terms[0] = step->angle[link];
    for (int k = 0; k < step->degree; k++) {
        rate[k] = (k + 1) * p->across[k + 1][0][link];
        for (int j = 0; j < k - 1; j++)
            rate[k] -= rate[j] * p->along[k - j][0][link];
    }
    for (int k = 2; is_angle && k <= step->degree; k++)
        terms[k] *= reciprocal(k).rounded;
    return step->degree - !is_angle;
}

static bool carry(const void *memory, double after, double allowed, double *change) {
    const pair_step *step = memory;
    rows angle = {{change[ANGLE1], change[ANGLE2]}}, rate = {{change[RATE1], change[RATE2]}};
    if (!pair_carry(&step->terms, step->degree, splat(after), splat(allowed), angle, rate)[0])
        return false;
    for (int i = 0; i < 2; i++) {
        change[ANGLE1 + 2 * i] = angle[0][i];
        change[RATE1 + 2 * i] = rate[0][i];
    }
    return true;
}

const recurrence RECURRENCE = {bytes, open_series, .begin = begin, extend, size, evaluate, polynomial, .carry = carry};
