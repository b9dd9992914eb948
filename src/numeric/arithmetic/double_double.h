/* Double-double numbers, packed as for one trajectory. A parameter is taken as it was typed, not as it was rounded. */
#pragma once

#include "numeric/ratio.h"
#include "numeric/rounding.h"

#define DD_PART vector
#include "numeric/double_double.h"

#include <math.h>

typedef double_double real;

static inline real constant(double x) {
    return dd_of(splat(x));
}
static inline real add(real a, real b) {
    return dd_add(a, b);
}
static inline real sub(real a, real b) {
    return dd_add(a, dd_negate(b));
}
static inline real mul(real a, real b) {
    return dd_multiply(a, b);
}
static inline real mad(real a, real b, real c) {
    return add(mul(a, b), c);
}
static inline real nmad(real a, real b, real c) {
    return sub(c, mul(a, b));
}
static inline real inverse(real a) {
    return dd_divide(constant(1), a);
}
static inline real max_abs(real size, real a) {
    return dd_of(vector_max(vector_abs(a.high), size.high));
}

static inline real swapped(real a) {
    return (real){{a.high[1], a.high[0]}, {a.low[1], a.low[0]}};
}
static inline real first_of_each(real a, real b) {
    return (real){{a.high[0], b.high[0]}, {a.low[0], b.low[0]}};
}
static inline real times(vector signs, ratio factor, real a) {
    real product = mul(dd_of(signs * (double)factor.numerator), a);
    return factor.denominator == 1 ? product : dd_divide(product, constant(factor.denominator));
}
static inline real real_of(vector high, vector low) {
    return (real){high, low};
}
static inline vector real_part(real a, int part) {
    return part ? a.low : a.high;
}

/* (cos, sin), by their series about the nearest half turn, so that a sine near zero keeps its digits. */
static inline real normal_at(real angle) {
    static const double pi_parts[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};
    double half_turns = rint(angle.high[0] / pi_parts[0]);
    for (int i = 0; i < 3; i++)
        angle = nmad(constant(half_turns), constant(pi_parts[i]), angle);
    real square = mul(angle, angle), sum = constant(1);
    for (int k = 34; k > 0; k -= 2)
        sum = nmad(dd_divide(square, dd_of((vector){k * (k - 1), k * (k + 1)})), sum, constant(1));
    return times(splat(1), whole(fmod(half_turns, 2) == 0 ? 1 : -1), mul(sum, first_of_each(constant(1), angle)));
}

#define REAL_PARTS 2
#define PARAMETER_SECOND_PART(value) rounding_of(value, false)
#include "numeric/arithmetic/packed.h"
