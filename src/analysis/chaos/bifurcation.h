/* An orbit diagram: for each value of one key, where the motion settles on a section. Every value is run from the
 * scene's own start, so the result does not depend on the threads. */
#pragma once

#include "analysis/chaos/section.h"

#define BIFURCATION_MAX_VALUES 10000
#define BIFURCATION_MAX_POINTS 2000 /* for each value; its run ends there */

typedef struct {
    key_ref key;
    double low, high;
    int count; /* values, evenly spaced from low to high */
    section_rule rule;
    int column;        /* of the section */
    double skip, time; /* s to settle, and then to record; NaN for a number of drive periods or seconds that suits */
    int threads;
    law *outside; /* as for sim_create; it forces one thread */
    const watcher *watcher;
    bool alone; /* leave the vector lanes out, which changes no bit */
} bifurcation_request;

typedef struct {
    double value; /* of the key */
    int count;
    double *points;
} bifurcation_slice;

typedef struct {
    bifurcation_slice *slices;
    int count;
    int failures;      /* values whose scene is impossible or whose run fails; they have no points */
    pnd_error failure; /* that of the first */
} bifurcation;

/* Fails if every value does, or a law does. Free the diagram whatever the result. */
pnd_status bifurcation_find(const pnd_scene *scene, const bifurcation_request *request, bifurcation *diagram,
                            pnd_error *error);
void bifurcation_free(bifurcation *diagram);
