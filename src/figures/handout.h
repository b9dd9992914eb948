/* A user's own words, limits and scales for any figure, and other curves laid over it. A figure is drawn twice: once
 * unseen, which notes its curves, and then with all of this applied.
 *
 *     handout_survey(&choices, &sheet, "double");   …draw…
 *     handout_survey(&choices, &sheet, "rk4");      …draw the same figure of another scene…
 *     handout_add_table(&choices, "measured.csv", error);
 *     handout_apply(&choices, &sheet);              …draw…
 *     status = handout_close(&choices, status, error);
 */
#pragma once

#include "draw/trace.h"
#include "figures/figure.h"

#define HANDOUT_PANELS 8
#define HANDOUT_KEYS 24
#define HANDOUT_NAME_SIZE 96

typedef struct {
    const char *label;  /* in place of the name and unit, or NULL */
    const char *limits; /* LO:HI, of which either may be left out; or NULL */
    bool logarithmic;
} axis_choice;

/* What the figure itself gave an axis. */
typedef struct {
    char name[HANDOUT_NAME_SIZE], unit[HANDOUT_NAME_SIZE];
    char column[HANDOUT_NAME_SIZE]; /* its heading in Pendula's own table */
    axis_kind kind;
} axis_facts;

typedef struct {
    int source; /* 0 for the figure's own, and then each overlay */
    int panel;
    char name[HANDOUT_NAME_SIZE]; /* in the legend of its own figure, or "" */
    colour ink;
    bool dots;
    float size;
    trace points; /* with NaN for a gap */
} handout_curve;

/* Start from {0}, and fill in the first part. */
typedef struct {
    figure_editor editor; /* private */
    const char *title;    /* or NULL; also leaves out the note under it */
    axis_choice x, y[HANDOUT_PANELS];

    /* The rest is private. */
    axis_facts x_facts, y_facts[HANDOUT_PANELS];
    char sources[HANDOUT_KEYS][HANDOUT_NAME_SIZE];
    int source_count, panel;
    handout_curve *curves;
    int curve_count;
    plot_key keys[HANDOUT_KEYS];
    char key_names[HANDOUT_KEYS][2 * HANDOUT_NAME_SIZE];
    int first_overlay_key, key_count;
    pnd_error failure;
} handout;

/* Refuses limits that are not written as such. */
pnd_status handout_check(const handout *self, pnd_error *error);

/* The first survey is of the figure itself. `name` is for the legend. */
void handout_survey(handout *self, figure *sheet, const char *name);
void handout_apply(handout *self, figure *sheet);
/* Returns `status`, or else the first failure while drawing. */
pnd_status handout_close(handout *self, pnd_status status, pnd_error *error);

/* Lays a table's columns over the figure, matched to its axes by name or else by order. */
pnd_status handout_add_table(handout *self, const char *path, pnd_error *error);

/* For that: begins another overlay, and a curve of it. The curve is NULL when out of memory. */
void handout_add_source(handout *self, const char *name);
handout_curve *handout_add_curve(handout *self, int panel, const char *name);
