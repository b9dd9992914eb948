/* What a trajectory remembers of its plotted column since its last change: the latest maxima, which are roots of the
 * motion's polynomials, and even samples. */
#pragma once

#include "analysis/measure/tally.h"

#define WAVEFORM_MAXIMA 40
#define WAVEFORM_SAMPLES 4096

typedef struct {
    double t, height;
} waveform_maximum;

/* Start from {0}, which follows no column. */
typedef struct {
    named_column column;
    column_tally tally;
    waveform_maximum maxima[WAVEFORM_MAXIMA]; /* the latest first */
    int maximum_count;

    double *samples;                 /* NULL unless it follows a column */
    int count;                       /* of them */
    double begin, interval, slowest; /* s: the first one's time, their spacing, and the most that this may grow to */
} waveform;

/* Follows a column, and starts again unless it is the same. */
void waveform_follow(waveform *self, const named_column *column, const pnd_sim *sim);
/* Starts again from the sim's present time. */
void waveform_restart(waveform *self, const pnd_sim *sim);
/* Takes what the sim's last step covered, from time `from`. */
void waveform_add_step(waveform *self, pnd_sim *sim, double from);
void waveform_free(waveform *self);

static inline double waveform_time(const waveform *self, int sample) {
    return self->begin + sample * self->interval;
}
