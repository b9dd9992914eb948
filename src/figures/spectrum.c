/* The figure of a spectrum. */
#include "draw/spectrum_plot.h"
#include "figures/figure.h"

#include <stdio.h>

pnd_status figure_spectrum(figure *sheet, const pnd_result *result, pnd_error *error) {
    char subject[FIGURE_TITLE_SIZE], title[FIGURE_TITLE_SIZE], note[FIGURE_TITLE_SIZE], words[WORDS_SIZE];
    double skip = pnd_result_number(result, "skip");
    const char *unit = pnd_result_text(result, "unit");
    snprintf(subject, sizeof subject, "spectrum of %s",
             column_in_words(pnd_result_text(result, "of"), sheet->parts, words));
    snprintf(note, sizeof note, "from t = %.4g to %.4g s", skip, skip + pnd_result_number(result, "time"));
    plot_spec spec = {.title = figure_title(sheet, subject, title),
                      .note = note,
                      .x = {"angular frequency", "rad/s", .kind = AXIS_LINEAR},
                      .y = {"amplitude", *unit ? unit : NULL, .kind = AXIS_LOG}};
    size_t numbers;
    const double *rows = pnd_result_numbers(result, "rows", &numbers); /* each a frequency and an amplitude */
    spectrum_plot chart = {rows + 1, numbers / 2, 2, rows[2], .depth = 1e-5, .digits = 5};
    chart.frequencies = pnd_result_numbers(result, "frequencies", &chart.peaks);
    chart.amplitudes = pnd_result_numbers(result, "amplitudes", NULL);
    spectrum_plot_ranges(&chart, &spec);
    figure_name_columns(sheet, "frequency", "amplitude");
    spectrum_plot_draw(&chart, figure_plot(sheet, spec, 0, 1), 1.3F, theme_series(sheet->theme, 0),
                       theme_series(sheet->theme, 1));
    return figure_end(sheet, error);
}
