/* A trail for each copy of a small ensemble. */
#pragma once

#include "lab/core/trajectory.h"
#include "sim/ensemble.h"

#define MOST_COPY_TRAILS 40

/* All zero is none. */
typedef struct {
    trail *paths;
    spatial *tips; /* where each was last sampled */
    int count;
    double sampled, next_sample; /* s */
} copy_trails;

/* A copy's points, in the working space of the trajectory that the copies are like. */
const double *copy_points(ensemble *copies, const trajectory *like, int copy);
/* The one of them that leaves a trail. */
spatial copy_tip(ensemble *copies, const trajectory *like, int copy);

/* Begins them afresh. Too many copies, or too little memory, give none. */
void copy_trails_start(copy_trails *of, ensemble *copies, const trajectory *like);
void copy_trails_free(copy_trails *of);

/* As ensemble_advance_within, with a stop wherever the trails need a point. */
pnd_status copy_trails_advance(copy_trails *of, ensemble *copies, const trajectory *like, double t, long *budget,
                               pnd_error *error);
