#include "lab/instruments/spectrum_panel.h"

#include "draw/spectrum_plot.h"
#include "lab/instruments/plots.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PEAKS 6
#define LEAST_SAMPLES 256
#define REFRESH 0.25 /* s of wall time */

void spectrum_panel_clear(spectrum_panel *panel) {
    spectrum_free(&panel->shown);
    spectrum_free(&panel->next);
    panel->since = panel->until = NAN;
    panel->age = REFRESH;
}

static bool is_of(const spectrum_panel *panel, const waveform *wave) {
    return panel->since == wave->tally.from && strcmp(panel->column, wave->column.name) == 0;
}

static bool has_news(const spectrum_panel *panel, const waveform *wave) {
    return wave->count >= LEAST_SAMPLES &&
           (!is_of(panel, wave) || panel->until != waveform_time(wave, wave->count - 1));
}

bool spectrum_panel_lags(const spectrum_panel *panel, const experiment *of) {
    return panel->drawn && (panel->next.curve || has_news(panel, &of->trial.main.wave));
}

static void begin(spectrum_panel *panel, const waveform *wave) {
    if (!is_of(panel, wave))
        spectrum_panel_clear(panel);
    if (panel->next.curve || panel->age < REFRESH || !has_news(panel, wave))
        return;
    memcpy(panel->column, wave->column.name, sizeof panel->column);
    panel->since = wave->tally.from;
    panel->until = waveform_time(wave, wave->count - 1);
    panel->age = 0;
    double *times = malloc((size_t)wave->count * sizeof *times);
    for (int i = 0; times && i < wave->count; i++)
        times[i] = waveform_time(wave, i);
    spectrum_request request = {times, wave->samples, (size_t)wave->count, MOST_PEAKS, wave->tally.scale};
    if (times && spectrum_begin(&panel->next, &request, NULL) != PND_OK)
        spectrum_free(&panel->next);
    free(times);
}

void spectrum_panel_tick(spectrum_panel *panel, const experiment *of, double elapsed) {
    panel->age += experiment_is_running(of) ? elapsed : REFRESH;
    if (panel->drawn)
        begin(panel, &of->trial.main.wave);
}

bool spectrum_panel_work(spectrum_panel *panel, long budget) {
    if (!panel->next.curve)
        return false;
    if (!spectrum_advance(&panel->next, &budget))
        return true;
    spectrum_free(&panel->shown);
    panel->shown = panel->next;
    panel->next = (spectrum){0};
    return false;
}

/* The ranges are round, so that the axes stand still. */
static void draw_found(const spectrum *found, plot_spec spec, const stage *on, box area) {
    double frequencies[MOST_PEAKS], amplitudes[MOST_PEAKS];
    for (int i = 0; i < found->peak_count; i++) {
        frequencies[i] = found->peaks[i].frequency;
        amplitudes[i] = found->peaks[i].amplitude;
    }
    spectrum_plot chart = {
        found->curve,  found->points, 1, found->step, frequencies, amplitudes, (size_t)found->peak_count,
        .depth = 1e-3, .digits = 4};
    spectrum_plot_ranges(&chart, &spec);
    spec.x.high = round_step_above(spec.x.high);
    spec.y.high = round_step_above(spec.y.high);
    spec.y.low = spec.y.high * chart.depth / 20;
    plot graph;
    plot_fit(&graph, &spec, area);
    plot_begin(&graph, on->list);
    spectrum_plot_draw(&chart, &graph, plots_pen(on), theme_series(on->theme, MAIN_COLOUR), on->theme->text);
    plot_end(&graph);
}

void spectrum_panel_draw(void *own, const experiment *of, const stage *on, box area) {
    spectrum_panel *panel = own;
    const waveform *wave = &of->trial.main.wave;
    panel->drawn = true;
    if (of->trial.film) {
        panel->age = REFRESH;
        begin(panel, wave);
        spectrum_panel_work(panel, LONG_MAX);
    }
    bool known = panel->shown.curve && is_of(panel, wave);
    plot_spec spec = plots_spec(on);
    spec.title = "Spectrum";
    spec.x = axis_empty("ω", "rad/s");
    spec.y = (axis){wave->column.name, wave->column.unit, .kind = AXIS_LOG};
    if (known && !panel->shown.is_flat)
        draw_found(&panel->shown, spec, on, area);
    else
        plots_draw_empty(on, area, "Spectrum", known ? "This column does not swing." : "It builds up as time passes.");
}
