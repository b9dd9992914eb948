#include "draw/spectrum_plot.h"

#include <math.h>
#include <stdio.h>

#define MOST_LABELS 8

static double height_at(const spectrum_plot *of, size_t k) {
    return of->curve[k * of->stride];
}

void spectrum_plot_ranges(const spectrum_plot *of, plot_spec *spec) {
    double highest = 1e-30, lowest = INFINITY, reach = of->peaks ? 2 * of->frequencies[0] : 0;
    double end = (double)(of->points - 1) * of->step;
    for (size_t k = 0; k < of->points; k++)
        highest = fmax(highest, height_at(of, k));
    for (size_t i = 0; i < of->peaks; i++)
        reach = of->amplitudes[i] > 3 * of->depth * highest ? fmax(reach, 1.25 * of->frequencies[i]) : reach;
    for (size_t k = 0; k < of->points; k++)
        if (height_at(of, k) > (of->peaks ? 0.03 : 0.003) * highest)
            reach = fmax(reach, 1.25 * (double)k * of->step);
    spec->x.low = 0;
    spec->x.high = reach > 0 ? fmin(reach, end) : end;
    for (size_t k = 1; k < of->points && (double)k * of->step <= spec->x.high; k++)
        lowest = fmin(lowest, height_at(of, k));
    spec->y.kind = AXIS_LOG;
    spec->y.low = fmax(fmin(lowest, highest / 100), of->depth * highest);
    spec->y.high = 4 * highest;
}

static bool overlap(box a, box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/* Above the peak if there is room, and else beside it, on the side away from any stronger one that is near. */
static box label_place(const spectrum_plot *of, const plot *graph, size_t peak, float width) {
    text_metrics font = graph->spec.metrics;
    box area = graph->area;
    point top = plot_point(graph, of->frequencies[peak], of->amplitudes[peak]);
    int side = top.y - 1.4F * font.line < area.y;
    for (size_t i = peak; i-- > 0;) {
        float apart = top.x - plot_point(graph, of->frequencies[i], of->amplitudes[i]).x;
        side = fabsf(apart) > width ? side : apart > 0 ? 1 : -1;
    }
    float beside = (float)side * (width + font.advance / 2);
    side = top.x + beside < area.x || top.x + beside > area.x + area.width ? 0 : side; /* or it would cover its dot */
    float left = top.x - width / 2 + (float)side * (width + font.advance) / 2;
    return (box){fmaxf(fminf(left, area.x + area.width - width), area.x),
                 fmaxf(top.y - (side ? 0.35F : 1.4F) * font.line, area.y), width, font.line};
}

/* The strongest are labelled first, and one that would run into those goes without. If its dot would stand by
 * another's label, and so seem to be the one that is meant, it has no dot either. */
static void mark_peaks(const spectrum_plot *of, const plot *graph, float diameter, colour ink) {
    text_metrics font = graph->spec.metrics;
    box taken[MOST_LABELS];
    int labels = 0;
    for (size_t i = 0; i < of->peaks; i++) {
        char label[32];
        snprintf(label, sizeof label, "%.*g", of->digits, of->frequencies[i]);
        float width = metrics_width(font, label) + font.advance;
        point top = plot_point(graph, of->frequencies[i], of->amplitudes[i]);
        if (!box_holds(graph->area, top))
            continue;
        box place = label_place(of, graph, i, width), near = {top.x, top.y - font.line, 0, 1.5F * font.line};
        bool fits = labels < MOST_LABELS, stands_clear = true;
        for (int k = 0; k < labels; k++) {
            fits &= !overlap(place, taken[k]);
            stands_clear &= !overlap(near, taken[k]);
        }
        if (fits || stands_clear) {
            shapes_dots(graph->list, diameter, ink, 0);
            shapes_point(graph->list, top);
        }
        if (!fits)
            continue;
        taken[labels++] = place;
        metrics_draw(graph->list, font, (point){place.x + font.advance / 2, place.y + font.line / 2}, width,
                     graph->spec.theme->text, 0, label);
    }
}

void spectrum_plot_draw(const spectrum_plot *of, plot *graph, float pen, colour line_ink, colour peak_ink) {
    plot_line(graph, pen, line_ink, 0);
    for (size_t k = 0; k < of->points; k++)
        plot_add(graph, (double)k * of->step, fmax(height_at(of, k), 1e-300));
    plot_add(graph, NAN, NAN);
    mark_peaks(of, graph, graph->spec.metrics.cells ? 1 : 3.85F * pen, peak_ink);
}
