/* The layout of a plot, and all that surrounds its data. */
#include "draw/plot.h"

#include <math.h>

#define BAR_STRIPS 96
#define TITLE_SCALE 1.25F

typedef struct {
    float left, top, right, bottom;
} margins;

/* The length of a tick, and the space between it and its label. In cells the frame and the ticks share a cell. */
static float tick_room(text_metrics font) {
    return font.cells ? font.advance : 1.1F * font.advance;
}

static text_metrics title_font(const plot_spec *spec) {
    return spec->compact ? spec->metrics : metrics_of_font(TITLE_SCALE * spec->metrics.size);
}

static float bar_width(text_metrics font) {
    return 2 * font.advance;
}

/* The row just above the data holds the legend and, when compact, the title and y's name. */
static float top_margin(const plot *graph) {
    const plot_spec *spec = &graph->spec;
    float line = spec->metrics.line;
    if (spec->compact) {
        bool has_row = spec->title || spec->legend_count || *graph->y_ticks.title || spec->bar_colours;
        return spec->metrics.cells ? line * has_row : line * (has_row ? 1.4F : 0.5F);
    }
    return line *
           (0.6F + (spec->title ? 1.1F * TITLE_SCALE : 0) + (spec->note != NULL) + 1.1F * (spec->legend_count > 0));
}

static margins choose_margins(plot *graph, float height) {
    const plot_spec *spec = &graph->spec;
    text_metrics font = spec->metrics;
    float turned = spec->compact ? 0 : 1.4F * font.line;
    axis_choose_ticks(&spec->y, height, true, font, &graph->y_ticks);
    margins around = {graph->y_ticks.widest + tick_room(font) + (*graph->y_ticks.title ? turned : 0), top_margin(graph),
                      spec->compact ? font.advance : 3 * font.advance, font.cells ? 6 : 1.35F * font.line};
    if (spec->bar_colours) {
        axis_choose_ticks(&spec->bar, height, true, font, &graph->bar_ticks);
        around.right = 2 * bar_width(font) + tick_room(font) + graph->bar_ticks.widest + turned;
    }
    if (!graph->x_title_inline && *graph->x_ticks.title)
        around.bottom += spec->compact ? font.line : 1.3F * font.line;
    return around;
}

static void take_spec(plot *graph, const plot_spec *spec, float width) {
    graph->spec = *spec;
    graph->spec.compact |= spec->metrics.cells;
    graph->x_title_inline = false;
    graph->list = NULL;
    axis_pad(&graph->spec.x, 0);
    axis_pad(&graph->spec.y, 0);
    axis_pad(&graph->spec.bar, 0);
    axis_choose_ticks(&graph->spec.x, width, false, spec->metrics, &graph->x_ticks);
}

void plot_fit(plot *graph, const plot_spec *spec, box outer) {
    text_metrics font = spec->metrics;
    if (font.cells) {
        float left = 2 * ceilf(outer.x / 2), top = 4 * ceilf(outer.y / 4);
        outer = (box){left, top, 2 * floorf((outer.x + outer.width - left) / 2),
                      4 * floorf((outer.y + outer.height - top) / 4)};
    }
    take_spec(graph, spec, outer.width);
    graph->spec.compact |= outer.height < 11 * font.line || outer.width < 36 * font.advance;
    graph->x_title_inline = graph->spec.compact && outer.height < 12 * font.line &&
                            metrics_width(font, graph->x_ticks.title) < outer.width / 4;
    /* The top and bottom margins do not depend on the height, which the other two need. */
    margins around = choose_margins(graph, outer.height);
    float height = fmaxf(floorf(outer.height - ceilf(around.top) - around.bottom), 1);
    around = choose_margins(graph, height);
    graph->outer = outer;
    graph->area = (box){ceilf(outer.x + around.left), ceilf(outer.y + around.top),
                        fmaxf(floorf(outer.width - ceilf(around.left) - around.right), 1), height};
    axis_choose_ticks(&graph->spec.x, graph->area.width, false, font, &graph->x_ticks);
}

void plot_around(plot *graph, const plot_spec *spec, box area) {
    take_spec(graph, spec, area.width);
    margins around = choose_margins(graph, area.height);
    float left = ceilf(around.left), top = ceilf(around.top);
    graph->area = area;
    graph->outer = (box){area.x - left, area.y - top, left + area.width + ceilf(around.right),
                         top + area.height + ceilf(around.bottom)};
}

/* The middle of the pixel that a tick falls in, so that a thin line is sharp. */
static float tick_x(const plot *graph, int tick) {
    box area = graph->area;
    float share = (float)axis_share(&graph->spec.x, graph->x_ticks.values[tick]);
    return area.x + fmaxf(fminf(floorf(share * area.width), area.width - 1), 0) + 0.5F;
}

