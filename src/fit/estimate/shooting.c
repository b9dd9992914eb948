/* Cutting a recording into windows, and what their residuals come to. */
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

/* Shares each stretch between gaps evenly among its windows. With `made->windows` NULL, only counts them. */
static void cut(const problem *fit, stage *made, size_t rows, double length) {
    const double *times = fit->data->times;
    double covered = 0;
    made->count = 0;
    for (size_t first = 0, stretch = 0; first < rows; made->count++) {
        if (first == stretch) {
            stretch = stretch_end(times, first, rows, fmax(length / 2, fit->shortest));
            covered += times[stretch - 1] - times[first];
        }
        double left = times[stretch - 1] - times[first], parts = floor(left / length + 0.02);
        size_t end = first + 1;
        while (end < stretch && (parts < 2 || times[end] < times[first] + left / parts))
            end++;
        if (made->windows)
            made->windows[made->count] = window_over(fit, first, end);
        first = end;
    }
    made->length = covered / (double)made->count;
}

static void inherit_states(problem *fit, stage *made, const stage *before) {
    const window *from = before->windows, *last = from + before->count - 1;
    for (window *to = made->windows; to < made->windows + made->count; to++) {
        while (from < last && from->end <= to->first)
            from++;
        double state[MAX_STATE];
        if (to->first < from->end && window_state_at(fit, from, fit->data->times[to->first], state))
            vector_copy(fit->size, state, to->state);
    }
}

pnd_status stage_open(problem *fit, stage *made, size_t rows, double length, const values *now, const stage *before) {
    *made = (stage){.now = *now};
    cut(fit, made, rows, length);
    if (!(made->windows = calloc(made->count + 1, sizeof *made->windows)))
        return FAIL_NO_MEMORY(fit->error);
    cut(fit, made, rows, length);
    if (!problem_load(fit, now))
        return PND_OK;
    double enough = 1.5 * problem_noise_level(fit);
    if (before) {
        inherit_states(fit, made, before);
        enough = fmax(enough, 3 * stage_typical_level(fit, before));
    }
    for (size_t i = 0; i < made->count; i++) {
        window *each = &made->windows[i];
        window_settle(fit, each);
        if ((before || fit->hidden) && !(window_level(fit, each) <= enough))
            window_search(fit, each, i ? each - 1 : NULL, enough);
        TRY(problem_report(fit, 0.2 / (double)made->count));
    }
    return PND_OK;
}

void stage_free(stage *of) {
    free(of->windows);
    of->windows = NULL;
}

double stage_magnification(problem *fit, const stage *of) {
    double most = 0;
    problem_load(fit, &of->now);
    for (size_t i = 0; i < of->count; i++)
        most = fmax(most, window_magnification(fit, &of->windows[i]));
    return most / vector_peak(fit->data->channel_count, fit->weights);
}

double stage_typical_level(const problem *fit, const stage *of) {
    double levels[501];
    size_t count = 0;
    for (size_t i = 0; i < of->count; i += of->count / COUNT_OF(levels) + 1)
        if (of->windows[i].count > (size_t)fit->size)
            levels[count++] = window_level(fit, &of->windows[i]);
    return count ? samples_median(levels, count) : INFINITY;
}

typedef struct {
    const problem *fit;
    double *const *modelled;
    residual_summary sums;
    double last[MAX_FIT_LINKS], products[MAX_FIT_LINKS];
} tally;

static void count_row(void *context, size_t row, const double *residuals) {
    tally *so_far = context;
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

residual_summary stage_residuals(problem *fit, const stage *of, double *const *modelled) {
    tally all = {fit, modelled, .sums.freedom = -fit->count};
    bool sound = problem_load(fit, &of->now);
    for (size_t i = 0; i < of->count && sound; i++) {
        sound = window_walk(fit, &of->windows[i], count_row, &all);
        all.sums.freedom += fmax(0, (double)of->windows[i].count - fit->size);
    }
    double relative = 0;
    for (int i = 0; i < fit->data->channel_count; i++) {
        double squares = sound ? all.sums.rms[i] : INFINITY;
        relative += squares / (fit->spread[i] * fit->spread[i]);
        all.sums.persistence += squares > 0 ? all.products[i] / squares / fit->data->channel_count : 0;
        all.sums.rms[i] = sqrt(squares / fmax(1, all.sums.counts[i]));
    }
    all.sums.misfit = all.sums.freedom > 0 ? sqrt(relative / all.sums.freedom) : INFINITY;
    return all.sums;
}
