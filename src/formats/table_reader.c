#include "formats/table_reader.h"

#include "formats/characters.h"

#include <stdio.h>
#include <stdlib.h>

#define PREVIEW_ROWS 1000     /* the numbers must begin within these */
#define PREVIEW_BYTES 4000000 /* and within these */
#define MOST_NOTE_ROWS 3      /* of numbers, that may still be notes above the header */
#define WIDTH_ROWS 20         /* the widest of these first rows gives the number of columns */

typedef struct {
    text_cursor start;
    int cells, numbers, words;
    int unsplit; /* cells that look like several, which tells against the delimiter */
    bool number_first, is_comment;
} row_summary;

/* The top of the table, under one delimiter. */
typedef struct {
    text_cursor start;
    int fewest; /* numbers, in a row of the table */
    row_summary rows[PREVIEW_ROWS + 1];
    int count;
} preview;

bool table_next_row(table_reader *table, text_cursor *cursor) {
    while (*cursor->at && !table->row->bytes.failed) {
        cells_split(table->row, cursor, table->delimiter);
        if (table->row->count > 0)
            return true;
    }
    return false;
}

static bool is_unsplit(const char *cell, bool is_number) {
    if (is_number)
        return *cell == ',' || cell[strlen(cell) - 1] == ',';
    return strpbrk(cell, "\t;|,") || (strchr(cell, ' ') && !cell[strspn(cell, "0123456789+-.eE ")]);
}

static row_summary summarise_row(const table_reader *table) {
    const cell_row *row = table->row;
    row_summary seen = {.start = row->start, .cells = row->count, .is_comment = row->is_comment};
    for (int i = 0; i < row->count; i++) {
        const char *cell = cells_at(row, i);
        double value;
        cell_kind kind = cell_read(cell, &value);
        bool is_number = table->vocabulary->is_number ? table->vocabulary->is_number(cell)
                                                      : kind == CELL_NUMBER || kind == CELL_CLOCK;
        seen.numbers += is_number;
        seen.words += !is_number && kind == CELL_TEXT;
        seen.unsplit += is_unsplit(cell, is_number);
        seen.number_first = i == 0 ? is_number : seen.number_first;
    }
    return seen;
}

/* Returns how well the delimiter parts the rows into numbers. Spaces count for less where tabs would do. */
static double take_preview(table_reader *table, char delimiter, preview *top) {
    double score = 0;
    table->delimiter = delimiter;
    text_cursor cursor = top->start;
    for (top->count = 0; top->count < PREVIEW_ROWS; top->count++) {
        if (!table_next_row(table, &cursor) || cursor.at - top->start.at > PREVIEW_BYTES)
            break;
        row_summary seen = top->rows[top->count] = summarise_row(table);
        bool has_tabs = delimiter == ' ' && seen.start.at[strcspn(seen.start.at, "\t\n")] == '\t';
        score += seen.numbers >= top->fewest && !seen.is_comment ? (has_tabs ? 0.75 : 1) / (1 + seen.unsplit) : 0;
    }
    top->rows[top->count] = (row_summary){0};
    return score;
}

/* A tie goes against the comma, since it may be the decimal mark. */
static char find_delimiter(table_reader *table, preview *top) {
    char found = '\0';
    double best = 0;
    for (const char *delimiter = "\t;| ,"; *delimiter; delimiter++) {
        double score = take_preview(table, *delimiter, top);
        if (score > best) {
            best = score;
            found = *delimiter;
        }
    }
    return found;
}

/* A row that is mostly words is a note, unless the next one is like it. */
static bool is_data(const preview *top, const row_summary *row) {
    if (row->is_comment || row->numbers < top->fewest)
        return !row->is_comment && row->number_first && row->words == 0;
    return row->number_first || row->numbers >= row->words || row[1].numbers == row->numbers;
}

static header_match match_row(table_reader *table, text_cursor start) {
    cells_split(table->row, &start, table->delimiter);
    return table->vocabulary->match_header(table->row);
}

static int data_rows_from(const preview *top, const row_summary *row) {
    int count = 0;
    for (; row < top->rows + top->count; row++)
        count += is_data(top, row);
    return count;
}

