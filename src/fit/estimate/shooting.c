/* Cutting a recording into intervals, and what their residuals come to. */
#include "fit/estimate/shooting.h"

#include "fit/recording/samples.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

/* The row after the last one before a gap of over `gap` seconds. */
static size_t stretch_end(const double *times, size_t first, size_t rows, double gap) {
    size_t end = first + 1;
    while (end < rows && times[end] - times[end - 1] <= gap)
        end++;
    return end;
}

/* Shares each stretch between gaps evenly among its intervals. With `made->intervals` NULL, only counts them. */
static void cut(const fit_problem *fit, multiple_shooting *made, size_t rows, double length) {
    const double *times = fit->data->times;
    double covered = 0;
    made->count = 0;
    for (size_t first = 0, stretch = 0; first < rows; made->count++) {
        if (first == stretch) {
            stretch = stretch_end(times, first, rows, fmax(length / 2, fit->shortest_interval));
            covered += times[stretch - 1] - times[first];
        }
        double left = times[stretch - 1] - times[first], parts = floor(left / length + 0.02);
        size_t end = first + 1;
        while (end < stretch && (parts < 2 || times[end] < times[first] + left / parts))
            end++;
        if (made->intervals)
            made->intervals[made->count] = interval_over(fit, first, end);
        first = end;
    }
    made->length = covered / (double)made->count;
}

static void inherit_states(fit_problem *fit, multiple_shooting *made, const multiple_shooting *before) {
    const shooting_interval *from = before->intervals, *last = from + before->count - 1;
    for (shooting_interval *to = made->intervals; to < made->intervals + made->count; to++) {
        while (from < last && from->end <= to->first)
            from++;
        double state[MAX_STATE];
        if (to->first < from->end && interval_state_at(fit, from, fit->data->times[to->first], state))
            vector_copy(fit->size, state, to->state);
    }
}

pnd_status shooting_open(fit_problem *fit, multiple_shooting *made, size_t rows, double length,
                         const parameters *estimate, const multiple_shooting *before) {
    *made = (multiple_shooting){.estimate = *estimate};
    cut(fit, made, rows, length);
    if (!(made->intervals = calloc(made->count + 1, sizeof *made->intervals)))
        return FAIL_NO_MEMORY(fit->error);
    bool loaded = problem_load(fit, estimate);
    cut(fit, made, rows, length);
    if (!loaded)
        return PND_OK;
    double enough = 1.5 * problem_noise_mean_square(fit);
    if (before) {
        inherit_states(fit, made, before);
        enough = fmax(enough, 3 * shooting_typical_mean_square(fit, before));
    }
    for (size_t i = 0; i < made->count; i++) {
        shooting_interval *each = &made->intervals[i];
        interval_fit_state(fit, each);
        if ((before || fit->unmeasured) && !(interval_mean_square(fit, each) <= enough))
            interval_search_state(fit, each, i ? each - 1 : NULL, enough);
        TRY(problem_report(fit, 0.2 / (double)made->count));
    }
    return PND_OK;
}

pnd_status shooting_copy(fit_problem *fit, multiple_shooting *made, const parameters *estimate,
                         const multiple_shooting *from) {
    *made = (multiple_shooting){calloc(from->count, sizeof *made->intervals), from->count, from->length, *estimate};
    if (!made->intervals)
        return FAIL_NO_MEMORY(fit->error);
    problem_load(fit, estimate);
    for (size_t i = 0; i < made->count; i++) {
        made->intervals[i] = from->intervals[i];
        interval_fit_state(fit, &made->intervals[i]);
    }
    return problem_report(fit, 0);
}

void shooting_free(multiple_shooting *of) {
    free(of->intervals);
    of->intervals = NULL;
}

double shooting_amplification(fit_problem *fit, const multiple_shooting *of) {
    double most = 0;
    problem_load(fit, &of->estimate);
    for (size_t i = 0; i < of->count; i++)
        most = fmax(most, interval_amplification(fit, &of->intervals[i]));
    double unit = 0;
    for (int i = 0; i < fit->data->channel_count; i++)
        unit = fmax(unit, fit->weights[i] * channel_scale(fit, i, false));
    return most / unit;
}

double shooting_typical_mean_square(const fit_problem *fit, const multiple_shooting *of) {
    double mean_squares[501];
    size_t count = 0;
    for (size_t i = 0; i < of->count; i += of->count / COUNT_OF(mean_squares) + 1)
        if (of->intervals[i].count > (size_t)fit->size)
            mean_squares[count++] = interval_mean_square(fit, &of->intervals[i]);
    return count ? samples_median(mean_squares, count) : INFINITY;
}

const shooting_interval *shooting_odd_interval(const fit_problem *fit, const multiple_shooting *of, double *times) {
    const shooting_interval *worst = of->intervals;
    for (const shooting_interval *each = worst; each < of->intervals + of->count; each++)
        if (interval_mean_square(fit, each) > interval_mean_square(fit, worst))
            worst = each;
    double usual = fmax(shooting_typical_mean_square(fit, of), problem_noise_mean_square(fit));
    *times = sqrt(interval_mean_square(fit, worst) / usual);
    return *times > 5 && interval_mean_square(fit, worst) > NEGLIGIBLE * NEGLIGIBLE ? worst : NULL;
}

typedef struct {
    const fit_problem *fit;
    double *const *modelled;
    residual_summary sums;
    double last[MAX_CHANNELS], products[MAX_CHANNELS];
} residual_sums;

static void count_row(void *context, size_t row, const double *residuals) {
    residual_sums *so_far = context;
    for (int i = 0; i < so_far->fit->data->channel_count; i++) {
        bool lost = isnan(residuals[i]);
        if (so_far->modelled)
            so_far->modelled[i][row] = lost ? NAN : so_far->fit->data->channels[i].values[row] + residuals[i];
        if (lost)
            continue;
        so_far->sums.rms[i] += residuals[i] * residuals[i];
        so_far->sums.counts[i]++;
        so_far->products[i] += residuals[i] * so_far->last[i];
        so_far->last[i] = residuals[i];
    }
}

residual_summary shooting_residuals(fit_problem *fit, const multiple_shooting *of, double *const *modelled) {
    residual_sums all = {fit, modelled, .sums.degrees_of_freedom = -fit->count};
    bool sound = problem_load(fit, &of->estimate);
    for (size_t i = 0; i < of->count && sound; i++) {
        sound = interval_residuals(fit, &of->intervals[i], count_row, &all);
        all.sums.degrees_of_freedom += fmax(0, (double)of->intervals[i].count - fit->size);
    }
    double relative = 0;
    for (int i = 0; i < fit->data->channel_count; i++) {
        double squares = sound ? all.sums.rms[i] : INFINITY;
        relative += squares / (fit->spread[i] * fit->spread[i]);
        all.sums.autocorrelation += squares > 0 ? all.products[i] / squares / fit->data->channel_count : 0;
        all.sums.rms[i] = sqrt(squares / fmax(1, all.sums.counts[i]));
    }
    all.sums.relative_rms = all.sums.degrees_of_freedom > 0 ? sqrt(relative / all.sums.degrees_of_freedom) : INFINITY;
    return all.sums;
}
