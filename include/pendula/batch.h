/* Many copies of a scene that are stepped together, each with its own state, its own u and its own values of keys. They
 * run on the vector kernels, and on threads that last as long as the batch. A copy agrees with a sim to the solver's
 * tolerance, and does not depend on the threads. */
#ifndef PENDULA_BATCH_H
#define PENDULA_BATCH_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pnd_batch pnd_batch;

/* Starts `count` copies at t = 0, all at the scene's start. The scene is copied. Its law and its ensemble keys are
 * ignored. The one option is "threads", which is every core by default. */
PND_API pnd_status pnd_batch_create(const pnd_scene *scene, size_t count, const pnd_options *options, pnd_batch **batch,
                                    pnd_error *error);
PND_API void pnd_batch_free(pnd_batch *batch);

/* The copies, the numbers in each one's state, and the time (s) that they share. */
PND_API size_t pnd_batch_count(const pnd_batch *batch);
PND_API size_t pnd_batch_state_size(const pnd_batch *batch);
PND_API double pnd_batch_time(const pnd_batch *batch);

/* Read and set the states of `count` copies from `first`, one after another, each as pnd_sim_state gives it. If one is
 * refused, nothing changes. */
PND_API pnd_status pnd_batch_states(const pnd_batch *batch, size_t first, size_t count, double *states,
                                    pnd_error *error);
PND_API pnd_status pnd_batch_set_states(pnd_batch *batch, size_t first, size_t count, const double *states,
                                        pnd_error *error);

/* Sets the clock to t (s) and the states of all the copies, so that what follows does not depend on the past. */
PND_API pnd_status pnd_batch_restart(pnd_batch *batch, double t, const double *states, pnd_error *error);

/* Gives each copy its own value of a numeric key, in SI units: ("chain.mass.2", masses). The states are kept, but a key
 * of the start, such as "chain.angle.1", sets that part of them. If a value is refused, nothing changes. */
PND_API pnd_status pnd_batch_set(pnd_batch *batch, const char *key, const double *values, pnd_error *error);

/* As pnd_sim_step, with one u for each copy, or NULL for zeros. A failure names the first copy that failed. It leaves
 * the copies at different times, so the batch refuses to step until all their states have been set in one call. */
PND_API pnd_status pnd_batch_step(pnd_batch *batch, const double *u, double dt, pnd_error *error);
/* A long step asks this function whether to go on, with a fraction of 0. If it gives 0, the step fails. It must not use
 * the batch. */
PND_API pnd_status pnd_batch_progress(pnd_batch *batch, pnd_progress *progress, void *user, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
