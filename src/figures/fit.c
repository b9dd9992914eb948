/* The measurement and the model, above their difference. */
#include "api/result.h"
#include "figures/figure.h"
#include "figures/wording.h"

#include <stdlib.h>
#include <string.h>

#define MOST_DOTS 2500 /* of one series; more are drawn as a line */
#define MOST_RULES 60
#define NOTE_WIDTH 58 /* bytes, after which no further value is begun */

typedef struct {
    figure *page;
    const pnd_result *channels;
    int count;
    const double *times, *starts;
    size_t rows, windows;
    text unit;        /* of each channel, once */
    plot_key *legend; /* each channel, and then the model */
} drawing;

void fit_append_value(double value, double error, const char *unit, text *out) {
    int decimals = (int)fmax(0, fmin(30, 1 - floor(log10(error))));
    if (error < 1e-7 * fabs(value) || decimals > 9)
        text_printf(out, "%.9g ± %.1e %s", round(value * pow(10, decimals)) / pow(10, decimals), error, unit);
    else
        text_printf(out, "%.*f ± %.*f %s", decimals, value, decimals, error, unit);
}

void fit_append_residual(const pnd_result *result, text *out) {
    double windows = pnd_result_number(result, "windows");
    text_printf(out, "%.3g %s over %.0f window%s of %.3g s", pnd_result_number(result, "rms"),
                pnd_result_text(result, "rms_unit"), windows, windows == 1 ? "" : "s",
                pnd_result_number(result, "window"));
}

bool fit_is_determined(const pnd_result *result, const char *key) {
    const pnd_result *groups = pnd_result_field(result, "undetermined");
    for (int i = 0; i < pnd_result_count(groups); i++)
        if (result_lists(pnd_result_item(groups, i), NULL, key))
            return false;
    return true;
}

static const double *curve_of(const drawing *of, int index, const char *name) {
    return pnd_result_numbers(pnd_result_item(of->channels, index), name, NULL);
}

static void mark_windows(const drawing *of, plot *graph) {
    for (size_t i = 1; i < of->windows && of->windows <= MOST_RULES; i++)
        plot_rule(graph, true, of->starts[i], colour_fade(of->page->theme->muted, 0.6), NULL);
}

static void begin_points(const drawing *of, plot *graph, float size, colour ink) {
    if (of->rows <= MOST_DOTS)
        plot_dots(graph, size, ink, 0);
    else
        plot_line(graph, size > 3 ? size : 1, ink, 0);
}

static void draw_channel(const drawing *of, plot *graph, int index) {
    const double *measured = curve_of(of, index, "measured"), *modelled = curve_of(of, index, "modelled");
    const theme *look = of->page->theme;
    begin_points(of, graph, 4.5F, colour_mix(theme_series(look, index), look->panel, 0.3));
    for (size_t row = 0; row < of->rows; row++)
        plot_add(graph, of->times[row], measured[row]);
    plot_line(graph, 1.1F, look->text, 0);
    for (size_t row = 0, next = 1; row < of->rows; row++) {
        if (next < of->windows && of->times[row] >= of->starts[next]) {
            plot_add(graph, NAN, NAN);
            next++;
        }
        if (!isnan(modelled[row]))
            plot_add(graph, of->times[row], modelled[row]);
    }
}

static void draw_motion(const drawing *of, plot_spec spec) {
    spec.x.name = spec.x.unit = NULL;
    spec.y = axis_empty("motion", text_string(&of->unit));
    spec.legend = of->legend;
    spec.legend_count = of->count + 1;
    for (int i = 0; i < of->count; i++) {
        const double *measured = curve_of(of, i, "measured"), *modelled = curve_of(of, i, "modelled");
        for (size_t row = 0; row < of->rows; row++) {
            axis_include(&spec.y, measured[row]);
            axis_include(&spec.y, modelled[row]);
        }
    }
    axis_pad(&spec.y, 0.06);
    plot *graph = figure_plot(of->page, spec, 0, 2);
    mark_windows(of, graph);
    for (int i = 0; i < of->count; i++)
        draw_channel(of, graph, i);
}

