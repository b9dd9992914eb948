/* How a system runs many copies at once. Copies are held in groups that share nothing, one copy to each lane of a
 * vector, so separate threads may work on separate groups. */
#pragma once

#include "base/watcher.h"
#include "numeric/instruction_set.h"
#include "system/model.h"

typedef struct {
    int count;
    system_model *const *models; /* one for each copy, or one for all. They outlive the lanes */
    int model_count;
    void (*start)(void *context, int copy, double *state); /* where each will be placed */
    void *context;
    bool forced; /* u may differ from zero, and copies may be placed again */
    bool draft;  /* single precision will do */
    instruction_set instructions;
    int threads;
    bool starting;   /* the states are from the scene's keys, so an impulse at t = 0 has yet to act on them */
    bool held;       /* and forced: every goal's limit is its time, and no points are asked for */
    bool own_clocks; /* and held: copies stand at different times, so a group has one, or has plain states */
} lane_request;

typedef struct lane_ops lane_ops;

/* A system's own struct begins with this one. */
typedef struct {
    const lane_ops *ops;
    int width; /* copies in a group */
} lane_store;

/* Where a group is to go. */
typedef struct {
    double t;        /* s, at which it is then read */
    double limit;    /* s, no earlier than t: a step ends there, so that u can change */
    const double *u; /* one for each of its lanes; NULL for zeros */
    long steps;      /* that it may take; counted down */
    int failed;      /* gets the copy that failed */
} lane_goal;

struct lane_ops {
    /* Leaves `made` NULL if these models cannot share a kernel. Otherwise destroy it whatever the result. */
    pnd_status (*create)(const lane_request *request, lane_store **made, pnd_error *error);
    void (*destroy)(lane_store *self);
    pnd_status (*place)(lane_store *self, int copy, double t, const double *state, pnd_error *error);
    /* Gives PND_BUSY if the steps run out first. `worker` is below the request's threads. */
    pnd_status (*advance)(lane_store *self, int group, int worker, lane_goal *goal, pnd_error *error);
    /* A copy's state, and the system's points for a run of copies, at the time t that their groups have reached. */
    void (*read)(lane_store *self, int copy, double t, double *state);
    void (*points)(lane_store *self, int first, int count, double t, double *points);
    /* Only a store of plain states, whose motion does not depend on the time, has these. They take every copy. */
    void (*place_all)(lane_store *self, double t, const double *states);
    void (*read_all)(lane_store *self, double *states);
};

#define FLIP_ANY_ANGLE (-1)
#define FLIP_DECLINED (-1.0) /* in place of a time: the start must be run by itself */

/* When an angle first reaches the top, for many starts. Each is asked for once, in order, through one of the two
 * functions, and may be impossible. */
typedef struct {
    size_t count;
    const pnd_scene *scene; /* of all the starts, if `vary` is given; it must compile */
    bool (*vary)(void *context, size_t index, double *state);  /* changes the state of the start before */
    const pnd_scene *(*scene_at)(void *context, size_t index); /* else each has a scene, or NULL */
    void *context;
    double time; /* s */
    int angle;   /* the one to watch, from 0, or FLIP_ANY_ANGLE */
    bool draft;
    const watcher *watcher; /* may be NULL */
} flip_request;
