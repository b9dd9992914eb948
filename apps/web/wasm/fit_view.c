/* Showing what the fit's worker found: as a figure, and as a ghost in the lab. */
#include "glue.h"

#include "api/result.h"
#include "figures/figure.h"
#include "lab/lab.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static figure sheet; /* the last that was drawn */

long record_array_size(const pnd_result *numbers);
void record_add_text(pnd_result *to, const char *name, const char *value);
const shapes *fit_draw(const pnd_result *result, const char *name, int width, int height, theme_id look);
double fit_drawn_scale(void);
void fit_show_ghost(lab *self, const pnd_result *result);

/* -1 for a single number. */
long EXPORTED(record_array_size)(const pnd_result *numbers) {
    int rank;
    size_t count;
    pnd_result_shape(numbers, NULL, &rank);
    pnd_result_numbers(numbers, NULL, &count);
    return rank ? (long)count : -1;
}

void EXPORTED(record_add_text)(pnd_result *to, const char *name, const char *value) {
    result_add_text(to, name, "%s", value);
}

static const pnd_result *channel_at(const pnd_result *result, int index) {
    return pnd_result_item(pnd_result_field(result, "channels"), index);
}

static void add_curve(plot *graph, const pnd_result *result, int index) {
    size_t rows;
    const double *times = pnd_result_numbers(result, "times", &rows);
    const double *measured = pnd_result_numbers(channel_at(result, index), "measured", NULL);
    for (size_t row = 0; row < rows; row++)
        plot_add(graph, times[row], measured[row]);
}

/* A recording that is not fitted yet, from which the user can judge the reading and choose `from` and `to`. */
static pnd_status draw_recording(const pnd_result *result) {
    enum { MOST_CURVES = 16, MOST_DOTS = 2500 };
    size_t rows;
    const double *times = pnd_result_numbers(result, "times", &rows);
    const char *unit = pnd_result_text(channel_at(result, 0), "unit");
    plot_key legend[MOST_CURVES] = {0};
    plot_spec spec = {.title = "The recording, as it was read",
                      .x = {"t", "s", times[0], times[rows - 1], AXIS_LINEAR},
                      .y = axis_empty("motion", unit),
                      .legend = legend};
    for (int i = 0; i < MOST_CURVES && channel_at(result, i); i++) {
        const pnd_result *channel = channel_at(result, i);
        const double *measured = pnd_result_numbers(channel, "measured", NULL);
        legend[spec.legend_count++] = (plot_key){pnd_result_text(channel, "name"), theme_series(sheet.theme, i)};
        if (strcmp(unit, pnd_result_text(channel, "unit")) != 0)
            spec.y.unit = "SI units";
        for (size_t row = 0; row < rows; row++)
            axis_include(&spec.y, measured[row]);
    }
    axis_pad(&spec.y, 0.06);
    plot *graph = figure_plot(&sheet, spec, 0, 1);
    for (int i = 0; i < spec.legend_count; i++) {
        plot_line(graph, 1, colour_fade(legend[i].ink, 0.6), 0);
        add_curve(graph, result, i);
        if (rows <= MOST_DOTS) {
            plot_dots(graph, 3.5F, legend[i].ink, 0);
            add_curve(graph, result, i);
        }
    }
    return figure_end(&sheet, &page_failure);
}

/* Draws a result of fit_describe or of fit_solve. NULL on failure. */
const shapes *EXPORTED(fit_draw)(const pnd_result *result, const char *name, int width, int height, theme_id look) {
    pnd_scene *style = scene_create();
    pnd_status status = style ? scene_set_number(style, (key_ref){KEY_VIEW_THEME, KEY_ALL}, look, &page_failure)
                              : FAIL_NO_MEMORY(&page_failure);
    if (status == PND_OK) {
        shapes_free(&sheet.list);
        sheet = figure_begin(style, name, width, height);
        status = pnd_result_field(result, "rms") ? figure_fit(&sheet, result, &page_failure) : draw_recording(result);
    }
    pnd_scene_free(style);
    return status == PND_OK ? &sheet.list : NULL;
}

double EXPORTED(fit_drawn_scale)(void) {
    return sheet.scale;
}

/* The channel that is the angle of this link, from 1, or NULL. */
static const pnd_result *angle_channel(const pnd_result *result, int link) {
    for (int i = 0; channel_at(result, i); i++) {
        const char *name = pnd_result_text(channel_at(result, i), "name");
        if (text_starts_fold(name, "angle") && strtol(name + strlen("angle"), NULL, 10) == link)
            return channel_at(result, i);
    }
    return NULL;
}

/* Plays the measured angles, less any fitted offset, from where the fitted scene starts. */
void EXPORTED(fit_show_ghost)(lab *self, const pnd_result *result) {
    size_t rows, first = 0, links = 0;
    const double *times = pnd_result_numbers(result, "times", &rows);
    while (first + 1 < rows && times[first + 1] <= pnd_result_number(pnd_result_field(result, "start"), "t"))
        first++;
    while (angle_channel(result, (int)links + 1))
        links++;
    double *angles = links ? calloc(rows * links, sizeof *angles) : NULL;
    if (!angles)
        return;
    for (size_t link = 0; link < links; link++) {
        const pnd_result *channel = angle_channel(result, (int)link + 1);
        const double *measured = pnd_result_numbers(channel, "measured", NULL);
        double offset = pnd_result_number(channel, "offset");
        for (size_t row = 0; row < rows; row++)
            angles[row * links + link] = measured[row] - (isnan(offset) ? 0 : offset);
    }
    if (lab_show_recording(self, times + first, angles + first * links, (int)(rows - first), (int)links,
                           &page_failure) != PND_OK)
        lab_notify(self, LAB_WARNING, page_failure.text);
    free(angles);
}
