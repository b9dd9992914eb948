/* Dual numbers: each value carries its derivative along one tangent vector. They are packed as for one trajectory. */
#pragma once

#include "numeric/arithmetic/dual_reals.h"

INLINE real swapped(real a) {
    return (real){{a.value[1], a.value[0]}, {a.slope[1], a.slope[0]}};
}

INLINE real first_of_each(real a, real b) {
    return (real){{a.value[0], b.value[0]}, {a.slope[0], b.slope[0]}};
}

INLINE real square_root(real a) {
    vector value = splat(__builtin_sqrt(a.value[0]));
    return (real){value, a.slope / (value + value)};
}

INLINE real real_of(vector value, vector slope) {
    return (real){value, slope};
}
INLINE vector real_part(real a, int part) {
    return part ? a.slope : a.value;
}

static inline real normal_at(real angle) {
    double sine, cosine;
    own_sincos(angle.value[0], &sine, &cosine);
    return (real){{cosine, sine}, (vector){-sine, cosine} * angle.slope};
}

#define REAL_PARTS 2
#define PARAMETER_SECOND_PART(value) 0
#include "numeric/arithmetic/packed.h"
