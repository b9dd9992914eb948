#include "figures/columns.h"

#include "api/rows.h"
#include "draw/trace.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SERIES 16
#define MOST_LINES 256      /* an ensemble with more shows evenly spaced copies */
#define MOST_POINTS 1000000 /* in all, of curves that are not against time */
#define TIME_POINTS 16384   /* of each curve against time */

typedef struct {
    int column;
    const char *name, *unit;
    bool wraps;
    axis range;
} series;

struct column_plot {
    const pnd_rows *rows;
    const pnd_result *about;
    figure *sheet;
    char title[FIGURE_TITLE_SIZE], note[FIGURE_TITLE_SIZE];
    bool is_section, failed;
    series x, y[MOST_SERIES];
    int y_count;
    int copies, every, shown; /* one copy in `every` is drawn */
    trace *traces;            /* y_count for each copy shown */
    const double *outline;    /* drawn behind y against x */
    size_t outline_size;
    const double *obstacles;
    size_t obstacles_size;
    plot_key legends[MOST_SERIES][MOST_SERIES];
};

static pnd_status find_series(const column_plot *chart, const char *name, series *found, pnd_error *error) {
    int column = -1;
    const char *each;
    for (int i = 0; (each = result_text_at(chart->about, "columns", i)); i++)
        if (column < 0 ? text_equal_fold(name, each) : strcmp(name, each) == 0)
            column = i;
    if (column < 0)
        return FAIL(error, PND_BAD_ARGUMENT, "`plot` is X:Y,Y… or Y,Y…, and '%.40s' is no column", name);
    *found = (series){column, .name = result_text_at(chart->about, "columns", column),
                      .unit = result_text_at(chart->about, "units", column)};
    found->range = axis_empty(NULL, found->unit);
    found->wraps = chart->is_section && found->range.kind == AXIS_RADIANS;
    return PND_OK;
}

static pnd_status read_spec(column_plot *chart, const char *spec, pnd_error *error) {
    char copy[COLUMN_PLOT_SPEC_SIZE];
    bool whole = snprintf(copy, sizeof copy, "%s", spec) < (int)sizeof copy;
    char *colon = strchr(copy, ':'), *name = colon ? colon + 1 : copy;
    if (colon)
        *colon = 0;
    TRY(find_series(chart, colon ? text_trim(copy) : "t", &chart->x, error));
    while (name) {
        char *comma = strchr(name, ',');
        if (comma)
            *comma = 0;
        if (chart->y_count == MOST_SERIES || !whole)
            return FAIL(error, PND_TOO_LARGE, "`plot` takes at most %d columns", MOST_SERIES);
        TRY(find_series(chart, text_trim(name), &chart->y[chart->y_count++], error));
        name = comma ? comma + 1 : NULL;
    }
    return PND_OK;
}

const char *column_plot_spec(const column_plot *chart, char out[COLUMN_PLOT_SPEC_SIZE]) {
    int used = snprintf(out, COLUMN_PLOT_SPEC_SIZE, "%.50s", chart->x.name);
    for (int i = 0; i < chart->y_count; i++)
        used +=
            snprintf(out + used, (size_t)(COLUMN_PLOT_SPEC_SIZE - used), "%c%.50s", i ? ',' : ':', chart->y[i].name);
    return out;
}

static pnd_status choose_usual(column_plot *chart, pnd_error *error) {
    const char *name;
    for (int i = 0; i <= MOST_SERIES && (name = result_text_at(chart->about, "axes", i)); i++)
        TRY(find_series(chart, name, i ? &chart->y[chart->y_count++] : &chart->x, error));
    return PND_OK;
}

