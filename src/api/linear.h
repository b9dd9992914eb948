/* pnd_linearize and pnd_lqr, given a solver or NULL. The prefix lets lapack.c reach them in the static library. */
#pragma once

#include "numeric/eigen.h"

pnd_status pnd_internal_linearize(const eigen_solver *eigen, const pnd_scene *scene, const pnd_options *options,
                                  pnd_result **result, pnd_error *error);
pnd_status pnd_internal_lqr(const eigen_solver *eigen, const pnd_scene *scene, const pnd_options *options,
                            pnd_result **result, pnd_error *error);
