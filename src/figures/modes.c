/* The shapes of the slowest normal modes. */
#include "api/result.h"
#include "figures/figure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PLOTTED 6

static void draw_mode(plot *graph, const double *xy, size_t points, colour ink) {
    plot_line(graph, 2.5F, ink, 0);
    for (size_t i = 0; i < points; i++)
        plot_add(graph, xy[2 * i], xy[2 * i + 1]);
    plot_dots(graph, points <= 13 ? 10 : 5, ink, 0);
    for (size_t i = 0; i < points && points <= 61; i++)
        plot_add(graph, xy[2 * i], xy[2 * i + 1]);
}

/* Whether each mode swings sideways a line of points that lie one below another, as a chain's do. */
static bool swing_sideways(const double *outlines, size_t points, int count) {
    for (size_t i = 1; i < points; i++)
        if (!((outlines[2 * i + 1] - outlines[2 * i - 1]) * (outlines[3] - outlines[1]) > 0))
            return false;
    int swinging = 0;
    for (const double *xy = outlines; xy < outlines + (size_t)count * points * 2; xy += points * 2) {
        double widest = 0;
        for (size_t i = 0; i < points; i++)
            widest = fmax(widest, fabs(xy[2 * i]));
        swinging += widest > 0;
    }
    return points > 1 && swinging == count;
}

/* Any other modes are drawn as each coordinate's part in them. */
static pnd_status draw_by_coordinate(figure *sheet, const pnd_result *result, plot_spec spec, pnd_error *error) {
    const double *swings = pnd_result_numbers(result, "shapes", NULL);
    size_t width = pnd_result_shape(result, "shapes", NULL)[1];
    double *xy = malloc(2 * width * sizeof *xy);
    if (!xy)
        return FAIL_NO_MEMORY(error);
    text name = {0};
    text_append(&name, "coordinate");
    for (int i = 0; width <= MOST_PLOTTED && i < (int)width; i++)
        text_printf(&name, "%s %d: %s", i ? "," : "", i + 1, result_text_at(result, "state", 2 * i));
    spec.x = (axis){text_string(&name), NULL, 0.5, (double)width + 0.5, AXIS_WHOLE};
    spec.y = (axis){"swing, relative to the largest", NULL, -1.1, 1.1, AXIS_LINEAR};
    plot *graph = figure_plot(sheet, spec, 0, 1);
    for (int mode = spec.legend_count - 1; mode >= 0; mode--) {
        for (size_t i = 0; i < width; i++) {
            xy[2 * i] = (double)i + 1;
            xy[2 * i + 1] = swings[(size_t)mode * width + i];
        }
        draw_mode(graph, xy, width, spec.legend[mode].ink);
    }
    pnd_status status = figure_end(sheet, error);
    text_free(&name);
    free(xy);
    return status;
}

pnd_status figure_linearize(figure *sheet, const pnd_result *result, pnd_error *error) {
    size_t all;
    const double *frequencies = pnd_result_numbers(result, "frequencies", &all);
    if (all == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "nothing oscillates here, so there are no modes to draw; %s",
                    strcmp(pnd_result_text(result, "about"), "up") == 0
                        ? "use `about` down"
                        : "they need a force that pulls back to rest, such as gravity or a spring");
    const double *outlines = pnd_result_numbers(result, "outlines", NULL);
    size_t points = pnd_result_shape(result, "outlines", NULL)[1];
    int count = all < MOST_PLOTTED ? (int)all : MOST_PLOTTED;
    char labels[MOST_PLOTTED][32], note[80], title[FIGURE_TITLE_SIZE];
    plot_key legend[MOST_PLOTTED];
    for (int i = 0; i < count; i++) {
        snprintf(labels[i], sizeof labels[i], "%d: %.4g%s", i + 1, frequencies[i],
                 count <= 4 || i == count - 1 ? " rad/s" : "");
        legend[i] = (plot_key){labels[i], theme_series(sheet->theme, i)};
    }
    snprintf(note, sizeof note, "Small swings without friction: the slowest %d of %zu", count, all);
    plot_spec spec = {.title = figure_title(sheet, "normal modes", title),
                      .note = (size_t)count < all ? note : "Small swings without friction",
                      .x = {"sideways swing, relative to the widest", NULL, -1.1, 1.1, AXIS_LINEAR},
                      .y = axis_empty("height", "m"),
                      .legend = legend,
                      .legend_count = count};
    if (!swing_sideways(outlines, points, count))
        return draw_by_coordinate(sheet, result, spec, error);
    for (size_t i = 0; i < points; i++)
        axis_include(&spec.y, outlines[2 * i + 1]);
    axis_pad(&spec.y, 0.04);
    plot *graph = figure_plot(sheet, spec, 0, 1);
    for (int i = count - 1; i >= 0; i--)
        draw_mode(graph, outlines + (size_t)i * points * 2, points, legend[i].ink);
    return figure_end(sheet, error);
}
