/* The sweep beside the scene: its curve grows a slice of work at a time, and a click on it sets the key. */
#pragma once

#include "draw/plot.h"
#include "lab/core/sweep_setup.h"

/* Start from {0}. */
typedef struct {
    sweep *work;           /* NULL until it is wanted */
    sweep_request request; /* its scene is not kept */
    pnd_scene *asked;      /* the scene that it is of, with the key at its first value */
    bool busy;
    pnd_error refusal; /* why there is no curve, unless the status is PND_OK */

    bool drawn; /* in the last frame */
    box area;   /* of the data; of no width unless there is a curve to click on */
    axis along;
    bool pressed, hovered;
    point pointer;
} sweep_panel;

/* Call it after any change of the scene. The curve stays unless the change bears on it. */
void sweep_panel_follow(sweep_panel *panel, const experiment *of);
void sweep_panel_free(sweep_panel *panel);
/* Does a slice of the work, and says whether there is more. */
bool sweep_panel_work(sweep_panel *panel, long budget);
/* Says whether the event was the panel's alone. */
bool sweep_panel_pointer(sweep_panel *panel, experiment *of, lab_pointer_kind kind, lab_button button, point at);
/* The round value of the key that a click there would set. */
double sweep_panel_value_at(const sweep_panel *panel, const experiment *of, point at);

/* sweep_draw.c */
void sweep_panel_draw(void *own, const experiment *of, const stage *on, box area);
