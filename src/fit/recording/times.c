/* Which rows are used, and their times. */
#include "fit/recording/reader.h"

#include "fit/recording/even_times.h"
#include "fit/recording/samples.h"
#include "numeric/elementary.h"

#include <math.h>
#include <string.h>

#define STEADY 3 /* rows in a row, which show that a time is not a slip */

/* Times since 1970 show their unit by their size. */
static void find_epoch_unit(column_meaning *is, double time) {
    static const char *const units[] = {"t (s)", "t (ms)", "t (µs)", "t (ns)"};
    for (int i = 0; i < COUNT_OF(units) && !*is->unit; i++) {
        column_meaning unit = heading_read(units[i]);
        if (time * unit.scale > 1e9 && time * unit.scale < 4e9)
            *is = unit;
    }
}

/* On a clock that stands at an hour or more, a much smaller limit counts from the first row. */
static double on_clock(double limit, double first) {
    return first >= 3600 && limit < first / 2 ? first + limit : limit;
}

/* Narrows the span to `from` and `to`, so that nothing outside them can stop the reading. */
static void narrow_span(recording_reader *from) {
    chosen_column *time = &from->choice.at[0];
    from->earliest = from->options->from;
    from->latest = from->options->to;
    time_walk walk = {&from->table, time->column, .rest = from->span};
    if (time->column == NO_COLUMN || !time_walk_next(&walk))
        return;
    find_epoch_unit(&time->is, walk.time);
    if (!*time->is.unit && cell_read(cells_at(from->table.row, time->column), &(double){0}) == CELL_CLOCK)
        time->is = heading_read("t (s)");
    from->earliest = on_clock(from->earliest, walk.time * time->is.scale);
    from->latest = on_clock(from->latest, walk.time * time->is.scale);
    bool begun = isinf(from->earliest);
    row_span start = from->span;
    int inside = 0, beyond = 0, last_line = 0;
    do {
        double now = walk.time * time->is.scale;
        inside = now >= from->earliest && now <= from->latest ? inside + 1 : 0;
        beyond = begun && now > from->latest ? beyond + 1 : 0;
        start = !begun && inside == 1 ? walk.here : start;
        begun = begun || inside == STEADY;
        last_line = inside ? walk.here.start.line : last_line;
    } while (beyond < STEADY && !(begun && isinf(from->latest)) && time_walk_next(&walk));
    if (begun && last_line) {
        from->span = start;
        from->span.last_line = beyond ? last_line : start.last_line;
    }
}

static bool is_measured(const recorded_rows *numbers, size_t row) {
    bool measured = false;
    for (int i = 1; i < numbers->count; i++)
        measured = measured || !isnan(numbers->values[i][row]);
    return measured;
}

/* Keeps the rows that are within `from` and `to` and have a measurement. */
static void keep_useful_rows(recording_reader *from) {
    recorded_rows *numbers = &from->numbers;
    size_t kept = 0;
    for (size_t row = 0; row < numbers->rows; row++) {
        double time = numbers->values[0][row] * from->choice.at[0].is.scale;
        if (!is_measured(numbers, row) || time < from->earliest || time > from->latest)
            continue;
        for (int i = 0; i < numbers->count; i++)
            numbers->values[i][kept] = numbers->values[i][row];
        numbers->lines[kept++] = numbers->lines[row];
    }
    numbers->rows = kept;
}

static pnd_status check_times_rise(const recording_reader *from, pnd_error *error) {
    const double *times = from->numbers.values[0];
    const int *lines = from->numbers.lines;
    for (size_t i = 1; i < from->numbers.rows; i++)
        if (times[i] <= times[i - 1])
            return FAIL(error, PND_BAD_FILE,
                        "%s:%d: the time %.14g %s %.14g on line %d; times must rise, so %s, or leave that part out "
                        "with `from` or `to`",
                        from->table.name, lines[i], times[i], times[i] < times[i - 1] ? "goes back from" : "repeats",
                        times[i - 1], lines[i - 1],
                        times[i] < times[i - 1] ? "sort or mend the rows" : "save them with enough digits");
    return PND_OK;
}

static const char *delimiter_name(char delimiter) {
    switch (delimiter) {
    case ',':
        return "commas";
    case ';':
        return "semicolons";
    case '\t':
        return "tabs";
    case '|':
        return "bars";
    default:
        return "spaces";
    }
}

