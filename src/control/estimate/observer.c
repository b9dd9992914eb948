#include "control/estimate/observer.h"

#include "numeric/matrix.h"

#include <math.h>

#define SURPRISE 6 /* standard deviations; a reading further from the forecast means a shove */

void observer_reset(observer *eye, const rig *of, const double *start) {
    *eye = (observer){.noise = eye->noise, .delay = eye->delay};
    vector_copy(of->size, start, eye->estimate);
}

void observer_send(observer *eye, double u) {
    eye->newest = (eye->newest + 1) % OBSERVER_MEMORY;
    eye->sent[eye->newest] = u;
}

static double sent_ago(const observer *eye, int beats) {
    return eye->sent[(eye->newest + OBSERVER_MEMORY + 1 - beats) % OBSERVER_MEMORY];
}

static int covered_delay(const observer *eye, const rig *of) {
    return eye->delay / of->ticks_per_beat < OBSERVER_MEMORY - 2 ? eye->delay : 0;
}

double observer_lead(const observer *eye, const rig *of) {
    return covered_delay(eye, of) * of->period;
}

/* The model is doubted in proportion to what it says will change, and a little even at rest. */
static bool forecast_through(observer *eye, rig *of, double u, int ticks) {
    int n = of->size;
    double before[RIG_MAX_SIZE], tangents[(RIG_MAX_SIZE + 1) * RIG_MAX_SIZE], half[RIG_MAX_SIZE * RIG_MAX_SIZE];
    if (ticks == 0)
        return true;
    vector_copy(n, eye->estimate, before);
    if (!rig_advance(of, eye->estimate, u, ticks * of->period, tangents))
        return false;
    matrix_multiply(n, n, n, eye->covariance, tangents, half);
    matrix_multiply_transposed(n, n, n, tangents, half, eye->covariance);
    double share = ticks * of->period / of->units.time;
    for (int i = 1; i < n; i += 2) {
        double doubt = 0.1 * (eye->estimate[i] - before[i]), least = 0.003 * of->scale[i];
        eye->covariance[i * n + i] += doubt * doubt + least * least * share;
    }
    return true;
}

static bool forecast(observer *eye, rig *of) {
    int beats = covered_delay(eye, of) / of->ticks_per_beat, ticks = covered_delay(eye, of) % of->ticks_per_beat;
    return forecast_through(eye, of, sent_ago(eye, beats + 2), ticks) &&
           forecast_through(eye, of, sent_ago(eye, beats + 1), of->ticks_per_beat - ticks);
}

/* Every variable is read with the same variance v, so the gain is (P + v)⁻¹·P and the new P is v times that. */
static bool correct(observer *eye, int n, const double *reading) {
    double variance = eye->noise * eye->noise, news[RIG_MAX_SIZE], spread[RIG_MAX_SIZE * RIG_MAX_SIZE];
    vector_copy(n * n, eye->covariance, spread);
    for (int i = 0; i < n; i++) {
        spread[i * n + i] += variance;
        news[i] = reading[i] - eye->estimate[i];
        if (!(fabs(news[i]) < SURPRISE * sqrt(spread[i * n + i])))
            return false;
    }
    if (!matrix_cholesky(n, spread))
        return false;
    matrix_cholesky_solve(n, spread, n, eye->covariance);
    matrix_symmetrise(n, eye->covariance);
    for (int i = 0; i < n; i++)
        eye->estimate[i] += vector_dot(n, eye->covariance + i * n, news);
    for (int i = 0; i < n * n; i++)
        eye->covariance[i] *= variance;
    return true;
}

static void filter(observer *eye, rig *of, const double *reading) {
    int n = of->size;
    bool filtered = eye->noise > 0 && (!eye->started || forecast(eye, of)) && correct(eye, n, reading);
    eye->started = true;
    if (filtered)
        return;
    vector_copy(n, reading, eye->estimate);
    for (int i = 0; i < n * n; i++)
        eye->covariance[i] = i % (n + 1) ? 0 : eye->noise * eye->noise;
}

void observer_read(observer *eye, rig *of, const double *reading, double *state) {
    filter(eye, of, reading);
    vector_copy(of->size, eye->estimate, state);
    int beats = covered_delay(eye, of) / of->ticks_per_beat, ticks = covered_delay(eye, of) % of->ticks_per_beat;
    bool followed = ticks == 0 || rig_advance(of, state, sent_ago(eye, beats + 1), ticks * of->period, NULL);
    for (; followed && beats > 0; beats--)
        followed = rig_advance(of, state, sent_ago(eye, beats), of->beat, NULL);
    if (!followed)
        vector_copy(of->size, eye->estimate, state);
}
