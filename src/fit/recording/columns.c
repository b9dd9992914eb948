#include "fit/recording/meanings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count_role(const column_search *in, column_role role) {
    int count = 0;
    for (int i = 0; i < in->table->columns; i++)
        count += in->all[i].role == role;
    return count;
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
                    in->table->name, table_top_line(in->table));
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

pnd_status columns_choose(table_reader *table, const column_request *request, const system_model *model,
                          column_choice *choice, pnd_error *error) {
    *choice = (column_choice){0};
    column_meaning *all = calloc((size_t)table->columns + 1, sizeof *all);
    if (!all)
        return FAIL_NO_MEMORY(error);
    column_search in = {table, request, model, all};
    pnd_status status = meanings_read(&in, error);
    if (status == PND_OK)
        status = request->verbatim ? choose_verbatim(&in, choice, error) : choose_all(&in, choice, error);
    free(all);
    return status;
}