static pnd_status prepare(column_plot *chart, const char *spec, pnd_error *error) {
    TRY(spec ? read_spec(chart, spec, error) : choose_usual(chart, error));
    if (chart->y_count == 0 || !chart->x.name || !chart->y[0].name)
        return FAIL(error, PND_BAD_ARGUMENT, "there is nothing to plot; name some columns in `plot`");
    chart->every = chart->is_section ? 1 : 1 + (chart->copies - 1) / (MOST_LINES / chart->y_count);
    chart->shown = 1 + (chart->copies - 1) / chart->every;
    int count = chart->shown * chart->y_count;
    chart->traces = calloc((size_t)count, sizeof *chart->traces);
    if (!chart->traces)
        return FAIL_NO_MEMORY(error);
    bool ordered = !chart->is_section && chart->x.column == 0;
    for (int i = 0; i < count; i++)
        chart->traces[i] = (trace){.capacity = ordered ? TIME_POINTS : MOST_POINTS / count, .ordered = ordered};
    if (chart->y_count == 1 && !strcmp(chart->x.name, "x") && !strcmp(chart->y[0].name, "y")) {
        chart->outline = pnd_result_numbers(chart->about, "outline", &chart->outline_size);
        chart->obstacles = pnd_result_numbers(chart->about, "obstacles", &chart->obstacles_size);
    }
    return PND_OK;
}

void column_plot_free(column_plot *chart) {
    if (!chart)
        return;
    for (int i = 0; chart->traces && i < chart->shown * chart->y_count; i++)
        trace_free(&chart->traces[i]);
    free(chart->traces);
    free(chart);
}

pnd_status column_plot_create(const pnd_rows *rows, const char *spec, column_plot **made, pnd_error *error) {
    column_plot *chart = calloc(1, sizeof *chart);
    *made = NULL;
    if (!chart)
        return FAIL_NO_MEMORY(error);
    chart->rows = rows;
    chart->about = pnd_rows_about(rows);
    chart->copies = rows->groups;
    chart->is_section = rows->cut;
    pnd_status status = prepare(chart, spec, error);
    if (status == PND_OK)
        *made = chart;
    else
        column_plot_free(chart);
    return status;
}

/* What several columns with this one's unit are together. */
static const char *quantity_of(const series *first) {
    static const char *const names[][2] = {
        {"rad", "angle"}, {"rad/s", "rate"}, {"m", "position"}, {"m/s", "velocity"}, {"J", "energy"}};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcmp(first->unit, names[i][0]) == 0)
            return names[i][1];
    return first->name;
}

static void caption_run(column_plot *chart) {
    char subject[FIGURE_TITLE_SIZE];
    bool alike = true;
    for (int i = 1; i < chart->y_count; i++)
        alike &= strcmp(chart->y[i].unit, chart->y[0].unit) == 0;
    const char *quantity = alike ? quantity_of(&chart->y[0]) : "motion";
    if (chart->x.column == 0)
        snprintf(subject, sizeof subject, "%s against time", quantity);
    else if (alike && strcmp(chart->x.unit, "m") == 0 && strcmp(chart->y[0].unit, "m") == 0)
        snprintf(subject, sizeof subject, "path");
    else if (strcmp(quantity, quantity_of(&chart->x)) == 0)
        snprintf(subject, sizeof subject, "%s against %s", chart->y[0].name, chart->x.name);
    else
        snprintf(subject, sizeof subject, "%s against %s", quantity, quantity_of(&chart->x));
    figure_title(chart->sheet, subject, chart->title);
    if (chart->shown < chart->copies)
        snprintf(chart->note, sizeof chart->note, "%d of %d copies", chart->shown, chart->copies);
    else if (chart->copies > 1)
        snprintf(chart->note, sizeof chart->note, "%d copies", chart->copies);
}

static void caption_section(column_plot *chart) {
    const char *when = pnd_result_text(chart->about, "when");
    double time = pnd_result_number(chart->about, "time"), energy = pnd_result_number(chart->about, "energy");
    figure_title(chart->sheet, "Poincaré section", chart->title);
    if (isnan(energy))
        snprintf(chart->note, sizeof chart->note, "%s, from t = %g to %g s", when,
                 pnd_result_number(chart->about, "skip"), time);
    else
        snprintf(chart->note, sizeof chart->note, "%s; %d orbits of %g s, each with %.6g J", when, chart->copies, time,
                 energy);
}

