#include "fit/recording/columns.h"

#include <stdlib.h>
#include <string.h>

static pnd_status ask_for_names(const table_reader *table, const char *cause, pnd_error *error) {
    return FAIL(error, PND_BAD_FILE,
                "%s:%d: %s. Name the columns in order, as in --columns t,angle1:deg,angle2:deg, or some of them by "
                "number, as in --columns t=1,x1=3,y1=4",
                table->name, table->header.line ? table->header.line : table->first_row.line, cause);
}

static bool is_headed(const char *written, const char *name) {
    if (!*name || !text_starts_fold(written, name))
        return false;
    const char *rest = written + strlen(name);
    rest += strspn(rest, " ");
    return !*rest || *rest == '(' || *rest == '[';
}

/* A column by its heading, with or without the unit, or by its number; -1 if there is none. */
static int find_column(const table_reader *table, const char *name) {
    for (int i = 0; i < table->columns; i++)
        if (is_headed(table->headings[i].text, name))
            return i;
    char *end;
    long number = strtol(name, &end, 10);
    return !*end && number >= 1 && number <= table->columns ? (int)number - 1 : -1;
}

static bool is_skip(const char *item) {
    return !*item || strcmp(item, "-") == 0 || strcmp(item, "_") == 0 || text_equal_fold(item, "skip");
}

/* Gives a column the role that the user names, keeping its heading's unit unless the name has one. */
static pnd_status name_column(const table_reader *table, int column, const char *name, column_meaning *all,
                              pnd_error *error) {
    column_meaning named = heading_read(name), headed = heading_read(table->headings[column].text);
    if (named.role == ROLE_NONE)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "--columns: \"%.60s\" is none of t, angleN, jointN, rateN, xN and yN, or - to skip a column", name);
    if (!*named.unit) {
        memcpy(named.unit, headed.unit, sizeof named.unit);
        named.unit_for = headed.unit_for;
        named.scale = headed.scale;
    }
    if (*name == '-')
        named.scale = -named.scale;
    named.symbol = false;
    all[column] = named;
    return PND_OK;
}

/* An item is NAME=COLUMN, the heading of a column to use, or the name of the column at its own place in the list. */
static pnd_status apply_item(const table_reader *table, char *item, int place, bool whole_row, column_meaning *all,
                             pnd_error *error) {
    char *equals = strchr(item, '=');
    if (equals) {
        *equals = '\0';
        const char *wanted = text_trim(equals + 1);
        int column = find_column(table, wanted);
        if (column < 0)
            return FAIL(error, PND_BAD_ARGUMENT, "--columns: %s has no column \"%.60s\"; give a heading or 1 to %d",
                        table->name, wanted, table->columns);
        return name_column(table, column, text_trim(item), all, error);
    }
    if (is_skip(item))
        return PND_OK;
    int column = whole_row ? -1 : find_column(table, item);
    if (column >= 0 && heading_read(table->headings[column].text).role != ROLE_NONE)
        return name_column(table, column, table->headings[column].text, all, error);
    if (place >= table->columns)
        return FAIL(error, PND_BAD_ARGUMENT, "--columns names more columns than the %d in %s", table->columns,
                    table->name);
    return name_column(table, place, item, all, error);
}

static pnd_status apply_names(const table_reader *table, const char *names, column_meaning *all, pnd_error *error) {
    char *list = strdup(names), *rest = list;
    if (!list)
        return FAIL_NO_MEMORY(error);
    text_plain_signs(list);
    int items = 1;
    for (const char *at = list; *at; at++)
        items += *at == ',';
    pnd_status status = PND_OK;
    for (int place = 0; rest && status == PND_OK; place++)
        status = apply_item(table, text_trim(strsep(&rest, ",")), place, items == table->columns, all, error);
    free(list);
    return status;
}

static int count_role(const table_reader *table, const column_meaning *all, column_role role) {
    int count = 0;
    for (int i = 0; i < table->columns; i++)
        count += all[i].role == role;
    return count;
}

/* The column that a file without one named as the time has headed so, if any. */
static int find_time(const table_reader *table, column_meaning *all) {
    for (int i = 0; i < table->columns; i++)
        if (all[i].role == ROLE_TIME)
            return i;
    for (int i = 0; i < table->columns; i++)
        if (all[i].role == ROLE_NONE && heading_read(table->headings[i].text).role == ROLE_TIME) {
            all[i] = heading_read(table->headings[i].text);
            return i;
        }
    return -1;
}

/* Gives each column of a role its link: the number in its name, or else its place among those without one. Angles
 * numbered from 0 move up by one. Returns whether all had numbers. */
