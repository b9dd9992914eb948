/* The arithmetic of one trajectory. A vector's two numbers are a plane's x and y, or one real twice. */
#pragma once

#include "numeric/arithmetic/plain.h"
#include "numeric/elementary.h"
#include "numeric/vector_sincos.h"

INLINE real swapped(real a) {
    return (real){a[1], a[0]};
}
INLINE real first_of_each(real a, real b) {
    return (real){a[0], b[0]};
}
INLINE real plane_y(real a) {
    return (real){a[1], a[1]};
}
#define plane_add_two vector_add_two
INLINE real times(vector signs, ratio factor, real a) {
    return (signs * factor.rounded) * a;
}
INLINE real real_of(vector first, vector second) {
    (void)second;
    return first;
}
INLINE vector real_part(real a, int part) {
    return part ? splat(0) : a;
}

INLINE real square_root(real a) {
    return splat(__builtin_sqrt(a[0]));
}

static inline real normal_at(real angle) {
    double sine, cosine;
    own_sincos(angle[0], &sine, &cosine);
    return (real){cosine, sine};
}

INLINE real small_normal_at(real angle) {
    vector square = angle * angle, first = {1, angle[0]}, terms[8];
    BRIEF for (int i = 0; i < 8; i++) terms[i] = (vector){SINCOS_TERMS[i][0], SINCOS_TERMS[i][1]};
    return mad(few_terms_at(terms, square), square * first, first);
}

/* What normal_at gives in the arithmetic of lanes, to the bit: quicker, and less exact for large angles. */
INLINE real quick_normal_at(real angle) {
    static const vector kept[] = {{1, 1}, {0, 0}, {-1, -1}, {0, 0}}, exchanged[] = {{0, 0}, {-1, 1}, {0, 0}, {1, -1}};
    if (__builtin_fabs(angle[0]) < 0.78)
        return small_normal_at(angle);
    int quadrant = (int)(take_quarter_turns(&angle)[0] & 3);
    real normal = small_normal_at(angle);
    return kept[quadrant] * normal + exchanged[quadrant] * swapped(normal);
}

#define REAL_PARTS 1
#define PARAMETER_SECOND_PART(value) 0
#include "numeric/arithmetic/packed.h"
