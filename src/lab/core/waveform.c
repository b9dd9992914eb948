#include "lab/core/waveform.h"

#include "numeric/elementary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HALVINGS 7        /* of the rate of sampling, from the start to the slowest */
#define SAMPLES_A_WAVE 64 /* or more, for that rate to be halved */

void waveform_restart(waveform *self, const pnd_sim *sim) {
    const system_model *model = sim_model(sim);
    double omega = model->driven ? fabs(model->drive_frequency) : 0, slowest = fmax(model->units.time / 2, 1e-9);
    slowest = omega > 0 ? fmin(slowest, TAU / omega / 12) : slowest;
    *self = (waveform){self->column,
                       tally_begin(TALLY_TURNS, sim_time(sim), INFINITY, 0),
                       .samples = self->samples,
                       .begin = sim_time(sim),
                       .interval = ldexp(slowest, -HALVINGS),
                       .slowest = slowest};
    named_column now; /* a change may have moved the column, or removed it */
    if (self->samples && column_find(sim, self->column.name, "", &now, NULL) == PND_OK)
        self->column = now;
    else
        waveform_free(self);
}

void waveform_follow(waveform *self, const named_column *column, const pnd_sim *sim) {
    if (self->samples && strcmp(self->column.name, column->name) == 0)
        return;
    self->column = *column;
    if (!self->samples)
        self->samples = malloc(WAVEFORM_SAMPLES * sizeof *self->samples);
    waveform_restart(self, sim);
}

void waveform_free(waveform *self) {
    free(self->samples);
    *self = (waveform){0};
}

/* A smooth wave can spare every other sample, which doubles the time covered. Otherwise the oldest go. */
static void make_room(waveform *self) {
    double *samples = self->samples;
    int waves = 0;
    for (int i = 1; i + 1 < self->count; i++)
        waves += samples[i] > samples[i - 1] && samples[i] >= samples[i + 1];
    if (self->interval < self->slowest && waves * SAMPLES_A_WAVE <= self->count) {
        self->count /= 2;
        self->interval *= 2;
        for (int i = 0; i < self->count; i++)
            samples[i] = samples[2 * i];
        return;
    }
    int dropped = self->count / 16;
    self->begin = waveform_time(self, dropped);
    self->count -= dropped;
    memmove(samples, samples + dropped, (size_t)self->count * sizeof *samples);
}

void waveform_add_step(waveform *self, pnd_sim *sim, double from) {
    if (!self->samples)
        return;
    int before = self->tally.maxima;
    tally_add_step(&self->tally, &self->column, sim, from);
    if (self->tally.maxima > before) {
        /* Of several in one step, only the last is known. */
        int kept = self->tally.maxima > before + 1 ? 0 : self->maximum_count - (self->maximum_count == WAVEFORM_MAXIMA);
        memmove(self->maxima + 1, self->maxima, (size_t)kept * sizeof *self->maxima);
        self->maxima[0] = (waveform_maximum){self->tally.last_maximum, self->tally.last_height};
        self->maximum_count = kept + 1;
        self->tally.maxima = 0;
    }
    double now = sim_time(sim);
    if (now - waveform_time(self, self->count) > WAVEFORM_SAMPLES * self->interval) { /* a step too long to sample */
        self->begin = now;
        self->count = 0;
    }
    for (double t; (t = waveform_time(self, self->count)) <= now;) {
        self->samples[self->count++] = column_at(&self->column, sim, fmax(t, from));
        if (self->count == WAVEFORM_SAMPLES)
            make_room(self);
    }
}
