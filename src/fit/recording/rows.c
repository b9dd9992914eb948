#include "fit/recording/rows.h"

#include "base/file.h"
#include "fit/recording/recording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_OTHER_LINES 1000 /* titles and comments that the first, rough count allows for */
#define MOST_LINE_ENDS (4 * (size_t)MAX_ROWS)
#define LONGEST_LINE ((size_t)16 << 20) /* bytes */

static pnd_status refuse_rows(const char *name, pnd_error *error) {
    return FAIL(error, PND_TOO_LARGE, "%s has more than 10 million rows, which is the limit; thin or cut the recording",
                name);
}

typedef struct {
    const char *name;
    size_t ends, lines, rows;
    size_t length; /* of the line so far */
    char first;
} line_count;

/* Lines that start with a digit are rows. Others that are not empty may be, once there are too many for titles. */
static pnd_status count_lines(void *context, const char *block, size_t size, pnd_error *error) {
    line_count *seen = context;
    char line_end = memchr(block, '\n', size) || !memchr(block, '\r', size) ? '\n' : '\r';
    for (const char *at = block, *end; at < block + size; at = end + 1) {
        if (seen->length == 0)
            seen->first = *at;
        end = memchr(at, line_end, size - (size_t)(at - block));
        seen->length += (size_t)((end ? end : block + size) - at);
        if (!end)
            break;
        seen->ends++;
        seen->rows += seen->first >= '0' && seen->first <= '9';
        seen->lines += seen->length > 3;
        seen->length = 0;
    }
    if (seen->length > LONGEST_LINE)
        return FAIL(error, PND_TOO_LARGE, "%s:%zu: the line is longer than the limit of 16 MiB", seen->name,
                    seen->ends + 1);
    bool too_many = seen->rows > MAX_ROWS || seen->lines > MAX_ROWS + MOST_OTHER_LINES || seen->ends > MOST_LINE_ENDS;
    return too_many ? refuse_rows(seen->name, error) : PND_OK;
}

/* An ordinary file can be read twice, so its lines are counted without holding it in memory. */
static pnd_status count_ahead(const char *path, pnd_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return PND_OK;
    line_count seen = {.name = path};
    pnd_status status = PND_OK;
    char block[1 << 16];
    for (size_t size; status == PND_OK && (size = fread(block, 1, sizeof block, file)) > 0;)
        status = count_lines(&seen, block, size, error);
    fclose(file);
    return status;
}

pnd_status rows_read_file(const char *path, text *contents, pnd_error *error) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return file_read_checked(path, MAX_RECORDING_BYTES, &(file_check){count_lines, &(line_count){.name = path}},
                                 contents, error);
    /* Reading refuses one that is too large sooner than counting would. */
    if (about.st_size >= MAX_ROWS && (unsigned long long)about.st_size <= MAX_RECORDING_BYTES)
        TRY(count_ahead(path, error));
    return file_read_text(path, MAX_RECORDING_BYTES, contents, error);
}

static pnd_status make_room(const table_reader *table, int count, recorded_rows *numbers, pnd_error *error) {
    size_t rows = 0;
    for (const char *line = table->first_row.at; *line && rows <= MAX_ROWS; line += *line == '\n') {
        rows += *line != '\n';
        line += strcspn(line, "\n");
    }
    numbers->lines = calloc(rows + 1, sizeof *numbers->lines);
    numbers->values = calloc((size_t)count, sizeof *numbers->values);
    if (!numbers->lines || !numbers->values)
        return FAIL_NO_MEMORY(error);
    for (; numbers->count < count; numbers->count++)
        if (!(numbers->values[numbers->count] = calloc(rows + 1, sizeof(double))))
            return FAIL_NO_MEMORY(error);
    return PND_OK;
}

static bool has_a_number(const cell_row *row) {
    for (int i = 0; i < row->count; i++) {
        double value;
        cell_read(cells_at(row, i), &value);
        if (!isnan(value))
            return true;
    }
    return false;
}

/* Numbers beyond the last column, or a gap between spaces, leave it open which cell belongs where. */
static pnd_status check_width(const table_reader *table, int line, pnd_error *error) {
    const cell_row *row = table->row;
    if (row->too_wide)
        return FAIL(error, PND_TOO_LARGE, "%s:%d: more than %d columns", table->name, line, MAX_CELLS);
    double extra;
    if (row->count > table->columns && cell_read(cells_at(row, row->count - 1), &extra) == CELL_NUMBER)
        return FAIL(error, PND_BAD_FILE, "%s:%d: %d cells, but the table has %d columns%s", table->name, line,
                    row->count, table->columns,
                    table->delimiter == ',' ? "; with decimal commas, save it with semicolons or tabs between cells"
                                            : "");
    if (table->delimiter == ' ' && row->count > 1 && row->count < table->columns)
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: only %d of %d cells, and spaces do not show which is missing; write NaN for a lost value",
                    table->name, line, row->count, table->columns);
    return PND_OK;
}

