/* Working out a measure at any points in the plane of two keys. */
#pragma once

#include "analysis/measure/measures.h"

typedef struct {
    double x, y; /* in the keys' SI units */
} map_point;

typedef struct {
    const pnd_scene *scene;
    key_ref x, y;
    const map_measure *measure;
    int link;                      /* the angle to watch for a flip, from 0, or FLIP_ANY_ANGLE */
    double time;                   /* s */
    bool draft;                    /* single precision, or its accuracy, will do */
    double skip;                   /* s before that time */
    char of[2 * COLUMN_NAME_SIZE]; /* the column, for a measure of one; "" for the first coordinate */
    const char *unit;              /* of the values, once the question is checked */
} map_question;

/* One thread's working space. */
typedef struct {
    map_question question;
    pnd_scene *base;  /* the question's scene, with lists that give way to its size key */
    pnd_scene *pixel; /* the scene at the point last asked for */
    measurement taking;
    int x_variable, y_variable; /* where the axes are in a state, or -1 */
} map_sampler;

/* The one that suits a scene: balanced under a law, flip if it has angles, else lyapunov. */
const map_measure *map_usual_measure(const pnd_scene *scene);

/* Sets the question's measure and link from a name, as measure_find reads it. */
pnd_status map_choose_measure(map_question *question, const char *name, pnd_error *error);

/* With `resized`, the other axis is the size key, and may bring an item that the scene lacks. */
pnd_status map_check_axis(const pnd_scene *scene, key_ref key, bool resized, pnd_error *error);
pnd_status map_check_question(map_question *question, pnd_error *error);

/* Appends all that the answers depend on, but for the contents of a controller file: equal texts mean equal values. */
void map_describe(const map_question *question, text *out);

/* Whether an axis sets item `item` of a key, which is 0 for a key that is no list. */
bool map_varies(const map_question *question, key_id id, int item);
/* That item's value, for a numeric key or a choice. */
double map_scene_value(const pnd_scene *scene, key_id id, int item);

/* Whether an axis is the key that sets the size of the state. */
bool map_varies_size(const map_question *question);

/* Whether the system has a kernel for flips that takes the question. Its rounding depends on the processor. */
static inline bool map_uses_kernel(const map_question *question) {
    return question->measure == &map_flip && question->skip == 0 && system_of(question->scene)->flip_times &&
           !law_has(question->scene, LAW_ACTS) && !disturbance_of(question->scene).acts &&
           !disturbance_has_key(question->x.id) && !disturbance_has_key(question->y.id);
}

/* The size key is set before any other key, and a whole list before one of its items. */
bool map_sets_x_first(const map_question *question);

/* The value that a key takes at a place on an axis: the nearest whole number, halves down, if it must be whole. */
double map_key_value(key_ref key, double place);

/* Copies the scene. `outside` is as for sim_create. Close the sampler whatever the result. */
pnd_status map_sampler_open(map_sampler *sampler, const map_question *question, law *outside, pnd_error *error);
void map_sampler_close(map_sampler *sampler);

/* Writes a value a point, NaN where the scene is impossible or the run fails. Each depends on its own point alone.
 * Fails only when cancelled or out of memory. */
pnd_status map_sample(map_sampler *sampler, const map_point *points, size_t count, const watcher *progress,
                      double *values, pnd_error *error);

/* The same on that kernel. It leaves FLIP_DECLINED where a point must be run by itself. */
pnd_status map_sample_flips(map_sampler *sampler, const map_point *points, size_t count, const watcher *progress,
                            double *values, pnd_error *error);

/* Measures one point without the vector kernel, and fails where map_sample gives NaN. This finds out why. */
pnd_status map_sample_one(map_sampler *sampler, map_point at, const watcher *progress, double *value, pnd_error *error);

/* Makes sampler->pixel the checked scene at a point. */
pnd_status map_sampler_visit(map_sampler *sampler, map_point at, pnd_error *error);
