/* A mechanism's recurrence: it runs the tape. This is a template. Its source file first defines `real`, with constant,
 * add, sub, mul and real_part as in numeric/arithmetic.h, and then
 *
 *     quotient, one_over (a whole number), sine_and_cosine, function_of (an operation),
 *     as_typed (a number of the scene's), from_parts (two doubles), REAL_PARTS and TERMS_UNROLLED. */
#pragma once

#include "systems/mechanism/kernel/term_sizes.h"

#include <math.h>

typedef struct {
    const system_model *model;
    const tape *tape;
    int count; /* of coordinates */
    int degree;
    real slots[]; /* the tape's, and then the residues */
} series;

INLINE double value_of(real a) {
    return real_part(a, 0)[0];
}

INLINE real load(const double *from, int stride) {
    return from_parts(from[0], REAL_PARTS == 2 ? from[stride] : 0);
}

INLINE void store(real a, double *to, int stride) {
    for (int part = 0; part < REAL_PARTS; part++)
        to[part * stride] = real_part(a, part)[0];
}

static size_t bytes(const system_model *model) {
    return sizeof(series) + (size_t)(tape_of(model)->first.slot_count + model->size / 2) * sizeof(real);
}

static void open_series(void *memory, const system_model *model) {
    series *s = memory;
    const mechanism_model *own = mechanism_of(model);
    *s = (series){model, tape_of(model), model->size / 2, 0};
    for (int i = 0; i < own->param_count; i++)
        s->slots[i] = as_typed(own->params[i]);
    run_instructions(&s->tape->first, 0, s->tape->first.constant_count, s->slots);
}

static void extend(void *memory, int degree, truncation *early) {
    series *s = memory;
    const program *first = &s->tape->first;
    if (s->degree == 2 && degree > 2)
        run_instructions(first, first->pause, first->count, s->slots);
    while (s->degree < degree) {
        run_round(s->tape, ++s->degree - 2, s->slots);
        if (early &&
            truncation_met(early, s->degree < LEAST_EARLY_DEGREE
                                      ? INFINITY
                                      : early_size(s->tape, s->slots, s->count, s->degree, splat(1 / early->span))[0]))
            return;
    }
}

static void run_first_round(series *s) {
    run_instructions(&s->tape->first, s->tape->first.constant_count, s->tape->first.pause, s->slots);
    s->degree = 2;
}

static void set_floors(series *s, double floor) {
    for (int i = 0; i < s->tape->floor_count; i++)
        s->slots[s->tape->first.leaves.floors + i] = constant(floor);
}

static double lowest_root(const series *s) {
    double lowest = INFINITY;
    for (int i = 0; i < s->tape->floor_count && !isnan(lowest); i++)
        lowest = value_of(s->slots[s->tape->floors[i]]) >= lowest ? lowest : value_of(s->slots[s->tape->floors[i]]);
    return lowest;
}

/* Too short for any force to change, but long enough for the clock to show (s). */
static double moment_at(double t) {
    return 0x1p-30 * fmax(1, 0x1p-16 * fabs(t));
}

/* A root has no series at zero, and near it only a very short one. So its operand begins no lower than what it gains
 * in a moment, which a trial shows. The next step is exact again, so that the error is of the order of the moment
 * squared, 1e-18 s². */
static void raise_floors(series *s, double t) {
    double moment = moment_at(t);
    set_floors(s, NEAR_FLOOR);
    run_first_round(s);
    extend(s, 6, NULL);
    for (int i = 0; i < s->tape->floor_count; i++) {
        double floor = LEAST_FLOOR, power = 1;
        for (int k = 1; k <= 4; k++)
            floor = fmax(floor, fabs(value_of(s->slots[s->tape->floors[i] + k])) * (power *= moment));
        s->slots[s->tape->first.leaves.floors + i] = constant(fmin(floor, NEAR_FLOOR));
    }
    run_first_round(s);
}

static void begin(void *memory, double t, const double *augmented, const double *u) {
    series *s = memory;
    const leaf_slots *leaves = &s->tape->first.leaves;
    int size = 2 * s->count, stride = s->model->augmented_size;
    s->slots[leaves->time] = constant(t);
    s->slots[leaves->input] = load(u, 1);
    for (int i = 0; i < size; i++)
        s->slots[leaves->state + i] = load(augmented + i, stride);
    for (int i = 0; i < s->count; i++)
        s->slots[s->tape->first.slot_count + i] = constant(augmented[size + i]);
    for (int i = 0; i < s->tape->mode_count; i++)
        s->slots[leaves->modes + i] = constant(augmented[auxiliary_index(size) + i]);
    set_floors(s, LEAST_FLOOR);
    run_first_round(s);
    if (!(lowest_root(s) >= NEAR_FLOOR) && s->model->solver.method == METHOD_TAYLOR)
        raise_floors(s, t);
    if (isnan(lowest_root(s))) /* even if only a column has it */
        s->slots[s->tape->coordinates + 2] = constant(NAN);
}

