/* What the files of a mechanism's lab share. A part is a body, by its number. */
#pragma once

#include "lab/core/experiment.h"
#include "systems/mechanism/keys.h"
#include "systems/mechanism/parts.h"

#define MOST_POINTS (MAX_BODIES + 1)
#define MOST_JOINS 512
#define MOST_SLIDERS 160

typedef struct {
    bool shown, joined;
    bool fixed;    /* it stays where it is, whatever the pose */
    double weight; /* its mass over the heaviest one's */
} body_look;

/* A trajectory's private state. */
typedef struct {
    double xyz[3 * MOST_POINTS];
    body_look bodies[MOST_POINTS];
    int joins[MOST_JOINS][2]; /* the rods, the springs, and then a spoke of each wheel */
    int rod_count, first_wheel;
    bool foreseen;          /* by extent_foresee */
    double least_potential; /* J, of all that has been seen or foreseen */
} figure;

/* Where each body goes: a box, and a distance from one upright axis. That keeps the frame still as the camera circles.
 */
typedef struct {
    int count;
    spatial axis;
    struct {
        spatial low, high;
        double radius;
    } bodies[MOST_POINTS];
} extent;

/* What a slider's range is built on, and what the scene's text says of the key. */
typedef struct {
    key_id id;
    double usual; /* the value that it had when it was last out of range */
    double one;   /* the SI value of 1 in its unit */
    char unit[24], help[100];
} slider_note;

/* An experiment's private state. */
typedef struct {
    extent reach;
    double followed; /* s: the time up to which that has been kept up */
    double widening; /* of the frame, while a drag presses against its edge */
    slider_note notes[MOST_SLIDERS];
    int note_count;
    manuscript *noted; /* the text that the notes were read from */
} workbench;

static inline figure *figure_of(const trajectory *of) {
    return of->own;
}

static inline workbench *workbench_of(const experiment *of) {
    return of->own;
}

static inline const mechanism_parts *parts_of(const trajectory *of) {
    return mechanism_parts_of(sim_model(of->sim));
}

static inline bool spatial_is_finite(spatial at) {
    return isfinite(at.x + at.y + at.z);
}

/* figure.c */
void figure_lay_out(trajectory *of);
double *figure_locate(const trajectory *of, double t, const double *state);
double figure_radius(const trajectory *of, int body); /* m */
colour figure_colour(const trajectory *of, const stage *on, int body);
/* A place on a wheel's rim, so many rad round from the body there. */
spatial figure_rim(const trajectory *of, const double *xyz, int join, double angle);
colour figure_mark_near(const trajectory *of, const stage *on, const double *state);

/* A point that is fixed and joined to nothing, such as a magnet. */
static inline bool is_mark(const body_look *body) {
    return body->shown && body->fixed && !body->joined && body->weight == 0;
}

/* extent.c */
/* Runs ahead, to see where the bodies will go. */
void extent_foresee(experiment *of);
double extent_floor(const experiment *of); /* m, its height */
double extent_radius(const experiment *of);
viewpoint extent_camera(const experiment *of);
framing extent_frame(const experiment *of, const stage *on);

/* scenery.c */
/* The scale bar; or in depth, the floor and the shadows. */
void scenery_draw(const experiment *of, const stage *on);

/* bodies.c */
void bodies_draw(const experiment *of, const stage *on, double presence);
void bodies_draw_ghost(const trajectory *like, const stage *on, const double *xyz, int count, colour ink);
/* A body's radius as it is shown (pixels). */
float bodies_pixels(const trajectory *of, const stage *on, const double *xyz, int body);

/* reach.c */
int reach_pick(const experiment *of, const stage *on);
bool reach_press(experiment *of, stage *on, lab_button button);
void reach_drag(experiment *of, const stage *on);
void reach_drop(experiment *of, const stage *on);

/* sliders.c */
void sliders_tune(const experiment *of, key_id id, slider *range);
