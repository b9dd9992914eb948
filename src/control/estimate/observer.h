/* Seeing through control.noise and control.delay: the Kalman filter on the rig's model, and a run of that
 * model through the inputs that are still on their way. With neither, it passes the reading on as it is. */
#pragma once

#include "control/estimate/kalman.h"
#include "control/plan/rig.h"

#define OBSERVER_MEMORY 256 /* beats; a longer delay is not made up for */

typedef struct {
    bool noisy;
    double variance[RIG_MAX_SIZE]; /* of each variable's reading */
    int delay;                     /* ticks */
    double sent[OBSERVER_MEMORY];  /* a ring of the u of each beat, after clipping */
    int newest;
    kalman_filter kalman; /* at the last reading */
    bool started;
} observer;

/* Where some variables have no sensor, the readings have been through the filter already, and count as exact. */
void observer_take_sensors(observer *filter, const sensor_set *sensors);

/* Forgets the past, and expects the first reading to be `start` plus noise. */
void observer_reset(observer *filter, const rig *of, const double *start);

/* Once a beat: takes a reading, and writes the state in which a u sent now will find the rig. */
void observer_read(observer *filter, rig *of, const double *reading, double *state);
/* Once a beat, after observer_read. */
void observer_send(observer *filter, double u);

/* How far ahead of its reading the written state lies (s). */
double observer_lead(const observer *filter, const rig *of);
