/* The arithmetic of many trajectories: a real has a number for each, and a plane is two reals. */
#pragma once

#define VECTOR_MAY_FUSE
#include "numeric/arithmetic/plain.h"
#include "numeric/vector_sincos.h"

INLINE real scaled(ratio factor, real a) {
    return splat(factor.rounded) * a;
}

#include "numeric/arithmetic/plane_pairs.h"

/* a·b + c·d + sum */
INLINE plane plane_add_two(real a, plane b, real c, plane d, plane sum) {
    return (plane){vector_add_two(a, b.x, c, d.x, sum.x), vector_add_two(a, b.y, c, d.y, sum.y)};
}

INLINE real plane_largest(plane sizes) {
    return vector_max(sizes.x, sizes.y);
}

INLINE void set_parameter(real *to, int lane, double value) {
    (*to)[lane] = (number)value;
}

#ifdef vector_mad /* unfused, a sine is long enough to be quicker as a call */
#define FOR_A_SINE static inline
#else
#define FOR_A_SINE INLINE
#endif

/* (cos, sin) */
FOR_A_SINE plane normal_at(real angle) {
    plane normal;
    vector_sincos(angle, &normal.y, &normal.x);
    return normal;
}
#define quick_normal_at normal_at
