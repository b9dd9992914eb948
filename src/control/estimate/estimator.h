/* The whole state, for a built-in law whose sensors read only part of it. */
#pragma once

#include "control/estimate/sensors.h"

typedef struct estimator estimator;

/* Refuses sensors that cannot reveal the state near the goal, and names what they miss. */
pnd_status estimator_create(const pnd_scene *scene, const sensor_set *sensors, estimator **made, pnd_error *error);
/* NULL when out of memory. */
estimator *estimator_clone(const estimator *self);
void estimator_free(estimator *self); /* NULL is fine */

/* Goes on from another's estimate, as after a change of keys. */
void estimator_inherit(estimator *self, const estimator *before);

bool estimator_has_read(const estimator *self);

/* Replaces a reading at time t with the estimate. `u` has acted since the last one. */
void estimator_update(estimator *self, double t, double u, double *reading);
