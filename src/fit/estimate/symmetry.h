/* Changes of the parameters that leave the equations of motion as they are, such as all masses growing together. */
#pragma once

#include "fit/estimate/problem.h"

typedef struct {
    int count;
    double directions[MAX_PARAMETERS][MAX_PARAMETERS]; /* orthonormal moves */
} symmetries;

/* The perturbed models must be loaded. Values whose bit is set in `held` take no part. */
pnd_status symmetries_find(const fit_problem *fit, uint64_t held, symmetries *found);
