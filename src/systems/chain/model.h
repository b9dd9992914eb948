/* A chain of rigid links on a base that is fixed, shaken or a cart: every pendulum in Pendula. docs/equations.md
 * derives its motion. A state is in the linear order: cart_x and cart_v if there is a cart, then angle1, rate1… */
#pragma once

#include "system/model.h"
#include "systems/chain/keys.h"

typedef struct {
    double length;         /* m, joint to joint */
    double mass;           /* kg */
    double com;            /* m, from the link's own joint to its centre of mass */
    double inertia;        /* kg m², about the centre of mass */
    double damping;        /* N m s/rad, at the link's own joint */
    double drag;           /* N s/m, on the centre of mass */
    double friction;       /* N m, dry, at the link's own joint */
    double quadratic_drag; /* kg/m, on the centre of mass */
} chain_link;

typedef struct chain_model {
    int links;
    int size; /* of a state */
    bool cart;
    bool without_dry_friction;                          /* the equations leave it out, although its values are here */
    int joint;                                          /* where u acts: 0 is the cart, k is joint k */
    double gravity;                                     /* m/s² */
    double cart_mass, cart_damping, cart_friction;      /* zero without a cart */
    double drive_omega, drive_torque, drive_x, drive_y; /* zero with a cart */
    solver_settings solver;
    double swing_time; /* s, √(length/g) of link 1, which turns a rate into an amplitude */
    chain_link link[];
} chain_model;

/* The constants of a model whose system is a chain or a cart. */
static inline const chain_model *chain_of(const system_model *model) {
    return model->constants;
}

/* The scene must have passed scene_check. A link that nothing stops from spinning freely is refused by key. Release
 * the model with free(). */
pnd_status chain_model_create(const pnd_scene *scene, const model_options *options, chain_model **model,
                              pnd_error *error);

/* Takes another scene's values without allocating. The system and the number of links must be the same. A failure
 * changes nothing. */
pnd_status chain_model_load(chain_model *model, const pnd_scene *scene, const model_options *options, pnd_error *error);

/* Whether the energy is constant while u is zero: no friction of any kind, and no drive. */
bool chain_model_conserves_energy(const chain_model *model);

/* Where link `link` (from 0) has its angle in a state. Its rate is next. */
static inline int chain_angle_index(const chain_model *model, int link) {
    return 2 * (link + model->cart);
}

/* The dry friction in the equations at link i's joint (N m), or for i = links under the cart (N). */
static inline double chain_dry_friction(const chain_model *model, int i) {
    return model->without_dry_friction ? 0 : i == model->links ? model->cart_friction : model->link[i].friction;
}

/* Writes the scene's start state. */
void chain_start_state(const pnd_scene *scene, double *state);
