/* One trajectory of any system, with its control loop. The rest of its calls are in the public header. */
#pragma once

#include "scene/options.h"
#include "sim/tangents.h"
#include "system/system.h"

/* As pnd_sim_create, with a law from outside (a C file, the page's script) in place of control.law. The caller keeps
 * `outside`, which is retuned to the scene and reset. With NULL, a scene that needs such a law is refused. */
pnd_status sim_create(const pnd_scene *scene, law *outside, pnd_sim **sim, pnd_error *error);

double sim_time(const pnd_sim *sim);
const pnd_scene *sim_scene(const pnd_sim *sim);

/* As pnd_sim_advance, but gives PND_BUSY, somewhere short of t, once the law is busy or *budget steps or impacts are
 * spent (it is counted down). After a failure the sim stays at its last good time. */
pnd_status sim_advance_within(pnd_sim *sim, double t, long *budget, pnd_error *error);

/* Advances by one segment, but not past t. The segment stays current in sim_motion, to be read or searched. Stopping
 * at t does not shorten it: the next call goes on with the same one. May give PND_BUSY. */
pnd_status sim_step(pnd_sim *sim, double t, pnd_error *error);

/* The state holds until the next call. */
int sim_state_size(const pnd_sim *sim);
const double *sim_state(pnd_sim *sim);
/* Replaces the state at the present time, as a drag or a nudge does. */
pnd_status sim_place(pnd_sim *sim, const double *state, pnd_error *error);
/* The same at any time t, for a sim without a law. */
pnd_status sim_restart(pnd_sim *sim, double t, const double *state, pnd_error *error);
/* Goes on from the present time and state under another scene's values. The system and the size of its state must be
 * the same. `outside` is as for sim_create, but is not reset. A failure changes nothing, and neither does a change to
 * view keys or to the start alone. */
pnd_status sim_retune(pnd_sim *sim, const pnd_scene *scene, law *outside, pnd_error *error);
/* As pnd_sim_row, at any time inside the present segment, ends included. The sim does not move. */
const double *sim_row_at(pnd_sim *sim, double t);
/* The unit of a column: "rad", "m/s"… */
const char *sim_column_unit(const pnd_sim *sim, int index);
/* The potential part of the energy column (J). */
double sim_potential(pnd_sim *sim);
/* Whether the true motion keeps its energy: no damping, drag, drive, control or lossy impacts. */
bool sim_conserves_energy(const pnd_sim *sim);
/* The law in charge, or NULL; and the u that acts now. */
law *sim_law(const pnd_sim *sim);
double sim_input(const pnd_sim *sim);
const control_loop *sim_loop(const pnd_sim *sim);

/* The model, which has control.plant_error, and its motion. They hold until sim_retune. */
const system_model *sim_model(const pnd_sim *sim);
system_motion *sim_motion(const pnd_sim *sim);
/* Takes over a motion that is at the same state and time, in place of its own. */
void sim_replace_motion(pnd_sim *sim, system_motion *motion);

/* From now on, every step, event and tick also carries `count` tangents, which start as zeros. Close them whatever the
 * result, and do not place or retune the sim. */
pnd_status sim_carry_tangents(pnd_sim *sim, int count, sim_tangents *tangents, pnd_error *error);

/* What a sim and a batch ask of a state and of an action. */
pnd_status state_check(int size, const double *state, pnd_error *error);
static inline bool action_is_possible(const system_model *model, double u) {
    return model->input_unit ? __builtin_isfinite(u) : u == 0;
}
pnd_status action_refuse(const system_model *model, double u, pnd_error *error);

/* When an action of length dt from `now` ends: on the next multiple of dt, if `now` is one. `steps` starts as {0}, and
 * spares working out the same grid again. */
pnd_status action_end(time_grid *steps, double now, double dt, double *end, pnd_error *error);

/* Refuses a scene that a running sim or ensemble cannot take up. */
pnd_status sim_check_retune(const pnd_sim *sim, const pnd_scene *scene, pnd_error *error);
