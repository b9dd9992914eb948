/* How long a step may be, and how many terms it needs: for one trajectory, its tangents, or a group of lanes. */
#pragma once

#include "numeric/ratio.h"
#include "system/motion.h"

#define LEAST_DEGREE 4
#define LONGEST_STEP 1.0 /* s; only rest and very slow motion reach it */
#define MAX_STEPS_PER_SECOND 1e7
#define MOST_EXCESS_STEPS 300 /* ahead of that pace, before a run has stalled */

/* The share of the tolerance that a series' last terms may take. Rates are its derivative, so they err more. */
#define TOLERANCE_SHARE 0.125

/* The cheapest degree gains a factor of about e² with each term. */
static inline int degree_for(double tolerance) {
    int degree = LEAST_DEGREE;
    double reached = 0.02;
    while (reached > tolerance && degree < SEGMENT_MAX_DEGREE) {
        reached *= 0.125;
        degree++;
    }
    return degree;
}

/* Past this a run has blown up. For a fixed-step method, that is thousands of turns in one step. */
static inline double fastest_sane_rate(solver_settings solver) {
    return method_is_adaptive(solver.method) ? 1e100 : 1e4 / solver.step;
}

/* A float's bits, read as a fixed-point number, are its biased logarithm to within 0.09. Shifted into the fraction of
 * LOG_FRAME, they become a float again without any conversion instruction. */
#define LOG_FRAME ((number)(1 << EXPONENT_BITS))
#define LOG_OF_ONE (LOG_FRAME + LOG_FRAME / 2 - 1)

/* log2(x) + LOG_OF_ONE, for x >= 0. */
INLINE vector framed_log(vector x) {
    return (vector)(((vector_bits)x >> EXPONENT_BITS) | (vector_bits)splat(LOG_FRAME));
}

/* The inverse, to within 0.5%. */
INLINE vector framed_exp(vector log) {
    vector_bits bits = ((vector_bits)log << EXPONENT_BITS) & ~SIGN_BIT;
    vector mantissa = (vector)((bits & (~SIGN_BIT >> EXPONENT_BITS)) | (vector_bits)splat(1));
    return (vector)bits * vector_mad(vector_mad(mantissa, splat(0.235), splat(-0.705)), mantissa, splat(1.47));
}

/* The longest step over which the last two terms, of sizes `before`·h^(degree - 1) and `last`·h^degree, are both within
 * `allowed`. */
INLINE vector taylor_step(vector before, vector last, int degree, vector allowed) {
    vector goal = framed_log(allowed), one = splat(LOG_OF_ONE);
    vector log = vector_min(vector_mad(goal - framed_log(before), splat(reciprocal(degree - 1).rounded), one),
                            vector_mad(goal - framed_log(last), splat(reciprocal(degree).rounded), one));
    return vector_min(framed_exp(log), splat(LONGEST_STEP));
}

/* Where a tangent's last two terms stay within `allowed` of its first three for a time `after`. `sizes` has the five.
 */
INLINE vector_bits tangent_reaches(const vector sizes[5], int degree, vector after, vector allowed) {
    vector tail = vector_max(sizes[3], sizes[4] * after);
    for (int k = 1; k < degree; k++)
        tail *= after;
    return WHERE(tail <= allowed * vector_max(sizes[0], vector_max(sizes[1], sizes[2] * after) * after));
}

/* Times this close, in steps, differ only by rounding. */
#define GRID_SLACK 1e-6

/* Where a fixed step from t ends: on the first multiple of `step` from `origin` that is clearly past t, or on `limit`.
 * A whole step follows one that the limit cuts short, so that moves the origin. */
INLINE vector fixed_step_end(vector t, vector step, vector limit, vector *origin) {
    vector since = t - *origin, next = vector_round(since / step + splat(0.5 + GRID_SLACK)) * step;
    /* After billions of steps, rounding t outgrows the slack. */
    vector end = *origin + vector_choose(WHERE(next > since), next, since + step), slack = splat(GRID_SLACK) * step;
    *origin = vector_choose(WHERE(end > limit + slack), limit, *origin);
    return vector_choose(WHERE(end >= limit - slack), limit, end);
}

/* A leaky bucket: each step adds one, and simulated time drains it, so a brief flurry of short steps is no failure. */
INLINE vector excess_after(vector excess, vector step) {
    return vector_max(vector_nmad(step, splat(MAX_STEPS_PER_SECOND), excess + 1), splat(0));
}
