/* Files with several runs: side by side, as Capstone and Graphical Analysis save them, or one below another. */
#include "fit/recording/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_RUNS 256 /* side by side */
#define RUNS_SHOWN 6  /* in a message */
#define ROWS_COMPARED 1000

static const char *run_name(const text *runs, int run) {
    const char *line = text_string(runs);
    while (--run > 0 && strchr(line, '\n'))
        line = strchr(line, '\n') + 1;
    return line;
}

/* Checks `run` against the `count` runs in the layout, and tells which it is. */
static pnd_status settle_run(recording_reader *from, int count, pnd_error *error) {
    const text *runs = &from->data->layout.runs;
    int run = from->options->run;
    if (runs->failed)
        return FAIL_NO_MEMORY(error);
    if (run >= 1 && run <= count) {
        const char *name = run_name(runs, run);
        text_printf(&from->data->account, "run %d of %d: %.*s\n", run, count, (int)strcspn(name, "\n"), name);
        return PND_OK;
    }
    char list[RUNS_SHOWN * 48] = "";
    for (int i = 1; i <= count && i <= RUNS_SHOWN; i++) {
        const char *name = run_name(runs, i);
        size_t used = strlen(list), size = strcspn(name, "\n");
        snprintf(list + used, sizeof list - used, "%s%d (%.*s)", i > 1 ? ", " : "", i, size < 36 ? (int)size : 36,
                 name);
    }
    utf8_clean(list);
    return FAIL(error, run ? PND_BAD_ARGUMENT : PND_BAD_FILE, "%s has %d runs; choose with `run` N from %s%s",
                from->table.name, count, list, count > RUNS_SHOWN ? " and so on" : "");
}

typedef struct {
    char name[HEADING_NAME_SIZE];
    int time; /* its column, or NO_COLUMN */
    bool certain;
} column_run;

typedef struct {
    column_run runs[MOST_RUNS];
    int count;
    int *of_column; /* an index in `runs`, or -1 for a column that all share */
    bool positions;
} column_runs;

static void join_run(column_runs *all, int column, const char *name, bool certain, bool is_time) {
    int run = 0;
    while (run < all->count && strcmp(all->runs[run].name, name) != 0)
        run++;
    all->of_column[column] = *name && run < MOST_RUNS ? run : -1;
    if (all->of_column[column] < 0)
        return;
    if (run == all->count) {
        all->runs[all->count++] = (column_run){.time = NO_COLUMN, .certain = certain};
        snprintf(all->runs[run].name, HEADING_NAME_SIZE, "%s", name);
    }
    if (is_time && all->runs[run].time == NO_COLUMN)
        all->runs[run].time = column;
}

/* A run is named in its headings, or in the row above them, or else it begins where the time's heading comes again. */
static void group_columns(table_reader *table, column_runs *all) {
    char block[HEADING_NAME_SIZE] = "", name[HEADING_NAME_SIZE];
    const char *time_heading = NULL;
    bool block_is_named = false;
    table_read_headings(table, table->above.line ? table->above : (text_cursor){"", 0});
    bool any_named = false;
    for (int i = 0; i < table->columns; i++)
        any_named = any_named || heading_run(table->headings[i].text, name);
    for (int i = 0; i < table->columns; i++) {
        const char *heading = table->headings[i].text;
        column_role role = heading_read(heading).role;
        all->positions = all->positions || role == COLUMN_Y;
        time_heading = !time_heading && role == COLUMN_TIME ? heading : time_heading;
        if (heading_run(cells_at(table->row, i), name)) {
            snprintf(block, sizeof block, "%s", cells_at(table->row, i));
            block[strcspn(block, "\n")] = '\0';
            block_is_named = true;
        } else if (!any_named && time_heading && strcmp(heading, time_heading) == 0) {
            snprintf(block, sizeof block, "from column %d", i + 1);
            block_is_named = false;
        }
        bool certain = heading_run(heading, name);
        name[strcspn(name, "\n")] = '\0';
        join_run(all, i, *name ? name : block, *name ? certain : block_is_named, role == COLUMN_TIME);
    }
}

/* A group is a run if it has something besides times, and either times of its own or a run's name. */
static void keep_real_runs(column_runs *all, int columns) {
    int kept = 0;
    for (int run = 0; run < all->count; run++) {
        bool measures = false;
        for (int i = 0; i < columns; i++)
            measures = measures || (all->of_column[i] == run && i != all->runs[run].time);
        bool is_run = measures && (all->runs[run].certain || all->runs[run].time != NO_COLUMN);
        for (int i = 0; i < columns; i++)
            if (all->of_column[i] == run)
                all->of_column[i] = is_run ? kept : -1;
        if (is_run)
            all->runs[kept++] = all->runs[run];
    }
    all->count = kept;
}

