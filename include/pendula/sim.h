/* One trajectory of a scene. */
#ifndef PENDULA_SIM_H
#define PENDULA_SIM_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pnd_sim pnd_sim;

/* Starts a trajectory at t = 0. The scene is copied. Ensemble keys are ignored. */
PND_API pnd_status pnd_sim_create(const pnd_scene *scene, pnd_sim **sim, pnd_error *error);
PND_API void pnd_sim_free(pnd_sim *sim);

/* Moves forward to time t (s). The trajectory does not depend on which times are asked for. */
PND_API pnd_status pnd_sim_advance(pnd_sim *sim, double t, pnd_error *error);

/* The columns of `pendula run`: "t", "angle1"… `pnd_sim_column` gives a name's index, or -1. */
PND_API int pnd_sim_column_count(const pnd_sim *sim);
PND_API const char *pnd_sim_column_name(const pnd_sim *sim, int index);
PND_API int pnd_sim_column(const pnd_sim *sim, const char *name);

/* Every column at the present time. The array belongs to the sim and holds until the next call on it. A law
 * first gives its u when the sim is advanced, even to 0. */
PND_API const double *pnd_sim_row(pnd_sim *sim);

/* Puts a function in place of control.law. It is called every control.period, and control.limit, delay and noise act
 * on it. Call it before the first pnd_sim_advance, and before reading the columns: it adds "u". */
PND_API pnd_status pnd_sim_control(pnd_sim *sim, pnd_controller *controller, void *user, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
