/* The keys of a chain on a pivot and of a chain on a cart. */
#pragma once

#include "scene/schema.h"

#define MAX_LINKS MAX_PARTS

extern const scene_schema chain_schema, cart_schema;

extern const key_info KEY_CHAIN_LINKS[1], KEY_CHAIN_LENGTH[1], KEY_CHAIN_MASS[1], KEY_CHAIN_COM[1],
    KEY_CHAIN_INERTIA[1], KEY_CHAIN_DAMPING[1], KEY_CHAIN_DRAG[1], KEY_CHAIN_FRICTION[1], KEY_CHAIN_QUADRATIC_DRAG[1],
    KEY_CHAIN_ANGLE[1], KEY_CHAIN_RATE[1];
extern const key_info KEY_DRIVE_OMEGA[1], KEY_DRIVE_TORQUE[1], KEY_DRIVE_X[1], KEY_DRIVE_Y[1];
extern const key_info KEY_CART_MASS[1], KEY_CART_DAMPING[1], KEY_CART_FRICTION[1], KEY_CART_X[1], KEY_CART_V[1],
    KEY_CART_TRACK[1];
extern const key_info KEY_CONTROL_JOINT[1];
