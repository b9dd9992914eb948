/* The numbers in a recording's rows. */
#pragma once

#include "formats/table_reader.h"

#define MAX_ROWS 10000000

typedef struct {
    size_t rows;
    int count;
    double **values; /* a column each, with NaN for a lost cell */
    int *lines;      /* of each row */
    char mark;       /* the decimal mark, or 0 */
    int footer_line; /* where the rows give way to something else, or 0 */
} recorded_rows;

/* Reads `count` columns, the first of which is the time. Rows without a time are left out. Free `numbers` whatever the
 * result. */
pnd_status rows_read(table_reader *table, const int *columns, int count, recorded_rows *numbers, pnd_error *error);
void rows_free(recorded_rows *numbers);

/* As file_read_text, but a file or pipe with far too many lines, or one with no end, is refused early. */
pnd_status rows_read_file(const char *path, text *contents, pnd_error *error);
