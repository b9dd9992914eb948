/* A table of numbers as lab software and spreadsheets save it: finding its delimiter, its header and its rows. */
#pragma once

#include "fit/recording/cells.h"

#define MAX_ROWS 10000000
#define HEADING_SIZE 96

typedef struct {
    char text[HEADING_SIZE];  /* with the unit, if a row of units follows the header; "" without a header */
    char track[HEADING_SIZE]; /* in Tracker's export of several tracks, which one */
} heading;

typedef struct {
    const char *name; /* of the file, for messages */
    cells *row;
    char delimiter;
    const char *first_row; /* in the contents, which must outlive the sheet */
    int first_line;        /* counted from 1 */
    int header_line;       /* 0 if there is no header */
    int columns;
    heading *headings;
} sheet;

/* `contents` is UTF-8 with \n line ends and plain signs. Close the sheet whatever the result. */
pnd_status sheet_open(sheet *table, const char *contents, const char *name, pnd_error *error);
void sheet_close(sheet *table);

typedef struct {
    size_t rows;
    int count;
    double **values; /* a column each, with NaN for a lost cell */
    int *lines;      /* of each row */
    char mark;       /* the decimal mark, or 0 */
    int footer_line; /* where the rows give way to something else, or 0 */
} sheet_numbers;

/* Reads `count` columns, the first of which is the time. Rows without a time are left out. Free `numbers` whatever the
 * result. */
pnd_status sheet_read(sheet *table, const int *columns, int count, sheet_numbers *numbers, pnd_error *error);
void sheet_numbers_free(sheet_numbers *numbers);

/* As file_read_text, but a file or pipe with far too many lines, or one with no end, is refused early. */
pnd_status sheet_read_file(const char *path, text *contents, pnd_error *error);

/* Writes a column's name for a message, as `"Angle (°)"` or `column 3`, and returns it. */
#define LABEL_SIZE (2 * HEADING_SIZE + 16)
const char *sheet_label(const sheet *table, int column, char out[LABEL_SIZE]);

/* One line of the contents. */
typedef struct {
    const char *start;
    size_t size;
    int number;
} sheet_line;

/* Takes the line at *cursor and moves past it. False at the end. */
bool sheet_next_line(const char **cursor, sheet_line *line);
/* How many bytes of spaces and comment signs begin a comment line; 0 for any other line. */
size_t sheet_comment_sign(const sheet_line *line);
