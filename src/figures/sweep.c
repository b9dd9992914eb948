/* A sweep's measures against its key. Those of one column and unit share a panel. */
#include "analysis/measure/measures.h"
#include "api/result.h"
#include "figures/figure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MOST_DOTS 100 /* values that are each marked */
#define LEVEL 1e-11   /* a curve that varies by less than this share of itself shows only rounding */

typedef struct {
    const map_measure *measure;
    const char *name, *unit;
    const double *values, *errors; /* the second may be NULL */
    int panel;
} curve;

typedef struct {
    const pnd_result *result;
    const double *x;
    size_t count;
    curve curves[MOST_MEASURES];
    int curve_count, panels;
    char title[FIGURE_TITLE_SIZE], note[FIGURE_TITLE_SIZE];
    char key[WORDS_SIZE], of[WORDS_SIZE]; /* the second is "" for measures of no column */
    plot_key legends[MOST_MEASURES][MOST_MEASURES];
} sweep_plot;

static void find_curves(sweep_plot *chart) {
    measure_choice found;
    const char *name;
    for (int i = 1; (name = result_text_at(chart->result, "columns", i)) && !measure_find(name, &found, NULL); i++) {
        char errors[KEY_NAME_SIZE];
        snprintf(errors, sizeof errors, "%s_error", name);
        curve added = {found.measure,
                       name,
                       result_text_at(chart->result, "units", i),
                       pnd_result_numbers(chart->result, name, NULL),
                       pnd_result_numbers(chart->result, errors, NULL),
                       chart->panels};
        for (const curve *each = chart->curves; each < chart->curves + chart->curve_count; each++)
            if (each->measure == added.measure || (!each->measure->unit && !added.measure->unit))
                added.panel = each->panel;
        chart->panels += added.panel == chart->panels;
        chart->curves[chart->curve_count++] = added;
    }
}

static void write_captions(sweep_plot *chart, const figure *sheet) {
    const pnd_result *result = chart->result;
    const char *of = pnd_result_text(result, "of"),
               *key = figure_key_words(result_text_at(result, "columns", 0), chart->key);
    column_in_words(of ? of : "", sheet->parts, chart->of);
    bool goes_unsaid = !of || strcmp(chart->of, "angle") == 0; /* that of a lone pendulum */
    const curve *curves = chart->curves;
    char subject[4 * WORDS_SIZE], starts[64] = "";
    bool two = chart->curve_count == 2;
    if (chart->curve_count > 2)
        snprintf(subject, sizeof subject, "%s against %s", of ? chart->of : "the motion", key);
    else
        snprintf(subject, sizeof subject, "%s%s%s%s%s against %s", curves[0].measure->label, two ? " and " : "",
                 two ? curves[1].measure->label : "", goes_unsaid ? "" : " of ", goes_unsaid ? "" : chart->of, key);
    figure_title(sheet, subject, chart->title);
    double skip = pnd_result_number(result, "skip"), orbits = pnd_result_number(result, "orbits");
    if (pnd_result_number(result, "carry") != 0)
        snprintf(starts, sizeof starts, "; carried from %s",
                 chart->x[0] > chart->x[chart->count - 1] ? "right to left" : "left to right");
    else if (orbits > 1)
        snprintf(starts, sizeof starts, "; the mean of %g orbits, ± one standard error", orbits);
    snprintf(chart->note, sizeof chart->note, "measured from t = %g to %g s%s", skip,
             skip + pnd_result_number(result, "time"), starts);
}

static plot_spec panel_spec(sweep_plot *chart, const figure *sheet, int panel) {
    const char *unit = result_text_at(chart->result, "units", 0);
    plot_spec spec = {.x = axis_empty(chart->key, *unit ? unit : NULL), .legend = chart->legends[panel]};
    spec.x.kind = strcmp(unit, "rad") == 0 ? AXIS_DEGREES : AXIS_WHOLE;
    for (size_t i = 0; i < chart->count; i++) {
        axis_include(&spec.x, chart->x[i]);
        if (spec.x.kind == AXIS_WHOLE && chart->x[i] != rint(chart->x[i]))
            spec.x.kind = AXIS_LINEAR;
    }
    for (int which = 0; which < chart->curve_count; which++) {
        const curve *each = &chart->curves[which];
        if (each->panel != panel)
            continue;
        if (spec.legend_count == 0)
            spec.y = axis_empty(each->measure->label, *each->unit ? each->unit : NULL);
        else if (!each->measure->unit)
            spec.y.name = chart->of;
        if (each->measure == &map_amplitude || each->measure == &map_lyapunov)
            axis_include(&spec.y, 0);
        for (size_t i = 0; i < chart->count; i++) {
            double error = each->errors && isfinite(each->errors[i]) ? each->errors[i] : 0;
            axis_include(&spec.y, each->values[i] - error);
            axis_include(&spec.y, each->values[i] + error);
        }
        chart->legends[panel][spec.legend_count++] = (plot_key){each->name, theme_series(sheet->theme, which)};
    }
    spec.legend_count = spec.legend_count > 1 ? spec.legend_count : 0;
    if (spec.y.high - spec.y.low < LEVEL * fabs(spec.y.high))
        spec.y.low = spec.y.high;
    axis_pad(&spec.x, 0.02);
    axis_pad(&spec.y, 0.06);
    return spec;
}

static void draw_curve(const sweep_plot *chart, plot *graph, const curve *of, colour ink) {
    for (size_t i = 0; of->errors && i < chart->count; i++) {
        plot_line(graph, 1.2F, colour_fade(ink, 0.6), 0);
        plot_add(graph, chart->x[i], of->values[i] - of->errors[i]);
        plot_add(graph, chart->x[i], of->values[i] + of->errors[i]);
    }
    plot_line(graph, 1.6F, ink, 0);
    for (size_t i = 0; i < chart->count; i++)
        plot_add(graph, chart->x[i], of->values[i]);
    /* A value between two gaps has no line to show it. */
    plot_dots(graph, chart->count <= MOST_DOTS ? 4.5F : 2, ink, 0);
    for (size_t i = 0; i < chart->count; i++)
        if (chart->count <= MOST_DOTS || i == 0 || !isfinite(of->values[i - 1]))
            plot_add(graph, chart->x[i], of->values[i]);
}

pnd_status figure_sweep(figure *sheet, const pnd_result *result, pnd_error *error) {
    sweep_plot chart = {.result = result};
    chart.x = pnd_result_numbers(result, "values", &chart.count);
    find_curves(&chart);
    if (chart.curve_count == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no measure to plot");
    write_captions(&chart, sheet);
    for (int panel = 0; panel < chart.panels; panel++) {
        plot_spec spec = panel_spec(&chart, sheet, panel);
        spec.title = panel == 0 ? chart.title : NULL;
        spec.note = panel == 0 ? chart.note : NULL;
        if (panel < chart.panels - 1)
            spec.x.name = spec.x.unit = NULL;
        figure_name_columns(sheet, result_text_at(result, "columns", 0), chart.legends[panel][0].name);
        plot *graph = figure_plot(sheet, spec, panel, chart.panels);
        for (int i = 0; i < chart.curve_count; i++)
            if (chart.curves[i].panel == panel)
                draw_curve(&chart, graph, &chart.curves[i], theme_series(sheet->theme, i));
    }
    return figure_end(sheet, error);
}
