/* The arithmetic of one trajectory. A vector's two numbers are a plane's x and y, or one real twice. */
#pragma once

#include "numeric/arithmetic/plain.h"
#include "numeric/elementary.h"

INLINE real swapped(real a) {
    return (real){a[1], a[0]};
}

INLINE real first_of_each(real a, real b) {
    return (real){a[0], b[0]};
}

INLINE real times(vector factor, real a) {
    return factor * a;
}

static inline real normal_at(real angle) {
    double sine, cosine;
    own_sincos(angle[0], &sine, &cosine);
    return (real){cosine, sine};
}

#include "numeric/arithmetic/plane_packed.h"
