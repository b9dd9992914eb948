/* The cursor behind pnd_run and pnd_poincare. */
#pragma once

#include "analysis/chaos/section.h"
#include "api/call.h"
#include "sim/columns.h"

typedef struct {
    call_kind call; /* its work is given the rows, and describes their columns */
    size_t bytes;   /* of the kind's own struct, which begins with a pnd_rows */
    /* Gives the next row, or NULL after the last, or PND_BUSY. */
    pnd_status (*next)(pnd_rows *self, const double **row, pnd_error *error);
    void (*close)(pnd_rows *self);
    /* What the other columns of that row come from. */
    column_moment (*moment)(pnd_rows *self, const double *row);
} cursor_kind;

struct pnd_rows {
    api_call call;
    const cursor_kind *kind;
    const pnd_sim *sim; /* whose columns come first */
    const section *cut; /* NULL for a run */
    int width;
    column_list chosen; /* empty for the rows as `next` gives them */
    int groups;         /* copies or orbits. With more than one, the last of the usual columns says which */
    bool ended;
    bool reading, freed; /* a callback may try to read or free them meanwhile */
    pnd_error failure;
};

pnd_status cursor_open(const cursor_kind *kind, const pnd_scene *scene, const pnd_options *options, pnd_rows **made,
                       pnd_error *error);

/* Fills in "columns" and "units": the first `own` of the sim's and the section's, and then `more` pairs of a name and a
 * unit. The option "select" chooses others, and "plot" adds those that it needs. Adds the system's "outline", if it has
 * one. */
pnd_status cursor_describe(pnd_rows *self, const pnd_options *options, int own, const char *const *more, int more_count,
                           pnd_error *error);
