/* The series of one trajectory's step. */
#pragma once

#include "numeric/arithmetic/single.h"

#include "systems/chain/kernel/series.h"

/* Expands the motion from `start` at time t, up to `degree`. Stops early and returns true if fewer terms cover `span`
 * (s, or INFINITY) to within `allowed`. */
bool expansion_taylor(series *s, double t, const point *start, int degree, double span, double allowed);
void expansion_fixed(series *s, double t, const point *start, double h);

/* Leaves each coordinate's acceleration in rate[1]. */
void expansion_accelerate(series *s, double t, const point *points);
/* Fills the points from a state. */
void expansion_place(const series *s, const double *state, point *points);
