/* An arithmetic for the templates in chain/kernel: each number is the sum of two doubles, for about 31 digits. */
#pragma once

#include "numeric/vector.h"

#include <math.h>

typedef struct {
    vector head, rest;
} real;

static inline real constant(double x) {
    return (real){splat(x), splat(0)};
}

static inline real exact_sum(vector a, vector b) {
    vector sum = a + b, b_taken = sum - a;
    return (real){sum, (a - (sum - b_taken)) + (b - b_taken)};
}

/* The upper 26 bits, so that the products of two halves are exact. */
static inline vector upper_half(vector a) {
    vector stretched = a * splat(0x1p27 + 1);
    return stretched - (stretched - a);
}

static inline real exact_product(vector a, vector b) {
    vector product = a * b, a_high = upper_half(a), b_high = upper_half(b), a_low = a - a_high, b_low = b - b_high;
    return (real){product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low};
}

static inline real add(real a, real b) {
    real sum = exact_sum(a.head, b.head);
    return exact_sum(sum.head, sum.rest + (a.rest + b.rest));
}

static inline real sub(real a, real b) {
    return add(a, (real){-b.head, -b.rest});
}

static inline real mul(real a, real b) {
    real product = exact_product(a.head, b.head);
    return (real){product.head, product.rest + (a.head * b.rest + a.rest * b.head)};
}

static inline real mad(real a, real b, real c) {
    return add(mul(a, b), c);
}

static inline real less(real a, real b, real c) {
    return sub(c, mul(a, b));
}

static inline real inverse(real a) {
    real guess = {1 / a.head, splat(0)};
    return mad(guess, less(a, guess, constant(1)), guess);
}

static inline real outgrow(real size, real a) {
    return (real){vector_max(vector_abs(a.head), size.head), splat(0)};
}

static inline real swapped(real a) {
    vector head = a.head, rest = a.rest; /* indexed in place, they look uninitialised to gcc 14 */
    return (real){{head[1], head[0]}, {rest[1], rest[0]}};
}

static inline real first_of_each(real a, real b) {
    return (real){{a.head[0], b.head[0]}, {a.rest[0], b.rest[0]}};
}

/* The recurrence scales only by whole numbers and by their rounded inverses, which are here made exact again. */
static inline real times(vector factor, real a) {
    if (fabs(factor[0]) >= 1)
        return mul((real){factor, splat(0)}, a);
    return mul(inverse((real){vector_round(1 / factor), splat(0)}), a);
}

/* (cos, sin), by their series about the nearest half turn, so that a sine near zero keeps its digits. */
static inline real normal_at(real angle) {
    static const double pi_parts[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};
    double half_turns = rint(angle.head[0] / pi_parts[0]);
    for (int i = 0; i < 3; i++)
        angle = less(constant(half_turns), constant(pi_parts[i]), angle);
    real square = mul(angle, angle), sum = constant(1);
    for (int k = 34; k > 0; k -= 2)
        sum = less(mul(square, inverse((real){{k * (k - 1), k * (k + 1)}, splat(0)})), sum, constant(1));
    return times(splat(fmod(half_turns, 2) == 0 ? 1 : -1), mul(sum, first_of_each(constant(1), angle)));
}

#include "numeric/arithmetic/plane_packed.h"
