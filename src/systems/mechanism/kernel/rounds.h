/* The rounds of a tape, and reading the series that they make. A template over `real`: see recurrence.h.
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