static term_size size_of(const void *memory, int degree) {
    const series *s = memory;
    vector first = degree < s->degree - 1 ? largest_term(s->tape, s->slots, s->count, degree, 0)
                                          : last_size(s->tape, s->slots, s->count, s->degree);
    if (degree == s->degree - 1)
        first = next_to_last_size(s->tape, s->slots, s->count, s->degree, first);
    return (term_size){first[0], REAL_PARTS == 2 ? largest_term(s->tape, s->slots, s->count, degree, 1)[0] : 0};
}

static void evaluate(const void *memory, double after, double *augmented) {
    const series *s = memory;
    int size = 2 * s->count, stride = s->model->augmented_size;
    for (int i = 0; i < s->count; i++) {
        const real *terms = coordinate_series(s->tape, s->slots, i);
        real rate, rise = rise_and_rate(terms, s->degree, constant(after), &rate);
        rise = add(rise, s->slots[s->tape->first.slot_count + i]);
        real moved = add(terms[0], rise);
        store(moved, augmented + 2 * i, stride);
        store(rate, augmented + 2 * i + 1, stride);
        augmented[size + i] = value_of(sub(rise, sub(moved, terms[0])));
    }
    for (int i = 0; i < s->tape->mode_count; i++)
        augmented[auxiliary_index(size) + i] = value_of(s->slots[s->tape->first.leaves.modes + i]);
}

static int polynomial(const void *memory, int variable, double *terms) {
    const series *s = memory;
    const real *of = coordinate_series(s->tape, s->slots, variable / 2);
    int rate = variable % 2;
    for (int k = 0; k + rate <= s->degree; k++)
        terms[k] = (rate ? k + 1 : 1) * value_of(of[k + rate]);
    return s->degree - rate;
}

static void derivative(const void *memory, double *slopes) {
    const series *s = memory;
    for (int i = 0; i < s->count; i++) {
        const real *terms = coordinate_series(s->tape, s->slots, i);
        store(terms[1], slopes + 2 * i, 2 * s->count);
        store(add(terms[2], terms[2]), slopes + 2 * i + 1, 2 * s->count);
    }
}

static int guard(const void *memory, int index, double *terms) {
    const series *s = memory;
    const tape_guard *at = &s->tape->guards[index];
    const real *of = s->slots + at->series;
    double mode = at->way ? value_of(s->slots[s->tape->first.leaves.modes + at->mode]) : 0, now = value_of(of[0]);
    double sign = 1, level = 0; /* the guard is sign·series - level, unless the sign is 0 */
    int degree = s->degree - 2 + at->lead;
    bool slips = at->kind == GUARD_FRICTION && mode != 0;
    if (slips) {
        of = coordinate_series(s->tape, s->slots, at->coordinate) + 1;
        degree = s->degree - 1;
        sign = mode == at->way && mechanism_of(s->model)->frictions[at->coordinate] > 0 ? mode : 0;
    } else if (at->kind == GUARD_KINK) {
        sign = mode == 0 ? -at->way : mode == at->way ? mode : 0;
    } else if (at->kind == GUARD_EXP) {
        sign = now < EXP_FLAT ? -1 : 0;
        level = -EXP_EDGE;
    } else if (at->kind == GUARD_TANH) {
        sign = (now > TANH_FLAT) - (now < -TANH_FLAT);
        level = TANH_EDGE;
    }
    if (sign == 0) {
        store(constant(1), terms, SERIES_TERMS);
        return 0;
    }
    for (int k = 0; k <= degree; k++)
        store(mul(constant(slips ? sign * (k + 1) : sign), of[k]), terms + k, SERIES_TERMS);
    terms[0] -= level;
    return degree;
}

#define RECURRENCE_MEMBERS                                                                        \
    .bytes = bytes, .open = open_series, .extend = extend, .size = size_of, .evaluate = evaluate, \
    .polynomial = polynomial, .derivative = derivative, .guard = guard
