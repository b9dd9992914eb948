/* NumPy's formats: the header of an .npy array, and an .npz archive with an array for each column of a table. */
#pragma once

#include "io/output.h"

enum { NPY_HEADER_BYTES = 128 };

/* Its length is fixed, so that the count of rows can be filled in at the end. With 0 columns, it is a vector's. */
void npy_header(long long rows, int columns, char header[NPY_HEADER_BYTES]);

typedef struct npz_archive npz_archive;

/* The names are copied. NULL when out of memory. */
npz_archive *npz_create(const char *const *names, int columns);
pnd_status npz_add_row(npz_archive *archive, const double *values, pnd_error *error);
pnd_status npz_write(npz_archive *archive, output *out, pnd_error *error);
void npz_free(npz_archive *archive); /* may be NULL */
