#include "fit/recording/columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    table_reader *table;
    const column_request *request;
    const system_model *model;
    column_meaning *all; /* of each column */
} column_search;

int angle_variable(const system_model *model, int part) {
    for (int i = 0; i < model->size; i++)
        if (model->variables[i].periodic && --part == 0)
            return i;
    return -1;
}

/* A variable's unit must be the model's own, or for a length any other that is known. */
static void take_variable(const system_model *model, int variable, column_meaning *into) {
    const char *unit = measured_column(model, variable)->unit;
    bool is_length = into->unit_for == COLUMN_X && strcmp(unit, "m") == 0 && strcmp(into->unit, "px") != 0;
    into->unit_for = is_length || text_equal_fold(into->unit, unit) ? COLUMN_VARIABLE : COLUMN_NONE;
    into->role = COLUMN_VARIABLE;
    into->part = variable;
}

/* Whether a column is where a body is along an axis, such as bob_x. */
static bool is_of_body(const system_model *model, int column) {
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

/* The column of its x, or -1. */
static int last_body(const system_model *model) {
    int column = model->column_count - 1;
    while (column >= 0 && !is_of_body(model, column))
        column--;
    return column < 2 ? -1 : column - 2;
}

static pnd_status ask_for_names(const column_search *in, const char *cause, pnd_error *error) {
    const table_reader *table = in->table;
    const char *first = model_variable_column(in->model, 0)->name;
    int body = last_body(in->model);
    if (body >= 0)
        return FAIL(
            error, PND_BAD_FILE,
            "%s:%d: %s. Name the columns by coordinate or by body, as in `columns` t,%s or `columns` t=1,%s=2,%s=3",
            table->name, table->header.line ? table->header.line : table->first_row.line, cause, first,
            in->model->columns[body].name, in->model->columns[body + 1].name);
    if (model_angle_count(in->model) == 0)
        return FAIL(
            error, PND_BAD_FILE,
            "%s:%d: %s. Name the columns in order, as in `columns` t,%s, or by number, as in `columns` t=1,%s=3",
            table->name, table->header.line ? table->header.line : table->first_row.line, cause, first, first);
    return FAIL(error, PND_BAD_FILE,
                "%s:%d: %s. Name the columns in order, as in `columns` t,angle1:deg,angle2:deg, or some of them by "
                "number, as in `columns` t=1,x1=3,y1=4",
                table->name, table->header.line ? table->header.line : table->first_row.line, cause);
}

static bool is_headed(const char *written, const char *name) {
    if (!*name || !text_starts_fold(written, name))
        return false;
    const char *rest = written + strlen(name);
    rest += strspn(rest, " ");
    return !*rest || *rest == '(' || *rest == '[';
}

static bool is_left_out(const column_search *in, int column) {
    return in->request->left_out && in->request->left_out[column];
}

/* A column by its heading, with or without the unit, or by its number; -1 if there is none. */
static int find_column(const column_search *in, const char *name) {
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

static int count_role(const column_search *in, column_role role) {
    int count = 0;
    for (int i = 0; i < in->table->columns; i++)
        count += in->all[i].role == role;
    return count;
}

static bool is_measurement(const column_meaning *is) {
    return is->role != COLUMN_NONE && is->role != COLUMN_TIME && is->role != COLUMN_INPUT;
}

static int first_measurement(const column_search *in) {
    int column = 0;
    while (column < in->table->columns && !is_measurement(&in->all[column]))
        column++;
    return column;
}

/* The first of the times, unless it has no unit and a later one has. */
static int named_time(const column_search *in) {
    int found = NO_COLUMN;
    for (int i = 0; i < in->table->columns; i++)
        if (in->all[i].role == COLUMN_TIME && (found == NO_COLUMN || (!*in->all[found].unit && *in->all[i].unit)))
            found = i;
    return found;
}

/* Where none is named as the time: the nearest so headed before the measurements, or else one of clock readings. */
static int unnamed_time(const column_search *in) {
    int found = NO_COLUMN, measured = first_measurement(in);
    for (int i = 0; i < in->table->columns && (found == NO_COLUMN || i < measured); i++)
        if (in->all[i].role == COLUMN_NONE && heading_read(in->table->headings[i].text).role == COLUMN_TIME)
            found = i;
    if (found != NO_COLUMN) {
        in->all[found] = heading_read(in->table->headings[found].text);
        return found;
    }
    table_next_row(in->table, &(text_cursor){in->table->first_row.at, 1});
    for (int i = 0; i < in->table->columns; i++) {
        column_meaning guess = heading_guess(in->table->headings[i].text);
        if (cell_read(cells_at(in->table->row, i), &(double){0}) == CELL_CLOCK)
            guess = heading_read("t");
        if (in->all[i].role == COLUMN_NONE && guess.role == COLUMN_TIME) {
            in->all[i] = guess;
            return i;
        }
    }
    return NO_COLUMN;
}

/* Under `rate`, the times are the numbers of the frames if the file has them, and otherwise those of the rows. */
static pnd_status choose_frames(const column_search *in, column_choice *choice, pnd_error *error) {
    char label[LABEL_SIZE];
    int time = named_time(in);
    if (time != NO_COLUMN)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "`rate` is for a file without times, but %s has them in %s. Leave that column out of `columns`, "
                    "or if it counts frames, name it there as t:%gfps",
                    in->table->name, table_label(in->table, time, label), in->request->rate);
    chosen_column *frames = &choice->at[choice->count++];
    *frames = (chosen_column){NO_COLUMN, {.role = COLUMN_TIME, .scale = 1 / in->request->rate}};
    snprintf(frames->is.unit, sizeof frames->is.unit, "1/%g s", in->request->rate);
    for (int i = in->table->columns; i-- > 0;)
        if (meaning_is_among(&in->all[i], " frame frames frameno framenumber frameindex frameid step "))
            frames->column = i;
    return PND_OK;
}

/* Gives each column of a role its part: the number in its name, or else the next that is free, in the order of the
 * ports and then of the columns. Angles numbered from 0 move up by one. Returns whether all had numbers. */
static bool number_parts(const column_search *in, column_role role) {
    column_meaning *end = in->all + in->table->columns;
    bool numbered = true, shift = false;
    for (column_meaning *is = in->all; is < end; is++)
        shift = shift || (is->role == role && is->part == 0 && role != COLUMN_X && role != COLUMN_Y);
    for (column_meaning *is = in->all; is < end; is++)
        if (is->role == role) {
            numbered = numbered && is->part != NO_PART;
            is->part = is->part != NO_PART ? is->part + shift : is->axis ? 1 : NO_PART;
        }
    for (int part = 1; part <= MAX_CHANNELS + 1; part++) {
        column_meaning *next = NULL;
        bool taken = false;
        for (column_meaning *is = in->all; is < end; is++) {
            taken = taken || (is->role == role && is->part == part);
            if (is->role == role && is->part == NO_PART && (!next || is->port < next->port))
                next = is;
        }
        if (next && !taken)
            next->part = part;
    }
    return numbered;
}

static pnd_status choose(const column_search *in, int position, column_choice *choice, pnd_error *error) {
    char label[LABEL_SIZE];
    if (!meaning_has_fitting_unit(&in->all[position]))
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the unit \"%s\" does not suit %s; give one that does, as in `columns` t:ms,angle1:deg",
                    in->table->name, in->table->header.line, in->all[position].unit,
                    table_label(in->table, position, label));
    if (choice->count == MAX_CHOSEN)
        return ask_for_names(in, "too many columns could be measurements", error);
    choice->at[choice->count++] = (chosen_column){position, in->all[position]};
    return PND_OK;
}

