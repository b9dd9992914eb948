/* What goes inside a plot's data area. */
#include "draw/plot.h"

#include <math.h>

#define COLUMNS_A_PIXEL 2
#define RING_WIDTH 1.3F
#define MOST_DASHES 40000 /* a line that needs more is a blur anyway */
#define FARTHEST 100      /* in widths or heights of the data area: front ends need not cope with huge positions */

static float limited(double share) {
    return (float)(share > FARTHEST ? FARTHEST : share < -FARTHEST ? -FARTHEST : share);
}

point plot_point(const plot *graph, double x, double y) {
    box area = graph->area;
    return (point){area.x + area.width * limited(axis_share(&graph->spec.x, x)),
                   area.y + area.height * limited(1 - axis_share(&graph->spec.y, y))};
}

static void start_path(plot *graph, point at) {
    shapes_path(graph->list, graph->pen.size, graph->pen.ink, graph->pen.flags);
    shapes_point(graph->list, at);
}

static bool passes_by(box area, point a, point b) {
    return fmaxf(a.x, b.x) < area.x || fminf(a.x, b.x) > area.x + area.width || fmaxf(a.y, b.y) < area.y ||
           fminf(a.y, b.y) > area.y + area.height;
}

/* Even pieces of the pattern are drawn. */
static void emit_if_new(plot *graph, point to) {
    point from = graph->pen.at;
    float dx = to.x - from.x, dy = to.y - from.y, length = sqrtf(dx * dx + dy * dy);
    if (length == 0)
        return;
    graph->pen.at = to;
    bool solid = !graph->pen.pattern || graph->pen.piece > MOST_DASHES || passes_by(graph->outer, from, to);
    if (solid && graph->pen.piece % 2) {
        graph->pen.piece++;
        start_path(graph, from);
    }
    while (!solid && graph->pen.left < length) {
        point end = {from.x + dx * graph->pen.left / length, from.y + dy * graph->pen.left / length};
        if (graph->pen.piece++ % 2)
            start_path(graph, end);
        else
            shapes_point(graph->list, end);
        graph->pen.left += graph->pen.pattern[graph->pen.piece % 4] * (1 + graph->pen.size) / 2;
    }
    graph->pen.left -= solid ? 0 : length;
    if (graph->pen.piece % 2 == 0)
        shapes_point(graph->list, to);
}

static void start_line(plot *graph, point at) {
    start_path(graph, at);
    graph->pen.at = at;
    graph->pen.piece += graph->pen.piece % 2;
    graph->pen.left = graph->pen.pattern ? graph->pen.pattern[graph->pen.piece % 4] : 0;
}

static void finish_column(plot *graph) {
    if (graph->pen.held > 1) {
        emit_if_new(graph, graph->pen.top_is_later ? graph->pen.bottom : graph->pen.top);
        emit_if_new(graph, graph->pen.top_is_later ? graph->pen.top : graph->pen.bottom);
        emit_if_new(graph, graph->pen.last);
    }
    graph->pen.held = 0;
}

static void lift_pen(plot *graph) {
    finish_column(graph);
    graph->pen.started = false;
    if (graph->spec.watch)
        graph->spec.watch(graph->spec.watch_context, graph, NAN, NAN);
}

int plot_key_of(const plot *graph, colour ink) {
    int key = graph->spec.legend_count - 1;
    while (key >= 0 && graph->spec.legend[key].ink != ink)
        key--;
    return key;
}

static uint32_t key_bit(int key) {
    return key >= 0 && key < 32 ? 1U << key : 0;
}

static void take_pen(plot *graph, bool dots, float size, colour ink, unsigned flags) {
    lift_pen(graph);
    graph->pen.dots = dots, graph->pen.size = size, graph->pen.ink = ink, graph->pen.flags = flags;
    graph->pen.rings = false, graph->pen.pattern = NULL, graph->pen.piece = 0;
}

void plot_line(plot *graph, float thickness, colour ink, unsigned flags) {
    static const float patterns[][4] = {{6, 4, 6, 4},       {0.3F, 3, 0.3F, 3},  {8, 3.5F, 0.3F, 3.5F}, {13, 4, 13, 4},
                                        {2.5F, 3, 2.5F, 3}, {13, 3.5F, 3, 3.5F}, {0.3F, 3, 0.3F, 7}};
    take_pen(graph, false, thickness, ink, flags);
    int key = graph->spec.dashed ? plot_key_of(graph, ink) : -1;
    graph->lined_keys |= key_bit(key);
    if (key > 0)
        graph->pen.pattern = patterns[(key - 1) % COUNT_OF(patterns)];
}

void plot_dots(plot *graph, float diameter, colour ink, unsigned flags) {
    take_pen(graph, true, diameter, ink, flags);
}

