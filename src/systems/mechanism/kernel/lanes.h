/* A mechanism's Taylor step for a group of lanes, with the bits of src/integrate/smooth.c. A template: its source file
 * first defines KERNEL_NAME, and any VECTOR_BYTES. */
#pragma once

#include "numeric/elementary.h"
#include "numeric/vector.h"

/* Nothing is fused here, even where it could be. */
#define vector_mad(a, b, c) ((a) * (b) + (c))
#define vector_nmad(a, b, c) ((c) - (a) * (b))

#include "numeric/arithmetic/plain.h"
#include "numeric/vector_sincos.h"
#include "systems/mechanism/lane_kernel.h"

#include <math.h>
#include <string.h>

INLINE real quotient(real a, real b) {
    return a / b;
}
INLINE real one_over(int n) {
    return splat(1.0 / n);
}
INLINE vector real_part(real a, int part) {
    return part ? splat(0) : a;
}
#define as_typed constant
#define sine_and_cosine(angle, both) vector_sincos(angle, both, (both) + 1)

static inline real function_of(node_op op, real a, real b) {
    if (op == OP_PIVOT)
        return vector_choose(WHERE(a > 0), 1 / a, splat(NAN));
    if (op == OP_FLOOR) /* a lane that is below it leaves the kernel */
        return a;
    for (int lane = 0; lane < VECTOR_WIDTH; lane++)
        a[lane] = op == OP_SQRT ? sqrt(a[lane]) : operation_value(op, a[lane], b[lane]);
    return a;
}

#define UNROLL_TERMS
#define TERMS_UNROLLED UNROLLED
#include "systems/mechanism/kernel/term_sizes.h"

static void load(const lane_shape *shape, const double *group, void *slots) {
    memcpy(slots, (const vector *)group + shape->at.params, (size_t)shape->param_count * sizeof(vector));
    run_instructions(&shape->tape->first, 0, shape->tape->first.constant_count, slots);
}

INLINE uint32_t lanes_of(vector_bits where) {
    return lanes_at_most(splat(1), vector_choose(where, splat(1), splat(0)));
}

INLINE vector_bits where_in(uint32_t lanes) {
    vector_bits where;
    for (int lane = 0; lane < VECTOR_WIDTH; lane++)
        where[lane] = -(number_bits)(lanes >> lane & 1);
    return where;
}

/* Returns the error that the step may have. */
static vector begin(const lane_shape *shape, const vector *group, const double *u, real *slots) {
    const program *first = &shape->tape->first;
    vector amplitude = splat(LEAST_AMPLITUDE);
    slots[first->leaves.time] = group[shape->at.end];
    slots[first->leaves.input] = splat(0);
    if (u)
        memcpy(&slots[first->leaves.input], u, sizeof(vector));
    for (int i = 0; i < 2 * shape->count; i++) {
        slots[first->leaves.state + i] = group[shape->at.last + i];
        amplitude = vector_max(AMPLITUDE_GAIN * vector_abs(group[shape->at.last + i]), amplitude);
    }
    run_instructions(first, first->constant_count, first->count, slots);
    return (TOLERANCE_SHARE * shape->tolerance) * vector_min(amplitude, splat(1));
}

/* Each lane stops at the degree at which its own truncation is met, or else at infinity. Returns the highest degree
 * that was found. */
static int extend(const lane_shape *shape, real *slots, uint32_t wanted, vector span, vector allowed, vector *stops) {
    bool early = wanted & lanes_of(WHERE(span < LONGEST_STEP));
    vector power = span * span, per_span = 1 / span;
    vector_bits was_small = {0};
    *stops = splat(INFINITY);
    for (int degree = 3; degree <= shape->degree; degree++) {
        run_round(shape->tape, degree - 2, slots);
        power *= span;
        if (!early || degree < LEAST_EARLY_DEGREE)
            continue;
        vector size = early_size(shape->tape, slots, shape->count, degree, per_span);
        vector_bits small = WHERE(size * power <= allowed) & WHERE(span < LONGEST_STEP);
        *stops = vector_choose(small & was_small, vector_min(splat(degree), *stops), *stops);
        was_small = small;
        if (!(wanted & ~lanes_at_most(*stops, splat(degree))))
            return degree;
    }
    return shape->degree;
}

