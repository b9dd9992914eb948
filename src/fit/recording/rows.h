/* The numbers in a recording's rows. */
#pragma once

#include "formats/table_reader.h"

#define MAX_ROWS 10000000
#define FEWEST_ROWS 8
#define NO_COLUMN (-1)

/* A clock that runs on where its readings start again, as at midnight. Start from {0}. */
typedef struct {
    double last, shift; /* s */
} running_clock;

/* As cell_read. */
cell_kind clock_read(running_clock *clock, const char *cell, double *time);

/* Some of a table's rows. */
typedef struct {
    text_cursor start;
    int last_line;
    running_clock clock; /* at the start */
} row_span;

/* Goes through the rows of a span that have a time. */
typedef struct {
    table_reader *table;
    int column;
    row_span rest, here; /* what follows this row, and the same with this row */
    double time;
    bool after_header; /* there were headings since the row before */
} time_walk;

bool time_walk_next(time_walk *walk);

typedef struct {
    size_t rows;
    int count;
    double **values;     /* a column each, with NaN for a lost cell */
    int *lines;          /* of each row */
    unsigned in_degrees; /* a bit for each column with a degree sign in its cells */
    char mark;           /* the decimal mark, or 0 */
    int footer_line;     /* where the rows give way to something else, or 0 */
} recorded_rows;

/* Reads `count` columns, the first of which is the time, or NO_COLUMN to count the rows from 0. Rows without a time
 * are left out. Free `numbers` whatever the result. */
pnd_status rows_read(table_reader *table, row_span span, const int *columns, int count, recorded_rows *numbers,
                     pnd_error *error);
void rows_free(recorded_rows *numbers);

/* As file_read_text, but a file or pipe with far too many lines, or one with no end, is refused early. */
pnd_status rows_read_file(const char *path, text *contents, pnd_error *error);

/* The line to name in a message about the whole table: its header's, or else its first row's. */
static inline int table_top_line(const table_reader *table) {
    return table->header.line ? table->header.line : table->first_row.line;
}
