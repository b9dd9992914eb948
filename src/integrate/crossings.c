#include "integrate/crossings.h"

#include "numeric/elementary.h"

#include <math.h>

bool dense_read(dense_output *of, const system_motion *motion, int variable, double from, double to) {
    of->degree = motion_polynomial(motion, variable, of->terms);
    of->begin = motion->begin;
    of->from = fmax(0, from - of->begin);
    of->to = to - of->begin;
    return of->degree >= 0;
}

/* Newton's divided differences on [-1, 1], expanded into powers and scaled to seconds about the middle. */
void dense_interpolate(dense_output *of, double (*function)(void *context, double t), void *context, int degree) {
    double from = of->begin + of->from, to = of->begin + of->to, half = (to - from) / 2;
    double nodes[SEGMENT_MAX_DEGREE + 1], *terms = of->terms;
    for (int i = 0; i <= degree; i++) {
        nodes[i] = -own_cos(PI * i / degree);
        terms[i] = function(context, fmin(from + half * (nodes[i] + 1), to));
    }
    for (int order = 1; order <= degree; order++)
        for (int i = degree; i >= order; i--)
            terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int i = degree - 1; i >= 0; i--)
        for (int k = i; k < degree; k++)
            terms[k] -= nodes[i] * terms[k + 1];
    double power = 1;
    for (of->degree = 0; of->degree < degree && power * half > 1e-280; of->degree++)
        terms[of->degree + 1] /= power *= half;
    of->begin = from + half;
    of->from = -half;
    of->to = half;
}

/* It stays this near its constant term. */
static double sway(const dense_output *of) {
    double sum = 0, reach = fmax(of->to, -of->from);
    for (int k = of->degree; k > 0; k--)
        sum = (sum + fabs(of->terms[k])) * reach;
    return sum;
}

static bool surely_within(const dense_output *of, double centre, double bound) {
    return fabs(of->terms[0] - centre) + sway(of) <= bound;
}

static double first_crossing(const dense_output *of, double level, int direction) {
    crossing found[SEGMENT_MAX_DEGREE];
    int count = polynomial_crossings(of->terms, of->degree, level, of->from, of->to, found);
    for (int i = 0; i < count; i++)
        if (found[i].direction == direction)
            return of->begin + found[i].x;
    return INFINITY;
}

double dense_first_fall(const dense_output *of) {
    double first = first_crossing(of, 0, -1);
    /* One that starts on zero and goes down has no crossing. */
    return isinf(first) && dense_last(of) < 0 ? of->begin + of->from : first;
}

double dense_first_exit(const dense_output *of, double centre, double bound) {
    if (surely_within(of, centre, bound))
        return INFINITY;
    if (fabs(polynomial_at(of->terms, of->degree, of->from) - centre) > bound)
        return of->begin + of->from;
    double first = fmin(first_crossing(of, centre - bound, -1), first_crossing(of, centre + bound, 1));
    /* One that starts exactly on the bound leaves it with no crossing. */
    return isinf(first) && fabs(dense_last(of) - centre) > bound ? of->begin + of->from : first;
}

double dense_within_since(const dense_output *of, double centre, double bound) {
    if (fabs(dense_last(of) - centre) > bound)
        return INFINITY;
    double since = -INFINITY;
    if (surely_within(of, centre, bound))
        return since;
    crossing found[SEGMENT_MAX_DEGREE];
    for (int side = -1; side <= 1; side += 2) {
        int count = polynomial_crossings(of->terms, of->degree, centre + side * bound, of->from, of->to, found);
        if (count > 0)
            since = fmax(since, of->begin + found[count - 1].x);
    }
    return since;
}

int dense_turning_points(const dense_output *of, crossing turns[SEGMENT_MAX_DEGREE]) {
    double slope[SEGMENT_MAX_DEGREE];
    for (int k = 0; k < of->degree; k++)
        slope[k] = (k + 1) * of->terms[k + 1];
    return of->degree > 1 ? polynomial_crossings(slope, of->degree - 1, 0, of->from, of->to, turns) : 0;
}

int dense_turning_times(const dense_output *of, double times[SEGMENT_MAX_DEGREE]) {
    crossing turns[SEGMENT_MAX_DEGREE];
    int count = dense_turning_points(of, turns);
    for (int i = 0; i < count; i++)
        times[i] = of->begin + turns[i].x;
    return count;
}

void dense_widen(const dense_output *of, double *lowest, double *highest) {
    double reach = sway(of);
    if (of->terms[0] - reach >= *lowest && of->terms[0] + reach <= *highest)
        return;
    crossing turns[SEGMENT_MAX_DEGREE];
    int count = dense_turning_points(of, turns);
    for (int i = 0; i <= count; i++) {
        double value = polynomial_at(of->terms, of->degree, i < count ? turns[i].x : of->to);
        *lowest = fmin(*lowest, value);
        *highest = fmax(*highest, value);
    }
}
