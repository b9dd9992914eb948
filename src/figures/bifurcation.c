/* An orbit diagram. */
#include "api/result.h"
#include "figures/figure.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static double shown(const axis *along, double value) {
    return along->kind == AXIS_RADIANS ? wrap_angle(value) : value;
}

/* Draws the rows that share the first one's value of the key, and returns the next. Points that fall on one spot are
 * drawn once, so that a branch is a smooth line and a file stays small. */
static const double *draw_slice(plot *graph, const double *first, const double *end) {
    enum { SPOTS = 8192 };
    bool taken[SPOTS + 1] = {0};
    const double *row = first;
    for (; row < end && row[0] == first[0]; row += 2) {
        double y = shown(&graph->spec.y, row[1]);
        int spot = (int)(SPOTS * fmin(fmax(axis_share(&graph->spec.y, y), 0), 1));
        if (!taken[spot])
            plot_add(graph, row[0], y);
        taken[spot] = true;
    }
    return row;
}

pnd_status figure_bifurcation(figure *sheet, const pnd_result *result, pnd_error *error) {
    const pnd_result *x = pnd_result_field(result, "x");
    const char *unit = pnd_result_text(x, "unit");
    const char *key = pnd_result_text(x, "key"), *column = result_text_at(result, "columns", 1);
    char subject[FIGURE_TITLE_SIZE], title[FIGURE_TITLE_SIZE], key_words[WORDS_SIZE], column_words[WORDS_SIZE];
    snprintf(subject, sizeof subject, "orbit diagram against %s", figure_key_words(key, key_words));
    column_in_words(column, sheet->parts, column_words);
    plot_spec spec = {.title = figure_title(sheet, subject, title),
                      .note = pnd_result_text(result, "when"),
                      .x = {key_words, unit, pnd_result_number(x, "low"), pnd_result_number(x, "high"),
                            strcmp(unit, "rad") == 0 ? AXIS_DEGREES : AXIS_LINEAR},
                      .y = axis_empty(column_words, result_text_at(result, "units", 1))};
    size_t count;
    const double *rows = pnd_result_numbers(result, "rows", &count);
    for (size_t i = 1; i < count; i += 2)
        axis_include(&spec.y, shown(&spec.y, rows[i]));
    axis_pad(&spec.y, 0.03);
    figure_name_columns(sheet, key, column);
    plot *graph = figure_plot(sheet, spec, 0, 1);
    float spacing = graph->area.width / (float)pnd_result_number(result, "count");
    plot_dots(graph, fminf(fmaxf(spacing, 0.6F), 2.5F), sheet->theme->accent, 0);
    for (const double *row = rows; row < rows + count;)
        row = draw_slice(graph, row, rows + count);
    return figure_end(sheet, error);
}
