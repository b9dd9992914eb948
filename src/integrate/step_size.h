/* How long a step may be. */
#pragma once

#include "numeric/vector.h"
#include "systems/chain/stepping.h"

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
    vector log = vector_min(vector_mad(goal - framed_log(before), splat(stepping_inverse[degree - 1]), one),
                            vector_mad(goal - framed_log(last), splat(stepping_inverse[degree]), one));
    return vector_min(framed_exp(log), splat(LONGEST_STEP));
}

/* Times this close, in steps, differ only by rounding. */
#define GRID_SLACK 1e-6

/* The first multiple of `step` that is clearly past t. */
INLINE vector next_on_grid(vector t, vector step) {
    vector next = vector_round(t / step + splat(0.5 + GRID_SLACK)) * step;
    /* After billions of steps, rounding t outgrows the slack. */
    return vector_choose(WHERE(next > t), next, t + step);
}

/* Each step adds one to a debt that simulated time pays off, so a brief flurry of short steps is no failure. */
INLINE vector debt_after(vector debt, vector step) {
    return vector_max(vector_less(step, splat(CHAIN_MAX_STEPS_PER_SECOND), debt + 1), splat(0));
}
