/* Feedback on a rig's energy, which keeps a cart on its track as far as the limit on u allows. */
#pragma once

#include "control/plan/rig.h"

/* Start from {0}. */
typedef struct {
    double elapsed;                /* s */
    double state[RIG_MAX_SIZE], u; /* at the last beat */
    double residual, excitation;   /* their ratio is how much quicker the link is than its model */
    double most_energy, last_gain; /* in the rig's units, and when (s) that last rose by a hundredth */
} pump_memory;

/* For one link, once a beat: the u that brings its energy to that of resting upright. */
double energy_pump(pump_memory *memory, rig *of, const double *state);
/* Whether the swing has long ceased to grow. */
bool energy_pump_stalled(const pump_memory *memory, const rig *of);
/* Whether the regulator can catch the link from here, with strength to spare. */
bool energy_can_hand_over(rig *of, const double *state);
/* Whether pumping from `start` soon leads to a catch, with the cart on its track all the way. */
bool energy_pump_succeeds(rig *of, const double *start);

/* For any links: the u that drains their energy. */
double energy_drain(rig *of, const double *state);