/* Numbers above a row of words are notes if they are few, or if that row is certainly the header. But they are the
 * table if none follows. */
static int find_first_row(table_reader *table, const preview *top) {
    int first = 0, run = 0;
    bool below_header = false;
    for (const row_summary *row = top->rows; row < top->rows + top->count; row++) {
        if (is_data(top, row)) {
            if (run++ == 0) {
                first = (int)(row - top->rows);
                table->columns = 0;
            }
            if (run <= WIDTH_ROWS && row->cells > table->columns)
                table->columns = row->cells;
        } else if (!below_header && row->words >= 2) {
            if (run >= MOST_NOTE_ROWS && data_rows_from(top, row) < MOST_NOTE_ROWS)
                break;
            below_header = match_row(table, row->start) == HEADER_CERTAIN;
            if (below_header || (run <= MOST_NOTE_ROWS && !row->is_comment && row->words > row->numbers))
                run = 0;
        }
    }
    return first;
}

typedef enum { AT_WIDE_GAPS, BEFORE_WORDS, AFTER_UNITS, NOT_BEFORE_UNITS, HEADING_BREAK_COUNT } heading_break;

static bool breaks_here(const table_reader *table, heading_break rule, const char *gap, size_t width) {
    char before = gap[-1], after = gap[width];
    if (rule == AT_WIDE_GAPS)
        return width > 1 || *gap == '\t';
    if (rule == NOT_BEFORE_UNITS) {
        char word[16];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(gap + width, " \t"), gap + width);
        return !table->vocabulary->is_unit(word);
    }
    return rule == BEFORE_WORDS ? !strchr("([0123456789", after) && before != ':' : is_among(before, ")]");
}

void table_read_headings(table_reader *table, text_cursor start) {
    char tabbed[2048];
    size_t size = strcspn(start.at, "\n");
    cells_split(table->row, &(text_cursor){start.at, start.line}, table->delimiter);
    if (table->delimiter != ' ' || table->row->count == table->columns || size >= sizeof tabbed)
        return;
    size_t sign = table->row->is_comment ? strspn(start.at, " #%/") : 0;
    for (int rule = AT_WIDE_GAPS; rule < HEADING_BREAK_COUNT; rule++) {
        snprintf(tabbed, sizeof tabbed, "%.*s", (int)(size - sign), start.at + sign);
        char *words = text_trim(tabbed);
        for (char *gap = words; (gap = strpbrk(gap, " \t"));) {
            size_t width = strspn(gap, " \t");
            bool breaks = breaks_here(table, (heading_break)rule, gap, width);
            memset(gap, ' ', width);
            *gap = breaks ? '\t' : ' ';
            gap += width;
        }
        cells_split(table->row, &(text_cursor){words, start.line}, '\t');
        if (table->row->count == table->columns)
            return;
    }
    cells_split(table->row, &start, ' ');
}

static bool has_headings_above(table_reader *table, const preview *top, int row) {
    if (row == 0 || top->rows[row - 1].is_comment)
        return false;
    table_read_headings(table, top->rows[row - 1].start);
    return table->row->count >= table->columns && table->vocabulary->match_header(table->row) != HEADER_UNKNOWN;
}

/* The header is the nearest row above the numbers that the vocabulary knows, or else the nearest with a word for each
 * column. Between spaces, any sentence has words, so there it must be as wide as the table. Logger Pro puts a row
 * of short names below it. */
static void find_header(table_reader *table, const preview *top, int first, int *header, int *units) {
    bool is_logger_pro = top->count > 0 && text_starts_fold(top->rows[0].start.at, "Vernier Format");
    const cell_row *row = table->row;
    for (int i = first - 1; i >= 0; i--) {
        table_read_headings(table, top->rows[i].start);
        header_match match = table->vocabulary->match_header(row);
        bool is_comment = top->rows[i].is_comment;
        bool fits = row->count == table->columns || row->count == top->rows[first].cells;
        if (summarise_row(table).words < top->fewest ||
            (!fits && (table->delimiter == ' ' || (is_comment && match != HEADER_CERTAIN))))
            continue;
        int unit_cells = 0;
        for (int column = 0; column < row->count; column++)
            unit_cells += table->vocabulary->is_unit(cells_at(row, column));
        bool is_units = *units < 0 && unit_cells >= top->fewest;
        if (match != HEADER_UNKNOWN && !(is_units && has_headings_above(table, top, i))) {
            *header = is_logger_pro && has_headings_above(table, top, i) ? i - 1 : i;
            return;
        }
        table_read_headings(table, top->rows[i].start);
        if (is_units)
            *units = i;
        if (*header < 0 && !is_comment && row->count >= table->columns && (*units != i || 2 * unit_cells < row->count))
            *header = i;
    }
}

