/* The spectrum of a series, and its peaks.
 *
 * The curve is a Fourier transform under the window cos⁴. Its maxima only suggest peaks: each is then fitted as a
 * sinusoid, by least squares on the samples' own times, with the others taken out. */
#pragma once

#include "base/error.h"

#define SPECTRUM_MAX_PEAKS 100
#define SPECTRUM_MAX_SAMPLES (1 << 21)
#define SPECTRUM_MIN_SAMPLES 8

typedef struct {
    const double *times;  /* s, rising; they need not be even */
    const double *values; /* NaN for one that is lost */
    size_t count;
    int most_peaks;
    double scale; /* of the terms that a value is a sum of, if that is more than its own size; for telling rounding */
} spectrum_request;

/* amplitude·cos(frequency·t - phase) */
typedef struct {
    double frequency; /* rad/s */
    double amplitude; /* in the values' unit; where it changes, its mean under the window */
    double phase;     /* rad */
} spectrum_peak;

typedef struct {
    double resolution; /* rad/s: 2π over the length of the series. Peaks within three of these merge */
    double step;       /* rad/s, between the curve's points, which begin at 0 */
    double *curve;     /* the amplitude of a sinusoid that would reach each point's height */
    size_t points;
    spectrum_peak peaks[SPECTRUM_MAX_PEAKS]; /* the strongest first, once the work is done */
    int peak_count;
    bool is_flat; /* the series is constant, or a straight line, but for rounding */
    struct spectrum_work *work;
} spectrum;

/* Copies the series, and works out the curve. Free the spectrum whatever the result. */
pnd_status spectrum_begin(spectrum *self, const spectrum_request *request, pnd_error *error);
/* Finds the peaks. Returns false, with more to do, once *budget is spent (it is counted down, in steps of one link). */
bool spectrum_advance(spectrum *self, long *budget);
void spectrum_free(spectrum *self);
