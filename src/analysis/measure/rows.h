/* The table of a run, a row at a time: what `pendula run` prints and the page's pendula.run returns. */
#pragma once

#include "sim/ensemble.h"

#define MAX_ROWS 1e10
#define ROWS_DEFAULT_TIME 10.0  /* s */
#define ROWS_DEFAULT_EVERY 0.01 /* s */

typedef struct {
    double skip, time, every; /* s; the rows run from skip to skip + time */
    bool impacts;             /* a row for each impact of a ball, rather than at even times */
    law *outside;             /* as for sim_create; an ensemble makes its own through `copies` */
    ensemble_options copies;
} rows_request;

typedef struct rows rows;

pnd_status rows_open(const pnd_scene *scene, const rows_request *request, rows **made, pnd_error *error);
void rows_close(rows *self);

/* The sim's columns, and last "copy" for an ensemble. */
const char *const *rows_columns(const rows *self, int *count);
/* The run's sim; for an ensemble, one that only describes the columns. */
const pnd_sim *rows_sim(const rows *self);

/* Gives the next row, which holds until the next call, or NULL after the last. Long work between two rows comes back
 * now and then as PND_BUSY. A swingup that ends stalled gives PND_NO_SOLUTION after the last row. */
pnd_status rows_next(rows *self, const double **row, pnd_error *error);
/* What the last row's other columns come from. */
column_moment rows_moment(rows *self, const double *row);
/* How much of the run is done, from 0 to 1. */
double rows_fraction(const rows *self);

/* Appends a line on how the controller did, if the run is a single controlled one, or on a cart that left its track. */
void rows_summary(const rows *self, text *out);
