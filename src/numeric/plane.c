#include "numeric/plane.h"

#include <float.h>

/* A sum held exactly, as terms that do not overlap, smallest first. */
typedef struct {
    double terms[12];
    int count;
} exact_sum;

static void add_exactly(exact_sum *sum, double value) {
    for (int i = 0; i < sum->count; i++) {
        double total = value + sum->terms[i];
        sum->terms[i] = sum_error(value, sum->terms[i]);
        value = total;
    }
    sum->terms[sum->count++] = value;
}

static double upper_half(double value) {
    double spread = value * 134217729.0; /* 2^27 + 1 */
    return spread - (spread - value);
}

/* Dekker's product: the halves multiply without rounding. */
static void add_product(exact_sum *sum, double a, double b) {
    double product = a * b, a_high = upper_half(a), b_high = upper_half(b);
    double a_low = a - a_high, b_low = b - b_high;
    add_exactly(sum, a_low * b_low - (((product - a_high * b_high) - a_low * b_high) - a_high * b_low));
    add_exactly(sum, product);
}

int planar_side(planar a, planar b, planar p) {
    double left = (b.x - a.x) * (p.y - a.y), right = (b.y - a.y) * (p.x - a.x);
    if (fabs(left - right) > 2 * DBL_EPSILON * (fabs(left) + fabs(right)))
        return left > right ? 1 : -1;
    if (planar_equal(p, a) || planar_equal(p, b))
        return 0;
    exact_sum area = {0};
    const planar corners[] = {a, b, p, a};
    for (int i = 0; i < 3; i++) {
        add_product(&area, corners[i].x, corners[i + 1].y);
        add_product(&area, -corners[i].y, corners[i + 1].x);
    }
    for (int i = area.count - 1; i >= 0; i--)
        if (area.terms[i] != 0)
            return area.terms[i] > 0 ? 1 : -1;
    return 0;
}

static bool ranges_overlap(double a, double b, double c, double d) {
    return !(a < c && a < d && b < c && b < d) && !(a > c && a > d && b > c && b > d);
}

bool planar_segments_meet(planar a, planar b, planar c, planar d) {
    return ranges_overlap(a.x, b.x, c.x, d.x) && ranges_overlap(a.y, b.y, c.y, d.y) &&
           planar_side(a, b, c) * planar_side(a, b, d) <= 0 && planar_side(c, d, a) * planar_side(c, d, b) <= 0;
}

bool planar_doubles_back(planar a, planar b, planar c) {
    return planar_dot(planar_minus(b, a), planar_minus(c, b)) < 0 && planar_side(a, b, c) == 0;
}
