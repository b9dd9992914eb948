/* What a chain on a pivot and a chain on a cart share. Part 0 is the base, and part k is link k. */
#pragma once

#include "lab/core/experiment.h"
#include "lab/core/readouts.h"
#include "systems/chain/keys.h"
#include "systems/chain/model.h"

/* pendulum.c */
double pendulum_size(const pnd_scene *scene);
void pendulum_fit_slider(const pnd_scene *scene, key_id id, slider *range);
pnd_status pendulum_follow_key(pnd_scene *scene, const pnd_scene *before, key_id id, pnd_error *error);
/* A lasting notice, or NULL. */
const char *pendulum_warning(const experiment *of);
double pendulum_sample_interval(const trajectory *of);
double pendulum_least_energy(const trajectory *of);
void pendulum_add_readouts(const trajectory *of, readouts *list);

/* links.c */
/* The radius (m) of a link's bob, and the distance from the base within which all of the chain lies. */
double links_bob_radius(const trajectory *of, int link);
double links_reach(const trajectory *of);
/* The disturbance to show now, in u's unit. An impulse is spread over long enough to be seen. */
double links_disturbance(const trajectory *of);
void links_draw(const experiment *of, const stage *on, double presence);
void links_draw_ghost(const trajectory *like, const stage *on, const double *xy, int count, colour ink);

/* pose.c */
int pose_pick(const experiment *of, const stage *on);
bool pose_press(experiment *of, stage *on, lab_button button);
void pose_drag(experiment *of, const stage *on);
void pose_drop(experiment *of, const stage *on);
/* Adds the row's argument to the rate of link 1 (rad/s). */
void pose_nudge(void *owner, const action *row);

/* upright.c */
/* A trajectory's private state begins with this. */
typedef struct {
    double away;        /* s: when a link was last far from the top */
    double advice_ends; /* s */
    bool held, linear;  /* it has stayed up, and not fallen since; the law was plain feedback at the last sample */
} upright_record;

void upright_follow(trajectory *of);
const char *upright_warning(const experiment *of);
action_state upright_state(const void *owner, const action *row);
void upright_start(void *owner, const action *row);

static inline const chain_model *pendulum_model(const trajectory *of) {
    return chain_of(sim_model(of->sim));
}

/* clang-format off */
#define PENDULUM_ACTIONS \
    {LAB_KEY_LEFT, "Left", "Nudge", "−1 rad/s", "Add -1 rad/s to link 1", pose_nudge, .argument = -1}, \
    {LAB_KEY_RIGHT, "Right", "Nudge", "+1 rad/s", "Add +1 rad/s to link 1", pose_nudge, .argument = 1}, \
    {'n', "n", "Restart", "Near upright", "Start again near the top, to try a law", upright_start, .state = upright_state}
/* clang-format on */

/* The shared members of their descriptors. */
#define PENDULUM_CALLS                                                                           \
    .size = pendulum_size, .fit_slider = pendulum_fit_slider, .follow_key = pendulum_follow_key, \
    .sample_interval = pendulum_sample_interval, .least_energy = pendulum_least_energy,          \
    .draw_ghost = links_draw_ghost, .pick = pose_pick, .press = pose_press, .drag = pose_drag