/* Tables with the same times that were pasted side by side are the links of one run, if the scene has that many. */
static bool belong_together(recording_reader *from, const column_runs *all) {
    for (int run = 0; run < all->count; run++)
        if (all->runs[run].certain || run >= from->model->size / 2 + all->positions)
            return false;
    const cell_row *row = from->table.row;
    text_cursor cursor = from->table.first_row;
    for (int seen = 0; seen < ROWS_COMPARED && table_next_row(&from->table, &cursor); seen++)
        for (int run = 1; run < all->count; run++) {
            double first, other;
            cell_read(cells_at(row, all->runs[0].time), &first);
            cell_read(cells_at(row, all->runs[run].time), &other);
            if (fabs(first - other) > 0)
                return false;
        }
    return true;
}

static pnd_status choose_among(recording_reader *from, column_runs *all, pnd_error *error) {
    int columns = from->table.columns, run = from->options->run;
    group_columns(&from->table, all);
    keep_real_runs(all, columns);
    if (all->count < 2 || (!run && belong_together(from, all)))
        return PND_OK;
    for (int i = 0; i < all->count; i++) {
        utf8_clean(all->runs[i].name);
        text_printf(&from->data->layout.runs, "%s\n", all->runs[i].name);
    }
    if (!run && from->options->columns)
        return PND_OK;
    TRY(settle_run(from, all->count, error));
    if (!(from->left_out = calloc((size_t)columns + 1, sizeof *from->left_out)))
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < columns; i++)
        from->left_out[i] = all->of_column[i] >= 0 && all->of_column[i] != run - 1;
    return PND_OK;
}

pnd_status reader_choose_run_columns(recording_reader *from, pnd_error *error) {
    column_runs *all = calloc(1, sizeof *all);
    int *of_column = calloc((size_t)from->table.columns + 1, sizeof *of_column);
    if (all)
        all->of_column = of_column;
    pnd_status status = all && of_column ? choose_among(from, all, error) : FAIL_NO_MEMORY(error);
    free(of_column);
    free(all);
    return status;
}

/* Whether the times go on from where they fell to, below `level`. One that is merely wrong does not. */
static bool stays_below(time_walk ahead, double level) {
    for (int i = 1; i < FEWEST_ROWS; i++) {
        double before = ahead.time;
        if (!time_walk_next(&ahead) || ahead.time < before || (i < 3 && ahead.time >= level))
            return false;
    }
    return true;
}

static void close_run(recording_reader *from, row_span rows, int number) {
    text_printf(&from->data->layout.runs, "lines %d to %d\n", rows.start.line, rows.last_line);
    if (number == from->options->run)
        from->span = rows;
}

/* A run begins where the times start again, or without times, below new headings. */
pnd_status reader_choose_run_rows(recording_reader *from, text_cursor *own_top, pnd_error *error) {
    bool has_times = from->choice.at[0].column != NO_COLUMN;
    time_walk walk = {&from->table, from->choice.at[has_times ? 0 : 1].column, .rest = from->span};
    row_span run = from->span;
    text_cursor after = run.start;
    double first = NAN, last = NAN, level = NAN;
    int count = 1;
    for (size_t rows = 0; time_walk_next(&walk); rows++) {
        bool restarts = has_times ? walk.time < last &&
                                        (walk.after_header || (rows >= FEWEST_ROWS && walk.time < (first + level) / 2 &&
                                                               stays_below(walk, level)))
                                  : rows > 0 && walk.after_header;
        if (restarts) {
            close_run(from, run, count++);
            if (count == from->options->run && walk.after_header)
                *own_top = after;
            run = walk.here;
            rows = 0;
        }
        first = rows ? first : walk.time;
        level = fmin(last, walk.time);
        last = walk.time;
        run.last_line = walk.here.start.line;
        after = walk.rest.start;
    }
    if (count > 1) {
        close_run(from, run, count);
        return settle_run(from, count, error);
    }
    return from->options->run > 1
               ? FAIL(error, PND_BAD_ARGUMENT,
                      "`run` is %d, but %s has only one run; runs are counted from the first in the file",
                      from->options->run, from->table.name)
               : PND_OK;
}
