/* The measures that a map can show, and working one out at any points in the plane of two keys. */
#pragma once

#include "analysis/measure/balance.h"

typedef struct {
    double x, y; /* in the keys' SI units */
} map_point;

typedef struct map_measure map_measure;

typedef struct {
    const pnd_scene *scene;
    key_ref x, y;
    const map_measure *measure;
    int link;    /* the angle to watch for a flip, from 0, or FLIP_ANY_ANGLE */
    double time; /* s */
    bool draft;  /* single precision, or its accuracy, will do */
} map_question;

/* One thread's working space. */
typedef struct {
    map_question question;
    pnd_scene *base;  /* the question's scene, with lists that give way to its size key */
    pnd_scene *pixel; /* the scene at the point last asked for */
    balance_judge judge;
    int x_variable, y_variable; /* where the axes are in a state, or -1 */
    long work;                  /* of single runs since the last report, in steps of one link */
} map_sampler;

struct map_measure {
    const char *name;
    const char *label, *unit;                             /* for a legend */
    enum { MAP_TIMES, MAP_NUMBERS, MAP_VERDICTS } values; /* times above zero or inf; any numbers; 0 or 1 */
    int usual_side;                                       /* pixels: what takes some seconds */
    /* Refuses a question that no pixel could answer. May be NULL. */
    pnd_status (*check)(const map_question *question, pnd_error *error);
    /* Measures sampler->pixel. */
    pnd_status (*one)(map_sampler *sampler, const watcher *progress, double *value, pnd_error *error);
    /* As map_sample, on the vector kernel, for scenes with no law. It leaves FLIP_DECLINED where `one` is needed. May
     * be NULL. */
    pnd_status (*many)(map_sampler *sampler, const map_point *points, size_t count, const watcher *progress,
                       double *values, pnd_error *error);
};

extern const map_measure map_flip, map_lyapunov, map_balanced;

/* How many angles a scene's state has, or -1 if it does not compile, which an axis may mend. */
int scene_angle_count(const pnd_scene *scene);

/* The one that suits a scene: balanced under a law, flip if it has angles, else lyapunov. */
const map_measure *map_usual_measure(const pnd_scene *scene);

/* Sets the question's measure and link from a name: "flip", "flip2", "lyapunov" or "balanced". */
pnd_status map_choose_measure(map_question *question, const char *name, pnd_error *error);

pnd_status map_check_question(const map_question *question, pnd_error *error);

/* Appends all that the answers depend on, but for the contents of a controller file: equal texts mean equal values. */
void map_describe(const map_question *question, text *out);

/* Whether an axis sets item `item` of a key, which is 0 for a key that is no list. */
bool map_varies(const map_question *question, key_id id, int item);
/* That item's value, for a numeric key or a choice. */
double map_scene_value(const pnd_scene *scene, key_id id, int item);

/* Whether an axis is the key that sets the size of the state. */
bool map_varies_size(const map_question *question);

static inline bool map_uses_kernel(const map_question *question) {
    return question->measure->many && system_of(question->scene)->flip_times && !law_has(question->scene, LAW_ACTS);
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

/* Measures one point without the vector kernel, and fails where map_sample gives NaN. This finds out why. */
pnd_status map_sample_one(map_sampler *sampler, map_point at, const watcher *progress, double *value, pnd_error *error);

/* Makes sampler->pixel the checked scene at a point. */
pnd_status map_sampler_visit(map_sampler *sampler, map_point at, pnd_error *error);
