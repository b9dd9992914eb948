#include "fit/recording/meanings.h"

#include <stdlib.h>
#include <string.h>

int angle_variable(const system_model *model, int part) {
    for (int i = 0; i < model->size; i++)
        if (model->variables[i].periodic && --part == 0)
            return i;
    return -1;
}

void take_variable(const system_model *model, int variable, column_meaning *into) {
    const char *unit = measured_column(model, variable)->unit;
    bool is_length = into->unit_for == COLUMN_X && strcmp(unit, "m") == 0 && strcmp(into->unit, "px") != 0;
    into->unit_for = is_length || text_equal_fold(into->unit, unit) ? COLUMN_VARIABLE : COLUMN_NONE;
    into->role = COLUMN_VARIABLE;
    into->part = variable;
}

bool is_of_body(const system_model *model, int column) {
    const char *mark = strrchr(model->columns[column].name, '_');
    return mark && mark[1] && strchr("xyz", mark[1]) && !mark[2] && model_column_variable(model, column) < 0 &&
           model->column_count <= MAX_MEASURED_COLUMNS;
}

/* Reads a heading as the name of one of the model's variables, or failing that by the words of lab software. */
static column_meaning read_meaning(const system_model *model, const char *heading) {
    column_meaning read = heading_read(heading);
    if (model->input_unit && meaning_is_named(&read, "u"))
        read.role = COLUMN_INPUT;
    for (int i = 0; i < model->column_count; i++)
        if (is_of_body(model, i) && meaning_is_named(&read, model->columns[i].name))
            take_variable(model, model->size + i, &read);
    for (int i = 0, angles = 0; i < model->size; i++) {
        bool of_angle = model->variables[i / 2 * 2].periodic;
        angles += model->variables[i].periodic;
        if (!meaning_is_named(&read, model_variable_column(model, i)->name))
            continue;
        if (of_angle) {
            read.role = i % 2 ? COLUMN_RATE : COLUMN_ANGLE;
            read.part = angles;
        } else {
            take_variable(model, i, &read);
        }
    }
    return read;
}

int last_body(const system_model *model) {
    int column = model->column_count - 1;
    while (column >= 0 && !is_of_body(model, column))
        column--;
    return column < 2 ? -1 : column - 2;
}

pnd_status ask_for_names(const column_search *in, const char *cause, pnd_error *error) {
    const table_reader *table = in->table;
    const char *first = model_variable_column(in->model, 0)->name;
    int body = last_body(in->model);
    if (body >= 0)
        return FAIL(
            error, PND_BAD_FILE,
            "%s:%d: %s. Name the columns by coordinate or by body, as in `columns` t,%s or `columns` t=1,%s=2,%s=3",
            table->name, table_top_line(in->table), cause, first, in->model->columns[body].name,
            in->model->columns[body + 1].name);
    if (model_angle_count(in->model) == 0)
        return FAIL(
            error, PND_BAD_FILE,
            "%s:%d: %s. Name the columns in order, as in `columns` t,%s, or by number, as in `columns` t=1,%s=3",
            table->name, table_top_line(in->table), cause, first, first);
    return FAIL(error, PND_BAD_FILE,
                "%s:%d: %s. Name the columns in order, as in `columns` t,angle1:deg,angle2:deg, or some of them by "
                "number, as in `columns` t=1,x1=3,y1=4",
                table->name, table_top_line(in->table), cause);
}

static bool is_headed(const char *written, const char *name) {
    if (!*name || !text_starts_fold(written, name))
        return false;
    const char *rest = written + strlen(name);
    rest += strspn(rest, " ");
    return !*rest || *rest == '(' || *rest == '[';
}

int find_column(const column_search *in, const char *name) {
    const table_reader *table = in->table;
    for (int i = 0; i < table->columns; i++)
        if (!is_left_out(in, i) && is_headed(table->headings[i].text, name))
            return i;
    char *end;
    long number = strtol(name, &end, 10);
    return !*end && number >= 1 && number <= table->columns ? (int)number - 1 : -1;
}

static bool is_skip(const char *item) {
    return !*item || strcmp(item, "-") == 0 || strcmp(item, "_") == 0 || text_equal_fold(item, "skip");
}

/* Gives a column the role that the user names, keeping its heading's unit unless the name has one. */
static pnd_status name_column(const column_search *in, int position, const char *name, pnd_error *error) {
    column_meaning named = read_meaning(in->model, name), headed = heading_read(in->table->headings[position].text);
    if (named.role == COLUMN_NONE && (model_angle_count(in->model) == 0 || last_body(in->model) >= 0))
        return FAIL(error, PND_BAD_ARGUMENT, "`columns`: \"%.60s\" is neither t nor a variable such as %s", name,
                    model_variable_column(in->model, 0)->name);
    if (named.role == COLUMN_NONE)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "`columns`: \"%.60s\" is none of t, angleN, jointN, rateN, xN and yN, or - to skip a column", name);
    if (is_left_out(in, position) && named.role != COLUMN_TIME)
        return FAIL(error, PND_BAD_ARGUMENT, "`columns` names column %d of %s, which is not in the chosen `run`",
                    position + 1, in->table->name);
    if (!*named.unit) {
        memcpy(named.unit, headed.unit, sizeof named.unit);
        named.unit_for = headed.unit_for;
        named.scale = headed.scale;
        if (named.role == COLUMN_VARIABLE)
            take_variable(in->model, named.part, &named);
    }
    if (*name == '-')
        named.scale = -named.scale;
    named.symbol = false;
    named.polar = headed.polar && named.role == COLUMN_ANGLE && named.part <= 1;
    in->all[position] = named;
    return PND_OK;
}

