/* The shapes of the slowest normal modes. */
#include "figures/figure.h"

#include <stdio.h>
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

pnd_status figure_linearize(figure *sheet, const pnd_result *result, pnd_error *error) {
    size_t all;
    const double *frequencies = pnd_result_numbers(result, "frequencies", &all);
    if (all == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "nothing oscillates here, so there are no modes to draw; %s",
                    strcmp(pnd_result_text(result, "about"), "up") == 0
                        ? "use `about` down"
                        : "they need world.gravity and chain.com above zero");
    const double *outlines = pnd_result_numbers(result, "outlines", NULL);
    size_t points = pnd_result_shape(result, "outlines", NULL)[1];
    int count = all < MOST_PLOTTED ? (int)all : MOST_PLOTTED;
    char labels[MOST_PLOTTED][32], note[80], title[FIGURE_TITLE_SIZE];
    plot_key legend[MOST_PLOTTED];
    for (int i = 0; i < count; i++) {
        snprintf(labels[i], sizeof labels[i], "%d: %.4g rad/s", i + 1, frequencies[i]);
        legend[i] = (plot_key){labels[i], theme_series(sheet->theme, i)};
    }
    snprintf(note, sizeof note, "Small swings without friction: the slowest %d of %zu", count, all);
    plot_spec spec = {.title = figure_title(sheet, "normal modes", title),
                      .note = (size_t)count < all ? note : "Small swings without friction",
                      .x = {"sideways swing, relative to the widest", NULL, -1.1, 1.1, AXIS_LINEAR},
                      .y = axis_empty("height", "m"),
                      .legend = legend,
                      .legend_count = count};
    for (size_t i = 0; i < points; i++)
        axis_include(&spec.y, outlines[2 * i + 1]);
    axis_pad(&spec.y, 0.04);
    plot *graph = figure_plot(sheet, spec, 0, 1);
    for (int i = count - 1; i >= 0; i--)
        draw_mode(graph, outlines + (size_t)i * points * 2, points, legend[i].ink);
    return figure_end(sheet, error);
}
