/* The built-in laws. Each starts blank, or is NULL when out of memory, and takes its scene through `retune`. */
#pragma once

#include "control/design/regulator.h"
#include "control/law.h"

law *pid_law_create(void);
law *lqr_law_create(void);
law *gains_law_create(void);
law *swingup_law_create(void);

/* Whether this is the lqr or the gains law, whose u is -gain·offset_from_goal(model, reading, target). */
bool lqr_law_read(const law *self, const system_model **model, const double **gain, double *target);

/* A law that is one block of memory but for its basis. Its own struct begins with this one. */
typedef struct {
    law law;
    design_basis basis;
    size_t bytes; /* of the whole */
} feedback_law;

/* Gives it `destroy` and `clone`. */
law *feedback_law_create(law calls, size_t bytes);
