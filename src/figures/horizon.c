/* The error of a run as it grows. */
#include "figures/figure.h"
#include "figures/wording.h"

#include <stdio.h>

pnd_status figure_horizon(figure *sheet, const pnd_result *result, pnd_error *error) {
    size_t counts[2];
    const double *curves[2] = {pnd_result_numbers(result, "bound", &counts[0]),
                               pnd_result_numbers(result, "measured", &counts[1])};
    plot_key keys[2] = {{"safe bound", theme_series(sheet->theme, 0)},
                        {"measured against twice the digits", theme_series(sheet->theme, 2)}};
    double time = pnd_result_number(result, "horizon"), limit = pnd_result_number(result, "limit");
    bool reached = pnd_result_number(result, "reached") != 0;
    char title[FIGURE_TITLE_SIZE], label[48];
    plot_spec spec = {.title = figure_title(sheet, "growth of the numerical error", title),
                      .note = pnd_result_text(result, "method"),
                      .x = {"t", "s", 0, time, AXIS_LINEAR},
                      .y = axis_empty("largest error so far", NULL),
                      .legend = keys,
                      .legend_count = counts[1] ? 2 : 1};
    spec.y.kind = AXIS_LOG;
    spec.y.unit = pnd_result_text(result, "unit");
    for (int i = 0; i < 2; i++)
        for (size_t k = 0; k < counts[i]; k += 2) {
            axis_include(&spec.x, curves[i][k]);
            axis_include(&spec.y, curves[i][k + 1]);
        }
    spec.x.high *= reached ? 1.05 : 1;
    axis_include(&spec.y, limit * 5);
    axis_include(&spec.y, limit * 1e-4);
    spec.y.low = fmax(spec.y.low, limit * 1e-15) / 2;
    plot *graph = figure_plot(sheet, spec, 0, 1);
    for (int i = 0; i < (counts[1] ? 2 : 1); i++) {
        plot_line(graph, 1.8F, keys[i].ink, 0);
        for (size_t k = 0; k < counts[i]; k += 2)
            plot_add(graph, curves[i][k], curves[i][k + 1]);
    }
    snprintf(label, sizeof label, "%.3g %s", limit, spec.y.unit);
    plot_rule(graph, false, limit, sheet->theme->muted, label);
    snprintf(label, sizeof label, "horizon: %.4g s", horizon_shown(time));
    if (reached)
        plot_rule(graph, true, time, sheet->theme->warning, label);
    return figure_end(sheet, error);
}
