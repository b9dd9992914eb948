/* The explorer: a pane in which a map of the starts fills in from coarse to fine, and pans and zooms.
 * Its axes are the first two coordinates, or the only one and its rate. It has no clock: whoever owns it
 * calls explorer_work for as long as a frame can spare. Every other call returns at once. Positions are in the
 * logical pixels of the list of shapes. */
#pragma once

#include "draw/metrics.h"
#include "scene/scene.h"

typedef struct explorer explorer;

/* Whether a scene has a map to show: a smooth system of a few coordinates, with no control law. */
bool explorer_suits(const pnd_scene *scene);
#define EXPLORER_NEEDS "a pendulum or a mechanism of a few coordinates, with no control law"

/* NULL when out of memory. The pane is empty until it has a scene and a place. */
explorer *explorer_create(int threads);
void explorer_free(explorer *pane);

/* Copies the scene, and puts the marker on its start. The picture starts again only if the motion changes: not for
 * the keys on the axes, nor for view or ensemble keys. A scene that does not suit gives PND_UNSUPPORTED. */
pnd_status explorer_set_scene(explorer *pane, const pnd_scene *scene, pnd_error *error);

/* In a map of basins: the state at one of the resting places, or NULL past the last; and a colour for its basin. */
const double *explorer_rest(const explorer *pane, int index);
void explorer_colour_rest(explorer *pane, int index, colour ink);

/* The font of its labels, from the next time that it is placed. */
void explorer_set_font(explorer *pane, text_metrics font);
/* The pane's place, with its axes and legend, and the device pixels in a logical one. Cheap if nothing changed. */
void explorer_place(explorer *pane, box area, float density);

/* Whether there is work left, and one slice of it: a few milliseconds on every thread. */
bool explorer_is_busy(const explorer *pane);
void explorer_work(explorer *pane);
/* Or the work is lent, a share at a time, and taken back in any order: see explorer_work.h. */
struct explorer_share;
bool explorer_lend(explorer *pane, struct explorer_share *share);
void explorer_take(explorer *pane, const struct explorer_share *share);

/* A press counts, and gives true, inside the picture. Moving then pans. A release gives true if it ends a click
 * rather than a drag: the marker has moved there, and explorer_apply passes it on. */
bool explorer_press(explorer *pane, point at);
void explorer_move(explorer *pane, point at);
bool explorer_release(explorer *pane, point at);

/* Sets the two keys on the axes to the marker's values. */
pnd_status explorer_apply(const explorer *pane, pnd_scene *scene, pnd_error *error);

/* Magnifies by `factor` (below 1 zooms out) about a point. One outside the picture stands for the marker, or for the
 * centre if the marker is out of view. */
void explorer_zoom(explorer *pane, point about, double factor);
/* Moves the picture by (dx, dy), as a drag would. */
void explorer_pan(explorer *pane, float dx, float dy);
/* Back to the whole fractal. */
void explorer_home(explorer *pane);

/* Adds the picture, axes, legend, marker and a line on zoom, precision and progress. The images in the list belong
 * to the pane, and hold until the next call on it. */
void explorer_draw(explorer *pane, theme_id look, shapes *list);