/* Where no root is near zero, and every guard surely keeps its sign. */
static vector_bits where_calm(const tape *of, const real *slots, int degree, vector span) {
    vector_bits calm = ~(vector_bits){0};
    for (int i = 0; i < of->floor_count; i++)
        calm &= WHERE(slots[of->floors[i]] >= NEAR_FLOOR);
    for (const tape_guard *guard = of->guards; guard < of->guards + of->guard_count; guard++) {
        const real *terms = slots + guard->series;
        vector sway = splat(0), size = vector_abs(terms[0]);
        for (int k = degree - 2 + guard->lead; k > 0; k--)
            sway = (sway + vector_abs(terms[k])) * span;
        sway *= 1 + 1e-9;
        calm &= guard->kind == GUARD_ROOT  ? WHERE(sway < terms[0])
                : guard->kind == GUARD_EXP ? WHERE(terms[0] >= EXP_FLAT) | WHERE(sway < EXP_EDGE - terms[0])
                                           : WHERE(size <= TANH_FLAT) | WHERE(sway < size - TANH_EDGE);
    }
    return calm;
}

/* Writes an augmented state. Each coordinate has SERIES_TERMS terms in `series`. */
INLINE void evaluate(int count, const real *series, const real *residues, int degree, vector after, vector *to) {
    for (int i = 0; i < count; i++) {
        const real *terms = series + i * SERIES_TERMS;
        vector rise = rise_and_rate(terms, degree, after, &to[2 * i + 1]) + residues[i];
        to[2 * i] = terms[0] + rise;
        to[2 * count + i] = rise - (to[2 * i] - terms[0]);
    }
}

INLINE void copy_where(vector_bits where, int count, const vector *from, vector *to) {
    for (int i = 0; i < count; i++)
        to[i] = vector_choose(where, from[i], to[i]);
}

static uint32_t step(const lane_shape *shape, double *memory, void *work, uint32_t wanted, const lane_goal *goal) {
    const tape *of = shape->tape;
    const group_layout *at = &shape->at;
    int count = shape->count;
    real *slots = work, *series = slots + of->coordinates;
    vector *group = (vector *)memory, t = group[at->end], limit = splat(goal->limit), stops;
    vector allowed = begin(shape, group, goal->u, slots), end = limit, excess = group[at->excess];
    int degree = extend(shape, slots, wanted, limit - t, allowed, &stops);
    if (degree == shape->degree) {
        vector last = last_size(of, slots, count, degree);
        vector free = t + taylor_step(next_to_last_size(of, slots, count, degree, last), last, degree, allowed);
        vector_bits limited = WHERE(stops <= degree) | WHERE(free >= limit);
        end = vector_choose(limited, limit, free);
        excess = vector_choose(limited, excess, excess_after(excess, free - t));
    }
    for (int k = LEAST_EARLY_DEGREE; k <= degree && lanes_at_most(stops, splat(degree)); k++)
        for (int i = 0; i < count; i++)
            series[i * SERIES_TERMS + k] = vector_choose(WHERE(stops < k), splat(0), series[i * SERIES_TERMS + k]);

    vector last[3 * MAX_COORDINATES], *residues = group + at->last + 2 * count;
    evaluate(count, series, residues, degree, end - t, last);
    vector_bits good = where_in(wanted) & where_calm(of, slots, degree, end - t) & WHERE(excess <= MOST_EXCESS_STEPS);
    for (int i = 0; i < 2 * count; i++)
        good &= WHERE(vector_abs(last[i]) <= fastest_sane_rate((solver_settings){.method = METHOD_TAYLOR}));

    /* Only a step that passes the goal is read inside. Any other is left as if it began at its end. */
    if (lanes_of(good & WHERE(end > goal->t))) {
        for (int i = 0; i < count; i++)
            for (int k = 0; k < SERIES_TERMS; k++)
                copy_where(good, 1, k <= degree ? &series[i * SERIES_TERMS + k] : &(vector){0},
                           group + at->terms + i * SERIES_TERMS + k);
        copy_where(good, count, residues, group + at->terms + count * SERIES_TERMS);
    }
    group[at->begin] = vector_choose(good, vector_choose(WHERE(end > goal->t), t, end), group[at->begin]);
    copy_where(good, 3 * count, last, group + at->last);
    copy_where(good, 1, &end, group + at->end);
    copy_where(good, 1, &excess, group + at->excess);
    return wanted & ~lanes_of(good);
}

static void sample(const lane_shape *shape, double *memory, double t) {
    const group_layout *at = &shape->at;
    vector *group = (vector *)memory, inside[3 * MAX_COORDINATES];
    vector_bits within = WHERE(group[at->end] > t) & WHERE(group[at->begin] < group[at->end]);
    memcpy(group + at->sample, group + at->last, 2 * (size_t)shape->count * sizeof(vector));
    if (!lanes_of(within))
        return;
    evaluate(shape->count, group + at->terms, group + at->terms + shape->count * SERIES_TERMS, shape->degree,
             vector_max(t - group[at->begin], splat(0)), inside);
    copy_where(within, 2 * shape->count, inside, group + at->sample);
}

const mechanism_kernel KERNEL_NAME = {VECTOR_WIDTH, load, step, sample};
