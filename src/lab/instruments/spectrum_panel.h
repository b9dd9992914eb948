/* The live spectrum of the plotted column. One is on show while the next is worked out, a slice at a time. */
#pragma once

#include "analysis/measure/spectrum.h"
#include "lab/core/experiment.h"

/* Start from {0}. */
typedef struct {
    spectrum shown, next; /* each has a curve only while it is in use */
    double since;         /* s, when the waveform that they are of began; NaN for none */
    double until;         /* s, the time of the last sample taken up */
    char column[2 * COLUMN_NAME_SIZE];
    double age; /* s of wall time since then */
    bool drawn; /* in the last frame */
} spectrum_panel;

/* Forgets the spectrum. */
void spectrum_panel_clear(spectrum_panel *panel);
/* Call it once a tick. It begins the next spectrum if one is due. */
void spectrum_panel_tick(spectrum_panel *panel, const experiment *of, double elapsed);
/* Does a slice of the work, and says whether there is more. */
bool spectrum_panel_work(spectrum_panel *panel, long budget);
/* Whether the spectrum on show is out of date. */
bool spectrum_panel_lags(const spectrum_panel *panel, const experiment *of);
void spectrum_panel_draw(void *own, const experiment *of, const stage *on, box area);
