#include "figures/figure.h"

#include "scene/schema.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FONT_SIZE 12
#define TITLE_SIZE 16.5F /* as wide as the bold title */
#define AXIS_ROOM 60
#define MARGIN 14
#define LOGICAL_WIDTH 800.0
#define LOGICAL_HEIGHT 500.0
#define ROW_HEIGHT 188.0

/* The text is as large as leaves room for the rows, in whole halves so that thin lines stay sharp. */
static void choose_scale(figure *sheet, int rows) {
    double needed = fmax(LOGICAL_HEIGHT, (rows + 0.5) * ROW_HEIGHT);
    double scale = fmax(floor(2 * fmin(sheet->width / LOGICAL_WIDTH, sheet->height / needed)) / 2, 1);
    sheet->scale = scale;
    sheet->page =
        (box){MARGIN, MARGIN, (float)(sheet->width / scale - 2 * MARGIN), (float)(sheet->height / scale - 2 * MARGIN)};
}

figure figure_begin(const pnd_scene *scene, const char *name, int width, int height) {
    const char *slash = strrchr(name, '/');
    figure sheet = {.theme = theme_get((theme_id)scene_int(scene, KEY_VIEW_THEME)),
                    .colours = (colours_id)scene_int(scene, KEY_VIEW_COLOURS),
                    .width = width,
                    .height = height,
                    .parts = scene_part_count(scene),
                    .name = slash ? slash + 1 : name};
    if (system_of(scene)->name_machine)
        system_of(scene)->name_machine(scene, sheet.machine);
    choose_scale(&sheet, 1);
    shapes_clear(&sheet.list, sheet.theme->background);
    return sheet;
}

const char *figure_title(const figure *sheet, const char *subject, char out[FIGURE_TITLE_SIZE]) {
    snprintf(out, FIGURE_TITLE_SIZE, "%s%s%s", sheet->machine, *sheet->machine ? ": " : "", subject);
    if (metrics_width(metrics_of_font(TITLE_SIZE), out) > sheet->page.width - AXIS_ROOM)
        snprintf(out, FIGURE_TITLE_SIZE, "%s", subject);
    /* A word, but not a symbol such as x. */
    if (strspn(out, "abcdefghijklmnopqrstuvwxyz") > 2)
        *out = (char)(*out - 'a' + 'A');
    return out;
}

const char *figure_key_words(const char *name, char out[WORDS_SIZE]) {
    key_ref key;
    snprintf(out, WORDS_SIZE, "%s", name);
    return key_find(name, &key, NULL) == PND_OK ? key_in_words(key, out) : out;
}

const char *figure_file_name(const char *path, char *out, size_t size) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    snprintf(out, size, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
    return out;
}

static void lay_out(figure *sheet, plot *graph, plot_spec spec, int row, int rows) {
    spec.theme = sheet->theme;
    spec.metrics = metrics_of_font(FONT_SIZE);
    if (rows > 2)
        choose_scale(sheet, rows);
    spec.compact |= rows > 1 && sheet->page.height < ((float)rows * 11 + 3.4F) * spec.metrics.line;
    /* The first row has room for a title and a note, and the last for x's name. */
    float header = spec.compact ? 0 : 2.4F * spec.metrics.line, footer = spec.metrics.line;
    box cell = sheet->page;
    float share = (cell.height - header - footer) / (float)rows;
    cell.y += row ? header + share * (float)row : 0;
    cell.height = share + (row ? 0 : header) + (row == rows - 1 ? footer : 0);
    plot_fit(graph, &spec, cell);
    if (rows > 1) {
        /* One left edge for all, with room for the widest labels that an axis gives. */
        box area = graph->area;
        float shift = fmaxf(ceilf(cell.x + 11 * spec.metrics.advance) - area.x, 0);
        plot_fit(graph, &spec, (box){cell.x + shift, cell.y, cell.width - shift, cell.height});
    }
}

box figure_area(figure *sheet, plot_spec spec, int row, int rows) {
    plot graph;
    lay_out(sheet, &graph, spec, row, rows);
    return graph.area;
}

static void end_plot(figure *sheet) {
    if (sheet->plotting && sheet->editor && sheet->editor->end)
        sheet->editor->end(sheet->editor, &sheet->graph);
    if (sheet->plotting)
        plot_end(&sheet->graph);
    sheet->plotting = false;
}

plot *figure_plot(figure *sheet, plot_spec spec, int row, int rows) {
    plot *graph = &sheet->graph;
    end_plot(sheet);
    spec.theme = sheet->theme;
    spec.dashed = !sheet->solid;
    if (sheet->editor)
        sheet->editor->begin(sheet->editor, &spec, row, rows);
    lay_out(sheet, graph, spec, row, rows);
    plot_begin(graph, &sheet->list);
    sheet->plotting = true;
    return graph;
}

pnd_status figure_end(figure *sheet, pnd_error *error) {
    end_plot(sheet);
    return sheet->list.failed ? FAIL_NO_MEMORY(error) : PND_OK;
}