/* Chooses the column with this role for this part, if there is one. Only a gyroscope's axes may be several. */
static pnd_status choose_role(const column_search *in, column_role role, int part, column_choice *choice,
                              pnd_error *error) {
    int before = choice->count;
    for (int i = 0; i < in->table->columns; i++) {
        if (in->all[i].role != role || in->all[i].part != part)
            continue;
        if (choice->count > before && !(in->all[i].axis && before == 1))
            return ask_for_names(in, "two columns claim the same measurement", error);
        choice->gyroscope = choice->count > before;
        TRY(choose(in, i, choice, error));
    }
    return PND_OK;
}

static pnd_status choose_angles(const column_search *in, column_choice *choice, pnd_error *error) {
    for (int part = 1; part <= MAX_CHANNELS && model_angle_count(in->model) > 0 && !choice->gyroscope; part++) {
        int before = choice->count;
        for (column_role role = COLUMN_ANGLE; role <= COLUMN_RATE && choice->count == before; role++)
            TRY(choose_role(in, role, part, choice, error));
    }
    return PND_OK;
}

/* As for an angle, a coordinate is used if the file has it, and otherwise its rate. */
static pnd_status choose_variables(const column_search *in, column_choice *choice, pnd_error *error) {
    for (int i = 0; i < in->model->size && !choice->gyroscope; i += 2)
        for (int variable = i, before = choice->count; variable <= i + 1 && choice->count == before; variable++)
            TRY(choose_role(in, COLUMN_VARIABLE, variable, choice, error));
    return PND_OK;
}

