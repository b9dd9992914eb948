/* What a chain on a pivot and a chain on a cart share. Part 0 is the base, and part k is link k. */
#pragma once

#include "lab/parts.h"
#include "systems/chain/motion.h"

/* pendulum.c */
double pendulum_size(const pnd_scene *scene);
double pendulum_least_energy(const lab *self);
planar pendulum_tip(track *of);
double pendulum_pace(track *of);
void pendulum_add_readouts(lab *self);
/* The base and each link's far end, now, in the lab's working space. */
const double *pendulum_points(lab *self, const track *of);

/* links.c */
/* The radius (m) of a link's bob, and the distance from the base within which all of the chain lies. */
double links_bob_radius(const chain_model *model, int link, double size);
double links_reach(const chain_model *model, double size);
void links_draw(lab *self, const stage *on, double presence);

/* ghosts.c */
void ghosts_draw(lab *self, const stage *on);

/* pose.c */
int pose_pick(lab *self);
bool pose_press(lab *self, lab_button button);
void pose_drag(lab *self);
void pose_drop(lab *self);
/* Adds to the rate of link 1 (rad/s). */
void pose_nudge(lab *self, double rate);

static inline const chain_model *pendulum_model(const lab *self) {
    return sim_chain_model(self->run.main.sim);
}
