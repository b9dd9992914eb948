/* The method for stiff damping: linearly implicit Euler steps, extrapolated, with a polynomial for each variable. It
 * serves any smooth system, and has the same bits on every platform. See docs/equations.md. */
#pragma once

#include "integrate/recurrence.h"

typedef struct implicit_step implicit_step; /* memory that holds no pointer into itself */

/* With one part it steps a state. With two it steps dual numbers, and so a tangent too. */
size_t implicit_bytes(const system_model *model, int parts);
/* `span` is the length (s) to try first. */
void implicit_open(implicit_step *self, const system_model *model, int parts, double span);

/* Takes the longest step from time t that meets the tolerance, up to `limit`, and returns when it ends. `series` is
 * working space for the model's recurrence in that many parts. If no step will do, the polynomials are NaN. */
double implicit_expand(implicit_step *self, const system_model *model, void *series, double t, const double *augmented,
                       const double *u, double limit);

/* Of the polynomials. */
int implicit_degree(const system_model *model);

/* A variable over the step, in ascending powers of the time into it. The second parts follow the whole state. */
const double *implicit_terms(const implicit_step *self, int variable);

/* How much it has changed, a time `after` into the step. */
double implicit_rise(const implicit_step *self, int variable, double after);

/* The next step will be no longer than `span` s. */
void implicit_shorten(implicit_step *self, double span);
