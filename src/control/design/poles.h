/* Poles and zeros. In any list of them, one with a positive imaginary part is followed by its conjugate. */
#pragma once

#include "control/design/regulator.h"
#include "numeric/eigen.h"

/* Puts the slowest first: the largest real part, or if they are factors for a period, the largest size. False if a
 * complex one, which `unpaired` gets, has no conjugate. */
bool poles_sort(pole *poles, int count, bool sampled, pole *unpaired);

/* The eigenvalues of A, largest real part first. */
pnd_status plant_poles(const eigen_solver *eigen, const linear_plant *plant, pole *poles, pnd_error *error);

/* The roots of the numerator of one variable's transfer function from u, over A's whole characteristic polynomial.
 * `count` is -1 if u does not move it. The plant has at most REGULATOR_MAX_SIZE variables. */
pnd_status plant_zeros(const eigen_solver *eigen, const linear_plant *plant, int output, pole *zeros, int *count,
                       pnd_error *error);

/* The poles under regulator_design's gains, slowest first: in 1/s, or as a factor for each period if there is one. */
pnd_status regulator_poles(const eigen_solver *eigen, const system_model *model, const regulator_weights *weights,
                           double period, pole *poles, pnd_error *error);
