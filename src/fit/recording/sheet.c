/* The layout of a table: its delimiter, where its rows begin, and its header. */
#include "fit/recording/sheet.h"

#include "fit/recording/headings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREVIEW_LINES 1000     /* the rows must begin within these */
#define PREVIEW_BYTES 4000000  /* no more is split four ways */
#define LONGEST_PREAMBLE_RUN 3 /* rows of numbers that may still be notes above the header */

typedef struct {
    sheet_line lines[PREVIEW_LINES];
    int count;
} preview;

typedef struct {
    int numbers, words;
    bool number_first;
} tally;

bool sheet_next_line(const char **cursor, sheet_line *line) {
    if (!**cursor)
        return false;
    const char *end = strchr(*cursor, '\n');
    line->start = *cursor;
    line->size = end ? (size_t)(end - *cursor) : strlen(*cursor);
    line->number++;
    *cursor += line->size + (end != NULL);
    return true;
}

size_t sheet_comment_sign(const sheet_line *line) {
    size_t indent = strspn(line->start, " "), sign = strspn(line->start + indent, "#%/");
    bool is_lost_cell = text_starts_fold(line->start + indent, "#N/A");
    return sign && !is_lost_cell ? indent + sign : 0;
}

static tally count_kinds(const cells *row) {
    tally seen = {0};
    for (int i = 0; i < row->count; i++) {
        double value;
        char mark;
        cell_kind kind = cell_read(cells_at(row, i), &value, &mark);
        seen.numbers += kind == CELL_NUMBER || kind == CELL_CLOCK;
        seen.words += kind == CELL_TEXT;
        if (i == 0)
            seen.number_first = seen.numbers > 0;
    }
    return seen;
}

/* The delimiter is the one under which the lines are most nearly all numbers. */
static pnd_status find_delimiter(sheet *table, const preview *top, pnd_error *error) {
    double best = 0;
    for (const char *delimiter = "\t;,| "; *delimiter; delimiter++) {
        double score = 0;
        for (int i = 0; i < top->count; i++) {
            if (sheet_comment_sign(&top->lines[i]))
                continue;
            TRY(cells_split(table->row, top->lines[i].start, top->lines[i].size, *delimiter, error));
            tally seen = count_kinds(table->row);
            if (seen.numbers >= 2)
                score += (double)seen.numbers / (seen.numbers + seen.words);
        }
        if (score > best) {
            best = score;
            table->delimiter = *delimiter;
        }
    }
    if (best == 0)
        return FAIL(error, PND_BAD_FILE, "%s: found no rows of numbers; a recording needs a time and a value a row",
                    table->name);
    return PND_OK;
}

/* Sets the number of columns to that of the widest row seen. */
static pnd_status find_first_row(sheet *table, const preview *top, int *first, pnd_error *error) {
    int run = 0;
    for (int i = 0; i < top->count; i++) {
        if (sheet_comment_sign(&top->lines[i]))
            continue;
        TRY(cells_split(table->row, top->lines[i].start, top->lines[i].size, table->delimiter, error));
        tally seen = count_kinds(table->row);
        if ((seen.numbers >= 2 && (seen.number_first || seen.numbers >= seen.words)) ||
            (seen.number_first && seen.words == 0)) {
            if (run++ == 0) {
                *first = i;
                table->columns = 0;
            }
            if (run <= 20 && table->row->count > table->columns)
                table->columns = table->row->count;
        } else if (seen.words >= 2 && seen.words > seen.numbers && !seen.number_first && run <= LONGEST_PREAMBLE_RUN) {
            run = 0;
        }
    }
    return PND_OK;
}

typedef enum { AT_WIDE_GAPS, BEFORE_WORDS, AFTER_UNITS, HEADER_BREAK_COUNT } header_break;

static bool breaks_here(header_break rule, const char *gap, size_t width) {
    char before = gap[-1], after = gap[width];
    switch (rule) {
    case AT_WIDE_GAPS:
        return width > 1 || *gap == '\t';
    case BEFORE_WORDS:
        return !strchr("([0123456789", after) && before != ':';
    default:
        return before == ')' || before == ']';
    }
}

/* Between spaces, a heading such as `Angle 1 (°)` is several words: tries ways to group them into the columns. */
static pnd_status split_spaced_header(sheet *table, const char *line, size_t size, pnd_error *error) {
    char tabbed[2048];
    TRY(cells_split(table->row, line, size, ' ', error));
    for (int rule = AT_WIDE_GAPS; rule < HEADER_BREAK_COUNT && table->row->count != table->columns; rule++) {
        if (size >= sizeof tabbed)
            break;
        memcpy(tabbed, line, size);
        tabbed[size] = '\0';
        char *start = text_trim(tabbed);
        for (char *at = start; *at; at++) {
            size_t width = strspn(at, " \t");
            if (width == 0)
                continue;
            bool breaks = breaks_here((header_break)rule, at, width);
            memset(at, ' ', width);
            *at = breaks ? '\t' : ' ';
            at += width - 1;
        }
        TRY(cells_split(table->row, start, strlen(start), '\t', error));
    }
    return table->row->count == table->columns ? PND_OK : cells_split(table->row, line, size, ' ', error);
}

