/* What the explorer's files share. */
#pragma once

#include "draw/map_look.h"
#include "lab/instruments/explorer.h"
#include "lab/instruments/explorer_work.h"
#include "numeric/elementary.h"

struct explorer {
    pnd_scene *scene; /* NULL until there is one */
    map_question question;
    text description; /* of the question as first asked, to notice a change */
    survey plan;      /* its model is NULL if the system has a map of its own */
    colour rest_inks[MOST_RESTS];
    map_point home, reach; /* the middle of the picture at zoom 1, and half its sides */
    map_point marker;
    worker_pool *pool;
    bool failed; /* for lack of memory; it rests until the next change */

    box outer, area;
    text_metrics font;
    bool has_scale; /* of colours, beside the picture */
    double zoom;
    raster_frame frame; /* the raster follows it when next needed, since many events may come in one frame */
    bool moved;
    raster picture;

    colours_id colours;
    palette_table palette;
    uint8_t *rgba;
    bool stale; /* rgba is behind the raster */
    int lowest_shade;

    bool pressed, dragged;
    point grip;
    double owed_x, owed_y; /* parts of a pixel by which the picture has yet to move */
};

/* Brings the raster to the present frame. False if there is no raster to use. */
bool explorer_settle(explorer *pane);

/* Single precision cannot tell starts apart for long once they are closer than this (rad). */
static inline bool explorer_wants_draft(const explorer *pane) {
    return pane->frame.x_step >= 1e-4 * (pane->reach.x / PI);
}
