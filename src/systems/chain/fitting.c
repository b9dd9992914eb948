/* What fitting needs to know of a chain. */
#include "systems/chain/system.h"

#include "numeric/elementary.h"
#include "systems/chain/keys.h"

/* A small share of what the part's own mass, length and swing make of the key's unit. */
static double key_scale(const system_model *model, key_ref key, double time) {
    const chain_model *chain = chain_of(model);
    const chain_link *link = &chain->link[key.item < 0 ? 0 : key.item];
    double inertia = link->mass * link->length * link->length;
    double mass = chain->cart_mass + link->mass, squared = time * time;
    return key.id == KEY_WORLD_GRAVITY          ? 1
           : key.id == KEY_CHAIN_INERTIA        ? 0.05 * inertia
           : key.id == KEY_CHAIN_DAMPING        ? 0.02 * inertia / time
           : key.id == KEY_CHAIN_DRAG           ? 0.02 * link->mass / time
           : key.id == KEY_CHAIN_FRICTION       ? 0.005 * inertia / squared
           : key.id == KEY_CHAIN_QUADRATIC_DRAG ? 0.02 * link->mass / link->length
           : key.id == KEY_CART_DAMPING         ? 0.02 * mass / time
           : key.id == KEY_CART_FRICTION        ? 0.005 * mass * link->length / squared
           : key.id == KEY_DRIVE_TORQUE         ? 0.1 * inertia / squared
                                                : 0.1 * link->length;
}

/* (x, y) = length·(sin θ, -cos θ) */
static double link_angle(double x, double y) {
    return own_atan2(x, -y);
}

/* The last link may be marked anywhere, unless its mass is a bob at its end. */
static bool is_tracked_at_end(const system_model *model, int part) {
    const chain_model *chain = chain_of(model);
    return part + 1 < chain->links || chain->link[part].com == chain->link[part].length;
}

static const key_id amplitudes[] = {KEY_DRIVE_TORQUE, KEY_DRIVE_X, KEY_DRIVE_Y, NULL};
static const key_id friction_laws[] = {KEY_CHAIN_DAMPING,
                                       KEY_CART_DAMPING,
                                       KEY_CHAIN_FRICTION,
                                       KEY_CART_FRICTION,
                                       KEY_CHAIN_QUADRATIC_DRAG,
                                       KEY_CHAIN_DRAG,
                                       NULL};

const fitting_ops chain_fitting = {key_scale,        KEY_DRIVE_OMEGA,   amplitudes,   link_angle,
                                   KEY_CHAIN_LENGTH, is_tracked_at_end, friction_laws};
