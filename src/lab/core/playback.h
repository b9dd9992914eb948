/* Ties simulated time to the wall clock, or to a film's. */
#pragma once

#include "lab/core/experiment.h"

typedef struct {
    double target;           /* s of simulated time that the wall clock has asked for */
    double step_to;          /* s: where a single step ends */
    double throttle;         /* the share of each tick that the copies and the ghost can follow */
    double asked, achieved;  /* s of simulated time, since the speed was last measured */
    double measured_for;     /* s of wall time, likewise */
    double share;            /* of the speed asked for, as last measured */
    double planning;         /* s of wall time for which the law has been busy */
    bool resting, after_gap; /* at the tick before */
} playback;

void playback_restart(playback *clock);
/* Moves on by `elapsed` seconds of wall time, and gives the time by which any other work of this tick must stop. */
deadline playback_tick(playback *clock, experiment *of, double elapsed);
bool playback_is_idle(const playback *clock, const experiment *of);
void playback_toggle_pause(playback *clock, experiment *of);
/* Pauses, and lets the next ticks go on by one frame. */
void playback_step(playback *clock, experiment *of);
/* As lab_advance. */
pnd_status playback_advance(experiment *of, double t, const watcher *progress, pnd_error *error);
