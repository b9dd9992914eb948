/* Physics is written once, over the types `real` and `plane` (a vector in the plane), and compiled for several
 * arithmetics. A source file names the one that it wants before it includes any such template:
 *
 *     ARITHMETIC_DOUBLE         one trajectory
 *     ARITHMETIC_DUAL           one trajectory, and its derivative along a tangent
 *     ARITHMETIC_DOUBLE_DOUBLE  one trajectory, to about 31 digits
 *     ARITHMETIC_LANES          as many trajectories as a vector has lanes
 *     ARITHMETIC_DUAL_LANES     as many, each with its derivative along a tangent
 *
 * Each has constant, add, sub, mul, mad (a·b + c), nmad (c - a·b), inverse, scaled (by a ratio), max_abs, their plane_
 * forms, normal_at (cos and sin) and set_parameter. The first two also have square_root. */
#pragma once

#if defined(ARITHMETIC_DOUBLE) + defined(ARITHMETIC_DUAL) + defined(ARITHMETIC_DOUBLE_DOUBLE) + \
        defined(ARITHMETIC_LANES) + defined(ARITHMETIC_DUAL_LANES) !=                           \
    1
#error "define exactly one ARITHMETIC_ name"
#elif defined(ARITHMETIC_DOUBLE)
#include "numeric/arithmetic/double.h"
#elif defined(ARITHMETIC_DUAL)
#include "numeric/arithmetic/dual.h"
#elif defined(ARITHMETIC_DOUBLE_DOUBLE)
#include "numeric/arithmetic/double_double.h"
#elif defined(ARITHMETIC_DUAL_LANES)
#include "numeric/arithmetic/dual_lanes.h"
#else
#include "numeric/arithmetic/lanes.h"
#endif
