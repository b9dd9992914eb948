#include "cli/column_plot.h"

#include "cli/findings.h"
#include "cli/trace.h"
#include "numeric/elementary.h"
#include "systems/ball/motion.h"
#include "systems/chain/model.h"

#include <stdlib.h>
#include <string.h>

#define MOST_SERIES 16
#define MOST_LINES 256      /* an ensemble with more shows evenly spaced copies */
#define MOST_POINTS 1000000 /* in all, of curves that are not against time */
#define TIME_POINTS 16384   /* of each curve against time */
#define USUAL_LINKS 8
#define NAME_SIZE 24

typedef struct {
    int column;
    char name[NAME_SIZE];
    const char *unit;
    bool wraps;
    axis range;
} series;

struct column_plot {
    figure sheet;
    char title[FINDINGS_TITLE_SIZE], note[FINDINGS_TITLE_SIZE];
    bool is_section, failed;
    series x, y[MOST_SERIES];
    int y_count;
    int copies, every, shown; /* one copy in `every` is drawn */
    trace *traces;            /* y_count for each copy shown */
    ball_room *room;          /* drawn behind y against x */
    double perimeter;         /* m, if x is `along` */
    plot_key legends[MOST_SERIES][MOST_SERIES];
};

/* Where the names of columns come from. */
typedef struct {
    const pnd_sim *sim;
    const section *cut;        /* or NULL */
    const char *momentum_unit; /* or NULL */
} source;

static series series_of(const source *from, int column) {
    bool is_momentum = from->cut && column == section_column_count(from->cut, from->sim);
    series made = {column, .unit = is_momentum ? from->momentum_unit : section_column_unit(from->sim, column)};
    snprintf(made.name, sizeof made.name, "%s", is_momentum ? "momentum" : section_column_name(from->sim, column));
    made.range = axis_empty(NULL, made.unit);
    made.wraps = from->cut && made.range.kind == AXIS_RADIANS;
    return made;
}

static pnd_status find_series(const source *from, char *name, series *found, pnd_error *error) {
    int column;
    name = text_trim(name);
    if (from->momentum_unit && text_equal_fold(name, "momentum"))
        column = section_column_count(from->cut, from->sim);
    else
        TRY(section_find_column(from->cut, from->sim, name, "--plot", &column, error));
    *found = series_of(from, column);
    return PND_OK;
}

static pnd_status read_spec(column_plot *chart, const source *from, const char *spec, pnd_error *error) {
    char copy[MOST_SERIES * NAME_SIZE];
    bool whole = snprintf(copy, sizeof copy, "%s", spec) < (int)sizeof copy;
    char *colon = strchr(copy, ':'), *name = colon ? colon + 1 : copy;
    if (colon) {
        *colon = 0;
        TRY(find_series(from, copy, &chart->x, error));
    }
    while (name) {
        char *comma = strchr(name, ',');
        if (comma)
            *comma = 0;
        if (chart->y_count == MOST_SERIES || !whole)
            return FAIL(error, PND_TOO_LARGE, "--plot takes at most %d columns", MOST_SERIES);
        TRY(find_series(from, name, &chart->y[chart->y_count++], error));
        name = comma ? comma + 1 : NULL;
    }
    return PND_OK;
}

static void add_if_present(column_plot *chart, const source *from, const char *name) {
    int column = pnd_sim_column(from->sim, name);
    if (column >= 0)
        chart->y[chart->y_count++] = series_of(from, column);
}

static void choose_usual(column_plot *chart, const source *from) {
    if (from->cut) {
        int x, y;
        section_usual_axes(from->cut, from->sim, &x, &y);
        chart->x = series_of(from, x);
        chart->y[chart->y_count++] =
            series_of(from, from->momentum_unit ? section_column_count(from->cut, from->sim) : y);
        return;
    }
    const chain_model *model = sim_chain_model(from->sim);
    int links = model ? model->links : 0, count = links < USUAL_LINKS ? links : USUAL_LINKS;
    for (int i = 0; i < count; i++) {
        int link = count > 1 ? i * (links - 1) / (count - 1) : 0;
        chart->y[chart->y_count++] = series_of(from, pnd_sim_column(from->sim, "angle1") + link);
    }
    static const char *const others[] = {"x", "y", "cart_x", "u"};
    for (int i = 0; i < COUNT_OF(others); i++)
        add_if_present(chart, from, others[i]);
}

