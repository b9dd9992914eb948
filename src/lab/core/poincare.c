#include "lab/core/poincare.h"

#include "numeric/elementary.h"

#include <string.h>

#define MOST_CROSSINGS 8192

void poincare_restart(poincare *all, pnd_sim *sim) {
    poincare_free(all);
    if (section_create(sim, section_usual_rule(sim), &all->section, NULL) != PND_OK)
        all->section = NULL;
}

static double value_in(const pnd_sim *sim, const double *row, int column) {
    return strcmp(section_column_unit(sim, column), "rad") == 0 ? wrap_angle(row[column]) : row[column];
}

void poincare_collect(poincare *all, pnd_sim *sim) {
    for (const double *row; all->section && (row = section_next(all->section, sim));) {
        int x = 0, y = 0;
        section_usual_axes(all->section, sim, &x, &y);
        trail_add(&all->crossings, row[0], (planar){value_in(sim, row, x), value_in(sim, row, y)}, 0);
    }
}

void poincare_free(poincare *all) {
    section_free(all->section);
    trail_free(&all->crossings);
    *all = (poincare){.crossings = {.most = MOST_CROSSINGS}};
}