static bool number_links(const table_reader *table, column_meaning *all, column_role role) {
    int place = 0, shift = 0;
    bool numbered = true;
    for (int i = 0; i < table->columns; i++)
        if (all[i].role == role && all[i].link == 0 && role != ROLE_X && role != ROLE_Y)
            shift = 1;
    for (int i = 0; i < table->columns; i++) {
        if (all[i].role != role)
            continue;
        place++;
        numbered = numbered && all[i].link != NO_LINK;
        all[i].link = all[i].link != NO_LINK ? all[i].link + shift : all[i].axis ? 1 : place;
    }
    return numbered;
}

static pnd_status choose(const table_reader *table, const column_meaning *all, int column, column_choice *choice,
                         pnd_error *error) {
    char label[LABEL_SIZE];
    if (!meaning_has_fitting_unit(&all[column]))
        return FAIL(error, PND_BAD_FILE,
                    "%s:%d: the unit \"%s\" does not suit %s; give one that does, as in --columns t:ms,angle1:deg",
                    table->name, table->header.line, all[column].unit, table_label(table, column, label));
    if (choice->count == MAX_CHOSEN)
        return ask_for_names(table, "too many columns could be measurements", error);
    choice->at[choice->count++] = (chosen_column){column, all[column]};
    return PND_OK;
}

/* Chooses the column with this role for this link, if there is one. Only a gyroscope's axes may be several. */
static pnd_status choose_role(const table_reader *table, const column_meaning *all, column_role role, int link,
                              column_choice *choice, pnd_error *error) {
    int before = choice->count;
    for (int i = 0; i < table->columns; i++) {
        if (all[i].role != role || all[i].link != link)
            continue;
        if (choice->count > before && !(all[i].axis && before == 1))
            return ask_for_names(table, "two columns claim the same measurement", error);
        choice->gyroscope = choice->count > before;
        TRY(choose(table, all, i, choice, error));
    }
    return PND_OK;
}

static pnd_status choose_angles(const table_reader *table, const column_meaning *all, column_choice *choice,
                                pnd_error *error) {
    for (int link = 1; link <= MAX_FIT_LINKS && !choice->gyroscope; link++) {
        int before = choice->count;
        for (column_role role = ROLE_ANGLE; role <= ROLE_RATE && choice->count == before; role++)
            TRY(choose_role(table, all, role, link, choice, error));
    }
    return PND_OK;
}

static pnd_status choose_positions(const table_reader *table, const column_meaning *all, column_choice *choice,
                                   pnd_error *error) {
    for (int link = 0; link <= MAX_FIT_LINKS; link++) {
        TRY(choose_role(table, all, ROLE_X, link, choice, error));
        TRY(choose_role(table, all, ROLE_Y, link, choice, error));
        if (choice->count % 2 == 0)
            return ask_for_names(table, "the x and y columns do not come in pairs", error);
    }
    return PND_OK;
}

/* Beside positions, a θ or an ω is one that the tracker derived, about its own origin and from its own x axis. */
static bool prefers_positions(const table_reader *table, const column_meaning *all) {
    for (int i = 0; i < table->columns; i++)
        if (all[i].role == ROLE_ANGLE && (!all[i].symbol || all[i].link != NO_LINK))
            return false;
    return count_role(table, all, ROLE_X) > 0 && count_role(table, all, ROLE_Y) > 0;
}

static pnd_status choose_all(const table_reader *table, column_meaning *all, column_choice *choice, pnd_error *error) {
    int time = find_time(table, all);
    if (time < 0)
        return ask_for_names(table, "no column is headed as the time", error);
    TRY(choose(table, all, time, choice, error));
    choice->positions = prefers_positions(table, all);
    choice->numbered = true;
    for (column_role role = ROLE_ANGLE; role <= ROLE_Y; role++)
        if (!number_links(table, all, role) && choice->positions == (role >= ROLE_X))
            choice->numbered = false;
    TRY(choice->positions ? choose_positions(table, all, choice, error) : choose_angles(table, all, choice, error));
    if (choice->count == 1)
        return ask_for_names(table, "no column is headed as an angle, a rate or a pair of positions", error);
    return PND_OK;
}

/* Without a header, a time and then one angle a link is the only layout that is safe to assume. */
static pnd_status guess_meanings(const table_reader *table, int links, column_meaning *all, pnd_error *error) {
    if (!table->header.line && table->columns != links + 1)
        return ask_for_names(table, "the table has no header", error);
    for (int i = 0; i < table->columns; i++)
        all[i] = heading_read(table->header.line ? table->headings[i].text : i ? "angle" : "t");
    return PND_OK;
}

pnd_status columns_choose(const table_reader *table, const char *names, int links, column_choice *choice,
                          pnd_error *error) {
    *choice = (column_choice){0};
    column_meaning *all = calloc((size_t)table->columns + 1, sizeof *all);
    if (!all)
        return FAIL_NO_MEMORY(error);
    pnd_status status = names ? apply_names(table, names, all, error) : guess_meanings(table, links, all, error);
    if (status == PND_OK)
        status = choose_all(table, all, choice, error);
    free(all);
    return status;
}