static double take_value(series *of, const double *row) {
    double value = of->wraps ? wrap_angle(row[of->column]) : row[of->column];
    axis_include(&of->range, value);
    return value;
}

void column_plot_row(column_plot *chart, const double *row) {
    int copy = chart->copies > 1 ? (int)row[chart->rows->width - 1] : 0;
    if (copy % chart->every)
        return;
    trace *traces = chart->traces + copy / chart->every * chart->y_count;
    double x = take_value(&chart->x, row);
    for (int i = 0; i < chart->y_count; i++)
        chart->failed |= !trace_add(&traces[i], x, take_value(&chart->y[i], row));
}

/* The first series with the same unit: those share a panel. */
static int panel_leader(const column_plot *chart, int which) {
    int leader = 0;
    while (strcmp(chart->y[leader].unit, chart->y[which].unit) != 0)
        leader++;
    return leader;
}

/* A section's points that differ by rounding alone are one point, and are not spread over the plot. */
static void finish_range(const column_plot *chart, axis *range, bool wraps) {
    double size = fmax(fabs(range->low), fabs(range->high));
    if (chart->is_section && range->high - range->low < 1e-9 * size)
        range->high = range->low;
    if (wraps && range->high - range->low > 0.9 * TAU)
        range->low = -PI, range->high = PI;
    else
        axis_pad(range, 0.04);
}

/* Widens one range, so that a metre is as long across as it is up. */
static void keep_shape(plot_spec *spec, box area) {
    double across = (spec->x.high - spec->x.low) / area.width, up = (spec->y.high - spec->y.low) / area.height;
    axis_pad(across < up ? &spec->x : &spec->y, (fmax(across, up) / fmin(across, up) - 1) / 2);
}

static colour ink_of(const column_plot *chart, int which, int copy, bool alone) {
    const theme *look = chart->sheet->theme;
    if (chart->shown == 1 || !alone)
        return colour_fade(theme_series(look, which), chart->shown > 1 ? 0.35 : 1);
    /* Steps of the golden ratio keep each orbit's colour far from those of the ones before. */
    if (chart->is_section)
        return palette_sweep(COLOURS_RAINBOW, look, fmod(0.25 + copy * 0.6180339887, 1));
    return colour_fade(palette_sweep(chart->sheet->colours, look, copy / (chart->shown - 1.0)), 0.7);
}

static void draw_series(const column_plot *chart, plot *graph, int which, bool alone) {
    double all = 0;
    for (int copy = 0; copy < chart->shown; copy++)
        all += chart->traces[copy * chart->y_count + which].count;
    for (int copy = 0; copy < chart->shown; copy++) {
        const trace *curve = &chart->traces[copy * chart->y_count + which];
        colour ink = ink_of(chart, which, copy, alone);
        if (chart->is_section || trace_is_sample(curve) || curve->given == 1)
            plot_dots(graph, all < 100 ? 5 : all < 5000 ? 2.2F : all < 60000 ? 1.4F : 0.9F, ink, 0);
        else
            plot_line(graph, chart->shown > 30 || (!curve->ordered && curve->count > 5000) ? 0.6F : 1.2F, ink, 0);
        for (int i = 0; i < curve->count; i++)
            plot_add(graph, trace_at(curve, i).x, trace_at(curve, i).y);
    }
}

static void draw_outline(const column_plot *chart, plot *graph) {
    plot_line(graph, 2, chart->sheet->theme->rod, 0);
    for (size_t i = 0; i < chart->outline_size; i += 2)
        plot_add(graph, chart->outline[i], chart->outline[i + 1]);
    plot_line(graph, chart->obstacles_size > 2000 ? 1.2F : 2, chart->sheet->theme->rod, 0);
    for (size_t i = 0; i < chart->obstacles_size; i += 2)
        plot_add(graph, chart->obstacles[i], chart->obstacles[i + 1]);
}

