/* The chain's recurrence for one trajectory. Defines the `recurrence` named RECURRENCE, in the source file's
 * arithmetic. The auxiliary variables are the cosine and sine of each link's angle. */
#pragma once

#include "systems/chain/kernel/recurrence.h"
#include "systems/chain/system.h"

#ifdef WITH_SWITCHES
#include "systems/chain/kernel/switches.h"
#define MODES_A_COORDINATE 1
#else
#define SWITCHES
#define MODES_A_COORDINATE 0
#endif

/* The size of an augmented state, and so how far each second part lies from its first. */
INLINE int stride_of(int size, int links) {
    return auxiliary_index(size) + 2 * links + MODES_A_COORDINATE * size / 2;
}

static size_t bytes(const system_model *model) {
    return series_bytes(chain_shape_of(chain_of(model)));
}

static void open_series(void *memory, const system_model *model) {
    series_open(memory, chain_shape_of(chain_of(model)));
    series_load(memory, 0, chain_of(model));
}

static void augment(const system_model *model, double *augmented) {
    const chain_model *chain = chain_of(model);
    int stride = model->augmented_size;
    for (int i = 0; i < chain->links; i++) {
        const double *angle = augmented + chain_angle_index(chain, i);
        double *normal = augmented + auxiliary_index(model->size) + 2 * i;
#ifdef ARITHMETIC_DUAL
        normal[stride] = -normal[1] * angle[stride];
        normal[stride + 1] = normal[0] * angle[stride];
#else
        plane_store(normal_at(real_load(angle, stride)), normal, stride);
#endif
    }
#if defined(WITH_SWITCHES) && defined(ARITHMETIC_DUAL)
    constrain(chain, augmented + modes_index(chain->size, chain->links), augmented + stride);
#endif
}

static void begin(void *memory, double t, const double *augmented, const double *u) {
    series *s = memory;
    int size = 2 * s->count, stride = stride_of(size, s->shape.links);
    for (int i = 0; i < s->count; i++) {
        int at = state_index(s, i);
        plane normal =
            i < s->shape.links ? plane_load(augmented + auxiliary_index(size) + 2 * i, stride) : plane_zero();
        series_start(s, i,
                     (coordinate_state){real_load(augmented + at, stride), real_load(augmented + at + 1, stride),
                                        normal, real_load(augmented + residue_index(size, at), stride)});
    }
#ifdef WITH_SWITCHES
    for (int i = 0; i < s->count; i++)
        s->of[i].mode = (int)augmented[modes_index(size, s->shape.links) + i];
    s->instant = 0x1p-36 + 0x1p-46 * fabs(t); /* well above what the clock resolves */
#endif
    s->input = real_load(u, 1);
    series_accelerate(s, constant(t));
}

static void extend(void *memory, int degree, truncation *early) {
    series *s = memory;
#ifdef ORDERS_ARE_UNROLLED
    UNROLLED
    for (int k = 1; k + 2 <= SEGMENT_MAX_DEGREE; k++) {
#else
    for (int k = s->degree - 1; k + 2 <= degree; k++) {
#endif
        if (k + 2 != s->degree + 1 || k + 2 > degree)
            continue;
        series_extend(s, k);
        if (early && truncation_met(early, real_part(series_size(s, k + 2), 0)[0]))
            degree = 0;
    }
}

static term_size size_of_terms(const void *memory, int degree) {
    real size = series_size(memory, degree);
    return (term_size){real_part(size, 0)[0], real_part(size, 1)[0]};
}

static void evaluate(const void *memory, double after, double *augmented) {
    const series *s = memory;
    int size = 2 * s->count, stride = stride_of(size, s->shape.links);
#ifdef WITH_SWITCHES
    bool grounded = true;
#endif
    for (int i = 0; i < s->count; i++) {
        int at = state_index(s, i);
        coordinate_state state = series_state(s, i, constant(after));
#ifdef WITH_SWITCHES
        augmented[modes_index(size, s->shape.links) + i] = s->of[i].mode;
        grounded &= s->of[i].mode == STUCK;
        if (grounded)
            state.normal = s->of[i].normal[0];
#endif
        real_store(state.position, augmented + at, stride);
        real_store(state.rate, augmented + at + 1, stride);
        real_store(state.residue, augmented + residue_index(size, at), stride);
        if (i < s->shape.links)
            plane_store(state.normal, augmented + auxiliary_index(size) + 2 * i, stride);
    }
}

static int polynomial(const void *memory, int variable, double *terms) {
    const series *s = memory;
    int link = variable / 2 - s->shape.cart, is_rate = variable % 2, degree = s->degree - is_rate;
    const coordinate *c = &s->of[link < 0 ? s->shape.links : link];
    for (int k = 0; k <= degree; k++)
        terms[k] = real_part(is_rate ? c->rate[k] : c->position[k], 0)[0];
    return degree;
}

static void derivative(const void *memory, double *slopes) {
    const series *s = memory;
    for (int i = 0; i < s->count; i++)
        for (int part = 0; part < 2; part++)
            real_store(s->of[i].rate[part], slopes + state_index(s, i) + part, 2 * s->count);
}

const recurrence RECURRENCE = {
    bytes,   open_series, augment, begin, extend, size_of_terms, evaluate, polynomial, .derivative = derivative,
    SWITCHES};
