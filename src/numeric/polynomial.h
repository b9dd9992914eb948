/* Real polynomials, as coefficients in ascending powers. */
#pragma once

#define POLYNOMIAL_MAX_DEGREE 40

static inline double polynomial_at(const double *coefficients, int degree, double x) {
    double sum = coefficients[degree];
    for (int k = degree - 1; k >= 0; k--)
        sum = sum * x + coefficients[k];
    return sum;
}

/* Replaces p(x) with p(x + shift). */
static inline void polynomial_shift(double *coefficients, int degree, double shift) {
    for (int done = 0; done < degree; done++)
        for (int k = degree - 1; k >= done; k--)
            coefficients[k] += shift * coefficients[k + 1];
}

typedef struct {
    double x;
    int direction; /* +1 where the polynomial rises through the level, -1 where it falls */
} crossing;

/* Every crossing of `level` in (low, high], ascending and right to rounding, however close two of them lie. Reaching
 * the level counts and leaving it does not, so adjoining intervals report each once. `found` has room for `degree`.
 * Returns how many there are. */
int polynomial_crossings(const double *coefficients, int degree, double level, double low, double high,
                         crossing *found);
