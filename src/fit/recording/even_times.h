/* Times that were taken at a steady rate, and then printed with too few digits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* If rounding matters and evenly spaced times would print as these do, puts those in their place and returns true.
 * `doubt` is then how far their step could be off, as a share of it. */
bool times_make_even(double *times, size_t rows, double *doubt);
