/* One trajectory and what the lab remembers of it. Samples are taken at times that the trajectory itself decides, so
 * the trail and the plots are the same whatever the frame rate. */
#pragma once

#include "lab/core/history.h"
#include "lab/core/poincare.h"
#include "lab/core/system.h"
#include "lab/core/waveform.h"

#define MOST_TRAILS 4

/* All zero is no trajectory. */
struct trajectory {
    const lab_system *system;
    void *own; /* the system's */
    pnd_sim *sim;
    pnd_error failure; /* why it has stopped, unless the status is PND_OK */
    trail path, marks; /* of the tip; of events, such as impacts */
    history rows;
    waveform wave;
    poincare poincare;
    double size;                 /* m, of the scene */
    double memory;               /* s for which the trail is needed */
    double sampled, next_sample; /* s */
    double energy;               /* J, at the start or the latest change by hand */
    double counted_from;         /* s: when that was */
    int point_count;
    int traced[MOST_TRAILS], traced_count; /* the points that leave trails; the first is the tip */
    trail other_paths[MOST_TRAILS - 1];
    const int (*joins)[2]; /* pairs of points with a rod or a spring between; NULL if each is joined to the next */
    int join_count;
    double *state, *xy;              /* working space: a state, then an augmented one; points */
    double *kept_state, kept_energy; /* from before a drag */
};

/* `film` allows a far longer trail. After a failure there is nothing to free. */
pnd_status trajectory_start(trajectory *of, const lab_system *system, const pnd_scene *scene, law *outside, bool film,
                            pnd_error *error);
void trajectory_free(trajectory *of);

/* Call it after retuning or placing the sim. The section starts again, since it belongs to one energy and model. */
void trajectory_resume(trajectory *of);

/* Notes the present state, and puts it back after a drag that has been cancelled. */
void trajectory_keep(trajectory *of);
void trajectory_put_back(trajectory *of);

/* Advances by one step, not past t. Gives PND_BUSY, or a failure that it also keeps. */
pnd_status trajectory_step(trajectory *of, double t);

double trajectory_energy(const trajectory *of);
/* These give the working space: a copy of the present state; the points of any state, or of the present. */
double *trajectory_copy_state(const trajectory *of);
double *trajectory_points_of(const trajectory *of, double t, const double *state);
double *trajectory_points(const trajectory *of);

/* One of those points, which are pairs unless the system locates them in depth. */
static inline spatial trajectory_point(const trajectory *of, const double *points, int index) {
    return of->system->locate ? spatial_at(points, index) : (spatial){points[2 * index], points[2 * index + 1], 0};
}

/* Where one of the trails ends now. */
static inline spatial trajectory_head(const trajectory *of, int which) {
    return trajectory_point(of, trajectory_points(of), of->traced[which]);
}

static inline planar trajectory_tip(const trajectory *of) {
    spatial tip = trajectory_head(of, 0);
    return (planar){tip.x, tip.y};
}

void trajectory_clear_trails(trajectory *of);

static inline bool trajectory_moves(const trajectory *of) {
    return of->sim && of->failure.status == PND_OK;
}
