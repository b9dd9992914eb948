/* The arithmetic of many trajectories: a real has a number for each, and a plane is two reals. */
#pragma once

#define VECTOR_MAY_FUSE
#include "numeric/arithmetic/plain.h"
#include "numeric/vector_sincos.h"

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

INLINE real plane_y(plane a) {
    return a.y;
}

/* a·b + c·d + sum */
INLINE plane plane_add_two(real a, plane b, real c, plane d, plane sum) {
    return (plane){vector_add_two(a, b.x, c, d.x, sum.x), vector_add_two(a, b.y, c, d.y, sum.y)};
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

/* (cos, sin) */
static inline plane normal_at(real angle) {
    plane normal;
    vector_sincos(angle, &normal.y, &normal.x);
    return normal;
}
