#include "fit/recording/samples.h"

#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>

samples_summary samples_summarise(const double *values, size_t rows) {
    samples_summary all = {.low = INFINITY, .high = -INFINITY};
    double squares = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(values[i]))
            continue;
        if (all.count++ == 0 || fabs(values[i]) > fabs(values[all.farthest]))
            all.farthest = i;
        all.low = fmin(all.low, values[i]);
        all.high = fmax(all.high, values[i]);
        double step = values[i] - all.mean;
        all.mean += step / (double)all.count;
        squares += step * (values[i] - all.mean);
    }
    all.deviation = all.count ? sqrt(squares / (double)all.count) : 0;
    return all;
}

int samples_crossings(const double *times, const double *values, size_t rows, double level, double margin,
                      double *evenness) {
    int passes = 0, side = 0;
    double last = 0, shortest = INFINITY, longest = 0;
    for (size_t i = 0; i < rows; i++) {
        int now = (values[i] > level + margin) - (values[i] < level - margin);
        if (now == 0 || now == side)
            continue;
        if (side != 0 && passes++ > 0) {
            shortest = fmin(shortest, times[i] - last);
            longest = fmax(longest, times[i] - last);
        }
        side = now;
        last = times[i];
    }
    *evenness = longest > 0 ? shortest / longest : 0;
    return passes;
}

double samples_mean_direction(const double *angles, size_t rows) {
    double across = 0, down = 0;
    for (size_t i = 0; i < rows; i++)
        if (!isnan(angles[i])) {
            across += own_sin(angles[i]);
            down += own_cos(angles[i]);
        }
    return own_atan2(across, down);
}

int samples_unwrap(const double *times, double *angles, size_t rows) {
    samples_summary all = samples_summarise(angles, rows);
    if (all.high - all.low > TAU + 0.2)
        return 0;
    int jumps = 0;
    bool begun = false;
    double last = 0, last_time = 0, rate = 0, turns = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(angles[i]))
            continue;
        /* Over lost frames the link is taken to go on as it went, but not far: it may as well have turned back. */
        double expected = last + fmax(-2, fmin(2, rate * (times[i] - last_time)));
        double needed = round((expected - angles[i]) / TAU);
        jumps += begun && needed != turns;
        turns = needed;
        angles[i] += TAU * turns;
        rate = begun ? (rate + (angles[i] - last) / (times[i] - last_time)) / 4 : 0;
        last = angles[i];
        last_time = times[i];
        begun = true;
    }
    return jumps;
}

static int compare_values(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double samples_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return values[(count - 1) / 2];
}

double samples_spacing(const double *times, size_t rows) {
    double gaps[255];
    size_t count = rows - 1 < 255 ? rows - 1 : 255;
    for (size_t i = 0; i < count; i++) {
        size_t row = i * (rows - 1) / count;
        gaps[i] = times[row + 1] - times[row];
    }
    return samples_median(gaps, count);
}

#define SAMPLES 2001 /* rows looked at, evenly spread, for a typical figure */

double samples_noise(const double *times, const double *values, size_t rows) {
    double misses[SAMPLES];
    size_t count = 0;
    for (size_t row = 0; row + 5 <= rows; row += rows / SAMPLES + 1) {
        double sum = 0, squares = 0;
        for (size_t i = row; i < row + 5; i++) {
            double weight = 1;
            for (size_t j = row; j < row + 5; j++)
                weight /= i == j ? 1 : times[i] - times[j];
            sum += weight * values[i];
            squares += weight * weight;
        }
        if (isfinite(sum / sqrt(squares)))
            misses[count++] = fabs(sum) / sqrt(squares);
    }
    return count ? samples_median(misses, count) / 0.6745 : 0;
}

/* The RMS change over `lag` rows, and the mean time that takes. */
static double change_over(const double *times, const double *values, size_t rows, bool angles, size_t lag,
                          double *time) {
    double squares = 0, count = 0;
    for (size_t i = 0; i + lag < rows; i += rows / SAMPLES + 1) {
        double change = values[i + lag] - values[i];
        if (isnan(change))
            continue;
        squares += pow(angles ? 2 * own_sin(change / 2) : change, 2);
        count++;
    }
    *time = (double)lag * samples_spacing(times, rows);
    return count ? sqrt(squares / count) : 0;
}

double samples_time_scale(const double *times, const double *values, size_t rows, bool angles, double *spread) {
    samples_summary all = samples_summarise(values, rows);
    *spread = angles ? fmin(all.deviation, 1) : all.deviation;
    if (*spread == 0)
        return INFINITY;
    for (size_t lag = 1; lag < rows / 2; lag += lag / 8 + 1) {
        double time, change = change_over(times, values, rows, angles, lag, &time);
        if (change >= *spread)
            return time * *spread / change;
    }
    return (times[rows - 1] - times[0]) / 2;
}

void samples_line(const double *times, const double *values, size_t rows, size_t first, double span, double *value,
                  double *slope) {
    double count = 0, t = 0, y = 0, tt = 0, ty = 0;
    for (size_t i = first; i < rows && (count < 3 || times[i] - times[first] <= span); i++) {
        double since = times[i] - times[first];
        if (isnan(values[i]))
            continue;
        count++;
        t += since;
        y += values[i];
        tt += since * since;
        ty += since * values[i];
    }
    *slope = count > 1 ? (count * ty - t * y) / (count * tt - t * t) : 0;
    *slope = isfinite(*slope) ? *slope : 0;
    *value = count ? (y - *slope * t) / count : 0;
}
