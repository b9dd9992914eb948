/* Choosing the mode in which a smooth system goes on, such as which of its joints stick. */
#pragma once

#include "integrate/recurrence.h"

/* Changes the mode in an augmented state until no switch's guard begins by going below zero. `series` is working space
 * for the model's `values`. */
void modes_settle(const system_model *model, void *series, double t, double *augmented, double u);