/* An item is NAME=COLUMN, the heading of a column to use, or the name of the column at its own place in the list. */
static pnd_status apply_item(const column_search *in, char *item, int place, bool whole_row, pnd_error *error) {
    char *equals = strchr(item, '=');
    if (equals) {
        *equals = '\0';
        const char *wanted = text_trim(equals + 1);
        int position = find_column(in, wanted);
        if (position < 0)
            return FAIL(error, PND_BAD_ARGUMENT, "`columns`: %s has no column \"%.60s\"; give a heading or 1 to %d",
                        in->table->name, wanted, in->table->columns);
        return name_column(in, position, text_trim(item), error);
    }
    if (is_skip(item))
        return PND_OK;
    int position = whole_row ? -1 : find_column(in, item);
    if (position >= 0 && read_meaning(in->model, in->table->headings[position].text).role != COLUMN_NONE)
        return name_column(in, position, in->table->headings[position].text, error);
    for (int i = 0; !whole_row && i <= place && i < in->table->columns; i++)
        place += is_left_out(in, i);
    if (place >= in->table->columns)
        return FAIL(error, PND_BAD_ARGUMENT, "`columns` names more columns than the %d in %s", in->table->columns,
                    in->table->name);
    return name_column(in, place, item, error);
}

static pnd_status apply_names(const column_search *in, const char *names, pnd_error *error) {
    char *list = strdup(names), *rest = list;
    if (!list)
        return FAIL_NO_MEMORY(error);
    cells_plain_text(list);
    int items = 1;
    for (const char *at = list; *at; at++)
        items += *at == ',';
    pnd_status status = PND_OK;
    for (int place = 0; place < items && status == PND_OK; place++) {
        char *item = rest;
        rest += strcspn(rest, ",");
        *rest++ = '\0';
        status = apply_item(in, text_trim(item), place, items == in->table->columns, error);
    }
    free(list);
    return status;
}

int first_measurement(const column_search *in) {
    int column = 0;
    while (column < in->table->columns && !is_measurement(&in->all[column]))
        column++;
    return column;
}

/* Without a header, a time and then each coordinate is the only layout that is safe to assume. */
static pnd_status assume_meanings(const column_search *in, pnd_error *error) {
    int times = in->request->rate > 0 ? 0 : 1;
    if (in->request->verbatim) {
        in->all[0] = heading_read(times ? "t" : "");
        return PND_OK;
    }
    if (in->table->columns != in->model->size / 2 + times)
        return ask_for_names(
            in, times ? "the table has no header (and if it has no times, it needs `rate`)" : "the table has no header",
            error);
    for (int i = 0; i < in->table->columns; i++)
        in->all[i] = read_meaning(in->model, i < times ? "t" : model_variable_column(in->model, 2 * (i - times))->name);
    return PND_OK;
}

/* The y of each point comes in the same order as its x, wherever it stands. */
static void guess_measurements(const column_search *in) {
    column_meaning *end = in->all + in->table->columns;
    for (int i = 0; i < in->table->columns; i++) {
        column_meaning guess = heading_guess(in->table->headings[i].text);
        if (in->all[i].role == COLUMN_NONE && !is_left_out(in, i) && is_measurement(&guess))
            in->all[i] = guess;
    }
    int place = 0;
    for (column_meaning *x = in->all; x < end && place <= MAX_CHANNELS; x++) {
        if (x->role != COLUMN_X || x->port)
            continue;
        x->port = ++place;
        for (column_meaning *y = in->all; y < end; y++)
            if (y->role == COLUMN_Y && !y->port && strcmp(x->name, y->name) == 0)
                y->port = place;
    }
}

/* In an export that names its runs, a number beyond the scene's links is that of a sensor. */
static void take_numbers_as_ports(const column_search *in) {
    bool beyond = false;
    for (int i = 0; i < in->table->columns; i++) {
        char run[HEADING_NAME_SIZE];
        beyond =
            beyond || (in->all[i].role >= COLUMN_ANGLE && in->all[i].role <= COLUMN_RATE &&
                       in->all[i].part > model_angle_count(in->model) && heading_run(in->table->headings[i].text, run));
    }
    for (column_meaning *is = in->all; beyond && is < in->all + in->table->columns; is++)
        if (is->role >= COLUMN_ANGLE && is->role <= COLUMN_RATE) {
            is->port = is->part;
            is->part = NO_PART;
        }
}

static pnd_status read_headings(const column_search *in, pnd_error *error) {
    if (!in->table->header.line)
        return assume_meanings(in, error);
    for (int i = 0; i < in->table->columns; i++)
        if (!is_left_out(in, i))
            in->all[i] = read_meaning(in->model, in->table->headings[i].text);
    if (first_measurement(in) == in->table->columns)
        guess_measurements(in);
    take_numbers_as_ports(in);
    return PND_OK;
}

pnd_status meanings_read(const column_search *in, pnd_error *error) {
    return in->request->names ? apply_names(in, in->request->names, error) : read_headings(in, error);
}