static pnd_status prepare(column_plot *chart, const source *from, const char *spec, pnd_error *error) {
    chart->x = series_of(from, 0);
    if (spec)
        TRY(read_spec(chart, from, spec, error));
    else
        choose_usual(chart, from);
    chart->every = chart->is_section ? 1 : 1 + (chart->copies - 1) / (MOST_LINES / chart->y_count);
    chart->shown = 1 + (chart->copies - 1) / chart->every;
    int count = chart->shown * chart->y_count;
    chart->traces = calloc((size_t)count, sizeof *chart->traces);
    if (!chart->traces)
        return FAIL_NO_MEMORY(error);
    bool ordered = !chart->is_section && chart->x.column == 0;
    for (int i = 0; i < count; i++)
        chart->traces[i] = (trace){.capacity = ordered ? TIME_POINTS : MOST_POINTS / count, .ordered = ordered};
    if (sim_ball(from->sim) && chart->y_count == 1 && !strcmp(chart->x.name, "x") && !strcmp(chart->y[0].name, "y"))
        chart->room = room_share(sim_ball(from->sim)->room);
    if (!strcmp(chart->x.name, "along"))
        chart->perimeter = room_perimeter(sim_ball(from->sim)->room);
    return PND_OK;
}

static void discard(column_plot *chart) {
    for (int i = 0; chart->traces && i < chart->shown * chart->y_count; i++)
        trace_free(&chart->traces[i]);
    room_release(chart->room);
    free(chart->traces);
    free(chart);
}

static pnd_status begin(const cli_call *call, const source *from, const char *spec, int copies, column_plot **made,
                        pnd_error *error) {
    column_plot *chart = calloc(1, sizeof *chart);
    *made = NULL;
    if (!chart)
        return FAIL_NO_MEMORY(error);
    chart->copies = copies;
    chart->is_section = from->cut;
    pnd_status status = prepare(chart, from, spec, error);
    if (status == PND_OK)
        status = findings_open_figure(call, &chart->sheet, error);
    if (status == PND_OK)
        *made = chart;
    else
        discard(chart);
    return status;
}

pnd_status column_plot_begin(const cli_call *call, const pnd_sim *sim, const char *spec, int copies, column_plot **made,
                             pnd_error *error) {
    TRY(begin(call, &(source){sim, NULL, NULL}, spec, copies, made, error));
    column_plot *chart = *made;
    char subject[FINDINGS_TITLE_SIZE];
    if (chart->y_count == 1)
        snprintf(subject, sizeof subject, "%s against %s", chart->y[0].name, chart->x.column ? chart->x.name : "time");
    else
        snprintf(subject, sizeof subject, "the motion against %s", chart->x.column ? chart->x.name : "time");
    findings_title(call, subject, chart->title);
    if (chart->shown < copies)
        snprintf(chart->note, sizeof chart->note, "%d of %d copies", chart->shown, copies);
    else if (copies > 1)
        snprintf(chart->note, sizeof chart->note, "%d copies", copies);
    return PND_OK;
}

pnd_status column_plot_begin_section(const cli_call *call, const pnd_sim *sim, const section *cut, const char *spec,
                                     int orbits, const char *momentum_unit, const char *note, column_plot **made,
                                     pnd_error *error) {
    TRY(begin(call, &(source){sim, cut, momentum_unit}, spec, orbits, made, error));
    findings_title(call, "Poincaré section", (*made)->title);
    snprintf((*made)->note, sizeof(*made)->note, "%s", note);
    return PND_OK;
}

static double take_value(series *of, const double *row) {
    double value = of->wraps ? wrap_angle(row[of->column]) : row[of->column];
    axis_include(&of->range, value);
    return value;
}

void column_plot_row(column_plot *chart, int copy, const double *row) {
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
    const theme *look = chart->sheet.theme;
    if (chart->shown == 1 || !alone)
        return colour_fade(theme_series(look, which), chart->shown > 1 ? 0.35 : 1);
    /* Steps of the golden ratio keep each orbit's colour far from those of the ones before. */
    if (chart->is_section)
        return palette_sweep(COLOURS_RAINBOW, look, fmod(0.25 + copy * 0.6180339887, 1));
    return colour_fade(palette_sweep(chart->sheet.colours, look, copy / (chart->shown - 1.0)), 0.7);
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
        trace_draw(curve, graph);
    }
}

