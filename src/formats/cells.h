/* A row of delimited text split into cells, and the number in a cell. */
#pragma once

#include "base/text.h"

#define MAX_CELLS 8192 /* of a row */
#define CELL_NUMBER_SIZE 96

/* A place in UTF-8 text with \n line ends. */
typedef struct {
    const char *at;
    int line; /* from 1 */
} text_cursor;

/* Start from {0}, and free `bytes`, whose `failed` tells of a lack of memory. */
typedef struct {
    text bytes;                  /* the cells, each ending in a NUL */
    unsigned offsets[MAX_CELLS]; /* where each begins */
    int width;                   /* the number of cells */
    int count;                   /* the same, without the empty ones at the end */
    bool too_wide;
    bool is_comment; /* its sign is left out of the first cell */
    text_cursor start;
} cell_row;

/* Splits the row at the cursor and moves past it. Cells lose their quotes and the blanks around them. A `delimiter` of
 * ' ' stands for any run of spaces and tabs. */
void cells_split(cell_row *row, text_cursor *cursor, char delimiter);

static inline const char *cells_at(const cell_row *row, int column) {
    return column < row->count ? row->bytes.data + row->offsets[column] : "";
}

/* As text_plain_signs, and narrows the full-width brackets, digits and letters of East Asian keyboards. */
void cells_plain_text(char *string);

/* The last point or comma in a number, or 0. */
char cell_decimal_mark(const char *cell);
/* Whether that could as well be grouping thousands, as in 1,234 or 12.345.678. */
bool cell_is_ambiguous(const char *cell);
/* Copies a cell with a point for the decimal `mark`, and without the marks that group thousands: 1,234.5 and 1.234,5
 * become 1234.5. False if it is too long for a number. */
bool cell_plain_number(const char *cell, char mark, char plain[CELL_NUMBER_SIZE]);

typedef enum { CELL_MISSING, CELL_NUMBER, CELL_CLOCK, CELL_TEXT } cell_kind;

/* Reads a cell by its own decimal mark, with or without a degree sign. A clock reading (1:02:03.5) gives seconds, and
 * so does a timestamp, whose date and zone are left out. A missing value (empty, NaN, #N/A…) and text give NaN. */
cell_kind cell_read(const char *cell, double *value);
