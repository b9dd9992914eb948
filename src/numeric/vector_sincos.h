/* Sines and cosines of a whole vector, without a branch. */
#pragma once

#include "numeric/vector.h"

/* Eight terms, or four in single precision, by Estrin's scheme. */
INLINE vector few_terms_at(const number *terms, vector x) {
    vector pairs[4], square = x * x;
    BRIEF for (int i = 0; i < 4; i++) pairs[i] = vector_mad(splat(terms[2 * i + 1]), x, splat(terms[2 * i]));
    vector low = vector_mad(pairs[1], square, pairs[0]);
    return OF_PRECISION(vector_mad(vector_mad(pairs[3], square, pairs[2]), square * square, low), low);
}

/* Right to about the rounding of the angle. In single precision that must lie within a turn of zero. */
INLINE void vector_sincos(vector angle, vector *its_sine, vector *its_cosine) {
    static const number quarter_turn[] = {OF_PRECISION(0x1.921fb54400000p+0, 0x1.921fb6p+0f),
                                          OF_PRECISION(0x1.0b4611a600000p-34, -0x1.777a5cp-25f),
                                          OF_PRECISION(0x1.3198a2e037073p-69, 0)};
    static const number sine_terms[] = {-1. / 6,        1. / 120,        -1. / 5040,          1. / 362880,
                                        -1. / 39916800, 1. / 6227020800, -1. / 1307674368000, 1. / 355687428096000};
    static const number cosine_terms[] = {-1. / 2,       1. / 24,        -1. / 720,         1. / 40320,
                                          -1. / 3628800, 1. / 479001600, -1. / 87178291200, 1. / 20922789888000};
    vector shifted = vector_mad(angle, splat(0.6366197723675814), splat(ROUNDER)), turns = shifted - ROUNDER;
    UNROLLED
    for (int i = 0; i < OF_PRECISION(3, 2); i++)
        angle = vector_nmad(turns, splat(quarter_turn[i]), angle);
    vector square = angle * angle, sine = few_terms_at(sine_terms, square), cosine = few_terms_at(cosine_terms, square);
    sine = vector_mad(sine, square * angle, angle);
    cosine = vector_mad(cosine, square, splat(1));

    vector_bits quadrant = (vector_bits)shifted, odd = -(quadrant & 1);
    const int to_sign = 8 * sizeof(number) - 2;
    *its_cosine = (vector)((vector_bits)vector_choose(odd, sine, cosine) ^ (((quadrant + 1) & 2) << to_sign));
    *its_sine = (vector)((vector_bits)vector_choose(odd, cosine, sine) ^ ((quadrant & 2) << to_sign));
}
