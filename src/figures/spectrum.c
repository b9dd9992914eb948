/* A spectrum on a logarithmic scale, with its peaks marked. */
#include "figures/figure.h"

#include <math.h>
#include <stdio.h>

#define DEPTH 1e-5 /* of the highest point, down to which the curve is shown */
#define MOST_LABELS 8

/* The curve's rows are a frequency and an amplitude. The plot reaches past the last peak that it shows, or else past
 * the bulk of the curve. */
static void choose_ranges(plot_spec *spec, const pnd_result *result) {
    size_t numbers, peaks;
    const double *rows = pnd_result_numbers(result, "rows", &numbers);
    const double *frequencies = pnd_result_numbers(result, "frequencies", &peaks);
    const double *amplitudes = pnd_result_numbers(result, "amplitudes", NULL);
    double highest = 1e-30, lowest = INFINITY, reach = peaks ? 2 * frequencies[0] : 0;
    for (size_t i = 0; i < numbers; i += 2)
        highest = fmax(highest, rows[i + 1]);
    for (size_t i = 0; i < peaks; i++)
        reach = amplitudes[i] > 3 * DEPTH * highest ? fmax(reach, 1.25 * frequencies[i]) : reach;
    for (size_t i = 0; i < numbers; i += 2)
        reach = rows[i + 1] > (peaks ? 0.03 : 0.003) * highest ? fmax(reach, 1.25 * rows[i]) : reach;
    spec->x.high = reach > 0 ? fmin(reach, rows[numbers - 2]) : rows[numbers - 2];
    for (size_t i = 2; i < numbers && rows[i] <= spec->x.high; i += 2)
        lowest = fmin(lowest, rows[i + 1]);
    spec->y.low = fmax(fmin(lowest, highest / 100), DEPTH * highest);
    spec->y.high = 4 * highest;
}

/* The strongest are labelled first, and one that would run into those goes without. */
static void label_peaks(figure *sheet, plot *graph, const double *frequencies, const double *amplitudes, size_t count) {
    text_metrics font = graph->spec.metrics;
    box taken[MOST_LABELS], area = graph->area;
    int labels = 0;
    for (size_t i = 0; i < count && labels < MOST_LABELS; i++) {
        char label[32];
        snprintf(label, sizeof label, "%.5g", frequencies[i]);
        point top = plot_point(graph, frequencies[i], amplitudes[i]);
        float width = metrics_width(font, label) + font.advance;
        box place = {fmaxf(fminf(top.x - width / 2, area.x + area.width - width), area.x), top.y - 1.4F * font.line,
                     width, font.line};
        bool fits = box_holds(area, top);
        for (int k = 0; k < labels; k++)
            fits &=
                fabsf(place.x - taken[k].x) > fmaxf(width, taken[k].width) || fabsf(place.y - taken[k].y) > font.line;
        if (!fits)
            continue;
        taken[labels++] = place;
        metrics_draw(&sheet->list, font, (point){place.x + font.advance / 2, place.y + font.line / 2}, width,
                     sheet->theme->text, 0, label);
    }
}

pnd_status figure_spectrum(figure *sheet, const pnd_result *result, pnd_error *error) {
    char subject[FIGURE_TITLE_SIZE], title[FIGURE_TITLE_SIZE], note[FIGURE_TITLE_SIZE];
    double skip = pnd_result_number(result, "skip");
    const char *unit = pnd_result_text(result, "unit");
    snprintf(subject, sizeof subject, "spectrum of %s", pnd_result_text(result, "of"));
    snprintf(note, sizeof note, "from t = %.4g to %.4g s", skip, skip + pnd_result_number(result, "time"));
    plot_spec spec = {.title = figure_title(sheet, subject, title),
                      .note = note,
                      .x = {"angular frequency", "rad/s", .kind = AXIS_LINEAR},
                      .y = {"amplitude", *unit ? unit : NULL, .kind = AXIS_LOG}};
    choose_ranges(&spec, result);
    plot *graph = figure_plot(sheet, spec, 0, 1);
    size_t numbers, peaks;
    const double *rows = pnd_result_numbers(result, "rows", &numbers);
    plot_line(graph, 1.3F, theme_series(sheet->theme, 0), 0);
    for (size_t i = 0; i < numbers; i += 2)
        plot_add(graph, rows[i], fmax(rows[i + 1], 1e-300));
    const double *frequencies = pnd_result_numbers(result, "frequencies", &peaks);
    const double *amplitudes = pnd_result_numbers(result, "amplitudes", NULL);
    plot_dots(graph, 5, theme_series(sheet->theme, 1), 0);
    for (size_t i = 0; i < peaks; i++)
        plot_add(graph, frequencies[i], amplitudes[i]);
    label_peaks(sheet, graph, frequencies, amplitudes, peaks);
    return figure_end(sheet, error);
}
