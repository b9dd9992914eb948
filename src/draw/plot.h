/* Plots as shapes. Nothing is kept between frames:
 *
 *     plot_spec spec = {.theme = look, .metrics = metrics_of_font(12), .x = time, .y = energy};
 *     plot graph;
 *     plot_fit(&graph, &spec, panel);
 *     plot_begin(&graph, list);
 *     plot_line(&graph, 1.5F, theme_series(look, 0), 0);
 *     for (int i = 0; i < count; i++)
 *         plot_add(&graph, t[i], value[i]);
 *     plot_end(&graph);
 */
#pragma once

#include "draw/axis.h"
#include "draw/palette.h"

typedef struct {
    const char *name;
    colour ink;
} plot_key;

typedef struct plot plot;

/* What it points to must last until plot_end. */
typedef struct {
    const theme *theme;
    text_metrics metrics;
    const char *title; /* or NULL */
    const char *note;  /* a muted line under the title, or NULL; left out when compact */
    axis x, y;
    const plot_key *legend; /* above the data; keys that do not fit are left out */
    int legend_count;
    const palette_table *bar_colours; /* a colour bar on the right, from bar.low to bar.high; or NULL */
    axis bar;
    bool compact; /* for a small panel: y's name goes above the data. Cells and small boxes are always compact */
    bool no_grid;
    bool dashed; /* a line in the ink of each key but the first has its own dashes, to differ in black and white */
    /* Unless NULL, this is given the points in place of drawing them, and NaN whenever the pen is lifted. */
    void (*watch)(void *context, const plot *graph, double x, double y);
    void *watch_context;
} plot_spec;

struct plot {
    plot_spec spec; /* with empty ranges made usable */
    box outer;      /* everything that is drawn */
    box area;       /* the data */

    /* The rest is private. */
    shapes *list;
    bool foot_is_ruled;
    axis_ticks x_ticks, y_ticks, bar_ticks;
    bool x_title_inline;              /* on the row of the ticks, for lack of height */
    uint32_t lined_keys, ringed_keys; /* a bit for each of the legend's */
    struct {
        bool dots, rings, started;
        float size;
        colour ink;
        unsigned flags;
        int held; /* points of a line that fell in one column; only the extremes and the last are kept */
        point first, top, bottom, last;
        bool top_is_later;
        const float *pattern; /* dash, gap, dash, gap; or NULL */
        int piece;            /* of the pattern, counted from the line's start */
        float left;           /* of that piece */
        point at;
    } pen;
};

/* Lays the plot out inside a box, or around a data area (for a map that keeps its size in pixels; `outer` may then
 * start left of or above zero). */
void plot_fit(plot *graph, const plot_spec *spec, box outer);
void plot_around(plot *graph, const plot_spec *spec, box area);

/* Draws the backdrop and the grid, and clips to the data area. Any shapes may follow. */
void plot_begin(plot *graph, shapes *list);
/* Lifts the clip, and draws the frame, ticks, labels, legend and colour bar. */
void plot_end(plot *graph);

/* These choose what plot_add adds to. A line may have millions of points: those that would not show are dropped. */
void plot_line(plot *graph, float thickness, colour ink, unsigned flags);
void plot_dots(plot *graph, float diameter, colour ink, unsigned flags);
void plot_rings(plot *graph, float diameter, colour ink);
/* A value that is not finite leaves a gap. */
void plot_add(plot *graph, double x, double y);

/* An image over the whole data area. */
void plot_image(plot *graph, shape_image image);
/* A line across the data at x = value if `upright`, else at y = value. `label` may be NULL. */
void plot_rule(plot *graph, bool upright, double value, colour ink, const char *label);

/* The entry of the legend that has this ink, or -1. */
int plot_key_of(const plot *graph, colour ink);
/* Draws a piece of the line or the marker of one of the legend's keys. */
void plot_sample(plot *graph, int key, point left, float width);

/* From values to pixels. */
point plot_point(const plot *graph, double x, double y);
