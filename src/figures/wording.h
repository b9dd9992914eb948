/* How results are put in words, in a figure and in a report alike. */
#pragma once

#include "base/text.h"

#include <math.h>

/* To the uncertainty's second digit. */
static inline int decimals_for(double uncertainty) {
    return uncertainty > 0 ? (int)fmin(fmax(1 - floor(log10(uncertainty)), 0), 10) : 6;
}

/* Four digits, downward, so that the horizon shown is safe too. */
static inline double horizon_shown(double time) {
    double unit = time > 0 ? pow(10, floor(log10(time)) - 3) : 1;
    return floor(time / unit) * unit;
}

/* Appends a value and its error, both to two digits of the error. */
void fit_append_value(double value, double error, const char *unit, text *out);
/* Of a fit's result. Appends "0.012 rad over 3 windows of 2 s". */
void fit_append_residual(const pnd_result *result, text *out);
bool fit_is_determined(const pnd_result *result, const char *key);
