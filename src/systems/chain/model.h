/* A chain of rigid links on a base that is fixed, shaken or a cart: every pendulum in Pendula. docs/equations.md
 * derives its motion. A state is in the linear order: cart_x and cart_v if there is a cart, then angle1, rate1… */
#pragma once

#include "systems/chain/keys.h"

typedef struct {
    double length;  /* m, joint to joint */
    double mass;    /* kg */
    double com;     /* m, from the link's own joint to its centre of mass */
    double inertia; /* kg m², about the centre of mass */
    double damping; /* N m s/rad, at the link's own joint */
    double drag;    /* N s/m, on the centre of mass */
} chain_link;

typedef struct chain_model {
    int links;
    int size; /* of a state */
    bool cart;
    int joint;                                          /* where u acts: 0 is the cart, k is joint k */
    double gravity;                                     /* m/s² */
    double cart_mass, cart_damping;                     /* zero without a cart */
    double drive_omega, drive_torque, drive_x, drive_y; /* zero with a cart */
    method_id method;
    double step, tolerance;
    chain_link link[];
} chain_model;

/* The scene must have passed scene_check. A link that nothing stops from spinning freely is refused by key. */
pnd_status chain_model_create(const pnd_scene *scene, chain_model **model, pnd_error *error);
/* Takes another scene's values without allocating. The system and the number of links must be the same. A failure
 * changes nothing. Place any motion of the model again afterwards. */
pnd_status chain_model_load(chain_model *model, const pnd_scene *scene, pnd_error *error);
/* NULL when out of memory. */
chain_model *chain_model_clone(const chain_model *model);
void chain_model_free(chain_model *model);

/* Applies control.plant_error: masses and lengths become 1 + plant_error times what they were. */
void chain_model_misjudge(chain_model *model, double plant_error);

/* Whether the energy is constant while u is zero: no damping, drag or drive. */
bool chain_model_conserves_energy(const chain_model *model);

/* Where link `link` (from 0) has its angle in a state. Its rate is next. */
static inline int chain_angle_index(const chain_model *model, int link) {
    return 2 * (link + model->cart);
}

/* Writes the scene's start state. */
void chain_start_state(const pnd_scene *scene, double *state);

typedef struct {
    double kinetic, potential; /* J */
} chain_energy;

/* Writes x, y of the base and then of each link's far end: 2·(links + 1) numbers. */
void chain_points(const chain_model *model, double t, const double *state, double *points);
chain_energy chain_energy_of(const chain_model *model, double t, const double *state);
