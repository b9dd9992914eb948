/* Decimal numbers and the doubles that stand for them. */
#pragma once

#include <stdbool.h>

/* typed - value, where `typed` is the shortest decimal that reads as the value: 9.81, rather than the double nearest to
 * it. An angle may instead have been a short decimal of degrees, so that 180deg is π itself. */
double rounding_of(double value, bool angle);

/* A positive value to one significant digit, in decimal as a user would type it. */
double round_to_one_digit(double value);
