#include "fit/recording/cells.h"

#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NUMBER 80

cells *cells_create(void) {
    cells *row = calloc(1, sizeof *row);
    if (row)
        csv_init(&row->parser, CSV_APPEND_NULL);
    return row;
}

void cells_free(cells *row) {
    if (!row)
        return;
    csv_free(&row->parser);
    text_free(&row->bytes);
    free(row);
}

static void take_cell(void *bytes, size_t size, void *context) {
    cells *row = context;
    if (size == 0 && row->delimiter == ' ')
        return;
    if (row->count == MAX_COLUMNS) {
        row->too_many = true;
        return;
    }
    row->at[row->count++] = row->bytes.size;
    text_append(&row->bytes, size ? text_trim(bytes) : "");
    text_append_bytes(&row->bytes, "", 1);
}

static bool feed(cells *row, const char *bytes, size_t size) {
    return csv_parse(&row->parser, bytes, size, take_cell, NULL, row) == size;
}

/* libcsv knows one delimiter, so in a table laid out with spaces a tab is passed on as a space. */
static bool feed_line(cells *row, const char *line, size_t size) {
    const char *tab;
    while (row->delimiter == ' ' && (tab = memchr(line, '\t', size))) {
        size_t before = (size_t)(tab - line);
        if (!feed(row, line, before) || !feed(row, " ", 1))
            return false;
        line = tab + 1;
        size -= before + 1;
    }
    return feed(row, line, size);
}

pnd_status cells_split(cells *row, const char *line, size_t size, char delimiter, pnd_error *error) {
    text_clear(&row->bytes);
    row->count = 0;
    row->too_many = false;
    row->delimiter = delimiter;
    csv_set_delim(&row->parser, (unsigned char)delimiter);
    bool parsed = feed_line(row, line, size);
    csv_fini(&row->parser, take_cell, NULL, row);
    if (!parsed || row->bytes.failed)
        return FAIL_NO_MEMORY(error);
    while (row->count > 0 && !*cells_at(row, row->count - 1))
        row->count--;
    return PND_OK;
}

static bool is_lost(const char *cell) {
    static const char *const words[] = {"",     "nan", "-nan", "na", "n/a", "#n/a",    "#nv",   "null",    "none",
                                        "n.a.", "-",   "--",   "?",  "\\N", "#value!", "#num!", "#div/0!", "missing"};
    for (int i = 0; i < COUNT_OF(words); i++)
        if (text_equal_fold(cell, words[i]))
            return true;
    return false;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool starts_group(const char *at) {
    return is_digit(at[0]) && is_digit(at[1]) && is_digit(at[2]) && !is_digit(at[3]);
}

/* Copies a cell with a point for its decimal mark, and without the marks that group thousands: 1,234.5 or 1.234,5. */
static void copy_plainly(const char *cell, char *plain, char *mark) {
    const char *point = strrchr(cell, '.'), *comma = strrchr(cell, ',');
    const char *decimal = point && (!comma || point > comma) ? point : comma;
    *mark = decimal ? *decimal : '\0';
    for (const char *at = cell; *at; at++) {
        bool groups = at > cell && is_digit(at[-1]) && (!decimal || at < decimal) && *at != *mark &&
                      strchr(".,' ", *at) && starts_group(at + 1);
        if (!groups)
            *plain++ = at == decimal ? '.' : *at;
    }
    *plain = '\0';
}

cell_kind cell_read(const char *cell, double *value, char *mark) {
    char plain[LONGEST_NUMBER];
    *value = NAN;
    *mark = '\0';
    if (strlen(cell) >= sizeof plain)
        return CELL_TEXT;
    copy_plainly(cell, plain, mark);
    double number, part;
    const char *end = number_parse(plain, &number);
    int colons = 0;
    for (; end && *end == ':' && is_digit(end[1]) && colons < 2; colons++)
        if ((end = number_parse(end + 1, &part)))
            number = 60 * number + part;
    if (!end || *end || !isfinite(number)) {
        *mark = '\0';
        return is_lost(cell) ? CELL_LOST : CELL_TEXT;
    }
    *value = number;
    return colons ? CELL_CLOCK : CELL_NUMBER;
}
