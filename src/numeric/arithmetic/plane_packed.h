/* Vectors in the plane, for the arithmetics that hold x and y side by side in one real. */
#pragma once

typedef real plane;

#define plane_of first_of_each
#define plane_add add
#define plane_sub sub
#define plane_scale mul
#define plane_mad mad
#define plane_less less
#define plane_mul_each mul
#define plane_mad_each mad
#define plane_swapped swapped
#define plane_outgrow outgrow

INLINE real plane_x(plane a) {
    return first_of_each(a, a);
}

INLINE real plane_sum(plane a) {
    return add(a, swapped(a));
}

INLINE real plane_largest(plane sizes) {
    return outgrow(sizes, swapped(sizes));
}

INLINE real scaled(double factor, real a) {
    return times(splat(factor), a);
}

#define plane_scaled scaled

/* factor·(-y, x) */
INLINE plane plane_turned(double factor, plane a) {
    return times((vector){-factor, factor}, swapped(a));
}

/* There is only one lane. */
INLINE void set_lane(real *to, int lane, double value) {
    (void)lane;
    *to = constant(value);
}