static pnd_status take_cell(const table_reader *table, int line, int position, int index, recorded_rows *numbers,
                            pnd_error *error) {
    const char *cell = cells_at(table->row, position);
    char label[LABEL_SIZE];
    cell_kind kind = cell_read(cell, &numbers->values[index][numbers->rows]);
    char mark = kind == CELL_NUMBER ? cell_decimal_mark(cell) : '\0';
    if (kind == CELL_TEXT || (kind == CELL_CLOCK && index > 0))
        return FAIL(error, PND_BAD_FILE, "%s:%d: \"%.40s\" in %s is not a number", table->name, line, cell,
                    table_label(table, position, label));
    if (mark && numbers->mark && mark != numbers->mark)
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: \"%.40s\" has a '%c', but the numbers before it have '%c' as their decimal mark",
                    table->name, line, cell, mark, numbers->mark);
    if (mark)
        numbers->mark = mark;
    numbers->in_degrees |= (unsigned)(kind == CELL_NUMBER && strchr(cell, '\xB0')) << index;
    return PND_OK;
}

static pnd_status take_row(const table_reader *table, int line, double time, const int *columns, recorded_rows *numbers,
                           pnd_error *error) {
    if (numbers->rows == MAX_ROWS)
        return refuse_rows(table->name, error);
    TRY(check_width(table, line, error));
    for (int i = columns[0] == NO_COLUMN; i < numbers->count; i++)
        TRY(take_cell(table, line, columns[i], i, numbers, error));
    numbers->values[0][numbers->rows] = time;
    numbers->lines[numbers->rows++] = line;
    return PND_OK;
}

cell_kind clock_read(running_clock *clock, const char *cell, double *time) {
    static const double periods[] = {3600, 43200, 86400};
    cell_kind kind = cell_read(cell, time);
    if (kind != CELL_CLOCK)
        return kind;
    for (int i = 0; i < COUNT_OF(periods); i++)
        if (fabs(*time + periods[i] - clock->last - 5) <= 5)
            clock->shift += periods[i];
    clock->last = *time;
    *time += clock->shift;
    return kind;
}

bool time_walk_next(time_walk *walk) {
    table_reader *table = walk->table;
    walk->after_header = false;
    while (table_next_row(table, &walk->rest.start) && table->row->start.line <= walk->rest.last_line) {
        walk->here = (row_span){table->row->start, walk->rest.last_line, walk->rest.clock};
        cell_kind kind = table->row->is_comment
                             ? CELL_TEXT
                             : clock_read(&walk->rest.clock, cells_at(table->row, walk->column), &walk->time);
        if (kind == CELL_NUMBER || kind == CELL_CLOCK)
            return true;
        if (table->columns == 1 && strcmp(cells_at(table->row, 0), table->headings[0].text) != 0)
            continue;
        walk->after_header = walk->after_header || (kind == CELL_TEXT && table->row->count >= table->columns &&
                                                    !has_a_number(table->row) && !table->row->is_comment);
    }
    return false;
}

static pnd_status refuse_stray(const table_reader *table, int line, const char *cell, bool is_time, pnd_error *error) {
    return FAIL(error, PND_BAD_FILE, "%s:%d: %s\"%s\" is not a number", table->name, line, is_time ? "the time " : "",
                cell);
}

/* Counts the rows of empty cells from `at` to the present row, which are lost frames. */
static pnd_status count_empty_rows(const table_reader *table, text_cursor at, double *frame, pnd_error *error) {
    for (; at.at < table->row->start.at; at.at += strcspn(at.at, "\n") + 1, at.line++) {
        if (*at.at == '\n' && table->columns == 1)
            return FAIL(error, PND_BAD_FILE, "%s:%d: the line is empty; write NaN for a lost frame, or delete it",
                        table->name, at.line);
        *frame += at.at[strspn(at.at, " ")] != '\n';
    }
    return PND_OK;
}

pnd_status rows_read(table_reader *table, row_span span, const int *columns, int count, recorded_rows *numbers,
                     pnd_error *error) {
    *numbers = (recorded_rows){0};
    TRY(make_room(table, count, numbers, error));
    bool has_times = columns[0] != NO_COLUMN;
    char stray[48] = "";
    double frame = 0;
    for (text_cursor before = span.start; table_next_row(table, &span.start); before = span.start) {
        int line = table->row->start.line;
        if (line > span.last_line)
            break;
        if (table->row->is_comment)
            continue;
        const char *first = cells_at(table->row, columns[has_times ? 0 : 1]);
        double time;
        cell_kind kind = clock_read(&span.clock, first, &time);
        if (!has_times) {
            if (kind != CELL_TEXT)
                TRY(count_empty_rows(table, before, &frame, error));
            time = kind == CELL_TEXT ? NAN : frame++;
        }
        /* Words where the time should be are a fault among the rows, and a footer such as "Mean" after them. */
        if (kind == CELL_TEXT && !numbers->footer_line && (!has_times || has_a_number(table->row))) {
            numbers->footer_line = line;
            snprintf(stray, sizeof stray, "%s", first);
        }
        if (isnan(time))
            continue;
        if (numbers->footer_line)
            return refuse_stray(table, numbers->footer_line, stray, has_times, error);
        TRY(take_row(table, line, time, columns, numbers, error));
    }
    return numbers->footer_line && numbers->rows == 0
               ? refuse_stray(table, numbers->footer_line, stray, has_times, error)
               : PND_OK;
}

void rows_free(recorded_rows *numbers) {
    for (int i = 0; i < numbers->count; i++)
        free(numbers->values[i]);
    free(numbers->values);
    free(numbers->lines);
    *numbers = (recorded_rows){0};
}
