#include "numeric/polynomial.h"

#include <math.h>
#include <stdbool.h>

/* Whether the constant term outweighs all the others within `reach` of zero. */
static bool keeps_its_sign(const double *p, int degree, double reach) {
    double others = 0;
    for (int k = degree; k >= 1; k--)
        others = (others + fabs(p[k])) * reach;
    return fabs(p[0]) > others * (1 + 1e-12);
}

/* The root in (low, high] of a polynomial that is monotonic there: Newton's method, kept inside the bracket. */
static double refine(const double *p, const double *slope, int degree, double low, double high, int direction) {
    double x = low + (high - low) / 2, last_move = high - low;
    /* Halving alone crosses the whole range of doubles in this many rounds. */
    for (int round = 0; round < 2200 && x > low && x < high; round++) {
        double value = polynomial_at(p, degree, x);
        if (value == 0)
            return x;
        if (value * direction > 0)
            high = x;
        else
            low = x;
        double next = x - value / polynomial_at(slope, degree - 1, x);
        if (next == x)
            return x;
        if (!(next > low && next < high) || fabs(next - x) > last_move / 2)
            next = low + (high - low) / 2;
        last_move = fabs(next - x);
        x = next;
    }
    return high;
}

/* Between two turning points there is at most one crossing, and the turning points are the slope's own crossings. */
int polynomial_crossings(const double *coefficients, int degree, double level, double low, double high,
                         crossing *found) {
    if (degree < 1 || !(high > low))
        return 0;
    double p[POLYNOMIAL_MAX_DEGREE + 1], slope[POLYNOMIAL_MAX_DEGREE];
    p[0] = coefficients[0] - level;
    for (int k = 1; k <= degree; k++) {
        p[k] = coefficients[k];
        slope[k - 1] = k * p[k];
    }
    if (keeps_its_sign(p, degree, fmax(fabs(low), fabs(high))))
        return 0;

    crossing turns[POLYNOMIAL_MAX_DEGREE];
    int turn_count = polynomial_crossings(slope, degree - 1, 0, low, high, turns), count = 0;
    double from = low, before = polynomial_at(p, degree, low);
    for (int i = 0; i <= turn_count; i++) {
        double to = i < turn_count ? turns[i].x : high, after = polynomial_at(p, degree, to);
        int direction = before < 0 && after >= 0 ? 1 : before > 0 && after <= 0 ? -1 : 0;
        if (direction)
            found[count++] = (crossing){after == 0 ? to : refine(p, slope, degree, from, to, direction), direction};
        from = to;
        before = after;
    }
    return count;
}
