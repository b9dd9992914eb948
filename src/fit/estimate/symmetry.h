/* Changes of the values that leave the equations of motion as they are, such as all masses growing together. */
#pragma once

#include "fit/estimate/problem.h"

typedef struct {
    int count;
    double directions[MAX_UNKNOWNS][MAX_UNKNOWNS]; /* orthonormal moves */
} symmetries;

/* The nudged models must be loaded. Values whose bit is set in `held` take no part. */
pnd_status symmetries_find(const problem *fit, uint64_t held, symmetries *found);
