/* Where a point has been, in bounded memory. Points that lie on a straight run are left out as they come. */
#pragma once

#include "lab/core/glow.h"
#include "lab/core/stage.h"

#define TRAIL_LIVE_POINTS 32768
#define TRAIL_FILM_POINTS 1048576

typedef struct __attribute__((packed, aligned(4))) {
    double t;      /* s */
    float x, y, z; /* m */
} trail_sample;

/* Start from {0} with `most` set. A full trail drops its oldest points, unless it must stay `whole`: then it is drawn
 * through fewer of them. */
typedef struct {
    trail_sample *points;
    int count, most;
    bool whole;
    int thinnings;  /* each doubles the tolerance */
    double strayed; /* m: how far the last stretch may lie from the points that it stands for */
} trail;

/* `size` (m) is that of the scene. With 0, every point is kept, as for a list of marks. */
void trail_add(trail *path, double t, planar at, double size);
void trail_add_in_depth(trail *path, double t, spatial at, double size);
/* Allows the points before time t to be dropped. */
void trail_forget(trail *path, double t);
void trail_clear(trail *path);
void trail_free(trail *path);

/* A trail that stays, added up as light. A film keeps it from frame to frame and adds what is new. Start from {0}. */
typedef struct {
    glow image;
    stage on;            /* as it was when the image was begun */
    double span;         /* s of trail then */
    double cover;        /* how many times over the trail covered its ground then */
    bool as_light;       /* or else it looks like strokes */
    int reached;         /* the last point on the image */
    double reached_time; /* s */
    int64_t lines;       /* added so far, as a measure of the work */
} trail_exposure;

typedef struct {
    double now;               /* s */
    double fade;              /* s for a point to vanish; 0 if it stays */
    spatial head;             /* where the trail ends */
    colour ink;               /* of marks or a trail; 0 for the colour scheme */
    trail_exposure *exposure; /* working space for a trail that stays */
} trail_look;

void trail_draw(const trail *path, const stage *on, trail_look look);
/* Draws the points alone, as dots. */
void trail_draw_marks(const trail *path, const stage *on, trail_look look);
