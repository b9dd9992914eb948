/* Turning a finished estimate into figures and warnings. */
#pragma once

#include "fit/estimate/continuation.h"

/* Fills in the keys, their errors and the residuals. */
void assess_uncertainty(const fit_problem *fit, const continuation *path, fit_result *result);
/* Then the warnings. */
void assess_warnings(const fit_problem *fit, const continuation *path, fit_result *result);
