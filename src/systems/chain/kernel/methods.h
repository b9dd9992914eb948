/* The fixed-step methods. Each leaves its step as a polynomial, to be read as a Taylor step is. */
#pragma once

#include "systems/chain/kernel/recurrence.h"

#define FIXED_STEP_DEGREE 4 /* so that rates are cubic too; the top term of a position is zero */

/* Moves the trial points a time `after` from `start`, along the slopes last found, and finds the slopes there. */
static inline void try_stage(series *s, real t, const point *start, real after) {
    for (int i = 0; i < s->count; i++) {
        point *trial = &s->trial[i];
        trial->position = mad(after, s->of[i].rate[0], start[i].position);
        trial->rate = mad(after, s->of[i].rate[1], start[i].rate);
        if (i < s->shape.links)
            trial->normal = normal_at(trial->position);
    }
    series_accelerate(s, add(t, after), s->trial);
}

/* Leaves the mean slopes over the step, and those at its end in rate[0] and rate[1]. */
static inline void runge_kutta(series *s, real t, const point *start, real h) {
    for (int stage = 1; stage <= 3; stage++) {
        try_stage(s, t, start, stage < 3 ? scaled(0.5, h) : h);
        for (int i = 0; i < s->count; i++)
            for (int part = 0; part < 2; part++) {
                real *sum = &s->of[i].mean_slope[part], slope = s->of[i].rate[part];
                *sum = stage < 3 ? add(*sum, add(slope, slope)) : scaled(1.0 / 6, add(*sum, slope));
            }
    }
}

/* Terms 2 and 3 of the cubic with these slopes. */
INLINE void bow(real *terms, real first, real mean, real last, real per_step) {
    real early = sub(mean, first), cubic = sub(sub(last, mean), early);
    terms[2] = mul(per_step, sub(early, cubic));
    terms[3] = mul(per_step, mul(per_step, cubic));
}

static inline void series_fixed_step(series *s, real t, const point *start, real h) {
    series_accelerate(s, t, start);
    for (int i = 0; i < s->count; i++)
        for (int part = 0; part < 2; part++)
            s->of[i].first_slope[part] = s->of[i].mean_slope[part] = s->of[i].rate[part];
    if (s->shape.method == METHOD_RK4)
        runge_kutta(s, t, start, h);

    real per_step = inverse(h);
    for (int i = 0; i < s->count; i++) {
        coordinate *c = &s->of[i];
        bow(c->position, c->first_slope[0], c->mean_slope[0], c->rate[0], per_step);
        bow(c->rate, c->first_slope[1], c->mean_slope[1], c->rate[1], per_step);
        c->position[0] = start[i].position;
        c->position[1] = c->rate[0] = start[i].rate;
        c->position[FIXED_STEP_DEGREE] = constant(0);
        c->rate[1] = c->first_slope[1];
        c->residue = start[i].residue;
        if (s->shape.method == METHOD_SEMI_EULER)
            c->position[1] = mad(h, c->rate[1], c->rate[0]);
    }
    s->degree = FIXED_STEP_DEGREE;
}
