/* The series of |v|·v, for a velocity v that may begin at zero, where |v| has a kink.
 *
 * Write v = low + t^lead·w, where `low` holds the leading terms that are zero or next to it. Then, to first order in
 * `low`, which tangents need,
 *
 *     |v|·v = t^lead·(|w|·v + (low·w/|w|)·w) */
#pragma once

#include "numeric/arithmetic.h"
#include "system/motion.h"

#define LEAST_SPEED 1e-100 /* its square must not underflow */

typedef struct {
    int lead;
    double negligible; /* a term this large, at the latest order, makes all before it next to zero */
    real per_speed;    /* 1/|w| at order 0, or 0 while v is zero */
    plane velocity[SEGMENT_MAX_DEGREE];
    real speed[SEGMENT_MAX_DEGREE]; /* |w| */
    real along[SEGMENT_MAX_DEGREE]; /* low·w/|w| */
} drag_series;

INLINE double value_of(real a) {
    return real_part(a, 0)[0];
}

static inline bool drag_is_moving(const drag_series *d) {
    return value_of(d->per_speed) != 0;
}

/* Order m of |w|, from |w|² = w·w. */
static inline real next_speed(const drag_series *d, int m) {
    const plane *w = d->velocity + d->lead;
    plane products = plane_mul_each(w[0], w[m]);
    real known = constant(0);
    for (int j = 1; 2 * j < m; j++) {
        products = plane_mad_each(w[j], w[m - j], products);
        known = mad(d->speed[j], d->speed[m - j], known);
    }
    real half = sub(plane_sum(products), known);
    if (m % 2 == 0) {
        real middle = nmad(d->speed[m / 2], d->speed[m / 2], plane_sum(plane_mul_each(w[m / 2], w[m / 2])));
        half = add(half, scaled(reciprocal(2), middle));
    }
    return mul(half, d->per_speed);
}

/* Order m of low·w/|w|. */
static inline real next_along(const drag_series *d, int m) {
    real sum = constant(0);
    for (int j = 0; j < d->lead && j <= m; j++)
        sum = add(sum, plane_sum(plane_mul_each(d->velocity[j], d->velocity[d->lead + m - j])));
    for (int j = 1; j <= m; j++)
        sum = nmad(d->speed[j], d->along[m - j], sum);
    return mul(sum, d->per_speed);
}

/* Takes order k of v, and gives order k of |v|·v. A term is next to zero if a later one outgrows it within `instant`
 * seconds. */
static inline plane drag_extend(drag_series *d, int k, plane velocity, double instant) {
    plane sum = plane_of(constant(0), constant(0));
    double size = value_of(plane_largest(plane_max_abs(sum, velocity)));
    d->velocity[k] = velocity;
    if (k == 0 || size >= d->negligible) {
        bool moving = !(size < LEAST_SPEED);
        d->lead = k;
        d->negligible = moving ? size : 0;
        d->speed[0] = moving ? square_root(plane_sum(plane_mul_each(velocity, velocity))) : constant(0);
        d->per_speed = moving ? inverse(d->speed[0]) : constant(0);
    } else {
        d->speed[k - d->lead] = next_speed(d, k - d->lead);
    }
    d->negligible /= instant;

    int m = k - d->lead;
    for (int j = 0; j <= m; j++)
        sum = plane_mad(d->speed[j], d->velocity[m - j], sum);
    if (d->lead == 0)
        return sum;
    d->along[m] = next_along(d, m);
    for (int j = 0; j <= m; j++)
        sum = plane_mad(d->along[j], d->velocity[k - j], sum);
    return sum;
}
