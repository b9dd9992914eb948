/* One trajectory of any system, with its control loop. The rest of its calls are in the public header. */
#pragma once

#include "control/law.h"
#include "scene/options.h"

struct chain_model;
struct chain_motion;
struct ball_motion;

/* As pnd_sim_create, with a law from outside (a C file, the page's script) in place of control.law. The caller keeps
 * `outside`, which is retuned to the scene and reset. With NULL, a scene that needs such a law is refused. */
pnd_status sim_create(const pnd_scene *scene, law *outside, pnd_sim **sim, pnd_error *error);

double sim_time(const pnd_sim *sim);
const pnd_scene *sim_scene(const pnd_sim *sim);

/* As pnd_sim_advance, but gives PND_BUSY, somewhere short of t, once the law is busy or *budget steps or impacts are
 * spent (it is counted down). After a failure the sim stays at its last good time. */
pnd_status sim_advance_within(pnd_sim *sim, double t, long *budget, pnd_error *error);

/* Advances by one piece of the motion, but not past t: a solver step, or a ball's way to its next event. The piece
 * stays current in sim_chain or sim_ball, to be read or searched. Stopping at t does not shorten a step: the next
 * call goes on with the same piece. May give PND_BUSY. */
pnd_status sim_step(pnd_sim *sim, double t, pnd_error *error);

/* The state: the linear state order for a chain or cart; x, y, vx, vy for a ball. It holds until the next call. */
int sim_state_size(const pnd_sim *sim);
const double *sim_state(pnd_sim *sim);
/* Replaces the state at the present time, as a drag or a nudge does. */
pnd_status sim_place(pnd_sim *sim, const double *state, pnd_error *error);
/* The same at any time t, for a sim without a law. */
pnd_status sim_restart(pnd_sim *sim, double t, const double *state, pnd_error *error);
/* Goes on from the present time and state under another scene's values. The system and the number of links must be
 * the same. `outside` is as for sim_create, but is not reset. A failure changes nothing, and neither does a change to
 * view keys or to the start alone. */
pnd_status sim_retune(pnd_sim *sim, const pnd_scene *scene, law *outside, pnd_error *error);
/* Whether any value differs that shapes the motion once it has started. */
bool sim_scene_moves_differently(const pnd_scene *a, const pnd_scene *b);

/* As pnd_sim_row, at any time inside the present piece, ends included. The sim does not move. */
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

/* The system's own objects, for analyses; NULL for another system. The model includes control.plant_error. They
 * hold until sim_retune. */
const struct chain_model *sim_chain_model(const pnd_sim *sim);
struct chain_motion *sim_chain(const pnd_sim *sim);
struct ball_motion *sim_ball(const pnd_sim *sim);
