/* A table of numbers as lab software, scripts and spreadsheets save it: its delimiter, its header and its rows. */
#pragma once

#include "formats/cells.h"

#define HEADING_SIZE 96

typedef struct {
    char text[HEADING_SIZE];  /* followed by its unit in brackets, if a row of units gives one; "" without a header */
    char group[HEADING_SIZE]; /* in Tracker's export of several tracks, which one */
} table_heading;

typedef enum { HEADER_UNKNOWN, HEADER_LIKELY, HEADER_CERTAIN } header_match;

/* The words that one kind of table is expected to hold. */
typedef struct {
    header_match (*match_header)(const cell_row *row);
    bool (*is_unit)(const char *cell);
    bool (*is_number)(const char *cell); /* NULL to go by cell_read */
    bool one_column;                     /* a single column of numbers is a table too */
} table_vocabulary;

typedef struct {
    const char *name; /* of the file, for messages */
    const table_vocabulary *vocabulary;
    char delimiter;        /* 0 if the text has no row of two numbers, and then what follows is unset */
    text_cursor first_row; /* of numbers */
    text_cursor header;    /* its line is 0 if there is none */
    text_cursor above;     /* the row before the header; likewise */
    int units_line;        /* 0 if there is no row of units */
    int columns;
    table_heading *headings;
    cell_row *row; /* the one read last */
} table_reader;

/* The text at `start` is UTF-8 with \n line ends and plain signs, and must outlive the table. Close it whatever the
 * result. */
pnd_status table_open(table_reader *table, text_cursor start, const char *name, const table_vocabulary *vocabulary,
                      pnd_error *error);
/* Returns `status`, unless memory ran out while rows were read. */
pnd_status table_close(table_reader *table, pnd_status status, pnd_error *error);

/* Reads the next row that has something in it, comments included, and moves past it. False at the end. */
bool table_next_row(table_reader *table, text_cursor *cursor);
/* Reads the row at `start` as headings, which between spaces may each be several words: `Angle 1 (°)`. */
void table_read_headings(table_reader *table, text_cursor start);

/* Writes a column's name for a message, as `"Angle (°)"` or `column 3`, and returns it. */
#define LABEL_SIZE (2 * HEADING_SIZE + 16)
const char *table_label(const table_reader *table, int column, char out[LABEL_SIZE]);
