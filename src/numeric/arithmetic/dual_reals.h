/* Reals that carry their derivative along one tangent. */
#pragma once

#include "numeric/elementary.h"
#include "numeric/ratio.h"

typedef struct {
    vector value, slope;
} real;

INLINE real constant(double x) {
    return (real){splat(x), splat(0)};
}

INLINE real add(real a, real b) {
    return (real){a.value + b.value, a.slope + b.slope};
}

INLINE real sub(real a, real b) {
    return (real){a.value - b.value, a.slope - b.slope};
}

INLINE real mul(real a, real b) {
    return (real){a.value * b.value, a.value * b.slope + a.slope * b.value};
}

INLINE real mad(real a, real b, real c) {
    return add(mul(a, b), c);
}

INLINE real nmad(real a, real b, real c) {
    return sub(c, mul(a, b));
}

INLINE real inverse(real a) {
    vector value = 1 / a.value;
    return (real){value, -(a.slope * value) * value};
}

/* Keeps the largest value and the largest slope apart. */
INLINE real max_abs(real size, real a) {
    return (real){vector_max(vector_abs(a.value), size.value), vector_max(vector_abs(a.slope), size.slope)};
}

INLINE real times(vector signs, ratio factor, real a) {
    return (real){(signs * factor.rounded) * a.value, (signs * factor.rounded) * a.slope};
}