static void describe_rows(const recording_reader *from, size_t rows_in_file) {
    recording *data = from->data;
    const chosen_column *time = &from->choice.at[0];
    char label[LABEL_SIZE];
    text_printf(&data->account, "%zu rows on lines %d to %d, with %s between cells%s", data->rows,
                from->numbers.lines[0], from->numbers.lines[data->rows - 1], delimiter_name(from->table.delimiter),
                from->numbers.mark == ',' ? " and decimal commas" : "");
    if (rows_in_file > data->rows)
        text_printf(&data->account, "; %zu more are lost or out of range", rows_in_file - data->rows);
    if (from->numbers.footer_line)
        text_printf(&data->account, "; line %d on is a footer", from->numbers.footer_line);
    text_printf(&data->account, "\nthe time is %s, in %s: %.6g s from %.10g s, about %.4g rows a second\n",
                time->column == NO_COLUMN ? "the row's number" : table_label(&from->table, time->column, label),
                *time->is.unit ? time->is.unit : "s (assumed)", data->times[data->rows - 1], data->origin,
                (double)(data->rows - 1) / data->times[data->rows - 1]);
}

/* Tracker writes one after each angle when it saves numbers as they are shown. */
static pnd_status take_degree_sign(const recording_reader *from, chosen_column *source, pnd_error *error) {
    column_meaning *is = &source->is;
    char label[LABEL_SIZE];
    if ((is->role != COLUMN_ANGLE && is->role != COLUMN_JOINT) || (*is->unit && strcmp(is->unit, "deg") != 0))
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the cells of %s have a degree sign, but it is not read as an angle in degrees",
                    from->table.name, reader_top_line(from), table_label(&from->table, source->column, label));
    memcpy(is->unit, "deg", sizeof "deg");
    is->scale = copysign(DEGREE, is->scale);
    return PND_OK;
}

static pnd_status read_numbers(recording_reader *from, pnd_error *error) {
    int columns[MAX_CHOSEN] = {0};
    for (int i = 0; i < from->choice.count; i++)
        columns[i] = from->choice.at[i].column;
    narrow_span(from);
    TRY(rows_read(&from->table, from->span, columns, from->choice.count, &from->numbers, error));
    for (int i = 0; i < from->choice.count; i++)
        if (from->numbers.in_degrees >> i & 1)
            TRY(take_degree_sign(from, &from->choice.at[i], error));
    return PND_OK;
}

pnd_status reader_take_rows(recording_reader *from, pnd_error *error) {
    TRY(read_numbers(from, error));
    recording *data = from->data;
    const column_meaning *is = &from->choice.at[0].is;
    size_t rows_in_file = from->numbers.rows;
    while (from->numbers.rows > 0 && !is_measured(&from->numbers, from->numbers.rows - 1))
        from->numbers.rows--;
    char label[LABEL_SIZE];
    if (rows_in_file > 0 && from->numbers.rows == 0)
        return FAIL(error, PND_BAD_FILE, "%s:%d: %s has no values", from->table.name, reader_top_line(from),
                    table_label(&from->table, from->choice.at[1].column, label));
    double doubt = 0;
    bool evened =
        from->numbers.rows >= FEWEST_ROWS && times_make_even(from->numbers.values[0], from->numbers.rows, &doubt);
    keep_useful_rows(from);
    TRY(check_times_rise(from, error));
    data->rows = from->numbers.rows;
    if (data->rows < FEWEST_ROWS)
        return FAIL(error, PND_BAD_FILE, "%s: only %zu of its %zu rows can be used, and a recording needs %d%s",
                    from->table.name, data->rows, rows_in_file, FEWEST_ROWS,
                    isinf(from->earliest) && isinf(from->latest) ? "" : "; `from` and `to` are seconds on its clock");
    data->times = from->numbers.values[0];
    from->numbers.values[0] = NULL;
    double first = data->times[0];
    data->origin = first * is->scale;
    for (size_t i = 0; i < data->rows; i++)
        data->times[i] = (data->times[i] - first) * is->scale;
    double interval = samples_spacing(data->times, data->rows);
    if (!(interval > 1e-9 && data->times[data->rows - 1] < 1e9) || (!*is->unit && interval >= 1))
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the rows would be %g s apart. If the times are not seconds, put the unit in their "
                    "heading, or name them in `columns` as t:ms, or as t:30fps if they count frames",
                    from->table.name, from->numbers.lines[1], interval);
    describe_rows(from, rows_in_file);
    if (evened)
        text_printf(&data->account,
                    "the times are rounded, so evenly spaced ones are used, whose rate is known to %.1g%%\n",
                    100 * doubt);
    return PND_OK;
}