static void draw_residuals(const drawing *of, axis time) {
    plot_spec spec = {.x = time, .y = axis_empty("residual", text_string(&of->unit))};
    for (int i = 0; i < of->count; i++) {
        const double *measured = curve_of(of, i, "measured"), *modelled = curve_of(of, i, "modelled");
        for (size_t row = 0; row < of->rows; row++) {
            axis_include(&spec.y, measured[row] - modelled[row]);
            axis_include(&spec.y, modelled[row] - measured[row]);
        }
    }
    axis_pad(&spec.y, 0.06);
    plot *graph = figure_plot(of->page, spec, 1, 2);
    mark_windows(of, graph);
    for (int i = 0; i < of->count; i++) {
        const double *measured = curve_of(of, i, "measured"), *modelled = curve_of(of, i, "modelled");
        begin_points(of, graph, 2.5F, colour_fade(of->legend[i].ink, 0.85));
        for (size_t row = 0; row < of->rows; row++)
            plot_add(graph, of->times[row], measured[row] - modelled[row]);
    }
}

static void name_channels(drawing *of) {
    for (int i = 0; i < of->count; i++) {
        const pnd_result *channel = pnd_result_item(of->channels, i);
        const char *unit = pnd_result_text(channel, "unit");
        of->legend[i] = (plot_key){pnd_result_text(channel, "name"), theme_series(of->page->theme, i)};
        int same = 0;
        while (strcmp(pnd_result_text(pnd_result_item(of->channels, same), "unit"), unit) != 0)
            same++;
        if (same == i)
            text_printf(&of->unit, "%s%s", i ? ", " : "", unit);
    }
    of->legend[of->count] = (plot_key){"model", of->page->theme->text};
}

static void list_values(const pnd_result *result, text *out) {
    const pnd_result *values = pnd_result_field(result, "values");
    for (int i = 0; i < pnd_result_count(values); i++) {
        if (out->size > NOTE_WIDTH) {
            text_printf(out, " and %d more", pnd_result_count(values) - i);
            return;
        }
        const char *key = pnd_result_name(pnd_result_item(values, i));
        text_printf(out, "%s%s ", i ? ", " : "", strncmp(key, "cart.", 5) == 0 ? key : strchr(key, '.') + 1);
        if (fit_is_determined(result, key))
            fit_append_value(pnd_result_number(values, key), pnd_result_number(pnd_result_field(result, "errors"), key),
                             pnd_result_text(pnd_result_field(result, "units"), key), out);
        else
            text_append(out, "not determined");
    }
}

pnd_status figure_fit(figure *sheet, const pnd_result *result, pnd_error *error) {
    drawing of = {.page = sheet, .channels = pnd_result_field(result, "channels")};
    of.count = pnd_result_count(of.channels);
    of.times = pnd_result_numbers(result, "times", &of.rows);
    of.starts = pnd_result_numbers(result, "window_starts", &of.windows);
    of.legend = calloc((size_t)of.count + 1, sizeof *of.legend);
    if (!of.legend)
        return FAIL_NO_MEMORY(error);
    name_channels(&of);
    sheet->solid = true;
    text title = {0}, note = {0};
    text_printf(&title, "Fit to %s: RMS ", sheet->name);
    fit_append_residual(result, &title);
    int warnings = pnd_result_count(pnd_result_field(result, "warnings"));
    if (warnings > 0)
        text_printf(&title, ", %d warning%s", warnings, warnings == 1 ? "" : "s");
    list_values(result, &note);
    axis time = {"t", "s", of.times[0], of.times[of.rows - 1], AXIS_LINEAR};
    draw_motion(&of, (plot_spec){.title = title.data, .note = note.data, .x = time});
    draw_residuals(&of, time);
    pnd_status status = figure_end(sheet, error);
    text_free(&title);
    text_free(&note);
    text_free(&of.unit);
    free(of.legend);
    return status;
}