/* Bodies stand in for coordinates that the file lacks. Where there is only one, a plain x and y are its own. */
static pnd_status choose_bodies(const column_search *in, column_choice *choice, pnd_error *error) {
    const system_model *model = in->model;
    int body = last_body(model);
    if (body < 0 || choice->count > model->size / 2)
        return PND_OK;
    for (column_meaning *is = in->all; !is_of_body(model, body - 1) && is < in->all + in->table->columns; is++)
        if ((is->role == COLUMN_X || is->role == COLUMN_Y) && is->part == 1)
            take_variable(model, model->size + body + (is->role == COLUMN_Y), is);
    for (int column = 0; column <= body + 2; column++)
        TRY(choose_role(in, COLUMN_VARIABLE, model->size + column, choice, error));
    return PND_OK;
}

static pnd_status choose_positions(const column_search *in, column_choice *choice, pnd_error *error) {
    for (int part = 0; part <= MAX_CHANNELS; part++) {
        TRY(choose_role(in, COLUMN_X, part, choice, error));
        TRY(choose_role(in, COLUMN_Y, part, choice, error));
        if (choice->count % 2 == 0)
            return ask_for_names(in, "the x and y columns do not come in pairs", error);
    }
    return PND_OK;
}

/* Beside positions, a θ or an ω is one that the tracker derived, about its own origin and from its own x axis. */
static bool prefers_positions(const column_search *in) {
    for (int i = 0; i < in->table->columns; i++)
        if (in->all[i].role == COLUMN_ANGLE && (!in->all[i].symbol || in->all[i].part != NO_PART))
            return false;
    return count_role(in, COLUMN_X) > 0 && count_role(in, COLUMN_Y) > 0;
}

/* On a cart, an x without a y is the cart's. */
static void find_cart(const column_search *in) {
    if (!in->model->cart || count_role(in, COLUMN_X) != 1 || count_role(in, COLUMN_Y) > 0)
        return;
    for (int i = 0; i < in->table->columns; i++)
        if (in->all[i].role == COLUMN_X && in->all[i].part <= 0)
            take_variable(in->model, 0, &in->all[i]);
}

static pnd_status choose_input(const column_search *in, column_choice *choice, pnd_error *error) {
    if (count_role(in, COLUMN_INPUT) > 1)
        return ask_for_names(in, "two columns claim to be u", error);
    for (int i = 0; i < in->table->columns; i++) {
        column_meaning *is = &in->all[i];
        if (is->role != COLUMN_INPUT)
            continue;
        char label[LABEL_SIZE];
        if (*is->unit && !meaning_has_unit(is, in->model->input_unit))
            return FAIL(error, PND_BAD_FILE, "%s:%d: %s is in %s, but u is %s, in %s; convert it", in->table->name,
                        in->table->header.line, table_label(in->table, i, label), is->unit, in->model->input_name,
                        in->model->input_unit);
        is->unit_for = COLUMN_INPUT;
        TRY(choose(in, i, choice, error));
    }
    return PND_OK;
}

/* With nothing better, one link's motion shows in its x alone, or in what a motion sensor calls its position. */
static pnd_status choose_sideways(const column_search *in, column_choice *choice, pnd_error *error) {
    if (in->model->size != 2 || count_role(in, COLUMN_X) > 1)
        return PND_OK;
    for (int i = 0; i < in->table->columns && count_role(in, COLUMN_X) == 0; i++)
        if (meaning_is_among(&in->all[i], " position pos displacement distance "))
            in->all[i].role = COLUMN_X;
    for (int i = 0; i < in->table->columns; i++)
        if (in->all[i].role == COLUMN_X) {
            in->all[i].part = 1;
            choice->sideways = true;
            return choose(in, i, choice, error);
        }
    return PND_OK;
}

