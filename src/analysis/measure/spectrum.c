#include "analysis/measure/spectrum.h"

#include "analysis/measure/sinusoid.h"
#include "numeric/elementary.h"
#include "numeric/fourier.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_POINTS 8192  /* of the transform, so that a short series has a smooth curve */
#define LONGEST_GAP 4.5    /* in usual intervals, that the curve bridges */
#define ROUNDING 1e-11     /* of the values' size */
#define FAINTEST 1e-6      /* of the highest point */
#define PROMINENCE 5       /* over the median nearby. Noise gets that high at one frequency in 2^25 */
#define FEWEST_SWINGS 1.75 /* of a peak. With fewer, it merges with its mirror image below zero */
#define NEARBY 32          /* resolutions to each side */
#define MOST_CANDIDATES (4 * SPECTRUM_MAX_PEAKS)
#define ROUNDS 2 /* in which each peak is fitted again, with all the others taken out */
#define MOST_PASSES 4
#define SAMPLES_A_STEP 8

struct spectrum_work {
    weighted_series rest; /* what the peaks so far leave unexplained */
    double middle;        /* s, from which its times count */
    double interval;      /* s, the usual one */
    double rounding;
    bool has_gaps;
    int most_peaks, passes;
    int known;                          /* fits, when the curve was made */
    size_t candidates[MOST_CANDIDATES]; /* points of the curve, the highest first */
    int candidate_count, tried, refitted;
    sinusoid fits[SPECTRUM_MAX_PEAKS];
    double heights[SPECTRUM_MAX_PEAKS]; /* of the curve there */
    int fit_count;
};

