/* A chain's small motions about hanging or upright, taken from the simulated model. */
#pragma once

#include "systems/chain/model.h"

/* state' = a·state + b·u; or, once sampled, next state = a·state + b·u. */
typedef struct {
    int size;
    double *a, *b;
    double period; /* s between samples; 0 for continuous time */
} linear_plant;

/* A plant of zeros. Free the plant whatever the result, here and below. */
pnd_status linear_plant_create(int size, linear_plant *plant, pnd_error *error);
void linear_plant_free(linear_plant *plant);

/* The drive is left out, since no state is at rest under it. */
pnd_status linear_plant_about(const chain_model *model, bool upright, linear_plant *plant, pnd_error *error);

/* Turns a continuous plant into the exact one for u held over `period`. */
pnd_status linear_plant_sample(linear_plant *plant, double period, pnd_error *error);

#define STATE_NAME_SIZE 24

/* Writes the column name of a state variable, "cart_x" or "rate2", and returns it. */
const char *state_name(const chain_model *model, int index, char out[STATE_NAME_SIZE]);

/* state - goal, where the goal is at rest with the cart at `target` and each link at its nearest upright. */
void offset_from_upright(int size, bool cart, const double *state, double target, double *offset);
