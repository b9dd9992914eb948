/* A step of one trajectory of a model that shape_is_pair accepts, while u is zero. The two links share each vector. */
#pragma once

#include "systems/chain/expansion.h"

#define PAIR_ROWS 1
#define OTHER(values, row) swapped((values)[row])
#include "systems/chain/kernel/pair.h"

void pair_step_load(pair_series *p, const chain_model *model);
/* Expands the motion from two points, and returns the longest step (s) whose last terms are within `allowed`. */
double pair_step_expand(pair_series *p, const point *start, int degree, double allowed);
/* The points a time `after` into the step. */
void pair_step_points(const pair_series *p, const point *start, int degree, double after, point *at);
/* Writes the first `degree` terms of a link's rate. */
void pair_step_rate(const pair_series *p, int link, int degree, double *terms);
