/* What follows from the Krylov subspaces b, A·b, A²·b…: pole placement, and what sensors can reveal. Each link that is
 * added makes them far worse conditioned, so the work is to 32 digits. Plants should be scaled, and have at most
 * REGULATOR_MAX_SIZE variables. */
#pragma once

#include "control/design/regulator.h"

/* The gains for which A - b·gain has these eigenvalues, one for each variable. A complex one is followed by its
 * conjugate. False if u does not reach every motion. */
bool place_poles(const linear_plant *plant, const pole *poles, double *gain);

/* Marks the variables that take part in a motion which leaves all the measured ones at zero. */
void find_unobservable(const linear_plant *plant, const bool *measured, bool *hidden);
