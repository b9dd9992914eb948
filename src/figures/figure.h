/* A page of plots as a list of shapes, in the scene's theme. A front end paints the list:
 *
 *     figure sheet = figure_begin(scene, "double", FIGURE_WIDTH, FIGURE_HEIGHT);
 *     status = figure_lyapunov(&sheet, result, error);
 *     …paint sheet.list…
 *     shapes_free(&sheet.list);
 */
#pragma once

#include "draw/names.h"
#include "draw/plot.h"
#include "system/system.h"

#define FIGURE_WIDTH 1600
#define FIGURE_HEIGHT 1000
#define FIGURE_TITLE_SIZE 160

/* Has a say in each panel, before it is laid out and when its data are drawn. `end` may be NULL. */
typedef struct figure_editor figure_editor;
struct figure_editor {
    void (*begin)(figure_editor *self, plot_spec *spec, int row, int rows);
    void (*end)(figure_editor *self, plot *graph);
    const char *x_column, *y_column; /* see figure_name_columns */
};

typedef struct {
    const theme *theme;
    colours_id colours;
    shapes list;
    box page;     /* in logical pixels, less a margin */
    double scale; /* pixels for one logical pixel: a larger figure has larger text */
    int width, height;
    const char *name;                /* of what it shows */
    char machine[MACHINE_NAME_SIZE]; /* "Double pendulum", or "" */
    int parts;                       /* such as links */
    figure_editor *editor;           /* or NULL */
    bool solid;                      /* its lines need no dashes to tell them apart */
    plot graph;
    bool plotting;
} figure;

/* Of `name`, which may be a path or "", the last part is kept by its address. */
figure figure_begin(const pnd_scene *scene, const char *name, int width, int height);

/* Each of these draws the result of the public call of its name. */
pnd_status figure_sweep(figure *sheet, const pnd_result *result, pnd_error *error);
pnd_status figure_spectrum(figure *sheet, const pnd_result *result, pnd_error *error);
pnd_status figure_lyapunov(figure *sheet, const pnd_result *result, pnd_error *error);
pnd_status figure_horizon(figure *sheet, const pnd_result *result, pnd_error *error);
pnd_status figure_bifurcation(figure *sheet, const pnd_result *result, pnd_error *error);
pnd_status figure_linearize(figure *sheet, const pnd_result *result, pnd_error *error);
pnd_status figure_response(figure *sheet, const pnd_result *result, pnd_error *error);
pnd_status figure_fit(figure *sheet, const pnd_result *result, pnd_error *error);

/* A file's name without its folder or ending. Returns `out`. */
const char *figure_file_name(const char *path, char *out, size_t size);

/* "Double pendulum: orbit diagram", or "Orbit diagram" if the machine has no name or that would not fit. Returns `out`.
 */
const char *figure_title(const figure *sheet, const char *subject, char out[FIGURE_TITLE_SIZE]);

/* The key of this name in plain words, or the name itself if it is no key. Returns `out`. */
const char *figure_key_words(const char *name, char out[WORDS_SIZE]);

/* Ends the plot before, and begins one in row `row` of `rows`, which share their left and right edges. It fills in the
 * spec's theme and metrics. What the spec points to must last until the next call or figure_end. */
plot *figure_plot(figure *sheet, plot_spec spec, int row, int rows);

/* Gives the headings that the next plot's x and y have in a table, where its axes name them in other words. */
static inline void figure_name_columns(figure *sheet, const char *x, const char *y) {
    if (sheet->editor)
        sheet->editor->x_column = x, sheet->editor->y_column = y;
}

/* The data area that figure_plot would give. */
box figure_area(figure *sheet, plot_spec spec, int row, int rows);

/* Ends the last plot, which completes the list. */
pnd_status figure_end(figure *sheet, pnd_error *error);
