/* One line of a table, split into cells, and what each cell holds. */
#pragma once

#include "base/text.h"

#include <csv.h>

#define MAX_COLUMNS 8192

typedef struct {
    struct csv_parser parser;
    text bytes;             /* the cells, each ending in a NUL */
    size_t at[MAX_COLUMNS]; /* where each begins */
    int count;              /* without the empty cells at the end */
    char delimiter;         /* ' ' stands for any run of spaces and tabs */
    bool too_many;
} cells;

/* NULL when out of memory. */
cells *cells_create(void);
void cells_free(cells *row);

/* Splits `size` bytes, with no line end. Fails only for lack of memory. */
pnd_status cells_split(cells *row, const char *line, size_t size, char delimiter, pnd_error *error);

static inline const char *cells_at(const cells *row, int column) {
    return column < row->count ? row->bytes.data + row->at[column] : "";
}

typedef enum { CELL_LOST, CELL_NUMBER, CELL_CLOCK, CELL_TEXT } cell_kind;

/* A lost cell (empty, NaN, #N/A…) gives NaN, and a clock reading (1:02:03.5) seconds. `mark` becomes the decimal mark
 * that the number has, or 0. */
cell_kind cell_read(const char *cell, double *value, char *mark);
