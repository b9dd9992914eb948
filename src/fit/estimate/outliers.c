/* Finding single measurements far off the model, as when a tracker slips off its mark for a frame. */
#include "fit/estimate/shooting.h"

#include "fit/recording/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NEIGHBOURS 4 /* on each side */
#define MOST_PASSES 6
#define TOO_FAR 7       /* standard deviations */
#define NOTICEABLE 0.02 /* of a channel's spread */

/* A flaw in the model moves a run of residuals; an outlier stands out from those beside it. */
static double stands_out_by(const double *residuals, size_t rows, size_t row) {
    double near[2 * NEIGHBOURS + 1];
    size_t count = 0;
    for (size_t i = row < NEIGHBOURS ? 0 : row - NEIGHBOURS; i < rows && i <= row + NEIGHBOURS; i++)
        if (!isnan(residuals[i]))
            near[count++] = residuals[i];
    double middle = samples_median(near, count);
    for (size_t i = 0; i < count; i++)
        near[i] = fabs(near[i] - middle);
    return fabs(residuals[row] - middle) - TOO_FAR * samples_median(near, count);
}

static double typical_size(const double *residuals, size_t rows) {
    double sizes[2001];
    size_t count = 0;
    for (size_t row = 0; row < rows; row += rows / COUNT_OF(sizes) + 1)
        if (!isnan(residuals[row]))
            sizes[count++] = fabs(residuals[row]);
    return count ? samples_median(sizes, count) / 0.6745 : 0;
}

/* Finds the outliers that are at least `least` of the channel's spread, and drops them if `drop`. Returns the largest.
 */
static double scan_channel(fit_problem *fit, int index, const double *residuals, size_t rows, double least, bool drop) {
    double limit = fmax(TOO_FAR * typical_size(residuals, rows), least * fit->spread[index]), largest = 0;
    for (size_t row = 0; row < rows; row++) {
        if (!(fabs(residuals[row]) > limit) || stands_out_by(residuals, rows, row) < limit / 2)
            continue;
        largest = fmax(largest, fabs(residuals[row]) / fit->spread[index]);
        if (drop)
            fit->inliers.channels[index].values[row] = NAN;
    }
    return largest;
}

/* A large outlier bends its whole interval, so only the largest go before the intervals are fitted again. */
static bool drop_largest(fit_problem *fit, multiple_shooting *of, double *const *residuals, size_t rows) {
    double largest = 0;
    if (!isfinite(shooting_residuals(fit, of, residuals).relative_rms))
        return false;
    for (int i = 0; i < fit->data->channel_count; i++) {
        for (size_t row = 0; row < rows; row++)
            residuals[i][row] -= fit->data->channels[i].values[row];
        largest = fmax(largest, scan_channel(fit, i, residuals[i], rows, NOTICEABLE, false));
    }
    for (int i = 0; largest > 0 && i < fit->data->channel_count; i++)
        scan_channel(fit, i, residuals[i], rows, fmax(largest / 3, NOTICEABLE), true);
    for (shooting_interval *each = of->intervals; each < of->intervals + of->count; each++) {
        size_t count = interval_over(fit, each->first, each->end).count;
        bool changed = count != each->count;
        each->count = count;
        if (changed)
            interval_fit_state(fit, each);
    }
    return largest > 0;
}

pnd_status shooting_drop_outliers(fit_problem *fit, multiple_shooting *of, bool *dropped) {
    size_t rows = of->intervals[of->count - 1].end;
    double *all = calloc(rows * (size_t)fit->data->channel_count, sizeof *all), *residuals[MAX_CHANNELS] = {0};
    if (!all)
        return FAIL_NO_MEMORY(fit->error);
    for (int i = 0; i < fit->data->channel_count; i++) {
        residuals[i] = all + (size_t)i * rows;
        memcpy(fit->inliers.channels[i].values, fit->given->channels[i].values, rows * sizeof *all);
    }
    int passes = 0;
    while (passes < MOST_PASSES && drop_largest(fit, of, residuals, rows))
        passes++;
    *dropped = passes > 0;
    free(all);
    return PND_OK;
}
