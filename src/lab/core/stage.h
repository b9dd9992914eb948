/* The pane that shows the scene: how metres map to pixels there, and the strokes that all systems share. */
#pragma once

#include "draw/metrics.h"
#include "draw/palette.h"
#include "lab/core/camera.h"

/* A part of the world that must be in view (m). */
typedef struct {
    planar centre, half;
} framing;

#define NO_PART (-1)

typedef struct {
    point at, pressed_at;
    planar place, pressed_place; /* m, tidied */
    bool present;                /* over the stage, or dragging */
    bool moved;                  /* since the press, further than a click does */
    bool finger;
    int part;      /* held, or else under the pointer */
    planar offset; /* m, from the pointer to the part held */
} pointer_state;

typedef struct {
    shapes *list; /* NULL until it has been drawn */
    const theme *theme;
    colours_id colours;
    text_metrics metrics;
    bool coarse, film;
    bool moving;   /* this is one of a film's frames */
    float density; /* device pixels to a logical one */
    box area;
    viewpoint camera;
    planar centre; /* m, shown at the middle of the area */
    double scale;  /* pixels a metre */
    float pen;     /* pixels: a thin line, which grows with the pane */
    pointer_state pointer;
} stage;

/* Sets the area, centre, scale and pen so that all of `wanted` shows, in true proportions. */
void stage_frame(stage *on, box area, framing wanted);

/* The part of a box that lies on the stage, and at least a pixel. */
box stage_overlap(const stage *on, box area);
/* A panel beside the stage, less the gap that parts it from its neighbours. */
box stage_inset(const stage *on, box area);

point stage_point(const stage *on, planar at);
/* The same through the camera. */
static inline point stage_project(const stage *on, spatial at) {
    return stage_point(on, camera_project(&on->camera, at));
}

/* The place under a pixel. */
planar stage_place(const stage *on, point at);
/* The same, kept inside the pane and rounded to the fewest decimals that still tell pixels apart. */
planar stage_tidy_place(const stage *on, point at);
double stage_tidy_length(const stage *on, double metres);
/* How near the pointer must come to take hold of something (m). */
double stage_reach(const stage *on);
/* How far it may stray in a click (pixels). */
static inline float stage_click_slop(const stage *on) {
    return on->coarse ? 1 : on->pointer.finger ? 10 : 4;
}

/* The scene's colour scheme at a share from 0 to 1. */
colour stage_colour(const stage *on, double share);

void stage_line(const stage *on, planar from, planar to, float thickness, colour ink, unsigned flags);
void stage_arrow(const stage *on, point from, point to, colour ink);
/* A shaded disc. */
void stage_bob(const stage *on, point centre, float radius, colour ink);
/* A ghost's, round a bob of this radius, so that it still shows where the two agree. */
void stage_ghost_bob(const stage *on, point centre, float radius, colour ink);
/* The ring round something that the pointer holds or could hold. */
void stage_handle(const stage *on, point centre, float radius);

/* A bar at the bottom left whose length is a round number of metres. Pictures and films have none. */
void stage_scale_bar(const stage *on);

/* The largest power of ten that is not above `value`, which must be positive and finite. */
double power_of_ten_below(double value);
/* The nearest multiple of such a power, with the bits that its decimal form reads as. */
double round_to_power(double value, double power);
/* The smallest of 1, 2 or 5 times a power of ten that is not below `value`. */
double round_step_above(double value);

static inline double clamp(double value, double low, double high) {
    return value > high ? high : value > low ? value : low;
}

static inline planar planar_at(const double *xy, int index) {
    return (planar){xy[2 * index], xy[2 * index + 1]};
}

static inline double planar_distance(planar a, planar b) {
    return planar_length(planar_minus(a, b));
}

double distance_to_edge(planar p, planar a, planar b);
