/* Finding events inside a segment, from polynomials: however brief a crossing is, none is missed. */
#pragma once

#include "numeric/polynomial.h"
#include "system/motion.h"

/* A quantity over part of a segment. Results are times (s), as `begin` is. */
typedef struct {
    double terms[SEGMENT_MAX_DEGREE + 1]; /* in ascending powers of t - begin */
    int degree;
    double begin;
    double from, to; /* s after `begin`: the part */
} dense_output;

/* A state variable between two times of the motion's present segment. False if it has no polynomial there. */
bool dense_read(dense_output *of, const system_motion *motion, int variable, double from, double to);

/* Fills in the terms, given the times, to agree with a function at Chebyshev's nodes. That moves `begin`. */
void dense_interpolate(dense_output *of, double (*function)(void *context, double t), void *context, int degree);

static inline double dense_last(const dense_output *of) {
    return polynomial_at(of->terms, of->degree, of->to);
}

/* When it first falls to zero, or INFINITY. */
double dense_first_fall(const dense_output *of);

/* When it first passes out through centre ± bound, or INFINITY. */
double dense_first_exit(const dense_output *of, double centre, double bound);

/* Since when it has been within centre ± bound: -INFINITY if all through, and INFINITY if it ends outside. */
double dense_within_since(const dense_output *of, double centre, double bound);

/* Writes the times at which it turns, ascending, and returns how many there are. */
int dense_turning_times(const dense_output *of, double times[SEGMENT_MAX_DEGREE]);
/* The same, as the crossings of its slope, in s after `begin`. */
int dense_turning_points(const dense_output *of, crossing turns[SEGMENT_MAX_DEGREE]);

/* Widens a range to hold all its values. */
void dense_widen(const dense_output *of, double *lowest, double *highest);
