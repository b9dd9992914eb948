#include "control/estimate/observer.h"

#include "numeric/matrix.h"

#include <math.h>

#define OUTLIER 6 /* standard deviations; a reading further from the forecast means a shove */

void observer_reset(observer *filter, const rig *of, const double *start) {
    *filter = (observer){.noise = filter->noise, .delay = filter->delay};
    vector_copy(of->size, start, filter->estimate);
}

void observer_send(observer *filter, double u) {
    filter->newest = (filter->newest + 1) % OBSERVER_MEMORY;
    filter->sent[filter->newest] = u;
}

static double sent_ago(const observer *filter, int beats) {
    return filter->sent[(filter->newest + OBSERVER_MEMORY + 1 - beats) % OBSERVER_MEMORY];
}

static int covered_delay(const observer *filter, const rig *of) {
    return filter->delay / of->ticks_per_beat < OBSERVER_MEMORY - 2 ? filter->delay : 0;
}

double observer_lead(const observer *filter, const rig *of) {
    return covered_delay(filter, of) * of->period;
}

/* The model is doubted in proportion to what it says will change, and a little even at rest. */
static bool forecast_through(observer *filter, rig *of, double u, int ticks) {
    int n = of->size;
    double before[RIG_MAX_SIZE], tangents[(RIG_MAX_SIZE + 1) * RIG_MAX_SIZE], half[RIG_MAX_SIZE * RIG_MAX_SIZE];
    if (ticks == 0)
        return true;
    vector_copy(n, filter->estimate, before);
    if (!rig_advance(of, filter->estimate, u, ticks * of->period, tangents))
        return false;
    matrix_multiply(n, n, n, filter->covariance, tangents, half);
    matrix_multiply_transposed(n, n, n, tangents, half, filter->covariance);
    double share = ticks * of->period / of->units.time;
    for (int i = 1; i < n; i += 2) {
        double deviation = 0.1 * (filter->estimate[i] - before[i]), least = 0.003 * of->scale[i];
        filter->covariance[i * n + i] += deviation * deviation + least * least * share;
    }
    return true;
}

static bool forecast(observer *filter, rig *of) {
    int beats = covered_delay(filter, of) / of->ticks_per_beat, ticks = covered_delay(filter, of) % of->ticks_per_beat;
    return forecast_through(filter, of, sent_ago(filter, beats + 2), ticks) &&
           forecast_through(filter, of, sent_ago(filter, beats + 1), of->ticks_per_beat - ticks);
}

/* Every variable is read with the same variance v, so the gain is (P + v)⁻¹·P and the new P is v times that. */
static bool correct(observer *filter, int n, const double *reading) {
    double variance = filter->noise * filter->noise, innovation[RIG_MAX_SIZE], spread[RIG_MAX_SIZE * RIG_MAX_SIZE];
    vector_copy(n * n, filter->covariance, spread);
    for (int i = 0; i < n; i++) {
        spread[i * n + i] += variance;
        innovation[i] = reading[i] - filter->estimate[i];
        if (!(fabs(innovation[i]) < OUTLIER * sqrt(spread[i * n + i])))
            return false;
    }
    if (!matrix_cholesky(n, spread))
        return false;
    matrix_cholesky_solve(n, spread, n, filter->covariance);
    matrix_symmetrise(n, filter->covariance);
    for (int i = 0; i < n; i++)
        filter->estimate[i] += vector_dot(n, filter->covariance + i * n, innovation);
    for (int i = 0; i < n * n; i++)
        filter->covariance[i] *= variance;
    return true;
}

static void estimate_state(observer *filter, rig *of, const double *reading) {
    int n = of->size;
    bool filtered = filter->noise > 0 && (!filter->started || forecast(filter, of)) && correct(filter, n, reading);
    filter->started = true;
    if (filtered)
        return;
    vector_copy(n, reading, filter->estimate);
    for (int i = 0; i < n * n; i++)
        filter->covariance[i] = i % (n + 1) ? 0 : filter->noise * filter->noise;
}

void observer_read(observer *filter, rig *of, const double *reading, double *state) {
    estimate_state(filter, of, reading);
    vector_copy(of->size, filter->estimate, state);
    int beats = covered_delay(filter, of) / of->ticks_per_beat, ticks = covered_delay(filter, of) % of->ticks_per_beat;
    bool followed = ticks == 0 || rig_advance(of, state, sent_ago(filter, beats + 1), ticks * of->period, NULL);
    for (; followed && beats > 0; beats--)
        followed = rig_advance(of, state, sent_ago(filter, beats), of->beat, NULL);
    if (!followed)
        vector_copy(of->size, filter->estimate, state);
}
