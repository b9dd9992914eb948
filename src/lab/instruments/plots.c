#include "lab/instruments/plots.h"

#include "lab/core/readouts.h"
#include "lab/instruments/ghosts.h"
#include "numeric/elementary.h"

#include <stdio.h>
#include <string.h>

void plots_draw_empty(const stage *on, box area, const char *title, const char *reason) {
    text_metrics font = on->metrics;
    point at = {area.x + font.advance, area.y + (font.cells ? 0.5F : 1) * font.line};
    float room = area.width - 2 * font.advance;
    shapes_box(on->list, area, 0, 0, on->theme->panel, SHAPE_DECOR);
    metrics_draw(on->list, font, at, room, on->theme->text, SHAPE_BOLD, title);
    while (*reason && (at.y += font.line) < area.y + area.height - font.line / 4) {
        char line[160];
        size_t kept = 0;
        do { /* a word at a time, while it fits */
            size_t end = kept + 1 + strcspn(reason + kept + 1, " ");
            snprintf(line, sizeof line, "%.*s", (int)end, reason);
            if (kept && (end >= sizeof line || metrics_width(font, line) > room))
                break;
            kept = end;
        } while (reason[kept]);
        snprintf(line, sizeof line, "%.*s", (int)kept, reason);
        utf8_clean(line);
        metrics_draw(on->list, font, at, room, on->theme->muted, 0, line);
        reason += kept + strspn(reason + kept, " ");
    }
}

/* ---- The energy bar ---- */

/* Kinetic and potential energy side by side, from the least there can be, with a mark at the start's total. */
static void draw_energy(const experiment *of, const stage *on, box area) {
    const trajectory *main = &of->trial.main;
    double potential = sim_potential(main->sim), total = trajectory_energy(main),
           lowest = of->system->least_energy(main);
    double highest = fmax(total, main->energy);
    for (int i = 0, column = pnd_sim_column(main->sim, "energy"); i < main->rows.count; i++)
        highest = fmax(highest, history_row(&main->rows, i)[column]);
    double full = 1.08 * (highest - lowest);
    float line = on->metrics.line, left = area.x, width = area.width - on->metrics.advance;
    float stored = width * (float)clamp((potential - lowest) / full, 0, 1);
    float both = fmaxf(width * (float)clamp((total - lowest) / full, 0, 1), stored);
    float start = left + width * (float)clamp((main->energy - lowest) / full, 0, 1);
    colour potential_ink = theme_series(on->theme, 4), kinetic_ink = theme_series(on->theme, 2);

    box bar = {left, area.y + area.height - 0.9F * line, width, 0.6F * line};
    shapes_box(on->list, bar, 0, 0, on->theme->grid, SHAPE_DECOR);
    shapes_box(on->list, (box){left, bar.y, stored, bar.height}, 0, 0, potential_ink, 0);
    shapes_box(on->list, (box){left + stored, bar.y, both - stored, bar.height}, 0, 0, kinetic_ink, 0);
    shapes_line(on->list, (point){start, bar.y - 0.15F * line}, (point){start, bar.y + 0.75F * line},
                on->coarse ? 1 : 2, on->theme->text, 0);

    bool brief = width < 44 * on->metrics.advance;
    int decimals = full > 100 ? 0 : full > 1 ? 2 : 4;
    float y = area.y + area.height - 1.5F * line;
    char digits[READING_SIZE];
    shapes_text(on->list, (point){left, y}, on->metrics.size, potential_ink, 0, "%s %s J", brief ? "V" : "potential",
                readouts_number(potential, decimals, digits));
    shapes_text(on->list, (point){left + width, y}, on->metrics.size, kinetic_ink, SHAPE_RIGHT, "%s %s J",
                brief ? "T" : "kinetic", readouts_number(fmax(total - potential, 0), decimals, digits));
}

/* ---- Columns ---- */

typedef struct {
    int column[2]; /* x, y */
    bool wraps[2]; /* an angle that has gone right round */
    double since;  /* s */
    bool drift;    /* y is the energy, less what it was when last counted from */
} trace;

