/* What is measured of a state, and how well: control.sensors, control.noise and control.resolution. */
#pragma once

#include "numeric/random.h"
#include "system/model.h"

typedef struct {
    int variable;
    double noise, resolution; /* in the variable's unit */
} sensor;

typedef struct {
    int count, state_size;
    bool ideal; /* every variable is read exactly */
    sensor each[];
} sensor_set;

/* Release the set with free(). */
pnd_status sensors_create(const pnd_scene *scene, int state_size, sensor_set **made, pnd_error *error);
/* NULL when out of memory. */
sensor_set *sensors_clone(const sensor_set *sensors);

static inline bool sensors_are_complete(const sensor_set *sensors) {
    return sensors->count == sensors->state_size;
}

/* Rounding adds an error that is uniform over one step. */
static inline double sensor_variance(const sensor *of) {
    return of->noise * of->noise + of->resolution * of->resolution / 12;
}

/* Writes a whole state, with NaN for what has no sensor. */
void sensors_read(const sensor_set *sensors, const double *state, random_stream *random, double *reading);
