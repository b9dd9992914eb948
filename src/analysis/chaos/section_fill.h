/* Many orbits of one energy, which together fill a section. Each starts where those before left the widest gap, so
 * that small islands are found too. */
#pragma once

#include "analysis/chaos/section.h"

#define FILL_MAX_ORBITS 1000

typedef struct section_fill section_fill;

/* The sim, which must keep its energy, is restarted for each orbit. `time` is each orbit's length (s). */
pnd_status section_fill_create(pnd_sim *sim, section_rule rule, double energy, int orbits, double time,
                               const watcher *progress, section_fill **made, pnd_error *error);
void section_fill_free(section_fill *fill);

/* As section_advance, through one orbit after another, counted from 0. For a smooth system, `momentum` is the one
 * conjugate to the section's usual x (kg m²/s, or kg m/s for the cart): against the rate, different orbits would seem
 * to cross. For any other it is the usual y. */
pnd_status section_fill_next(section_fill *fill, const double **row, int *orbit, double *momentum, pnd_error *error);