void plot_rings(plot *graph, float diameter, colour ink) {
    take_pen(graph, true, diameter, ink, 0);
    graph->pen.rings = true;
    graph->ringed_keys |= key_bit(plot_key_of(graph, ink));
}

void plot_sample(plot *graph, int key, point left, float width) {
    colour ink = graph->spec.legend[key].ink;
    float radius = 0.6F * graph->spec.metrics.advance;
    point centre = {left.x + width - radius, left.y};
    if (graph->lined_keys & key_bit(key)) {
        plot_line(graph, 1.6F, ink, 0);
        start_line(graph, left);
        emit_if_new(graph, (point){left.x + width, left.y});
    } else if (graph->ringed_keys & key_bit(key)) {
        shapes_disc(graph->list, centre, radius, RING_WIDTH, ink, 0);
    } else {
        shapes_disc(graph->list, centre, radius, 0, ink, 0);
        shapes_disc(graph->list, centre, radius, 1, colour_fade(graph->spec.theme->text, 0.45), 0);
    }
}

static void extend_line(plot *graph, point at) {
    if (graph->pen.held == 0 || floorf(at.x * COLUMNS_A_PIXEL) != floorf(graph->pen.first.x * COLUMNS_A_PIXEL)) {
        finish_column(graph);
        emit_if_new(graph, at);
        graph->pen.first = graph->pen.top = graph->pen.bottom = at;
        graph->pen.top_is_later = false;
    } else if (at.y < graph->pen.top.y) {
        graph->pen.top = at, graph->pen.top_is_later = true;
    } else if (at.y > graph->pen.bottom.y) {
        graph->pen.bottom = at, graph->pen.top_is_later = false;
    }
    graph->pen.last = at;
    graph->pen.held += graph->pen.held < 2;
}

void plot_add(plot *graph, double x, double y) {
    if (graph->spec.watch) {
        graph->spec.watch(graph->spec.watch_context, graph, x, y);
        return;
    }
    point at = plot_point(graph, x, y);
    if (!isfinite(x) || !isfinite(y) || isnan(at.x) || isnan(at.y)) {
        lift_pen(graph);
        return;
    }
    box area = graph->area;
    if (graph->pen.dots && !box_holds((box){area.x - 1, area.y - 1, area.width + 2, area.height + 2}, at))
        return;
    if (!graph->pen.started && !graph->pen.dots)
        start_line(graph, at);
    else if (!graph->pen.started && !graph->pen.rings)
        shapes_dots(graph->list, graph->pen.size, graph->pen.ink, graph->pen.flags);
    graph->pen.started = true;
    if (graph->pen.rings)
        shapes_disc(graph->list, at, graph->pen.size / 2, RING_WIDTH, graph->pen.ink, 0);
    else if (graph->pen.dots)
        shapes_point(graph->list, at);
    else
        extend_line(graph, at);
}

void plot_image(plot *graph, shape_image image) {
    lift_pen(graph);
    shapes_image(graph->list, graph->area, image);
}

void plot_rule(plot *graph, bool upright, double value, colour ink, const char *label) {
    lift_pen(graph);
    box area = graph->area;
    text_metrics font = graph->spec.metrics;
    double share = axis_share(upright ? &graph->spec.x : &graph->spec.y, value);
    if (!(share >= 0 && share <= 1))
        return;
    point from = {area.x + (upright ? (float)share * area.width : 0),
                  area.y + (upright ? 1 : 1 - (float)share) * area.height};
    point to = upright ? (point){from.x, area.y} : (point){area.x + area.width, from.y};
    shapes_line(graph->list, from, to, 1, ink, 0);
    graph->foot_is_ruled |= !upright && area.y + area.height - from.y < 1.3F * font.line;
    if (!label)
        return;
    /* An upright rule is labelled on the roomier side, at its foot if that is clear; a level one at its left end. */
    from = upright && graph->foot_is_ruled ? to : from;
    bool leftward = upright && share > 0.5, below = from.y - area.y < 1.3F * font.line;
    point at = {from.x + (leftward ? -font.advance : font.advance), from.y + (below ? 0.75F : -0.75F) * font.line};
    float room = leftward ? at.x - area.x : area.x + area.width - at.x;
    float width = fminf(metrics_width(font, label), room) + font.advance;
    box behind = {at.x + font.advance / 2 - (leftward ? width : font.advance), at.y - font.line / 2, width, font.line};
    shapes_box(graph->list, behind, 3, 0, colour_fade(graph->spec.theme->panel, 0.85), SHAPE_DECOR);
    metrics_draw(graph->list, font, at, room, ink, leftward ? SHAPE_RIGHT : 0, label);
}