static void set_heading(char *to, const char *name, const char *unit) {
    bool bare = *unit && !strchr("([", *unit);
    snprintf(to, HEADING_SIZE, "%s%s%s%s%s", name, *unit ? " " : "", bare ? "(" : "", unit, bare ? ")" : "");
    utf8_clean(to);
}

static pnd_status take_headings(table_reader *table, const preview *top, int first, pnd_error *error) {
    int header = -1, units = -1;
    find_header(table, top, first, &header, &units);
    if (header >= 0) {
        table_read_headings(table, top->rows[header].start);
        table->header = top->rows[header].start;
        table->above = header > 0 ? top->rows[header - 1].start : table->above;
        table->columns = table->row->count;
    }
    table_heading *headings = table->headings = calloc((size_t)table->columns + 1, sizeof *headings);
    if (!headings)
        return FAIL_NO_MEMORY(error);
    if (header < 0)
        return PND_OK;
    for (int i = 0; i < table->columns; i++)
        set_heading(headings[i].text, cells_at(table->row, i), "");
    if (units > header) {
        table_read_headings(table, top->rows[units].start);
        table->units_line = top->rows[units].start.line;
        for (int i = 0; i < table->columns; i++) {
            table_heading named = headings[i];
            set_heading(headings[i].text, named.text, cells_at(table->row, i));
        }
    }
    if (header >= 2 && text_starts_fold(top->rows[header - 2].start.at, "#multi") && table->delimiter != ' ') {
        table_read_headings(table, top->rows[header - 1].start);
        for (int i = 0; i < table->columns; i++) {
            const char *group = cells_at(table->row, i);
            set_heading(headings[i].group, *group || i == 0 ? group : headings[i - 1].group, "");
        }
    }
    return PND_OK;
}

static pnd_status find_layout(table_reader *table, text_cursor start, preview *top, pnd_error *error) {
    top->start = start;
    top->fewest = 2;
    table->delimiter = find_delimiter(table, top);
    if (!table->delimiter && table->vocabulary->one_column) {
        top->fewest = 1;
        table->delimiter = find_delimiter(table, top);
    }
    if (!table->delimiter)
        return PND_OK;
    take_preview(table, table->delimiter, top);
    int first = find_first_row(table, top);
    table->first_row = top->rows[first].start;
    return take_headings(table, top, first, error);
}

pnd_status table_open(table_reader *table, text_cursor start, const char *name, const table_vocabulary *vocabulary,
                      pnd_error *error) {
    *table = (table_reader){.name = name, .vocabulary = vocabulary, .row = calloc(1, sizeof(cell_row))};
    preview *top = calloc(1, sizeof *top);
    pnd_status status = top && table->row ? find_layout(table, start, top, error) : FAIL_NO_MEMORY(error);
    free(top);
    return status;
}

pnd_status table_close(table_reader *table, pnd_status status, pnd_error *error) {
    bool failed = table->row && table->row->bytes.failed;
    if (table->row)
        text_free(&table->row->bytes);
    free(table->row);
    free(table->headings);
    *table = (table_reader){0};
    return failed ? FAIL_NO_MEMORY(error) : status;
}

const char *table_label(const table_reader *table, int column, char out[LABEL_SIZE]) {
    const table_heading *named = &table->headings[column];
    if (*named->text)
        snprintf(out, LABEL_SIZE, "\"%s\"%s%s", named->text, *named->group ? " of " : "", named->group);
    else
        snprintf(out, LABEL_SIZE, "column %d", column + 1);
    return out;
}
