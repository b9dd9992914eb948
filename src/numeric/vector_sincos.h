/* Sines and cosines of a whole vector, without a branch. They are right to about the rounding of the angle, which in
 * single precision must lie within a turn of zero. */
#pragma once

#include "numeric/vector.h"

/* Of cos and sin, after their first. */
static const number SINCOS_TERMS[8][2] = {{-1. / 2, -1. / 6},
                                          {1. / 24, 1. / 120},
                                          {-1. / 720, -1. / 5040},
                                          {1. / 40320, 1. / 362880},
                                          {-1. / 3628800, -1. / 39916800},
                                          {1. / 479001600, 1. / 6227020800},
                                          {-1. / 87178291200, -1. / 1307674368000},
                                          {1. / 20922789888000, 1. / 355687428096000}};

/* Eight terms, or four in single precision, by Estrin's scheme. */
INLINE vector few_terms_at(const vector *terms, vector x) {
    vector pairs[4], square = x * x;
    BRIEF for (int i = 0; i < 4; i++) pairs[i] = vector_mad(terms[2 * i + 1], x, terms[2 * i]);
    vector low = vector_mad(pairs[1], square, pairs[0]);
    return OF_PRECISION(vector_mad(vector_mad(pairs[3], square, pairs[2]), square * square, low), low);
}

/* Takes whole quarter turns off an angle, and returns their count in the lowest bits. */
INLINE vector_bits take_quarter_turns(vector *angle) {
    static const number quarter_turn[] = {OF_PRECISION(0x1.921fb54400000p+0, 0x1.921fb6p+0f),
                                          OF_PRECISION(0x1.0b4611a600000p-34, -0x1.777a5cp-25f),
                                          OF_PRECISION(0x1.3198a2e037073p-69, 0)};
    vector shifted = vector_mad(*angle, splat(0.6366197723675814), splat(ROUNDER)), turns = shifted - ROUNDER;
    BRIEF for (int i = 0; i < OF_PRECISION(3, 2); i++) *angle = vector_nmad(turns, splat(quarter_turn[i]), *angle);
    return (vector_bits)shifted;
}

INLINE void vector_sincos(vector angle, vector *its_sine, vector *its_cosine) {
    vector_bits quadrant = take_quarter_turns(&angle), odd = -(quadrant & 1);
    vector square = angle * angle, terms[2][8];
    BRIEF for (int i = 0; i < 16; i++) terms[i % 2][i / 2] = splat(SINCOS_TERMS[i / 2][i % 2]);
    vector cosine = vector_mad(few_terms_at(terms[0], square), square, splat(1));
    vector sine = vector_mad(few_terms_at(terms[1], square), square * angle, angle);
    const int to_sign = 8 * sizeof(number) - 2;
    *its_cosine = (vector)((vector_bits)vector_choose(odd, sine, cosine) ^ (((quadrant + 1) & 2) << to_sign));
    *its_sine = (vector)((vector_bits)vector_choose(odd, cosine, sine) ^ ((quadrant & 2) << to_sign));
}
