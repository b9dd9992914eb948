/* The rounds of a tape, and what a step needs of the series that they make. A template over `real`: see recurrence.h.
 * Every arithmetic adds in the same order, so a lane has the bits of a single trajectory. */
#pragma once

#include "integrate/step_size.h"
#include "systems/mechanism/kernel/program.h"

#define LEAST_EARLY_DEGREE 5
#define SHORT_ROW 8 /* terms, whose loop is unrolled */

/* A root is taken of no less than this, and a series that begins below the next may need more. */
#define LEAST_FLOOR 1e-60
#define NEAR_FLOOR 0x1p-24

/* The first `count` products of a[i] and b[last - i], in two running sums that need not wait for each other. */
INLINE real sum_of_products(const real *a, const real *b, int count, int last) {
    if (count < 2)
        return count ? mul(a[0], b[last]) : constant(0);
#ifdef SUMS_IN_PAIRS
    /* The newest terms are at the ends. Loading one with its neighbour would wait for its store. */
    vector sums = (vector){a[0], a[1]} * (vector){*(const volatile double *)&b[last], b[last - 1]};
    TERMS_UNROLLED
    for (int i = 2; i + 1 < count; i += 2) {
        vector rising = i + 2 > last ? (vector){a[i], *(const volatile double *)&a[i + 1]} : pair_at(a + i);
        vector falling = pair_at(b + last - i - 1);
        sums += rising * (vector){falling[1], falling[0]};
    }
    real even = sums[0], odd = sums[1];
#else
    real even = mul(a[0], b[last]), odd = mul(a[1], b[last - 1]);
    TERMS_UNROLLED
    for (int i = 2; i + 1 < count; i += 2) {
        even = add(even, mul(a[i], b[last - i]));
        odd = add(odd, mul(a[i + 1], b[last - i - 1]));
    }
#endif
    return add(count % 2 ? add(even, mul(a[count - 1], b[last - count + 1])) : even, odd);
}

INLINE real half_sum_of_square(const real *a, int count) {
    real pairs = sum_of_products(a, a, count / 2, count - 1);
    return count % 2 ? add(pairs, mul(mul(constant(0.5), a[count / 2]), a[count / 2])) : pairs;
}

INLINE void sum_group_of(int count, const sum_group *group, const tape_sum *sum, real weight, real *slots) {
    const tape_sum *end = sum + group->count;
    if (group->kind == SUM_OF_SQUARE)
        for (; sum < end; sum++)
            slots[sum->to] = mul(weight, half_sum_of_square(slots + sum->a, count));
    else
        for (; sum < end; sum++)
            slots[sum->to] = mul(weight, sum_of_products(slots + sum->a, slots + sum->b, count, count - 1));
}

/* With the count a constant, its loop unrolls. */
#define WITH_COUNT(count)                               \
    case count:                                         \
        sum_group_of(count, group, sum, weight, slots); \
        break;
#define WITH_FIVE_COUNTS(first) \
    WITH_COUNT(first) WITH_COUNT((first) + 1) WITH_COUNT((first) + 2) WITH_COUNT((first) + 3) WITH_COUNT((first) + 4)

static inline void run_sums(const tape *of, int k, const real *weights, real *slots) {
    const tape_sum *sum = of->sums;
    for (const sum_group *group = of->groups; group < of->groups + of->group_count; sum += group++->count) {
        real weight = weights[group->weight];
        if (group->kind == SUM_OF_ONE) {
            for (int i = 0; i < group->count; i++)
                slots[sum[i].to] = mul(weight, slots[sum[i].a + k]);
            continue;
        }
        switch (k + group->extra) {
#ifdef UNROLL_TERMS
            WITH_FIVE_COUNTS(0)
            WITH_FIVE_COUNTS(5)
            WITH_FIVE_COUNTS(10)
            WITH_FIVE_COUNTS(15)
#endif
        default:
            sum_group_of(k + group->extra, group, sum, weight, slots);
        }
    }
}

/* Finds term k + 2 of the coordinates. */
static void run_round(const tape *of, int k, real *slots) {
    const real weights[WEIGHTS] = {one_over(k), constant(1), constant(k + 1), constant((k + 1) * (k + 2))};
    const real inverses[WEIGHTS] = {constant(k), constant(1), one_over(k + 1), one_over((k + 1) * (k + 2))};
    run_sums(of, k, weights, slots);
    const row_term *term = of->terms;
    real *newest = slots + k;
    for (const tape_row *row = of->rows, *end = row + of->row_count; row < end; row++) {
        int count = row->count;
        real sum = mul(slots[term->factor], slots[term->value]);
        TERMS_UNROLLED
        for (int i = 1; i < SHORT_ROW; i++) {
            if (i == count)
                break;
            sum = add(sum, mul(slots[term[i].factor], slots[term[i].value]));
        }
        for (int i = SHORT_ROW; i < count; i++)
            sum = add(sum, mul(slots[term[i].factor], slots[term[i].value]));
        term += count;
        slots[row->to] = sum;
        newest[row->series] = mul(sum, inverses[row->weight]);
    }
}

static inline const real *coordinate_series(const tape *of, const real *slots, int coordinate) {
    return slots + of->coordinates + coordinate * SERIES_TERMS;
}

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
        const real *series = slots + guard->series;
        vector now = real_part(series[0], 0), size = vector_abs(now);
        vector_bits applies = guard->kind == GUARD_ROOT   ? WHERE(now > 0)
                              : guard->kind == GUARD_EXP  ? WHERE(now >= EXP_FLAT) & WHERE(now < -8)
                              : guard->kind == GUARD_TANH ? WHERE(size <= TANH_FLAT) & WHERE(size > 4)
                                                          : (vector_bits){0};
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

/* How far a coordinate has moved a time `after` into the step, and its rate. */
INLINE real rise_and_rate(const real *terms, int degree, real after, real *rate) {
    real tail = terms[degree], slope = constant(0);
    for (int k = degree - 1; k >= 2; k--) {
        slope = add(mul(slope, after), tail);
        tail = add(mul(tail, after), terms[k]);
    }
    *rate = add(terms[1], mul(after, add(add(tail, tail), mul(after, slope))));
    return mul(after, add(terms[1], mul(after, tail)));
}