static pnd_status split_header(sheet *table, const sheet_line *line, pnd_error *error) {
    size_t sign = sheet_comment_sign(line);
    if (table->delimiter == ' ')
        return split_spaced_header(table, line->start + sign, line->size - sign, error);
    return cells_split(table->row, line->start + sign, line->size - sign, table->delimiter, error);
}

static bool is_row_of_units(const cells *row) {
    int units = 0;
    for (int i = 0; i < row->count; i++)
        units += heading_is_unit(cells_at(row, i));
    return units >= 2 && 2 * units >= row->count;
}

static bool names_a_time(const cells *row) {
    for (int i = 0; i < row->count; i++)
        if (heading_read(cells_at(row, i)).role == ROLE_TIME)
            return true;
    return false;
}

/* The header is the nearest line above the rows that names a time, or else the nearest with a word for each column. */
static pnd_status find_header(sheet *table, const preview *top, int first, int *header, int *units, pnd_error *error) {
    *header = *units = -1;
    for (int i = first - 1; i >= 0; i--) {
        TRY(split_header(table, &top->lines[i], error));
        const cells *row = table->row;
        bool is_comment = sheet_comment_sign(&top->lines[i]) > 0, fits = row->count == table->columns;
        if (count_kinds(row).words < 2 || (!fits && (is_comment || table->delimiter == ' ')))
            continue;
        if (names_a_time(row)) {
            *header = i;
            break;
        }
        if (*units < 0 && is_row_of_units(row))
            *units = i;
        else if (*header < 0 && !is_comment && row->count >= table->columns)
            *header = i;
    }
    return PND_OK;
}

static void set_heading(char *to, const char *name, const char *unit) {
    bool bare = *unit && !strchr("([", *unit);
    snprintf(to, HEADING_SIZE, "%s%s%s%s%s", name, *unit ? " " : "", bare ? "(" : "", unit, bare ? ")" : "");
    utf8_clean(to);
}

static pnd_status take_headings(sheet *table, const preview *top, int header, int units, pnd_error *error) {
    if (header >= 0) {
        TRY(split_header(table, &top->lines[header], error));
        table->header_line = top->lines[header].number;
        table->columns = table->row->count;
    }
    table->headings = calloc((size_t)table->columns + 1, sizeof *table->headings);
    if (!table->headings)
        return FAIL_NO_MEMORY(error);
    if (header < 0)
        return PND_OK;
    for (int i = 0; i < table->columns; i++)
        set_heading(table->headings[i].text, cells_at(table->row, i), "");
    if (units > header) {
        TRY(split_header(table, &top->lines[units], error));
        for (int i = 0; i < table->columns; i++) {
            heading named = table->headings[i];
            set_heading(table->headings[i].text, named.text, cells_at(table->row, i));
        }
    }
    if (header >= 2 && text_starts_fold(top->lines[header - 2].start, "#multi") && table->delimiter != ' ') {
        TRY(split_header(table, &top->lines[header - 1], error));
        for (int i = 0; i < table->columns; i++) {
            const char *track = cells_at(table->row, i);
            set_heading(table->headings[i].track, *track || i == 0 ? track : table->headings[i - 1].track, "");
        }
    }
    return PND_OK;
}

static pnd_status find_layout(sheet *table, const char *contents, preview *top, pnd_error *error) {
    sheet_line line = {0};
    const char *cursor = contents;
    while (top->count < PREVIEW_LINES && sheet_next_line(&cursor, &line) && cursor - contents <= PREVIEW_BYTES)
        if (line.size > 0)
            top->lines[top->count++] = line;
    int first = 0, header, units;
    TRY(find_delimiter(table, top, error));
    TRY(find_first_row(table, top, &first, error));
    table->first_row = top->lines[first].start;
    table->first_line = top->lines[first].number;
    TRY(find_header(table, top, first, &header, &units, error));
    return take_headings(table, top, header, units, error);
}

pnd_status sheet_open(sheet *table, const char *contents, const char *name, pnd_error *error) {
    *table = (sheet){.name = name, .row = cells_create()};
    preview *top = calloc(1, sizeof *top);
    pnd_status status = top && table->row ? find_layout(table, contents, top, error) : FAIL_NO_MEMORY(error);
    free(top);
    return status;
}

void sheet_close(sheet *table) {
    cells_free(table->row);
    free(table->headings);
    *table = (sheet){0};
}

const char *sheet_label(const sheet *table, int column, char out[LABEL_SIZE]) {
    const heading *named = &table->headings[column];
    if (*named->text)
        snprintf(out, LABEL_SIZE, "\"%s\"%s%s", named->text, *named->track ? " of " : "", named->track);
    else
        snprintf(out, LABEL_SIZE, "column %d", column + 1);
    return out;
}