static double value_in(const trace *shown, const trajectory *of, const double *row, int which) {
    return row[shown->column[which]] - (shown->drift && which == 1 ? of->energy : 0);
}

/* A row from the very moment of a nudge may be from before it. */
static bool is_recent(const trace *shown, const double *row) {
    return row[0] > shown->since || shown->since == 0;
}

/* Row `index` of the history, or past its end the present row. */
static const double *row_of(const trajectory *of, int index) {
    return index < of->rows.count ? history_row(&of->rows, index) : history_present(&of->rows, of->sim);
}

static bool is_plotted(const trial *all, const trajectory *of) {
    return of->sim && of->rows.columns == all->main.rows.columns;
}

/* A ghost that has blown up does not count, since it would flatten the real curve. */
static axis fit_axis(const trial *all, trace *shown, int which) {
    const trajectory *main = &all->main, *ghost = &all->ghost;
    int column = shown->column[which];
    const named_column *named = &main->rows.named.columns[column];
    axis along = axis_empty(shown->drift && which == 1 ? "energy change" : named->name, named->unit);
    for (const trajectory *of = main; of; of = of == main && trajectory_moves(ghost) ? ghost : NULL)
        for (int i = 0; is_plotted(all, of) && i <= of->rows.count; i++)
            if (is_recent(shown, row_of(of, i)))
                axis_include(&along, value_in(shown, of, row_of(of, i), which));
    shown->wraps[which] = along.kind == AXIS_RADIANS && shown->column[0] != 0 && along.high - along.low > TAU;
    if (shown->wraps[which]) {
        along.low = -PI;
        along.high = PI;
    } else if (column == 0) {
        along.low = shown->since;
        along.high = shown->since + HISTORY_SECONDS;
    } else {
        axis_pad(&along, 0.08);
    }
    return along;
}

static void draw_trace(const stage *on, plot *graph, const trace *shown, const trajectory *of, colour ink) {
    float pen = plots_pen(on);
    double at[2] = {0, 0};
    plot_line(graph, pen, shown->column[0] == 0 ? ink : colour_fade(ink, 0.8), 0);
    for (int i = 0; i <= of->rows.count; i++) {
        const double *row = row_of(of, i);
        bool jumped = false;
        for (int which = 0; which < 2; which++) {
            double value = value_in(shown, of, row, which);
            value = shown->wraps[which] ? wrap_angle(value) : value;
            jumped |= shown->wraps[which] && fabs(value - at[which]) > PI;
            at[which] = value;
        }
        if (jumped)
            plot_add(graph, NAN, NAN);
        if (is_recent(shown, row))
            plot_add(graph, at[0], at[1]);
    }
    plot_dots(graph, on->coarse ? 2 : 4.5F * pen, ink, 0);
    plot_add(graph, at[0], at[1]);
}

static plot_key key_of(const stage *on, const trajectory *of, int series) {
    return (plot_key){KEY_SOLVER_METHOD->choices[scene_int(sim_scene(of->sim), KEY_SOLVER_METHOD)],
                      theme_series(on->theme, series)};
}

/* Puts the filter's estimates in place of the state variables. False unless there is one, and y is among them. */
static bool choose_estimates(const trajectory *of, trace *shown) {
    const control_loop *loop = sim_loop(of->sim);
    bool found = false;
    for (int which = 0; loop->estimator && which < 2; which++) {
        char name[sizeof "estimate_" + sizeof of->rows.named.columns->name];
        snprintf(name, sizeof name, "estimate_%s", of->rows.named.columns[shown->column[which]].name);
        int column = history_column(&of->rows, name);
        found = column >= 0;
        shown->column[which] = found ? column : shown->column[which];
    }
    return found;
}