static pnd_status refuse_unmeasured(const column_search *in, pnd_error *error) {
    if (model_angle_count(in->model) == 0 || last_body(in->model) >= 0)
        return ask_for_names(in, "no column is headed as a variable of the scene", error);
    for (int i = 0; i < in->table->columns; i++)
        if (meaning_is_acceleration(&in->all[i]))
            return FAIL(error, PND_BAD_FILE,
                        "%s:%d: this is a recording of acceleration, which does not give the angle. Record the "
                        "gyroscope instead, or track positions",
                        in->table->name, in->table->header.line);
    if (count_role(in, COLUMN_X) + count_role(in, COLUMN_Y) > 0)
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the positions need both x and y, except that x alone will do for a single link on a pivot. "
                    "Export both, or name them in `columns`",
                    in->table->name, in->table->header.line ? in->table->header.line : in->table->first_row.line);
    return ask_for_names(in, "no column is headed as an angle, a rate or a pair of positions", error);
}

static pnd_status choose_time(const column_search *in, column_choice *choice, pnd_error *error) {
    if (in->request->rate > 0)
        return choose_frames(in, choice, error);
    int time = named_time(in);
    time = time == NO_COLUMN ? unnamed_time(in) : time;
    if (time == NO_COLUMN)
        return ask_for_names(
            in, "no column is headed as the time; if there is none, give the rows in a second with `rate`", error);
    return choose(in, time, choice, error);
}

static pnd_status choose_all(const column_search *in, column_choice *choice, pnd_error *error) {
    TRY(choose_time(in, choice, error));
    find_cart(in);
    const fitting_ops *own = in->model->system->fitting;
    choice->positions = own && own->part_angle && prefers_positions(in);
    /* A θ beside positions is the tracker's own, unless the scene has a coordinate of that name. */
    for (column_meaning *is = in->all;
         last_body(in->model) >= 0 && prefers_positions(in) && is < in->all + in->table->columns; is++)
        if (is->role >= COLUMN_ANGLE && is->role <= COLUMN_RATE && is->part == NO_PART)
            is->role = COLUMN_NONE;
    choice->numbered = true;
    for (column_role role = COLUMN_ANGLE; role <= COLUMN_Y; role++)
        if (!number_parts(in, role) && choice->positions == (role >= COLUMN_X))
            choice->numbered = false;
    TRY(choice->positions ? choose_positions(in, choice, error) : choose_angles(in, choice, error));
    if (!choice->positions)
        TRY(choose_variables(in, choice, error));
    TRY(choose_bodies(in, choice, error));
    if (choice->count == 1 && own && own->part_angle)
        TRY(choose_sideways(in, choice, error));
    if (choice->count == 1)
        return refuse_unmeasured(in, error);
    if (choice->count > 2 && choice->at[2].is.polar)
        return ask_for_names(in, "each θr is taken about the origin, not about a joint, so export x and y instead",
                             error);
    return choose_input(in, choice, error);
}

static pnd_status choose_verbatim(const column_search *in, column_choice *choice, pnd_error *error) {
    const char *wanted = in->request->verbatim;
    TRY(choose_time(in, choice, error));
    int found = *wanted ? find_column(in, wanted) : -1, others = 0;
    text listed = {0};
    for (int i = 0; i < in->table->columns; i++) {
        char label[LABEL_SIZE];
        if (i == choice->at[0].column || is_left_out(in, i))
            continue;
        found = *wanted ? found : others ? -1 : i;
        if (others++ < MAX_CHANNELS)
            text_printf(&listed, "%s%s", listed.size ? ", " : "", table_label(in->table, i, label));
    }
    bool exists = found >= 0 && found != choice->at[0].column;
    if (exists)
        choice->at[choice->count++] = (chosen_column){found, {.role = COLUMN_NONE, .scale = 1}};
    else
        error_set(error, PND_BAD_ARGUMENT, "`of` must choose a column of %s, by its heading or its number. It has %s",
                  in->table->name, others ? text_string(&listed) : "only the time");
    text_free(&listed);
    return exists ? PND_OK : PND_BAD_ARGUMENT;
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

static pnd_status read_meanings(const column_search *in, pnd_error *error) {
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

pnd_status columns_choose(table_reader *table, const column_request *request, const system_model *model,
                          column_choice *choice, pnd_error *error) {
    *choice = (column_choice){0};
    column_meaning *all = calloc((size_t)table->columns + 1, sizeof *all);
    if (!all)
        return FAIL_NO_MEMORY(error);
    column_search in = {table, request, model, all};
    pnd_status status = request->names ? apply_names(&in, request->names, error) : read_meanings(&in, error);
    if (status == PND_OK)
        status = request->verbatim ? choose_verbatim(&in, choice, error) : choose_all(&in, choice, error);
    free(all);
    return status;
}
