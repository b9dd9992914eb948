/* The caller's own eigensolver, in place of LAPACK's. */
#pragma once

#include "numeric/eigen.h"
#include "scene/options.h"

typedef struct {
    eigen_solver base;
    const pnd_options *options;
} options_solver;

/* The options' solver, which lives in `place`, or else `usual`. */
const eigen_solver *eigen_choose(const pnd_options *options, const eigen_solver *usual, options_solver *place);
