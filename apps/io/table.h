/* Rows of numbers, streamed as CSV, as a NumPy .npy array, or as an .npz with an array for each name. */
#pragma once

#include "io/output.h"

typedef struct table table;

/* The format follows the output's ending. `names` is the CSV header; NULL gives none. */
pnd_status table_begin(output *out, const char *const *names, int columns, table **made, pnd_error *error);
pnd_status table_row(table *to, const double *values, pnd_error *error);
/* Finishes and frees the table (which may be NULL), leaving the output open. Returns the final status. */
pnd_status table_end(table *to, pnd_status status, pnd_error *error);