static void draw_columns(const trial *all, const stage *on, box area, trace shown) {
    if (all->main.rows.columns == 0)
        return;
    shown.since = fmax(trial_time(all) - HISTORY_SECONDS, shown.drift ? all->main.counted_from : 0);
    plot_spec spec = plots_spec(on);
    plot_key legend[2];
    if (all->ghost.sim) {
        legend[0] = key_of(on, &all->ghost, GHOST_COLOUR);
        legend[1] = key_of(on, &all->main, MAIN_COLOUR);
        if (legend[0].name == legend[1].name)
            legend[0].name = "ghost";
        spec.legend = legend;
        spec.legend_count = 2;
    }
    spec.x = fit_axis(all, &shown, 0);
    spec.y = fit_axis(all, &shown, 1);
    trace estimated = shown;
    bool has_estimate = !all->ghost.sim && choose_estimates(&all->main, &estimated);
    if (has_estimate) {
        legend[0] = (plot_key){"estimate", theme_series(on->theme, ESTIMATE_COLOUR)};
        legend[1] = (plot_key){"true", theme_series(on->theme, MAIN_COLOUR)};
        spec.legend = legend;
        spec.legend_count = 2;
    }
    plot graph;
    plot_fit(&graph, &spec, area);
    plot_begin(&graph, on->list);
    if (has_estimate)
        draw_trace(on, &graph, &estimated, &all->main, legend[0].ink);
    if (is_plotted(all, &all->ghost))
        draw_trace(on, &graph, &shown, &all->ghost, theme_series(spec.theme, GHOST_COLOUR));
    if (is_plotted(all, &all->main))
        draw_trace(on, &graph, &shown, &all->main, theme_series(spec.theme, MAIN_COLOUR));
    plot_end(&graph);
}

static void draw_drift(void *own, const experiment *of, const stage *on, box area) {
    (void)own;
    int energy = pnd_sim_column(of->trial.main.sim, "energy");
    draw_columns(&of->trial, on, area, (trace){.column = {0, energy}, .drift = true});
}

static void draw_against_time(void *own, const experiment *of, const stage *on, box area) {
    (void)own;
    draw_columns(&of->trial, on, area, (trace){.column = {0, experiment_plot_column(of, KEY_VIEW_PLOT_Y)}});
}

static void draw_against_column(void *own, const experiment *of, const stage *on, box area) {
    (void)own;
    int x = experiment_plot_column(of, KEY_VIEW_PLOT_X), y = experiment_plot_column(of, KEY_VIEW_PLOT_Y);
    draw_columns(&of->trial, on, area, (trace){.column = {x, y}});
}

/* ---- The section ---- */

static void draw_section(void *own, const experiment *of, const stage *on, box area) {
    (void)own;
    const trajectory *main = &of->trial.main;
    const trail *found = &main->poincare.crossings;
    int x = 0, y = 0;
    section_usual_axes(main->poincare.section, main->sim, &x, &y);
    char rule[96], title[128];
    section_describe(main->poincare.section, main->sim, rule, sizeof rule);
    snprintf(title, sizeof title, "Section %s", rule);
    plot_spec spec = plots_spec(on);
    spec.title = area.width > metrics_width(spec.metrics, title) + 24 * spec.metrics.advance ? title : "Section";
    spec.x = axis_empty(section_column_name(main->sim, x), section_column_unit(main->sim, x));
    spec.y = axis_empty(section_column_name(main->sim, y), section_column_unit(main->sim, y));
    for (int i = 0; i < found->count; i++) {
        axis_include(&spec.x, found->points[i].x);
        axis_include(&spec.y, found->points[i].y);
    }
    /* Points that agree to rounding are one point, not a picture to be magnified. */
    for (axis *along = &spec.x; along; along = along == &spec.x ? &spec.y : NULL) {
        if (found->count > 0 && along->high - along->low < 0.02) {
            along->low -= 0.01;
            along->high += 0.01;
        }
        axis_pad(along, 0.08);
    }

    plot graph;
    plot_fit(&graph, &spec, area);
    plot_begin(&graph, on->list);
    float pen = spec.metrics.size / 9;
    plot_dots(&graph, on->coarse ? 1 : pen * (found->count > 400 ? 1.5F : 2.6F), theme_series(spec.theme, MAIN_COLOUR),
              0);
    for (int i = 0; i < found->count; i++) {
        if (i == found->count - 1)
            plot_dots(&graph, on->coarse ? 2 : 4.5F * pen, spec.theme->text, 0);
        plot_add(&graph, found->points[i].x, found->points[i].y);
    }
    plot_end(&graph);
}

