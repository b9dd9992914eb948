/* Choosing the mode in which a smooth system goes on, such as which of its joints stick. */
#pragma once

#include "integrate/recurrence.h"

#define MODE_WORK 3 /* numbers for each switch */

/* Changes the mode in an augmented state until no switch's guard begins below zero, or falling from it. Where its first
 * two terms are both zero, the step's own series decides. `series` is working space for the model's `values`. */
void modes_settle(const system_model *model, void *series, double *work, double t, double *augmented, double u);
