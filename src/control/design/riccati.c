#include "control/design/riccati.h"

#include "numeric/double_double.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

/* After k doublings, h is the least cost over 2^k steps, and a is what is left of the state by then. */
typedef struct {
    int n;
    double_double *a, *g, *h;
    double_double *turned, *pivots, *first, *second, *product; /* working space */
} doubling;

enum { MATRICES = 8 };

static void add_row(int n, double_double factor, const double_double *from, double_double *to) {
    for (int i = 0; i < n && factor.high != 0; i++)
        to[i] = dd_add(to[i], dd_multiply(factor, from[i]));
}

static void set_diagonal(int n, double value, double_double *out) {
    for (int i = 0; i < n * n; i++)
        out[i] = dd_of(i % (n + 1) ? 0 : value);
}

/* out += a·b */
static void add_product(int n, const double_double *a, const double_double *b, double_double *out) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            add_row(n, a[i * n + k], b + k * n, out + i * n);
}

static void multiply(int n, const double_double *a, const double_double *b, double_double *out) {
    set_diagonal(n, 0, out);
    add_product(n, a, b, out);
}

static void transpose(int n, const double_double *a, double_double *out) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            out[j * n + i] = a[i * n + j];
}

static void swap_rows(int n, double_double *a, int i, int j) {
    for (int k = 0; k < n; k++) {
        double_double kept = a[i * n + k];
        a[i * n + k] = a[j * n + k];
        a[j * n + k] = kept;
    }
}

/* out = scale·a⁻¹, destroying `a`. A singular one leaves NaNs. */
static void invert(int n, double_double *a, double scale, double_double *out) {
    set_diagonal(n, scale, out);
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(a[i * n + k].high) > fabs(a[pivot * n + k].high))
                pivot = i;
        swap_rows(n, a, k, pivot);
        swap_rows(n, out, k, pivot);
        double_double inverse = dd_divide(dd_of(1), a[k * n + k]);
        for (int j = 0; j < n; j++) {
            a[k * n + j] = dd_multiply(a[k * n + j], inverse);
            out[k * n + j] = dd_multiply(out[k * n + j], inverse);
        }
        for (int i = 0; i < n; i++) {
            double_double factor = dd_negate(a[i * n + k]);
            if (i == k)
                continue;
            add_row(n - k, factor, a + k * n + k, a + i * n + k);
            add_row(n, factor, out + k * n, out + i * n);
        }
    }
}

/* Weights are taken relative to r. A trace is added to each, or doubling would never see an unweighted motion fall. */
static void load(doubling *d, const linear_plant *plant, const double *q, double r) {
    int n = d->n;
    double heaviest = vector_peak(n, q) / r, trace = 1e-20 * (heaviest > 0 ? fmin(heaviest, 1) : 1);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            d->a[i * n + j] = dd_of(plant->a[i * n + j]);
            d->g[i * n + j] = dd_multiply(dd_of(plant->b[i]), dd_of(plant->b[j]));
            d->h[i * n + j] = dd_of(i != j ? 0 : q[i] > 0 ? q[i] / r : trace);
        }
}

/* The Cayley transform with shift s: a sampled problem, in steps of 2/s, with the continuous one's solution. */
static void make_sampled(doubling *d, double shift) {
    int n = d->n;
    for (int i = 0; i < n; i++)
        d->a[i * n + i] = dd_add(d->a[i * n + i], dd_of(-shift));
    transpose(n, d->a, d->pivots);
    invert(n, d->a, 1, d->turned);
    multiply(n, d->turned, d->g, d->first);    /* (a - s)⁻¹·g */
    multiply(n, d->h, d->turned, d->second);   /* h·(a - s)⁻¹ */
    add_product(n, d->h, d->first, d->pivots); /* w = (a - s)ᵀ + h·(a - s)⁻¹·g */
    invert(n, d->pivots, 2 * shift, d->product);
    multiply(n, d->first, d->product, d->g);
    multiply(n, d->product, d->second, d->h);
    transpose(n, d->product, d->a);
    for (int i = 0; i < n; i++)
        d->a[i * n + i] = dd_add(d->a[i * n + i], dd_of(1));
}

/* With v = (1 + g·h)⁻¹: g += a·v·g·aᵀ, h += aᵀ·h·v·a, a = a·v·a. Returns the sum of a's magnitudes. */
static double double_horizon(doubling *d) {
    int n = d->n;
    set_diagonal(n, 1, d->pivots);
    add_product(n, d->g, d->h, d->pivots);
    invert(n, d->pivots, 1, d->product);
    multiply(n, d->product, d->a, d->first);
    multiply(n, d->product, d->g, d->second);
    transpose(n, d->a, d->turned);
    multiply(n, d->a, d->second, d->product);
    add_product(n, d->product, d->turned, d->g);
    multiply(n, d->h, d->first, d->product);
    add_product(n, d->turned, d->product, d->h);
    multiply(n, d->a, d->first, d->product);
    double left = 0;
    for (int i = 0; i < n * n; i++) {
        d->a[i] = d->product[i];
        left += fabs(d->a[i].high);
    }
    return left;
}

/* bᵀ·h, or for a sampled plant bᵀ·h·a / (1 + bᵀ·h·b). */
static void read_gain(doubling *d, const linear_plant *plant, double *gain) {
    int n = d->n;
    double_double *pull = d->first, divisor = dd_of(1);
    set_diagonal(n, 0, pull);
    for (int i = 0; i < n; i++)
        add_row(n, dd_of(plant->b[i]), d->h + i * n, pull);
    for (int i = 0; i < n; i++)
        divisor = dd_add(divisor, dd_multiply(pull[i], dd_of(plant->b[i])));
    for (int j = 0; j < n; j++) {
        double_double sum = dd_of(0);
        for (int i = 0; i < n; i++)
            sum = dd_add(sum, dd_multiply(pull[i], dd_of(plant->a[i * n + j])));
        gain[j] = plant->period > 0 ? dd_divide(sum, divisor).high : pull[j].high;
    }
}

pnd_status riccati_solve(const linear_plant *plant, const double *q, double r, double patience, double *gain,
                         double *cost, pnd_error *error) {
    int n = plant->size, area = n * n;
    double_double *m = calloc((size_t)MATRICES * area, sizeof *m);
    if (!m)
        return FAIL_NO_MEMORY(error);
    doubling d = {n, m, m + area, m + 2 * area, m + 3 * area, m + 4 * area, m + 5 * area, m + 6 * area, m + 7 * area};
    load(&d, plant, q, r);
    double horizon = plant->period, left = 1;
    if (plant->period == 0) {
        double shift = 2 * n * vector_peak(area, plant->a); /* beyond every eigenvalue */
        make_sampled(&d, shift);
        horizon = 2 / shift;
    }
    while (left > 1e-14 && horizon > 0 && horizon < patience) {
        left = double_horizon(&d);
        horizon *= 2;
    }
    read_gain(&d, plant, gain);
    for (int i = 0; cost && i < area; i++)
        cost[i] = r * d.h[i].high;
    free(m);
    if (!(left <= 1e-14) || !isfinite(vector_peak(n, gain)))
        return FAIL(error, PND_NO_SOLUTION, "no feedback brings every motion to rest");
    return PND_OK;
}
