/* Reals that are plain vectors. */
#pragma once

#include "numeric/ratio.h"

typedef vector real;

INLINE real constant(double x) {
    return splat(x);
}

INLINE real add(real a, real b) {
    return a + b;
}

INLINE real sub(real a, real b) {
    return a - b;
}

INLINE real mul(real a, real b) {
    return a * b;
}

INLINE real mad(real a, real b, real c) {
    return vector_mad(a, b, c);
}

INLINE real nmad(real a, real b, real c) {
    return vector_nmad(a, b, c);
}

INLINE real inverse(real a) {
    return 1 / a;
}

/* The larger of |a| and `size`. */
INLINE real max_abs(real size, real a) {
    return vector_max(vector_abs(a), size);
}
