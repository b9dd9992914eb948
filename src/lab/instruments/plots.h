/* The plots beside the scene: the section, the drift of energy, a column against time and against another, and the
 * energy bar. The stage gives them the list, the theme and the font. */
#pragma once

#include "draw/plot.h"
#include "lab/core/experiment.h"

#define MAX_PLOTS 6
#define MAIN_COLOUR 1 /* among the theme's colours */

typedef struct {
    const char *name;
    void (*draw)(void *own, const experiment *of, const stage *on, box area);
    void *own;
} plot_panel;

/* Lists those that are on, and gives their number. */
int plots_list(const experiment *of, plot_panel *panels);
/* How many of `count` have room in an area, under the energy bar. */
int plots_fitting(const experiment *of, const stage *on, box area, int count);
/* Draws the energy bar, if it is on, and all of these. */
void plots_draw(const experiment *of, const stage *on, box area, const plot_panel *panels, int count);

/* For a panel's own drawing. */
static inline plot_spec plots_spec(const stage *on) {
    return (plot_spec){.theme = on->theme, .metrics = on->metrics, .compact = true};
}

static inline float plots_pen(const stage *on) {
    return on->coarse ? 1 : on->metrics.size / 9;
}

/* A panel that has nothing to plot, and says why. */
void plots_draw_empty(const stage *on, box area, const char *title, const char *reason);
