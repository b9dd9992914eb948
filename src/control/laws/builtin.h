/* The built-in laws. Each starts blank, or is NULL when out of memory, and takes its scene through `retune`. */
#pragma once

#include "control/law.h"

law *pid_law_create(void);
law *lqr_law_create(void);
law *swingup_law_create(void);