/* ---- Their layout ---- */

int plots_list(const experiment *of, plot_panel *panels) {
    const trajectory *main = &of->trial.main;
    int count = 0;
    if (main->sim && experiment_shows(of, KEY_VIEW_SECTION) && main->poincare.section)
        panels[count++] = (plot_panel){"Section", draw_section, NULL};
    if (!main->sim || !experiment_shows(of, KEY_VIEW_PLOTS))
        return count;
    if (of->trial.ghost.sim && experiment_plot_column(of, KEY_VIEW_PLOT_Y) != pnd_sim_column(main->sim, "energy"))
        panels[count++] = (plot_panel){"Drift", draw_drift, NULL};
    panels[count++] = (plot_panel){"Time", draw_against_time, NULL};
    if (experiment_plot_column(of, KEY_VIEW_PLOT_X) != 0)
        panels[count++] = (plot_panel){"Phase", draw_against_column, NULL};
    return count;
}

/* The columns of a grid whose cells are as near as can be to 3 by 2, or 0 if they would be too small. A film has no
 * other way to show a plot, so it takes smaller ones. */
static int choose_columns(const experiment *of, box area, int count, text_metrics metrics) {
    float least_width = (of->trial.film ? 20.0F : 28.0F) * metrics.advance;
    float least_height = (metrics.cells ? 6.0F : of->trial.film ? 5.0F : 8.5F) * metrics.line;
    int best = 0;
    float best_side = 0;
    for (int columns = 1; columns <= count; columns++) {
        int rows = (count + columns - 1) / columns;
        float width = area.width / (float)columns, height = area.height / (float)rows;
        float side = fminf(width / 1.5F, height);
        if (side > best_side && width >= least_width && height >= least_height) {
            best = columns;
            best_side = side;
        }
    }
    return best;
}

/* Cuts the energy bar's place off the top of `area`. It has no height if there is no bar. */
static box place_bar(const experiment *of, text_metrics metrics, box *area) {
    bool shown = of->trial.main.sim && experiment_shows(of, KEY_VIEW_PLOTS) && area->width >= 20 * metrics.advance &&
                 area->height >= 3 * metrics.line;
    box bar = {area->x, area->y, area->width, shown ? (metrics.cells ? 2 : 3.0F) * metrics.line : 0};
    area->y += bar.height;
    area->height -= bar.height;
    return bar;
}

int plots_fitting(const experiment *of, const stage *on, box area, int count) {
    place_bar(of, on->metrics, &area);
    while (count > 0 && choose_columns(of, area, count, on->metrics) == 0)
        count--;
    return count;
}

void plots_draw(const experiment *of, const stage *on, box area, const plot_panel *panels, int count) {
    text_metrics metrics = on->metrics;
    box bar = place_bar(of, metrics, &area);
    if (bar.height > 0)
        draw_energy(of, on, stage_inset(on, bar));
    if (area.width < 12 * metrics.advance || area.height < 4 * metrics.line)
        return;
    int columns = choose_columns(of, area, count, metrics);
    columns += columns == 0;
    for (int i = 0; i < count; i++) {
        int rows = (count + columns - 1) / columns, row = i / columns,
            in_row = row == rows - 1 ? count - row * columns : columns;
        float width = metrics.advance * floorf(area.width / (float)in_row / metrics.advance);
        float height = area.height / (float)rows;
        height = metrics.cells ? metrics.line * floorf(height / metrics.line) : height;
        box cell = {area.x + width * (float)(i % columns), area.y + height * (float)row, width, height};
        panels[i].draw(panels[i].own, of, on, stage_inset(on, cell));
    }
}
