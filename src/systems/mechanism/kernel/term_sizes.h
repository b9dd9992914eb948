/* The sizes of a tape's terms, which choose the length of a step. A template over `real`, as rounds.h is. */
#pragma once

#include "systems/mechanism/kernel/rounds.h"

static inline vector largest_term(const tape *of, const real *slots, int count, int degree, int part) {
    vector largest = splat(0);
    for (int i = 0; i < count; i++)
        largest = vector_max(vector_abs(real_part(coordinate_series(of, slots, i)[degree], part)), largest);
    return largest;
}

/* A guard's series must hold over the step too, even while no force follows it. It counts as a force would. */
static inline vector guarded_term(const tape *of, const real *slots, int count, int degree) {
    vector largest = largest_term(of, slots, count, degree, 0);
    for (const tape_guard *guard = of->guards; guard < of->guards + of->guard_count && degree > 2; guard++) {
        const real *series = slots + guard->series;
        largest = vector_max(
            vector_abs(real_part(series[degree - 2], 0)) / (256 * (1 + vector_abs(real_part(series[0], 0)))), largest);
    }
    return largest;
}

/* `foretold` is a framed logarithm. */
INLINE vector at_least_foretold(vector last, vector foretold) {
    foretold = vector_min(foretold, splat(LOG_OF_ONE + 1000));
    return vector_choose(WHERE(foretold > framed_log(last)), framed_exp(foretold), last);
}

/* The last term, or if more, what those from `first` on foretell of it, less `discount` bits for each order between. */
INLINE vector foretold_size(const tape *of, const real *slots, int count, int degree, int first, double discount,
                            vector last) {
    vector foretold = splat(LOG_FRAME);
    for (int j = first; j < degree; j++) {
        vector log = framed_log(largest_term(of, slots, count, j, 0)) - LOG_OF_ONE;
        foretold = vector_max(log * splat(degree * reciprocal(j).rounded) + (LOG_OF_ONE - 1 - discount * (degree - j)),
                              foretold);
    }
    return at_least_foretold(last, foretold);
}

/* Some operands may change by only so much in a step, which the series' last terms cannot show:
 * - that of exp or tanh by 8 in its tail, where a product of several grows faster than each;
 * - a root by its own size, since its recurrence magnifies rounding by that share at each order.
 * So term j foretells (term/change)^(degree/j), less 3 bits an order as the tolerance has. */
static inline vector limited_size(const tape *of, const real *slots, int degree, vector last) {
    vector foretold = splat(LOG_FRAME);
    for (const tape_guard *guard = of->guards; guard < of->guards + of->guard_count && degree > 3; guard++) {
        if (guard->kind == GUARD_KINK || guard->kind == GUARD_FRICTION)
            continue;
        const real *series = slots + guard->series;
        vector now = real_part(series[0], 0), size = vector_abs(now);
        vector_bits applies = guard->kind == GUARD_ROOT  ? WHERE(now > 0)
                              : guard->kind == GUARD_EXP ? WHERE(now >= EXP_FLAT) & WHERE(now < -8)
                                                         : WHERE(size <= TANH_FLAT) & WHERE(size > 4);
        vector change = guard->kind == GUARD_ROOT ? framed_log(size) : splat(LOG_OF_ONE + 3);
        vector pace = vector_max(framed_log(vector_abs(real_part(series[1], 0))) - change,
                                 (framed_log(vector_abs(real_part(series[2], 0))) - change) * splat(0.5));
        foretold = vector_choose(applies, vector_max((pace - 3) * splat(degree) + LOG_OF_ONE, foretold), foretold);
    }
    return at_least_foretold(last, foretold);
}

/* The sizes that choose the step. A series may have gaps, as that of x'' = -x³ has from x = 0, so the last term is
 * taken to be not far below what each of the four before it foretells; and if all five are zero, what any does. */
static inline vector last_size(const tape *of, const real *slots, int count, int degree) {
    vector last = foretold_size(of, slots, count, degree, degree >= 8 ? degree - 4 : degree, 1.5,
                                guarded_term(of, slots, count, degree));
    vector_bits in_gap = WHERE(last == 0);
    if (lanes_at_most(last, splat(0)))
        last = vector_choose(in_gap, foretold_size(of, slots, count, degree, 4, 0, last), last);
    return of->guard_count ? limited_size(of, slots, degree, last) : last;
}

/* A rate's error is its coordinate's over the step, which a very short step must heed. */
static inline vector next_to_last_size(const tape *of, const real *slots, int count, int degree, vector last) {
    return vector_max(last * splat(0.125), guarded_term(of, slots, count, degree - 1));
}

/* For a truncation, which must not stop in a gap either. `per_span` is one over its span. */
static inline vector early_size(const tape *of, const real *slots, int count, int degree, vector per_span) {
    vector earlier = guarded_term(of, slots, count, degree - 2) * (per_span * per_span * splat(0x1p-20));
    return vector_max(earlier, guarded_term(of, slots, count, degree));
}