static int compare_numbers(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Of at most 255 of them, evenly spread. With `apart`, that of their differences. */
static double median_of(const double *values, size_t count, bool apart) {
    double some[255];
    size_t taken = count - apart < COUNT_OF(some) ? count - apart : COUNT_OF(some);
    for (size_t i = 0; i < taken; i++) {
        const double *at = values + i * (count - apart) / taken;
        some[i] = apart ? at[1] - at[0] : at[0];
    }
    qsort(some, taken, sizeof *some, compare_numbers);
    return some[taken / 2];
}

static double window_at(double t, double span) {
    double cosine = own_cos(PI * t / span);
    return cosine * cosine * cosine * cosine;
}

static pnd_status take_series(struct spectrum_work *work, const spectrum_request *request, pnd_error *error) {
    weighted_series *series = &work->rest;
    if (!(series->times = calloc(3 * request->count + 1, sizeof(double))))
        return FAIL_NO_MEMORY(error);
    series->values = series->times + request->count;
    series->weights = series->values + request->count;
    for (size_t i = 0; i < request->count; i++)
        if (isfinite(request->values[i]) && (!series->count || request->times[i] > series->times[series->count - 1])) {
            series->times[series->count] = request->times[i];
            series->values[series->count++] = request->values[i];
        }
    if (series->count < SPECTRUM_MIN_SAMPLES)
        return FAIL(error, PND_BAD_ARGUMENT, "a spectrum needs at least %d values, and this time has %zu",
                    SPECTRUM_MIN_SAMPLES, series->count);
    work->middle = (series->times[0] + series->times[series->count - 1]) / 2;
    for (size_t i = 0; i < series->count; i++)
        series->times[i] -= work->middle;
    return PND_OK;
}

/* A sample stands for the time round it, as in the trapezoid rule. */
static void weigh(weighted_series *series, double interval) {
    const double *t = series->times;
    size_t last = series->count - 1;
    for (size_t i = 0; i <= last; i++) {
        double before = i > 0 ? t[i] - t[i - 1] : 0, after = i < last ? t[i + 1] - t[i] : 0;
        series->weights[i] = window_at(t[i], t[last] - t[0]) *
                             (fmin(before, LONGEST_GAP * interval) + fmin(after, LONGEST_GAP * interval));
    }
}

/* The cubic through the four samples round time t, of which `next` is the first that is not before it. */
static double value_between(const weighted_series *series, size_t next, double t) {
    size_t first = next < 2 ? 0 : next + 2 > series->count ? series->count - 4 : next - 2;
    double sum = 0;
    for (size_t i = first; i < first + 4; i++) {
        double above = series->values[i], below = 1;
        for (size_t j = first; j < first + 4; j++) {
            above *= i == j ? 1 : t - series->times[j];
            below *= i == j ? 1 : series->times[i] - series->times[j];
        }
        sum += above / below;
    }
    return sum;
}

static double span_of(const weighted_series *series) {
    return series->times[series->count - 1] - series->times[0];
}

static size_t even_steps(const struct spectrum_work *work) {
    return (size_t)fmin(fmax(rint(span_of(&work->rest) / work->interval), 1), SPECTRUM_MAX_SAMPLES);
}

/* A gap spreads each peak over the curve, unless the peaks that are known so far fill it. */
static void transform(spectrum *self) {
    struct spectrum_work *work = self->work;
    const weighted_series *series = &work->rest;
    const double *times = series->times;
    double span = span_of(series), weight = 0, *pairs = self->curve;
    size_t steps = even_steps(work), size = 2 * (self->points - 1);
    memset(pairs, 0, 2 * size * sizeof *pairs);
    for (size_t i = 1, next = 1; i < steps; i++) {
        double t = times[0] + span * (double)i / (double)steps, window = window_at(t, span);
        while (next + 1 < series->count && times[next] < t)
            next++;
        bool in_gap = times[next] - times[next - 1] > LONGEST_GAP * work->interval;
        double value = in_gap ? 0 : value_between(series, next, t);
        for (int k = 0; k < work->fit_count; k++)
            value += sinusoid_swing(&work->fits[k], t);
        pairs[2 * i] = window * value;
        weight += in_gap && !work->fit_count ? 0 : window;
        work->has_gaps |= in_gap;
    }
    fourier_transform(pairs, size);
    for (size_t k = 0; k < self->points; k++)
        pairs[k] =
            weight > 0 ? 2 / weight * sqrt(pairs[2 * k] * pairs[2 * k] + pairs[2 * k + 1] * pairs[2 * k + 1]) : 0;
    work->known = work->fit_count;
    work->candidate_count = work->tried = work->refitted = 0;
}

static bool is_maximum(const spectrum *self, size_t k) {
    return k > 0 && k + 1 < self->points && self->curve[k] > self->curve[k - 1] && self->curve[k] >= self->curve[k + 1];
}

/* Noise and chaos have maxima every few resolutions. A motion that dies quickly has a wide peak, but a smooth one. */
static bool stands_out(const spectrum *self, size_t k) {
    size_t reach = (size_t)(NEARBY * self->resolution / self->step);
    size_t first = k > reach ? k - reach : 0, end = k + reach < self->points ? k + reach : self->points;
    if (self->curve[k] > PROMINENCE * median_of(self->curve + first, end - first, false))
        return true;
    for (size_t other = first; other < end; other++)
        if (other != k && is_maximum(self, other) && self->curve[other] > self->curve[k] / PROMINENCE)
            return false;
    return self->curve[k] > PROMINENCE * median_of(self->curve, self->points, false);
}

static void find_candidates(spectrum *self) {
    struct spectrum_work *work = self->work;
    const double *curve = self->curve;
    double highest = 0, folded = 0, rounding = work->rounding;
    for (size_t k = 0; k < self->points; k++) {
        highest = fmax(highest, curve[k]);
        folded = k > self->points * 19 / 20 ? fmax(folded, curve[k]) : 0;
    }
    self->is_flat = highest <= rounding;
    /* What lies past half the sampling rate folds back, no higher than the curve is as it leaves. */
    double least = fmax(fmax(FAINTEST * highest, rounding), fmin(1.5 * folded, highest / 100));
    for (size_t k = (size_t)(self->resolution / self->step); k < self->points; k++) {
        bool full = work->candidate_count == MOST_CANDIDATES;
        if (!is_maximum(self, k) || curve[k] <= (full ? curve[work->candidates[MOST_CANDIDATES - 1]] : least) ||
            !stands_out(self, k))
            continue;
        int place = full ? MOST_CANDIDATES - 1 : work->candidate_count++;
        for (; place > 0 && curve[work->candidates[place - 1]] < curve[k]; place--)
            work->candidates[place] = work->candidates[place - 1];
        work->candidates[place] = k;
    }
}

pnd_status spectrum_begin(spectrum *self, const spectrum_request *request, pnd_error *error) {
    *self = (spectrum){.work = calloc(1, sizeof *self->work)};
    if (!self->work)
        return FAIL_NO_MEMORY(error);
    self->work->most_peaks = request->most_peaks < SPECTRUM_MAX_PEAKS ? request->most_peaks : SPECTRUM_MAX_PEAKS;
    TRY(take_series(self->work, request, error));
    weighted_series *series = &self->work->rest;
    double size = request->scale;
    for (size_t i = 0; i < series->count; i++)
        size = fmax(size, fabs(series->values[i]));
    self->work->rounding = ROUNDING * size;
    weigh(series, self->work->interval = median_of(series->times, series->count, true));
    series_remove_line(series);
    size_t steps = even_steps(self->work), padded = LEAST_POINTS;
    while (padded < 2 * steps)
        padded *= 2;
    if (!(self->curve = malloc(2 * padded * sizeof *self->curve)))
        return FAIL_NO_MEMORY(error);
    self->points = padded / 2 + 1;
    self->resolution = TAU / span_of(series);
    self->step = self->resolution * (double)steps / (double)padded;
    transform(self);
    find_candidates(self);
    return PND_OK;
}

/* The window's side lobes, d resolutions from a peak, reach 4/(πd(d² - 1)(d² - 4)) of it. A peak whose amplitude or
 * frequency drifts has higher ones. */
static bool is_side_lobe(const spectrum *self, double frequency, double height) {
    double lobes = 0;
    for (int i = 0; i < self->work->fit_count; i++) {
        const sinusoid *peak = &self->work->fits[i];
        double d = fabs(frequency - peak->frequency) / self->resolution;
        if (d < 1)
            return true;
        d = fmax(d, 3);
        lobes += sinusoid_amplitude(peak) * 4 / (PI * d * (d * d - 1) * (d * d - 4));
    }
    return height < 4 * lobes;
}

/* A maximum that gaps in the times have made of a stronger peak is gone once that peak is taken out. */
static long try_candidate(spectrum *self, size_t k) {
    struct spectrum_work *work = self->work;
    double frequency = (double)k * self->step, height = self->curve[k];
    if (is_side_lobe(self, frequency, height))
        return 1;
    sinusoid fit = {.frequency = frequency};
    if (sinusoid_fit(&work->rest, self->resolution, &fit) && sinusoid_amplitude(&fit) > height / 2) {
        sinusoid_add(&work->rest, &fit, -1);
        work->heights[work->fit_count] = height;
        work->fits[work->fit_count++] = fit;
    }
    return (long)work->rest.count / SAMPLES_A_STEP;
}

static void refit(struct spectrum_work *work, sinusoid *peak, double resolution) {
    sinusoid again = *peak;
    sinusoid_add(&work->rest, peak, 1);
    *peak = sinusoid_fit(&work->rest, resolution, &again) ? again : (sinusoid){.frequency = peak->frequency};
    sinusoid_add(&work->rest, peak, -1);
}

static int compare_peaks(const void *a, const void *b) {
    return compare_numbers(&((const spectrum_peak *)b)->amplitude, &((const spectrum_peak *)a)->amplitude);
}

static bool fit_candidates(spectrum *self, long *budget) {
    struct spectrum_work *work = self->work;
    while (work->tried < work->candidate_count && work->fit_count < work->most_peaks) {
        if (*budget <= 0)
            return false;
        *budget -= try_candidate(self, work->candidates[work->tried++]);
    }
    for (; work->fit_count > 1 && work->refitted < ROUNDS * work->fit_count; work->refitted++) {
        if (*budget <= 0)
            return false;
        *budget -= (long)work->rest.count / SAMPLES_A_STEP;
        refit(work, &work->fits[work->refitted % work->fit_count], self->resolution);
    }
    return true;
}

static double swings_of(const spectrum *self, const spectrum_peak *peak) {
    return peak->frequency / self->resolution;
}

/* How high the curve is within three resolutions of zero, beyond what the peaks could raise it to. */
static double slow_height(const spectrum *self) {
    double height = 0;
    for (size_t k = 0; (double)k * self->step < 3 * self->resolution && k < self->points; k++)
        height = fmax(height, self->curve[k]);
    for (const spectrum_peak *each = self->peaks; each < self->peaks + self->peak_count; each++)
        if (swings_of(self, each) > FEWEST_SWINGS)
            height -= 2 * each->amplitude / pow(fmax(1, swings_of(self, each) - 5), 2);
    return height;
}

/* A motion with too few swings is no peak, and the fits to its side lobes are none either. */
static void drop_unresolved(spectrum *self) {
    double slow = slow_height(self);
    int kept = 0;
    for (const spectrum_peak *each = self->peaks; each < self->peaks + self->peak_count; each++)
        if (swings_of(self, each) > FEWEST_SWINGS && each->amplitude > 6 * slow / pow(swings_of(self, each), 2))
            self->peaks[kept++] = *each;
    self->peak_count = kept;
}

bool spectrum_advance(spectrum *self, long *budget) {
    struct spectrum_work *work = self->work;
    for (;; work->passes++) {
        if (!fit_candidates(self, budget))
            return false;
        if (!work->has_gaps || work->fit_count == work->known || work->passes == MOST_PASSES)
            break;
        transform(self);
        find_candidates(self);
    }
    self->peak_count = 0;
    for (int i = 0; i < work->fit_count; i++) {
        const sinusoid *fit = &work->fits[i];
        if (sinusoid_amplitude(fit) > work->heights[i] / 2)
            self->peaks[self->peak_count++] =
                (spectrum_peak){fit->frequency, sinusoid_amplitude(fit),
                                wrap_angle(own_atan2(fit->sine, fit->cosine) + fit->frequency * work->middle)};
    }
    qsort(self->peaks, (size_t)self->peak_count, sizeof *self->peaks, compare_peaks);
    drop_unresolved(self);
    return true;
}

void spectrum_free(spectrum *self) {
    if (self->work)
        free(self->work->rest.times);
    free(self->work);
    free(self->curve);
    *self = (spectrum){0};
}
