/* A smooth system's small motions about its rest or its goal, taken from the simulated model. */
#pragma once

#include "system/model.h"

/* state' = a·state + b·u; or, once sampled, next state = a·state + b·u. */
typedef struct {
    int size;
    double *a, *b;
    double period; /* s between samples; 0 for continuous time */
} linear_plant;

/* A plant of zeros. Free the plant whatever the result, here and below. */
pnd_status linear_plant_create(int size, linear_plant *plant, pnd_error *error);
void linear_plant_free(linear_plant *plant);

/* The model should be undriven, since no state is at rest under a drive. */
pnd_status linear_plant_about(const system_model *model, bool goal, linear_plant *plant, pnd_error *error);

/* Whether a formula has different slopes on the two sides of the pose, as max(0, x) has at 0. */
bool linear_plant_has_kink(const system_model *model, bool goal);

/* Turns a continuous plant into the exact one for u held over `period`. */
pnd_status linear_plant_sample(linear_plant *plant, double period, pnd_error *error);

/* Measures each variable in its scale, and a continuous plant's time in the model's unit. */
void linear_plant_scale(linear_plant *plant, const system_model *model);

/* state - goal, with a cart's goal at `target` and each angle's at the nearest turn. */
void offset_from_goal(const system_model *model, const double *state, double target, double *offset);
