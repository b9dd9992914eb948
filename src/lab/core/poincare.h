/* The Poincaré section that builds up as a trajectory runs. */
#pragma once

#include "analysis/chaos/section.h"
#include "lab/core/trail.h"

/* Start from {0}. */
typedef struct {
    section *section; /* NULL if the sim has none */
    trail crossings;  /* on the section's usual axes */
} poincare;

void poincare_restart(poincare *all, pnd_sim *sim);
/* Adds the crossings of the sim's latest step. */
void poincare_collect(poincare *all, pnd_sim *sim);
void poincare_free(poincare *all);
