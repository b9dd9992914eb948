/* Plain facts about a series of measurements, in which NaN is a lost frame. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    double low, high, mean, deviation;
    size_t farthest; /* the row of the value farthest from zero */
} samples_summary;

samples_summary samples_summarise(const double *values, size_t rows);

/* How many times the series goes from `margin` on one side of `level` to as far on the other. `evenness` is the
 * shortest time between two such passes over the longest. */
int samples_crossings(const double *times, const double *values, size_t rows, double level, double margin,
                      double *evenness);

/* The direction about which angles lie. */
double samples_mean_direction(const double *angles, size_t rows);

/* If the angles keep within one turn, removes their jumps, starting in [-π, π]. Returns how many there were. */
int samples_unwrap(const double *times, double *angles, size_t rows);

/* The usual time from one row to the next: the median of some spread over the recording. Needs two rows. */
double samples_spacing(const double *times, size_t rows);

/* The middle value. Reorders them. */
double samples_median(double *values, size_t count);

/* The standard deviation of the noise, from how far values lie from the cubic through their neighbours. */
double samples_noise(const double *times, const double *values, size_t rows);

/* The time in which the series typically changes by as much as it varies: about a sixth of a swing. Infinite if it
 * does not vary. `spread` is how much it varies. Angles count modulo a turn. */
double samples_time_scale(const double *times, const double *values, size_t rows, bool angles, double *spread);

/* The value and slope at row `first` of the line through the values in the next `span` seconds (at least three). */
void samples_line(const double *times, const double *values, size_t rows, size_t first, double span, double *value,
                  double *slope);
