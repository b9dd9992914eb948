/* What fitting needs to know of a chain. */
#include "systems/chain/system.h"

#include "numeric/elementary.h"
#include "systems/chain/keys.h"

/* A small share of what the link's own mass, length and swing make of the key's unit. */
static double key_scale(const system_model *model, key_ref key, double time) {
    const chain_link *link = &chain_of(model)->link[key.item < 0 ? 0 : key.item];
    double inertia = link->mass * link->length * link->length;
    return key.id == KEY_WORLD_GRAVITY   ? 1
           : key.id == KEY_CHAIN_INERTIA ? 0.05 * inertia
           : key.id == KEY_CHAIN_DAMPING ? 0.02 * inertia / time
           : key.id == KEY_CHAIN_DRAG    ? 0.02 * link->mass / time
           : key.id == KEY_DRIVE_TORQUE  ? 0.1 * inertia / (time * time)
                                         : 0.1 * link->length;
}

/* (x, y) = length·(sin θ, -cos θ) */
static double link_angle(double x, double y) {
    return own_atan2(x, -y);
}

static const key_id amplitudes[] = {KEY_DRIVE_TORQUE, KEY_DRIVE_X, KEY_DRIVE_Y, NULL};

const fitting_ops chain_fitting = {key_scale, KEY_DRIVE_OMEGA, amplitudes, link_angle};