static plot_spec panel_spec(column_plot *chart, int leader) {
    const series *first = &chart->y[leader];
    plot_spec spec = {.x = chart->x.range, .y = first->range, .legend = chart->legends[leader]};
    for (int i = leader; i < chart->y_count; i++)
        if (panel_leader(chart, i) == leader) {
            axis_include(&spec.y, chart->y[i].range.low);
            axis_include(&spec.y, chart->y[i].range.high);
            chart->legends[leader][spec.legend_count++] =
                (plot_key){chart->y[i].name, theme_series(chart->sheet->theme, i)};
        }
    for (size_t i = 0; i < chart->outline_size; i++)
        axis_include(i % 2 ? &spec.y : &spec.x, chart->outline[i]);
    spec.x.name = chart->x.name;
    spec.y.name = spec.legend_count == 1 ? first->name : quantity_of(first);
    spec.legend_count = spec.legend_count > 1 ? spec.legend_count : 0;
    if (chart->x.column != 0 || chart->is_section)
        finish_range(chart, &spec.x, chart->x.wraps);
    finish_range(chart, &spec.y, first->wraps);
    return spec;
}

static void draw_panel(column_plot *chart, int leader, int row, int rows) {
    plot_spec spec = panel_spec(chart, leader);
    spec.title = row == 0 ? chart->title : NULL;
    spec.note = row == 0 && *chart->note ? chart->note : NULL;
    if (row < rows - 1)
        spec.x.name = spec.x.unit = NULL;
    if (!strcmp(chart->x.unit, "m") && !strcmp(spec.y.unit, "m"))
        keep_shape(&spec, figure_area(chart->sheet, spec, row, rows));
    plot *graph = figure_plot(chart->sheet, spec, row, rows);
    if (chart->outline)
        draw_outline(chart, graph);
    for (int i = leader; i < chart->y_count; i++)
        if (panel_leader(chart, i) == leader)
            draw_series(chart, graph, i, spec.legend_count == 0);
    if (chart->x.column == 0 && pnd_result_field(chart->about, "horizon"))
        plot_rule(graph, true, pnd_result_number(chart->about, "horizon"), chart->sheet->theme->warning,
                  row == 0 ? "horizon" : NULL);
}

/* If the ball never reaches the far side of the room, the walls before the first vertex count back from zero. */
static void close_round_room(column_plot *chart, double perimeter) {
    trace *end = chart->traces + chart->shown * chart->y_count;
    for (const trace *curve = chart->traces; curve < end; curve++)
        for (int i = 0; i < curve->count; i++)
            if (fabs(curve->points[i].x / perimeter - 0.5) < 0.1)
                return;
    chart->x.range = axis_empty(NULL, chart->x.unit);
    for (trace *curve = chart->traces; curve < end; curve++)
        for (int i = 0; i < curve->count; i++) {
            curve->points[i].x = remainder(curve->points[i].x, perimeter);
            axis_include(&chart->x.range, curve->points[i].x);
        }
}

pnd_status column_plot_draw(column_plot *chart, figure *sheet, pnd_error *error) {
    if (chart->failed)
        return FAIL_NO_MEMORY(error);
    chart->sheet = sheet;
    (chart->is_section ? caption_section : caption_run)(chart);
    if (!strcmp(chart->x.name, "along") && pnd_result_field(chart->about, "perimeter"))
        close_round_room(chart, pnd_result_number(chart->about, "perimeter"));
    int rows = 0, row = 0;
    for (int i = 0; i < chart->y_count; i++)
        rows += panel_leader(chart, i) == i;
    for (int i = 0; i < chart->y_count; i++)
        if (panel_leader(chart, i) == i)
            draw_panel(chart, i, row++, rows);
    return figure_end(sheet, error);
}
