/* Copies of a scene inside its control loop, with the caller as the law of each: what a learning agent faces. The
 * caller reads what the sensors give, and answers with a u, which is limited and delayed. Each copy has its own clock
 * and its own noise, and begins again whenever it is told to. None depends on the others or on the threads. */
#ifndef PENDULA_PLANTS_H
#define PENDULA_PLANTS_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pnd_plants pnd_plants;

/* Starts `count` copies at the scene's start, with noise from control.seed, control.seed + 1… The scene is copied, and
 * its law and ensemble keys are ignored. The one option is "threads", which is every core by default. */
PND_API pnd_status pnd_plants_create(const pnd_scene *scene, size_t count, const pnd_options *options,
                                     pnd_plants **plants, pnd_error *error);
PND_API void pnd_plants_free(pnd_plants *plants);

/* For each variable of a state: "state", its name; "start"; "goal"; "scale", a typical size; and 1 or 0 in "periodic",
 * for an angle, and in "is_rate". Then "input_scale", a u that matters about as much as the plant's own forces; "cart",
 * whether the state begins with one; "track" (m); "columns", the names of a row; and "memory", the numbers saved for a
 * copy. */
PND_API pnd_status pnd_plants_describe(const pnd_plants *plants, pnd_result **result, pnd_error *error);

/* Begins one copy again at t = 0, with no u on its way, and with the noise that control.seed = `seed` gives. A refused
 * state changes nothing. */
PND_API pnd_status pnd_plants_restart(pnd_plants *plants, size_t copy, const double *state, int seed, pnd_error *error);

/* Answers each copy's present reading with its u, and moves on by control.period to the next. A failure names the first
 * copy that failed, and there are no more steps until every copy has been restarted or restored. */
PND_API pnd_status pnd_plants_step(pnd_plants *plants, const double *u, pnd_error *error);

/* Writes every copy's true state and its reading, each as long as a state. A reading is NaN where there is no sensor.
 * Either array may be NULL. */
PND_API pnd_status pnd_plants_read(const pnd_plants *plants, double *states, double *readings, pnd_error *error);

/* Writes one copy's time and its other columns. */
PND_API pnd_status pnd_plants_row(pnd_plants *plants, size_t copy, double *row, pnd_error *error);

/* All that the copies remember, as "memory" numbers each. Restored into plants of the same scene and count, they go on
 * to the bit as these would. Numbers that cannot have been saved are refused, and nothing changes. */
PND_API pnd_status pnd_plants_save(const pnd_plants *plants, double *memory, pnd_error *error);
PND_API pnd_status pnd_plants_restore(pnd_plants *plants, const double *memory, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
