/* The arithmetic of many trajectories: a real has a number for each, and a plane is two reals. */
#pragma once

#define VECTOR_MAY_FUSE
#include "numeric/arithmetic/plain.h"

#define ALL_LANES ((uint32_t)(((uint64_t)1 << VECTOR_WIDTH) - 1))

typedef struct {
    real x, y;
} plane;

INLINE plane plane_of(real x, real y) {
    return (plane){x, y};
}

INLINE plane plane_add(plane a, plane b) {
    return (plane){a.x + b.x, a.y + b.y};
}

INLINE plane plane_sub(plane a, plane b) {
    return (plane){a.x - b.x, a.y - b.y};
}

INLINE plane plane_scale(real factor, plane a) {
    return (plane){factor * a.x, factor * a.y};
}

INLINE plane plane_mad(real factor, plane a, plane b) {
    return (plane){mad(factor, a.x, b.x), mad(factor, a.y, b.y)};
}

INLINE plane plane_nmad(real factor, plane a, plane b) {
    return (plane){nmad(factor, a.x, b.x), nmad(factor, a.y, b.y)};
}

INLINE plane plane_mul_each(plane a, plane b) {
    return (plane){a.x * b.x, a.y * b.y};
}

INLINE plane plane_mad_each(plane a, plane b, plane c) {
    return (plane){mad(a.x, b.x, c.x), mad(a.y, b.y, c.y)};
}

INLINE plane plane_swapped(plane a) {
    return (plane){a.y, a.x};
}

INLINE plane plane_max_abs(plane sizes, plane a) {
    return (plane){max_abs(sizes.x, a.x), max_abs(sizes.y, a.y)};
}

INLINE real plane_x(plane a) {
    return a.x;
}

INLINE real plane_sum(plane a) {
    return a.x + a.y;
}

INLINE real plane_largest(plane sizes) {
    return vector_max(sizes.x, sizes.y);
}

INLINE real scaled(ratio factor, real a) {
    return splat(factor.rounded) * a;
}

INLINE plane plane_scaled(ratio factor, plane a) {
    return plane_scale(splat(factor.rounded), a);
}

/* factor·(-y, x) */
INLINE plane plane_turned(ratio factor, plane a) {
    return (plane){scaled(ratio_negated(factor), a.y), scaled(factor, a.x)};
}

INLINE void set_parameter(real *to, int lane, double value) {
    (*to)[lane] = (number)value;
}

/* (cos, sin). In single precision the angle must lie within a turn of zero. */
static inline plane normal_at(real angle) {
    static const number quarter_turn[] = {OF_PRECISION(0x1.921fb54400000p+0, 0x1.921fb6p+0f),
                                          OF_PRECISION(0x1.0b4611a600000p-34, -0x1.777a5cp-25f),
                                          OF_PRECISION(0x1.3198a2e037073p-69, 0)};
    static const number sine_terms[] = {-1. / 6,        1. / 120,        -1. / 5040,          1. / 362880,
                                        -1. / 39916800, 1. / 6227020800, -1. / 1307674368000, 1. / 355687428096000};
    static const number cosine_terms[] = {-1. / 2,       1. / 24,        -1. / 720,         1. / 40320,
                                          -1. / 3628800, 1. / 479001600, -1. / 87178291200, 1. / 20922789888000};
    vector shifted = mad(angle, splat(0.6366197723675814), splat(ROUNDER)), turns = shifted - ROUNDER;
    UNROLLED
    for (int i = 0; i < OF_PRECISION(3, 2); i++)
        angle = nmad(turns, splat(quarter_turn[i]), angle);
    const int top = OF_PRECISION(7, 3);
    vector square = angle * angle, sine = splat(sine_terms[top]), cosine = splat(cosine_terms[top]);
    UNROLLED
    for (int k = top - 1; k >= 0; k--) {
        sine = mad(sine, square, splat(sine_terms[k]));
        cosine = mad(cosine, square, splat(cosine_terms[k]));
    }
    sine = mad(sine * square, angle, angle);
    cosine = mad(cosine, square, splat(1));

    vector_bits quadrant = (vector_bits)shifted, odd = -(quadrant & 1);
    const int to_sign = 8 * sizeof(number) - 2;
    return (plane){(vector)((vector_bits)vector_choose(odd, sine, cosine) ^ (((quadrant + 1) & 2) << to_sign)),
                   (vector)((vector_bits)vector_choose(odd, cosine, sine) ^ ((quadrant & 2) << to_sign))};
}
