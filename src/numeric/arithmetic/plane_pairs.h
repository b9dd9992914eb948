/* What the arithmetics of many trajectories share. They hold a plane as two reals. */
#pragma once

#define ALL_LANES ((uint32_t)(((uint64_t)1 << VECTOR_WIDTH) - 1))

typedef struct {
    real x, y;
} plane;

INLINE plane plane_of(real x, real y) {
    return (plane){x, y};
}

INLINE plane plane_add(plane a, plane b) {
    return (plane){add(a.x, b.x), add(a.y, b.y)};
}

INLINE plane plane_sub(plane a, plane b) {
    return (plane){sub(a.x, b.x), sub(a.y, b.y)};
}

INLINE plane plane_scale(real factor, plane a) {
    return (plane){mul(factor, a.x), mul(factor, a.y)};
}

INLINE plane plane_mad(real factor, plane a, plane b) {
    return (plane){mad(factor, a.x, b.x), mad(factor, a.y, b.y)};
}

INLINE plane plane_nmad(real factor, plane a, plane b) {
    return (plane){nmad(factor, a.x, b.x), nmad(factor, a.y, b.y)};
}

INLINE plane plane_mul_each(plane a, plane b) {
    return (plane){mul(a.x, b.x), mul(a.y, b.y)};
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

INLINE real plane_sum(plane a) {
    return add(a.x, a.y);
}

INLINE plane plane_scaled(ratio factor, plane a) {
    return (plane){scaled(factor, a.x), scaled(factor, a.y)};
}

/* factor·(-y, x) */
INLINE plane plane_turned(ratio factor, plane a) {
    return (plane){scaled(ratio_negated(factor), a.y), scaled(factor, a.x)};
}
