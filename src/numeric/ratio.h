/* The constants of a recurrence: ratios of whole numbers. Each arithmetic applies one to its own precision, so none is
 * ever recovered from a rounded value, and a constant such as 0.3 does not compile. */
#pragma once

#include "numeric/vector.h"

#define MAX_RECIPROCAL 20

typedef struct {
    double rounded;
    int numerator, denominator;
} ratio;

INLINE ratio whole(int n) {
    return (ratio){n, n, 1};
}

/* 1/n, from a table since dividing is slow. */
INLINE ratio reciprocal(int n) {
    static const double rounded[MAX_RECIPROCAL + 1] = {
        0,        1,        1.0 / 2,  1.0 / 3,  1.0 / 4,  1.0 / 5,  1.0 / 6,  1.0 / 7,  1.0 / 8,  1.0 / 9, 1.0 / 10,
        1.0 / 11, 1.0 / 12, 1.0 / 13, 1.0 / 14, 1.0 / 15, 1.0 / 16, 1.0 / 17, 1.0 / 18, 1.0 / 19, 1.0 / 20};
    return (ratio){rounded[n], 1, n};
}

INLINE ratio ratio_negated(ratio a) {
    return (ratio){-a.rounded, -a.numerator, a.denominator};
}

INLINE ratio ratio_product(ratio a, ratio b) {
    return (ratio){a.rounded * b.rounded, a.numerator * b.numerator, a.denominator * b.denominator};
}
