/* Closed-loop poles. */
#pragma once

#include "control/design/regulator.h"
#include "numeric/eigen.h"

typedef struct {
    double real, imaginary;
} pole;

/* The poles under regulator_design's gains, slowest first: in 1/s, or as a factor for each period if there is one. */
pnd_status regulator_poles(const eigen_solver *eigen, const system_model *model, const regulator_weights *weights,
                           double period, pole *poles, pnd_error *error);
