/* The plots beside the scene: the section, the drift of energy, a column against time and against another, and the
 * energy bar. The stage gives them the list, the theme and the font. */
#pragma once

#include "lab/core/experiment.h"

#define MAX_PLOTS 4

typedef struct {
    const char *name;
    void (*draw)(const experiment *of, const stage *on, box area);
} plot_panel;

/* Lists those that are on, and gives their number. */
int plots_list(const experiment *of, plot_panel panels[MAX_PLOTS]);
/* How many of `count` have room in an area, under the energy bar. */
int plots_fitting(const experiment *of, const stage *on, box area, int count);
/* Draws the energy bar, if it is on, and all of these. */
void plots_draw(const experiment *of, const stage *on, box area, const plot_panel *panels, int count);
