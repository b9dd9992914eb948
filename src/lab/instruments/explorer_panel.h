/* Joins the explorer to the experiment: it follows the scene, and a click on it starts the scene from there. */
#pragma once

#include "lab/core/experiment.h"
#include "lab/instruments/explorer.h"

/* Start from {0}. */
typedef struct {
    explorer *map; /* NULL unless it is on */
    box area;      /* of no width unless it is drawn */
    bool dragging;
} explorer_panel;

void explorer_panel_follow(explorer_panel *panel, const experiment *of);
void explorer_panel_draw(explorer_panel *panel, const experiment *of, const stage *on, box area);
/* Says whether the event was the explorer's. */
bool explorer_panel_pointer(explorer_panel *panel, experiment *of, lab_pointer_kind kind, lab_button button, point at);

static inline bool explorer_panel_is_busy(const explorer_panel *panel) {
    return panel->area.width > 0 && explorer_is_busy(panel->map);
}

static inline bool explorer_is_offered(const experiment *of, const stage *on) {
    return !on->coarse && explorer_suits(of->scene);
}
