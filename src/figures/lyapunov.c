/* The estimates of the exponents as they settle. */
#include "figures/figure.h"
#include "figures/wording.h"

#include <stdio.h>

pnd_status figure_lyapunov(figure *sheet, const pnd_result *result, pnd_error *error) {
    const double *history = pnd_result_numbers(result, "history", NULL);
    const double *exponents = pnd_result_numbers(result, "exponents", NULL);
    const double *uncertainty = pnd_result_numbers(result, "uncertainty", NULL);
    const size_t *sizes = pnd_result_shape(result, "history", NULL);
    int blocks = (int)sizes[0], count = (int)sizes[1];
    double time = pnd_result_number(result, "time");
    char title[FIGURE_TITLE_SIZE], names[THEME_SERIES][48];
    plot_key keys[THEME_SERIES];
    plot_spec spec = {.title = figure_title(sheet, "Lyapunov exponents", title),
                      .note = "the estimates as the run goes on",
                      .x = {"time averaged over", "s", 0, time, AXIS_LINEAR},
                      .y = axis_empty("exponent", "1/s"),
                      .legend = keys,
                      .legend_count = count <= THEME_SERIES ? count : 0};
    axis_include(&spec.y, 0);
    /* The wild first estimates would flatten the rest. */
    for (int i = count * (blocks / 32); i < count * blocks; i++)
        axis_include(&spec.y, history[i]);
    axis_pad(&spec.y, 0.08);
    for (int i = 0; i < spec.legend_count; i++) {
        double value = exponents[i];
        int decimals = decimals_for(uncertainty[i]);
        snprintf(names[i], sizeof names[i], count > 4 || isinf(value) ? "%s%.*f" : "%s%.*f ± %.*f",
                 value < 0 ? "−" : "", decimals, fabs(value), decimals, uncertainty[i]);
        keys[i] = (plot_key){names[i], theme_series(sheet->theme, i)};
    }
    plot *graph = figure_plot(sheet, spec, 0, 1);
    for (int i = count - 1; i >= 0; i--) {
        colour ink = spec.legend_count ? theme_series(sheet->theme, i)
                                       : palette_sweep(sheet->colours, sheet->theme, 1 - i / (count - 1.0));
        plot_line(graph, 1.6F, ink, 0);
        for (int block = 0; block < blocks; block++)
            plot_add(graph, time * (block + 1) / blocks, history[block * count + i]);
    }
    return figure_end(sheet, error);
}
