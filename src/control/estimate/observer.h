/* Seeing through control.noise and control.delay: an extended Kalman filter on the rig's model, and a run of that
 * model through the inputs that are still on their way. With neither, it passes the reading on as it is. */
#pragma once

#include "control/plan/rig.h"

#define OBSERVER_MEMORY 256 /* beats; a longer delay is not made up for */

typedef struct {
    double noise;
    int delay;                    /* ticks */
    double sent[OBSERVER_MEMORY]; /* a ring of the u of each beat, after clipping */
    int newest;
    double estimate[RIG_MAX_SIZE]; /* at the last reading */
    double covariance[RIG_MAX_SIZE * RIG_MAX_SIZE];
    bool started;
} observer;

/* Forgets the past, and expects the first reading to be `start` plus noise. */
void observer_reset(observer *filter, const rig *of, const double *start);

/* Once a beat: takes a reading, and writes the state in which a u sent now will find the rig. */
void observer_read(observer *filter, rig *of, const double *reading, double *state);
/* Once a beat, after observer_read. */
void observer_send(observer *filter, double u);

/* How far ahead of its reading the written state lies (s). */
double observer_lead(const observer *filter, const rig *of);
