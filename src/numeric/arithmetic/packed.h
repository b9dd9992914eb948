/* What the arithmetics of one trajectory share. They hold a plane's x and y side by side in one real. */
#pragma once

typedef real plane;

#define plane_of first_of_each
#define plane_add add
#define plane_sub sub
#define plane_scale mul
#define plane_mad mad
#define plane_nmad nmad
#define plane_mul_each mul
#define plane_mad_each mad
#define plane_swapped swapped
#define plane_max_abs max_abs
#define plane_scaled scaled

INLINE real plane_x(plane a) {
    return first_of_each(a, a);
}
INLINE real plane_sum(plane a) {
    return add(a, swapped(a));
}
INLINE real plane_largest(plane sizes) {
    return max_abs(sizes, swapped(sizes));
}
INLINE real scaled(ratio factor, real a) {
    return times(splat(1), factor, a);
}
/* factor·(-y, x) */
INLINE plane plane_turned(ratio factor, plane a) {
    return times((vector){-1, 1}, factor, swapped(a));
}

/* There is only one lane. */
INLINE void set_parameter(real *to, int lane, double value) {
    (void)lane;
    *to = real_of(splat(value), splat(PARAMETER_SECOND_PART(value)));
}

/* In an array of doubles, a number's second part, if it has one, lies `stride` after its first. */
INLINE plane plane_load(const double *at, int stride) {
    return real_of((vector){at[0], at[1]}, REAL_PARTS > 1 ? (vector){at[stride], at[stride + 1]} : splat(0));
}
INLINE real real_load(const double *at, int stride) {
    return real_of(splat(at[0]), splat(REAL_PARTS > 1 ? at[stride] : 0));
}
INLINE void real_store(real a, double *at, int stride) {
    for (int part = 0; part < REAL_PARTS; part++)
        at[part * stride] = real_part(a, part)[0];
}
INLINE void plane_store(plane a, double *at, int stride) {
    real_store(a, at, stride);
    real_store(swapped(a), at + 1, stride);
}
