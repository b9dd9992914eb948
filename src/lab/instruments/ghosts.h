/* Bodies drawn in outline beside the real one: a law's plan and its estimate, another method's trajectory, and a
 * recording. */
#pragma once

#include "lab/core/trial.h"

#define ESTIMATE_COLOUR 3 /* among the theme's colours */

/* A recording that is played back. Start from {0}. */
typedef struct {
    double *times;        /* s, from 0; followed by the angles */
    const double *angles; /* rad: `width` for each time */
    int count, width;
} replay;

/* As lab_show_recording. */
pnd_status replay_load(replay *to, const double *times, const double *angles, int count, int width, pnd_error *error);
void replay_free(replay *recorded);

void ghosts_draw(const trial *of, const replay *recorded, const stage *on);