static float tick_y(const plot *graph, const axis *along, double value) {
    box area = graph->area;
    float share = 1 - (float)axis_share(along, value);
    return area.y + fmaxf(fminf(floorf(share * area.height), area.height - 1), 0) + 0.5F;
}

void plot_begin(plot *graph, shapes *list) {
    const plot_spec *spec = &graph->spec;
    box area = graph->area;
    graph->list = list;
    graph->foot_is_ruled = false;
    graph->pen.held = 0;
    graph->lined_keys = graph->ringed_keys = 0;
    graph->pen.started = false;
    shapes_box(list, area, 0, 0, spec->theme->panel, SHAPE_DECOR);
    for (int i = 0; i < graph->x_ticks.count && !spec->no_grid; i++) {
        float x = tick_x(graph, i);
        shapes_box(list, (box){x - 0.5F, area.y, 1, area.height}, 0, 0, spec->theme->grid, SHAPE_DECOR);
    }
    for (int i = 0; i < graph->y_ticks.count && !spec->no_grid; i++) {
        float y = tick_y(graph, &spec->y, graph->y_ticks.values[i]);
        shapes_box(list, (box){area.x, y - 0.5F, area.width, 1}, 0, 0, spec->theme->grid, SHAPE_DECOR);
    }
    shapes_clip(list, area);
}

static void draw_frame(const plot *graph) {
    box area = graph->area;
    if (!graph->spec.metrics.cells) {
        float left = area.x - 0.5F, top = area.y - 0.5F, right = left + area.width + 1, bottom = top + area.height + 1;
        const point corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}};
        shapes_path(graph->list, 1, graph->spec.theme->border, 0);
        for (int i = 0; i < COUNT_OF(corners); i++)
            shapes_point(graph->list, corners[i]);
        return;
    }
    shapes_path(graph->list, 1, graph->spec.theme->muted, 0);
    shapes_point(graph->list, (point){area.x - 0.5F, area.y + 0.5F});
    shapes_point(graph->list, (point){area.x - 0.5F, area.y + area.height + 0.5F});
    shapes_point(graph->list, (point){area.x + area.width - 0.5F, area.y + area.height + 0.5F});
}

static void draw_tick(const plot *graph, point from, float dx, float dy) {
    const plot_spec *spec = &graph->spec;
    float length = spec->metrics.cells ? 1 : 0.45F * spec->metrics.advance;
    shapes_line(graph->list, from, (point){from.x + length * dx, from.y + length * dy}, 1,
                spec->metrics.cells ? spec->theme->muted : spec->theme->border, 0);
}

static void draw_x_axis(const plot *graph) {
    const theme *look = graph->spec.theme;
    text_metrics font = graph->spec.metrics;
    box area = graph->area, outer = graph->outer;
    float bottom = area.y + area.height, row = bottom + (font.cells ? 4 : 0.85F * font.line);
    float free_from = outer.x, free_to = outer.x + outer.width, middle = area.x + area.width / 2;
    if (graph->x_title_inline && *graph->x_ticks.title)
        free_to -= font.advance + metrics_draw(graph->list, font, (point){free_to, row}, outer.width, look->text,
                                               SHAPE_RIGHT, graph->x_ticks.title);
    else
        metrics_draw(graph->list, font, (point){middle, row + (graph->spec.compact ? 1 : 1.25F) * font.line},
                     2 * fminf(middle - free_from, free_to - middle), look->text, SHAPE_CENTRED, graph->x_ticks.title);

    for (int n = 0; n < graph->x_ticks.count; n++) {
        int i = graph->spec.x.low < graph->spec.x.high ? n : graph->x_ticks.count - 1 - n;
        float x = tick_x(graph, i), width = metrics_width(font, graph->x_ticks.labels[i]);
        draw_tick(graph, (point){x, bottom + 0.5F}, 0, 1);
        /* A label may slide to stay inside, so long as it is still under its tick. */
        float start = fminf(fmaxf(x - width / 2, outer.x), outer.x + outer.width - width);
        start = font.cells ? 2 * rintf(start / 2) : start;
        if (start < free_from || start + width > free_to + 0.01F)
            continue;
        shapes_text(graph->list, (point){font.cells ? start : start + width / 2, row}, font.size, look->muted,
                    font.cells ? 0 : SHAPE_CENTRED, "%s", graph->x_ticks.labels[i]);
        free_from = start + width + font.advance;
    }
}

