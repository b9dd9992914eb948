/* What dual numbers and double-doubles alike add to their arithmetic, for recurrence.h. */
#pragma once

#include "numeric/arithmetic.h"
#include "numeric/elementary.h"
#include "systems/mechanism/mechanism.h"

#define TERMS_UNROLLED

static inline real from_parts(double first, double second) {
    return real_of(splat(first), splat(second));
}

static inline double first_part(real a) {
    return real_part(a, 0)[0];
}

static inline real quotient(real a, real b) {
    return mul(a, inverse(b));
}

static inline real one_over(int n) {
    return inverse(constant(n));
}

static inline void sine_and_cosine(real angle, real *both) {
    real normal = normal_at(angle);
    both[0] = first_of_each(swapped(normal), swapped(normal));
    both[1] = first_of_each(normal, normal);
}
