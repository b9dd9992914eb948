/* A response against time: the output with its band, the other coordinate that matters most, and u. */
#include "api/result.h"
#include "figures/figure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int column_called(const pnd_result *result, const char *field) {
    int column = 0;
    while (strcmp(result_text_at(result, "columns", column), pnd_result_text(result, field)) != 0)
        column++;
    return column;
}

static void write_figures(const pnd_result *result, char *out, size_t size) {
    double rise = pnd_result_number(result, "rise"), settling = pnd_result_number(result, "settling");
    int used = isnan(rise) ? 0 : snprintf(out, size, "rise %.3g s, ", rise);
    used +=
        snprintf(out + used, size - (size_t)used, isnan(settling) ? "not settled, " : "settling %.3g s, ", settling);
    snprintf(out + used, size - (size_t)used, "overshoot %.1f%%",
             fmin(100 * pnd_result_number(result, "overshoot"), 1e9));
}

static void mark_output(figure *sheet, plot *graph, const pnd_result *result) {
    double target = pnd_result_number(result, "target"), band = pnd_result_number(result, "band");
    for (int side = -1; side <= 1; side += 2)
        plot_rule(graph, false, target + side * band, sheet->theme->muted, NULL);
    if (!isnan(pnd_result_number(result, "settling")))
        plot_rule(graph, true, pnd_result_number(result, "settling"), sheet->theme->warning, "within 2%");
}

pnd_status figure_response(figure *sheet, const pnd_result *result, pnd_error *error) {
    const double *rows = pnd_result_numbers(result, "rows", NULL);
    const size_t *sizes = pnd_result_shape(result, "rows", NULL);
    int length = (int)sizes[0], width = (int)sizes[1];
    int output = column_called(result, "output"), leaning = column_called(result, "leaning");
    int other = leaning != output ? leaning : output == 1 ? 2 : 1;
    int shown[] = {output, other, width - 1}, count = other == width - 1 ? 2 : 3;
    char title[FIGURE_TITLE_SIZE], note[128], names[COUNT_OF(shown)][WORDS_SIZE];
    bool moves = strcmp(pnd_result_text(result, "kind"), "move") == 0;
    write_figures(result, note, sizeof note);
    for (int row = 0; row < count; row++) {
        int column = shown[row];
        bool last = row == count - 1;
        const char *name = result_text_at(result, "columns", column), *unit = result_text_at(result, "units", column);
        const char *words = !last                      ? column_in_words(name, sheet->parts, names[row])
                            : strcmp(unit, "N") == 0   ? "force u"
                            : strcmp(unit, "N m") == 0 ? "torque u"
                                                       : name;
        plot_spec spec = {.title =
                              row ? NULL : figure_title(sheet, moves ? "step response" : "return to balance", title),
                          .note = row ? NULL : note,
                          .x = {last ? "time" : NULL, last ? "s" : NULL, 0, rows[(length - 1) * width], AXIS_LINEAR},
                          .y = axis_empty(words, unit)};
        for (int i = 0; i < length; i++)
            axis_include(&spec.y, rows[i * width + column]);
        if (row == 0)
            axis_include(&spec.y, pnd_result_number(result, "target"));
        axis_pad(&spec.y, 0.1);
        figure_name_columns(sheet, "t", name);
        plot *graph = figure_plot(sheet, spec, row, count);
        if (row == 0)
            mark_output(sheet, graph, result);
        plot_line(graph, 1.8F, theme_series(sheet->theme, row), 0);
        for (int i = 0; i < length; i++)
            plot_add(graph, rows[i * width], rows[i * width + column]);
    }
    return figure_end(sheet, error);
}
