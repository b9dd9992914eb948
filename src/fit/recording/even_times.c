#include "fit/recording/even_times.h"

#include "fit/recording/samples.h"

#include <math.h>
#include <stdlib.h>

#define SLIGHT 0.02 /* of the step: rounding that is less does no harm */
#define TIE 1e-3    /* of the last digit: allowed for the arithmetic */
#define HALVINGS 48

typedef struct {
    double time;  /* from the first */
    double slack; /* half of its last digit */
    double frame;
} printed_time;

static bool is_multiple(double value, double unit) {
    return fabs(value / unit - round(value / unit)) < TIE;
}

static double last_digit(double value, int significant) {
    return value == 0 || !significant ? 0 : pow(10, floor(log10(fabs(value)) + 1e-9) + 1 - significant);
}

/* A column is printed to so many decimals or to so many significant digits. The fewest that suit it all are taken. */
static void find_slack(const double *times, size_t rows, printed_time *printed) {
    double decimal = 1;
    int significant = 1;
    for (size_t i = 0; i < rows; i++) {
        while (decimal > 1e-9 && !is_multiple(times[i], decimal))
            decimal /= 10;
        while (significant && times[i] != 0 && !is_multiple(times[i], last_digit(times[i], significant)))
            significant = (significant + 1) % 7;
    }
    for (size_t i = 0; i < rows; i++)
        printed[i] = (printed_time){times[i] - times[0], (0.5 + TIE) * fmax(decimal, last_digit(times[i], significant)),
                                    (double)i};
}

/* The starts from `low` to `high` put start + step·frame within the slack of every time. There are none if low > high,
 * and then the result says which way the step should go: it is positive if the step is too large. */
static double starts_for(const printed_time *printed, size_t rows, double step, double *low, double *high) {
    double low_frame = 0, high_frame = 0;
    *low = -INFINITY;
    *high = INFINITY;
    for (const printed_time *at = printed; at < printed + rows; at++) {
        double start = at->time - step * at->frame;
        if (start - at->slack > *low) {
            *low = start - at->slack;
            low_frame = at->frame;
        }
        if (start + at->slack < *high) {
            *high = start + at->slack;
            high_frame = at->frame;
        }
    }
    return *low <= *high ? 0 : high_frame - low_frame;
}

/* The smallest step that suits, with a `side` of -1, or the largest, with 1. */
static double extreme_step(const printed_time *printed, size_t rows, int side) {
    const printed_time *last = &printed[rows - 1];
    double slack = printed->slack + last->slack, low, high;
    double small = (last->time - slack) / last->frame, large = (last->time + slack) / last->frame;
    for (int i = 0; i < HALVINGS; i++) {
        double step = (small + large) / 2, excess = starts_for(printed, rows, step, &low, &high);
        *(excess > 0 || (excess == 0 && side < 0) ? &large : &small) = step;
    }
    return small;
}

static bool fit_grid(const printed_time *printed, size_t rows, double *times, double *doubt) {
    double smallest = extreme_step(printed, rows, -1), step = (smallest + extreme_step(printed, rows, 1)) / 2, low,
           high;
    *doubt = 1 - smallest / step;
    starts_for(printed, rows, step, &low, &high);
    if (!(low <= high && step > 0))
        return false;
    double start = times[0] + (low <= 0 && high >= 0 ? 0 : (low + high) / 2), moved = 0;
    for (size_t i = 0; i < rows; i++)
        moved = fmax(moved, fabs(start + step * printed[i].frame - times[i]));
    for (size_t i = 0; i < rows && moved > SLIGHT / 4 * step; i++)
        times[i] = start + step * printed[i].frame;
    return moved > SLIGHT / 4 * step;
}

/* Numbers the frames, counting those whose rows are missing. False if none are. */
static bool count_frames(printed_time *printed, size_t rows, double usual) {
    double sum = 0, count = 0;
    for (size_t i = 1; i < rows; i++) {
        double gap = printed[i].time - printed[i - 1].time;
        if (fabs(gap - usual) < 0.45 * usual) {
            sum += gap;
            count++;
        }
    }
    for (size_t i = 1; i < rows && count > 0; i++)
        printed[i].frame = printed[i - 1].frame + fmax(1, round((printed[i].time - printed[i - 1].time) * count / sum));
    return printed[rows - 1].frame > (double)(rows - 1);
}

bool times_make_even(double *times, size_t rows, double *doubt) {
    double usual = samples_spacing(times, rows), step = (times[rows - 1] - times[0]) / (double)(rows - 1), worst = 0;
    for (size_t i = 1; i < rows; i++)
        worst = fmax(worst, fabs(times[i] - times[i - 1] - step));
    printed_time *printed = worst > SLIGHT * step ? calloc(rows, sizeof *printed) : NULL;
    if (!printed)
        return false;
    find_slack(times, rows, printed);
    /* Where the last digit is the step itself, a lost or repeated row looks just like rounding. */
    double digit = 2 * fmax(printed->slack, printed[rows - 1].slack);
    bool made = digit > SLIGHT * step && fabs(digit / step - 1) > 0.1 &&
                (fit_grid(printed, rows, times, doubt) ||
                 (digit < usual / 2 && count_frames(printed, rows, usual) && fit_grid(printed, rows, times, doubt)));
    free(printed);
    return made;
}
