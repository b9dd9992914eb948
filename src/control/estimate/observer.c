#include "control/estimate/observer.h"

#include "numeric/matrix.h"

#define DOUBT 0.003 /* as kalman_predict takes it */

void observer_take_sensors(observer *filter, const sensor_set *sensors) {
    filter->noisy = false;
    for (int i = 0; i < sensors->count; i++) {
        filter->variance[sensors->each[i].variable] = sensor_variance(&sensors->each[i]);
        filter->noisy |= sensors_are_complete(sensors) && sensor_variance(&sensors->each[i]) > 0;
    }
}

void observer_reset(observer *filter, const rig *of, const double *start) {
    vector_fill(OBSERVER_MEMORY, 0, filter->sent);
    filter->started = false;
    filter->kalman = (kalman_filter){0};
    vector_copy(of->size, start, filter->kalman.estimate);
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

static bool forecast_through(observer *filter, rig *of, double u, int ticks) {
    return ticks == 0 ||
           kalman_predict(&filter->kalman, of->motion, of->dynamics, u, ticks * of->period, DOUBT, &of->work);
}

static bool forecast(observer *filter, rig *of) {
    int beats = covered_delay(filter, of) / of->ticks_per_beat, ticks = covered_delay(filter, of) % of->ticks_per_beat;
    return forecast_through(filter, of, sent_ago(filter, beats + 2), ticks) &&
           forecast_through(filter, of, sent_ago(filter, beats + 1), of->ticks_per_beat - ticks);
}

/* A reading that the forecast cannot explain means a shove, and is taken as it is. */
static void estimate_state(observer *filter, rig *of, const double *reading) {
    bool filtered = filter->noisy && (!filter->started || forecast(filter, of)) &&
                    kalman_correct(&filter->kalman, of->model, reading, filter->variance);
    filter->started = true;
    if (!filtered)
        kalman_start(&filter->kalman, of->size, reading, filter->variance);
}

void observer_read(observer *filter, rig *of, const double *reading, double *state) {
    estimate_state(filter, of, reading);
    vector_copy(of->size, filter->kalman.estimate, state);
    int beats = covered_delay(filter, of) / of->ticks_per_beat, ticks = covered_delay(filter, of) % of->ticks_per_beat;
    bool followed = ticks == 0 || rig_advance(of, state, sent_ago(filter, beats + 1), ticks * of->period, NULL);
    for (; followed && beats > 0; beats--)
        followed = rig_advance(of, state, sent_ago(filter, beats), of->beat, NULL);
    if (!followed)
        vector_copy(of->size, filter->kalman.estimate, state);
}
