/* Dual numbers for many trajectories, each lane with the bits that dual.h gives one. */
#pragma once

#include "numeric/arithmetic/dual_reals.h"

INLINE real scaled(ratio factor, real a) {
    return times(splat(1), factor, a);
}

#include "numeric/arithmetic/plane_pairs.h"

INLINE real plane_largest(plane sizes) {
    return max_abs(sizes.x, sizes.y);
}

INLINE void set_parameter(real *to, int lane, double value) {
    to->value[lane] = value;
}

static inline plane normal_at(real angle) {
    vector sine = {0}, cosine = {0};
    for (int lane = 0; lane < VECTOR_WIDTH; lane++) {
        double its_sine, its_cosine;
        own_sincos(angle.value[lane], &its_sine, &its_cosine);
        sine[lane] = its_sine;
        cosine[lane] = its_cosine;
    }
    return (plane){{cosine, -sine * angle.slope}, {sine, cosine * angle.slope}};
}
