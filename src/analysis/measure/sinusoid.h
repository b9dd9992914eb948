/* Fitting one sinusoid, on a straight line, to samples at any times. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double *times; /* s, counted from their middle */
    double *values, *weights;
    size_t count;
} weighted_series;

/* level + slope·t + cosine·cos(frequency·t) + sine·sin(frequency·t) */
typedef struct {
    double frequency, level, slope, cosine, sine;
} sinusoid;

static inline double sinusoid_amplitude(const sinusoid *of) {
    return sqrt(of->cosine * of->cosine + of->sine * of->sine);
}

/* Its value at time t, without the line. */
double sinusoid_swing(const sinusoid *of, double t);

/* Finds the least squares nearest to the fit's frequency. False if there are none within `reach` of it (rad/s). */
bool sinusoid_fit(const weighted_series *series, double reach, sinusoid *fit);

/* Adds `factor` times the sinusoid to the values. */
void sinusoid_add(weighted_series *series, const sinusoid *added, double factor);

/* Takes the line of least squares out of the values. */
void series_remove_line(weighted_series *series);
