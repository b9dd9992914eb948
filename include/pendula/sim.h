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

/* Moves forward by dt (s) with u held from now until then: a force on a cart, or a torque at control.joint. It acts as
 * given, in place of any law, so control.limit, delay and noise do not touch it. A ball takes only a u of 0. Equal
 * steps keep to the multiples of dt, so a hundred of 0.01 end on 1. */
PND_API pnd_status pnd_sim_step(pnd_sim *sim, double u, double dt, pnd_error *error);

/* The present time (s), or NaN for NULL. */
PND_API double pnd_sim_time(const pnd_sim *sim);
/* Sets the clock and keeps the state. A sim under a law refuses, since the law remembers its past. */
PND_API pnd_status pnd_sim_set_time(pnd_sim *sim, double t, pnd_error *error);

/* The state: cart_x and cart_v if there is a cart, then angle1, rate1, angle2, rate2…; or x, y, vx, vy for a ball. The
 * array belongs to the sim and holds until the next call on it. Each variable's name is that of a column. */
PND_API size_t pnd_sim_state_size(const pnd_sim *sim);
PND_API const char *pnd_sim_state_name(const pnd_sim *sim, size_t index);
PND_API const double *pnd_sim_state(pnd_sim *sim);

/* Replaces the state at the present time. `size` must be that of a state. A refused one changes nothing. */
PND_API pnd_status pnd_sim_set_state(pnd_sim *sim, const double *state, size_t size, pnd_error *error);

/* Makes an independent sim that goes on exactly as this one would, with its law's memory and its noise. A controller
 * function is shared. */
PND_API pnd_status pnd_sim_clone(const pnd_sim *sim, pnd_sim **clone, pnd_error *error);

/* The columns of `pendula run`: "t", "angle1"… `pnd_sim_column` gives a name's index, or -1. */
PND_API int pnd_sim_column_count(const pnd_sim *sim);
PND_API const char *pnd_sim_column_name(const pnd_sim *sim, int index);
PND_API int pnd_sim_column(const pnd_sim *sim, const char *name);

/* Every column at the present time. The array belongs to the sim and holds until the next call on it. A law
 * first gives its u when the sim is advanced, even to 0. */
PND_API const double *pnd_sim_row(pnd_sim *sim);

/* Puts a function in place of control.law. It is called every control.period, and control.limit, delay and noise act
 * on it. Call it before the first pnd_sim_advance, and before reading the columns: it adds "u". Later, it can only
 * exchange one function for another. The function may read its sim, but a call that would change it is refused. */
PND_API pnd_status pnd_sim_control(pnd_sim *sim, pnd_controller *controller, void *user, pnd_error *error);

/* A long advance or step tells this function how far it has come; a short one does not. If it gives 0, the sim stays
 * part of the way, and can go on from there. It is held to the controller's rules, and a clone shares it. */
PND_API pnd_status pnd_sim_progress(pnd_sim *sim, pnd_progress *progress, void *user, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
