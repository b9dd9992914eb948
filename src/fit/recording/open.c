/* From a file's text to the rows and columns to read. */
#include "fit/recording/reader.h"

#include "formats/characters.h"

#include <limits.h>
#include <math.h>

static header_match match_header(const cell_row *row) {
    for (int i = 0; i < row->count; i++)
        if (heading_read(cells_at(row, i)).role == COLUMN_TIME)
            return HEADER_LIKELY;
    return HEADER_UNKNOWN;
}

/* How many numbers the row has if they rise as times do, and otherwise 0. */
static int rising_numbers(const cell_row *row) {
    int count = 0;
    double last = -INFINITY, value;
    for (int i = 0; i < row->count; i++) {
        cell_read(cells_at(row, i), &value);
        if (value < last)
            return 0;
        count += value > last;
        last = fmax(last, value);
    }
    return count;
}

/* A table that lies on its side has fewer rows than one of them has times. */
static bool lies_along_rows(table_reader *table) {
    int rows = 0, times = 0;
    for (text_cursor cursor = table->first_row; rows <= 4 * MAX_CHOSEN && table_next_row(table, &cursor); rows++) {
        int rising = rising_numbers(table->row);
        times = rising > times ? rising : times;
    }
    return times >= FEWEST_ROWS && rows < times && rows <= 4 * MAX_CHOSEN;
}

static pnd_status open_table(recording_reader *from, text_cursor start, const char *name, pnd_error *error) {
    static const table_vocabulary measurements = {match_header, heading_is_unit, NULL, true};
    TRY(table_open(&from->table, start, name, &measurements, error));
    if (!from->table.delimiter)
        return FAIL(error, PND_BAD_FILE, "%s: found no rows of numbers; a recording needs a time and a value a row",
                    name);
    if (lies_along_rows(&from->table))
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the series run along rows. Transpose the table, so that each is a column with its heading",
                    name, from->table.first_row.line);
    return PND_OK;
}

static pnd_status choose_columns(recording_reader *from, pnd_error *error) {
    column_request request = {from->options->columns, from->left_out, from->options->rate, from->options->verbatim};
    return columns_choose(&from->table, &request, from->model, &from->choice, error);
}

pnd_status reader_open(recording_reader *from, const char *contents, const char *name, pnd_error *error) {
    if (text_starts_fold(after_blanks(contents), "<?xml") || text_starts_fold(after_blanks(contents), "<Document"))
        return FAIL(error, PND_BAD_FILE,
                    "%s is a program's own file, in XML, and not a table; open it there and export the data as CSV",
                    name);
    TRY(open_table(from, (text_cursor){contents, 1}, name, error));
    from->span = (row_span){.start = from->table.first_row, .last_line = INT_MAX};
    TRY(model_create(from->options->scene, NULL, &from->model, error));
    TRY(reader_choose_run_columns(from, error));
    TRY(choose_columns(from, error));
    text_cursor own_top = {0};
    if (!from->data->layout.runs.size)
        TRY(reader_choose_run_rows(from, &own_top, error));
    if (!own_top.line)
        return PND_OK;
    from->choice.count = 0;
    TRY(table_close(&from->table, PND_OK, error));
    TRY(open_table(from, own_top, name, error));
    return choose_columns(from, error);
}
