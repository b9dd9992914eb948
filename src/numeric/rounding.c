#include "numeric/rounding.h"

#include "base/number.h"
#include "numeric/double_double.h"
#include "numeric/elementary.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define MICRODEGREES 180e6 /* in π rad */

static double excess(double_double exact, double value) {
    return dd_add(exact, dd_of(-value)).high;
}

static double_double shortest_decimal(double positive) {
    char digits[NUMBER_TEXT_SIZE], *at = digits;
    number_format(positive, digits);
    double_double sum = dd_of(0), ten = dd_of(10);
    long exponent = 0;
    for (bool fraction = false; *at && *at != 'e'; at++) {
        if (*at != '.')
            sum = dd_add(dd_multiply(sum, ten), dd_of(*at - '0'));
        exponent -= fraction;
        fraction |= *at == '.';
    }
    for (exponent += *at ? strtol(at + 1, NULL, 10) : 0; exponent != 0; exponent += exponent > 0 ? -1 : 1)
        sum = exponent > 0 ? dd_multiply(sum, ten) : dd_divide(sum, ten);
    return sum;
}

double rounding_of(double value, bool angle) {
    double size = fabs(value);
    if (!(size > 1e-100 && size < 1e100))
        return 0;
    const double_double pi = {PI, 0x1.1a62633145c07p-53};
    double_double degrees = dd_divide(dd_multiply(pi, dd_of(rint(value / PI * MICRODEGREES))), dd_of(MICRODEGREES));
    if (angle && fabs(excess(degrees, value)) <= DBL_EPSILON * size)
        return excess(degrees, value);
    return copysign(1, value) * excess(shortest_decimal(size), size);
}

double round_to_one_digit(double value) {
    double power = 1;
    while (value >= 10 * power)
        power *= 10;
    if (value >= 1)
        return rint(value / power) * power;
    while (value * power < 1)
        power *= 10;
    return rint(value * power) / power;
}