/* An upright axis on the edge at `edge`, with its labels to the left (side -1) or the right (+1). */
static void draw_upright_axis(const plot *graph, const axis *along, const axis_ticks *ticks, float edge, float side) {
    const plot_spec *spec = &graph->spec;
    text_metrics font = spec->metrics;
    float labels = edge + side * tick_room(font), last = -INFINITY;
    for (int i = 0; i < ticks->count; i++) {
        float y = tick_y(graph, along, ticks->values[i]), row = font.cells ? 4 * floorf(y / 4) + 2 : y;
        draw_tick(graph, (point){edge + side / 2, y}, side, 0);
        if (row != last)
            shapes_text(graph->list, (point){labels, row}, font.size, spec->theme->muted, side < 0 ? SHAPE_RIGHT : 0,
                        "%s", ticks->labels[i]);
        last = row;
    }
    if (spec->compact)
        return;
    point at = {labels + side * (ticks->widest + 0.85F * font.line), graph->area.y + graph->area.height / 2};
    float below = graph->outer.y + graph->outer.height - at.y;
    metrics_draw(graph->list, font, at, 2 * fminf(graph->area.height / 2 + 0.6F * font.line, below), spec->theme->text,
                 SHAPE_CENTRED | SHAPE_UPWARD, ticks->title);
}

static void draw_bar(const plot *graph) {
    box area = graph->area;
    float width = bar_width(graph->spec.metrics), left = area.x + area.width + width;
    for (int i = 0; i < BAR_STRIPS; i++) {
        /* Each strip reaches under the next, so that no seam shows between them. */
        float top = area.height * (float)i / BAR_STRIPS,
              height = fminf(2 * area.height / BAR_STRIPS + 1, area.height - top);
        shapes_box(graph->list, (box){left, area.y + top, width, height}, 0, 0,
                   palette_look_up(graph->spec.bar_colours, 1 - i / (BAR_STRIPS - 1.0)), 0);
    }
    if (!graph->spec.metrics.cells)
        shapes_box(graph->list, (box){left, area.y, width, area.height}, 0, 1, graph->spec.theme->border, 0);
    draw_upright_axis(graph, &graph->spec.bar, &graph->bar_ticks, left + width, 1);
}

/* As many keys as fit between `left` and `right`, set against the right. */
static void draw_legend(plot *graph, float left, float right, float y) {
    const plot_spec *spec = &graph->spec;
    text_metrics font = spec->metrics;
    float swatch = font.cells ? 0 : (graph->lined_keys ? 4.2F : 1.9F) * font.advance,
          gap = (spec->compact ? 1 : 2) * font.advance, x = right + gap;
    int count = 0;
    for (; count < spec->legend_count; count++) {
        float width = swatch + metrics_width(font, spec->legend[count].name) + gap;
        if (x - width < left)
            break;
        x -= width;
    }
    for (int i = 0; i < count; i++) {
        const plot_key *key = &spec->legend[i];
        if (!font.cells)
            plot_sample(graph, i, (point){x, y}, swatch - 0.7F * font.advance);
        x += swatch;
        x += gap + metrics_draw(graph->list, font, (point){x, y}, INFINITY, font.cells ? key->ink : spec->theme->text,
                                0, key->name);
    }
}

static void draw_compact_heading(plot *graph) {
    const plot_spec *spec = &graph->spec;
    text_metrics font = spec->metrics;
    float left = graph->outer.x, right = left + graph->outer.width, y = graph->outer.y + font.line / 2;
    if (spec->title)
        left += 2 * font.advance + metrics_draw(graph->list, font, (point){left, y}, right - left, spec->theme->text,
                                                SHAPE_BOLD, spec->title);
    left += 2 * font.advance +
            metrics_draw(graph->list, font, (point){left, y}, right - left, spec->theme->text, 0, graph->y_ticks.title);
    if (spec->bar_colours)
        right -= 2 * font.advance + metrics_draw(graph->list, font, (point){right, y}, right - left, spec->theme->text,
                                                 SHAPE_RIGHT, graph->bar_ticks.title);
    draw_legend(graph, left, right, y);
}

static void draw_heading(plot *graph) {
    const plot_spec *spec = &graph->spec;
    text_metrics font = spec->metrics;
    point at = {graph->area.x, graph->outer.y};
    float room = graph->outer.x + graph->outer.width - at.x;
    if (spec->title) {
        text_metrics large = title_font(spec);
        metrics_draw(graph->list, large, (point){at.x, at.y + large.line / 2}, room, spec->theme->text, SHAPE_BOLD,
                     spec->title);
        at.y += 1.1F * large.line;
    }
    if (spec->note)
        metrics_draw(graph->list, font, (point){at.x, at.y + font.line / 2}, room, spec->theme->muted, 0, spec->note);
    draw_legend(graph, at.x, at.x + graph->area.width, graph->area.y - 0.9F * font.line);
}

void plot_end(plot *graph) {
    const plot_spec *spec = &graph->spec;
    plot_add(graph, NAN, NAN);
    shapes_clip(graph->list, (box){0});
    if (graph->area.width <= 1 || graph->area.height <= 1)
        return;
    draw_frame(graph);
    draw_x_axis(graph);
    draw_upright_axis(graph, &spec->y, &graph->y_ticks, graph->area.x, -1);
    if (spec->bar_colours)
        draw_bar(graph);
    if (spec->compact)
        draw_compact_heading(graph);
    else
        draw_heading(graph);
}
