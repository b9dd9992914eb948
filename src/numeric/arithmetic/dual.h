/* Dual numbers: each value carries its derivative along one tangent vector. They are packed as for one trajectory. */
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

INLINE real square_root(real a) {
    vector value = splat(__builtin_sqrt(a.value[0]));
    return (real){value, a.slope / (value + value)};
}

/* Keeps the largest value and the largest slope apart. */
INLINE real max_abs(real size, real a) {
    return (real){vector_max(vector_abs(a.value), size.value), vector_max(vector_abs(a.slope), size.slope)};
}

INLINE real swapped(real a) {
    return (real){{a.value[1], a.value[0]}, {a.slope[1], a.slope[0]}};
}

INLINE real first_of_each(real a, real b) {
    return (real){{a.value[0], b.value[0]}, {a.slope[0], b.slope[0]}};
}

INLINE real times(vector signs, ratio factor, real a) {
    return (real){(signs * factor.rounded) * a.value, (signs * factor.rounded) * a.slope};
}
INLINE real real_of(vector value, vector slope) {
    return (real){value, slope};
}
INLINE vector real_part(real a, int part) {
    return part ? a.slope : a.value;
}

static inline real normal_at(real angle) {
    double sine, cosine;
    own_sincos(angle.value[0], &sine, &cosine);
    return (real){{cosine, sine}, (vector){-sine, cosine} * angle.slope};
}

#define REAL_PARTS 2
#define PARAMETER_SECOND_PART(value) 0
#include "numeric/arithmetic/packed.h"
