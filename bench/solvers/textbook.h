/* The scene `double` for general-purpose solvers, in its cheapest form: two sines and cosines an evaluation. A state is
 * angle1, rate1, angle2, rate2. */
#pragma once

#include <math.h>

#define TEXTBOOK_GRAVITY 9.81
#define TEXTBOOK_START \
    { 2 * M_PI / 3, 0, -M_PI / 18, 0 }

static inline void textbook_slope(const double *y, double *slope) {
    double s1, c1, s2, c2;
    sincos(y[0], &s1, &c1);
    sincos(y[2], &s2, &c2);
    double sine = s1 * c2 - c1 * s2, cosine = c1 * c2 + s1 * s2;
    double inner = -sine * y[3] * y[3] - 2 * TEXTBOOK_GRAVITY * s1, outer = sine * y[1] * y[1] - TEXTBOOK_GRAVITY * s2;
    double acceleration = (inner - cosine * outer) / (2 - cosine * cosine);
    slope[0] = y[1];
    slope[1] = acceleration;
    slope[2] = y[3];
    slope[3] = outer - cosine * acceleration;
}

static inline double textbook_energy(const double *y) {
    return y[1] * y[1] + y[3] * y[3] / 2 + y[1] * y[3] * cos(y[0] - y[2]) -
           TEXTBOOK_GRAVITY * (2 * cos(y[0]) + cos(y[2]));
}

/* The share of a step at which a link that has ended past the top got there, by linear interpolation. */
static inline double share_to_top(double before, double after) {
    return fabs(after) < M_PI ? INFINITY : (copysign(M_PI, after) - before) / (after - before);
}