static void draw_room(const column_plot *chart, plot *graph) {
    int walls = room_wall_count(chart->room);
    plot_line(graph, 2, chart->sheet.theme->rod, 0);
    for (int i = 0; i <= walls; i++) {
        planar vertex = room_vertex(chart->room, i % walls);
        plot_add(graph, vertex.x, vertex.y);
    }
}

static plot_spec panel_spec(column_plot *chart, int leader) {
    const series *first = &chart->y[leader];
    plot_spec spec = {.x = chart->x.range, .y = first->range, .legend = chart->legends[leader]};
    for (int i = leader; i < chart->y_count; i++)
        if (panel_leader(chart, i) == leader) {
            axis_include(&spec.y, chart->y[i].range.low);
            axis_include(&spec.y, chart->y[i].range.high);
            chart->legends[leader][spec.legend_count++] =
                (plot_key){chart->y[i].name, theme_series(chart->sheet.theme, i)};
        }
    if (chart->room) {
        planar low, high;
        room_bounds(chart->room, &low, &high);
        spec.x.low = low.x, spec.x.high = high.x, spec.y.low = low.y, spec.y.high = high.y;
    }
    spec.x.name = chart->x.name;
    spec.y.name = spec.legend_count == 1          ? first->name
                  : !strcmp(first->unit, "rad")   ? "angle"
                  : !strcmp(first->unit, "rad/s") ? "rate"
                  : !strcmp(first->unit, "m")     ? "position"
                  : !strcmp(first->unit, "m/s")   ? "velocity"
                                                  : first->name;
    spec.legend_count = spec.legend_count > 1 ? spec.legend_count : 0;
    if (chart->x.column != 0 || chart->is_section)
        finish_range(chart, &spec.x, chart->x.wraps);
    finish_range(chart, &spec.y, first->wraps);
    return spec;
}

static void draw_panel(column_plot *chart, int leader, int row, int rows, double horizon) {
    plot_spec spec = panel_spec(chart, leader);
    spec.title = row == 0 ? chart->title : NULL;
    spec.note = row == 0 && *chart->note ? chart->note : NULL;
    if (row < rows - 1)
        spec.x.name = spec.x.unit = NULL;
    if (!strcmp(chart->x.unit, "m") && !strcmp(spec.y.unit, "m"))
        keep_shape(&spec, figure_area(&chart->sheet, spec, row, rows));
    plot *graph = figure_plot(&chart->sheet, spec, row, rows);
    if (chart->room)
        draw_room(chart, graph);
    for (int i = leader; i < chart->y_count; i++)
        if (panel_leader(chart, i) == leader)
            draw_series(chart, graph, i, spec.legend_count == 0);
    if (chart->x.column == 0)
        plot_rule(graph, true, horizon, chart->sheet.theme->warning, row == 0 ? "horizon" : NULL);
}

/* If the ball never reaches the far side of the room, the walls before the first vertex count back from zero. */
static void close_round_room(column_plot *chart) {
    trace *end = chart->traces + chart->shown * chart->y_count;
    for (const trace *curve = chart->traces; curve < end; curve++)
        for (int i = 0; i < curve->count; i++)
            if (fabs(curve->points[i].x / chart->perimeter - 0.5) < 0.1)
                return;
    chart->x.range = axis_empty(NULL, chart->x.unit);
    for (trace *curve = chart->traces; curve < end; curve++)
        for (int i = 0; i < curve->count; i++) {
            curve->points[i].x = remainder(curve->points[i].x, chart->perimeter);
            axis_include(&chart->x.range, curve->points[i].x);
        }
}

pnd_status column_plot_end(column_plot *chart, double horizon, pnd_status status, pnd_error *error) {
    if (!chart)
        return status;
    if (status == PND_OK && chart->failed)
        status = FAIL_NO_MEMORY(error);
    if (chart->perimeter > 0)
        close_round_room(chart);
    int rows = 0, row = 0;
    for (int i = 0; i < chart->y_count; i++)
        rows += panel_leader(chart, i) == i;
    for (int i = 0; i < chart->y_count && status == PND_OK; i++)
        if (panel_leader(chart, i) == i)
            draw_panel(chart, i, row++, rows, horizon);
    status = figure_close(&chart->sheet, status, error);
    discard(chart);
    return status;
}
