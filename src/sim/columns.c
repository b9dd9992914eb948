#include "sim/columns.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Columns of one kind. `describe` is given a column that has its `read`, and its number in the family as its index. */
typedef struct {
    int (*count)(const pnd_sim *sim);
    void (*describe)(const pnd_sim *sim, named_column *column);
    double (*read)(const column_moment *at, int index);
} column_family;

static void describe_usual(const pnd_sim *sim, named_column *column) {
    snprintf(column->name, sizeof column->name, "%s", pnd_sim_column_name(sim, column->index));
    column->unit = sim_column_unit(sim, column->index);
}

static int count_energies(const pnd_sim *sim) {
    (void)sim;
    return 2;
}

static void describe_energy(const pnd_sim *sim, named_column *column) {
    (void)sim;
    snprintf(column->name, sizeof column->name, "%s", column->index ? "potential" : "kinetic");
    column->unit = "J";
}

static double read_energy(const column_moment *at, int index) {
    energy_parts parts = at->model->system->energy(at->model, at->t, at->augmented);
    return index ? parts.potential : parts.kinetic + parts.imposed;
}

static int count_leans(const pnd_sim *sim) {
    return model_angle_count(sim_model(sim));
}

/* angle2 has lean2, and an angle of any other name has lean_NAME. */
static void describe_lean(const pnd_sim *sim, named_column *column) {
    const system_model *model = sim_model(sim);
    int variable = 0;
    for (int left = column->index; !model->variables[variable].periodic || left-- > 0;)
        variable++;
    const char *angle = model_variable_column(model, variable)->name;
    const char *number = strncmp(angle, "angle", strlen("angle")) ? "" : angle + strlen("angle");
    bool numbered = *number && !number[strspn(number, DIGITS)];
    snprintf(column->name, sizeof column->name, "lean%s%s", numbered ? "" : "_", numbered ? number : angle);
    column->unit = "rad";
    column->index = column->variable = variable;
    column->from_goal = true;
}

static double read_lean(const column_moment *at, int variable) {
    return variable_offset(&at->model->variables[variable], at->augmented[variable]);
}

static int count_estimates(const pnd_sim *sim) {
    return sim_law(sim) ? sim_state_size(sim) : 0;
}

static void describe_estimate(const pnd_sim *sim, named_column *column) {
    const column_info *of = model_variable_column(sim_model(sim), column->index);
    snprintf(column->name, sizeof column->name, "estimate_%s", of->name);
    column->unit = of->unit;
}

static double read_estimate(const column_moment *at, int variable) {
    return at->loop->tick > 0 ? loop_estimate(at->loop)[variable] : NAN;
}

static const column_family FAMILIES[] = {{pnd_sim_column_count, describe_usual, NULL},
                                         {count_energies, describe_energy, read_energy},
                                         {count_leans, describe_lean, read_lean},
                                         {count_estimates, describe_estimate, read_estimate}};

bool column_nth(const pnd_sim *sim, int nth, named_column *found) {
    for (const column_family *family = FAMILIES; family < FAMILIES + COUNT_OF(FAMILIES); family++) {
        int count = family->count(sim);
        if (nth < count) {
            *found = (named_column){.read = family->read, .index = nth, .variable = -1};
            family->describe(sim, found);
            if (!found->read)
                found->variable = model_column_variable(sim_model(sim), nth - 1);
            return true;
        }
        nth -= count;
    }
    return false;
}

/* Numbered columns are listed by their first: "t, angle1…, rate1…, x1…, y1…, energy". */
static void list_column(const char *name, text *out) {
    const char *number = name + strcspn(name, DIGITS);
    bool numbered = *number && !number[strspn(number, DIGITS)];
    if (!numbered || strcmp(number, "1") == 0)
        text_printf(out, "%s%s%s", out->size ? ", " : "", name, numbered ? "…" : "");
}

/* The table's columns, and then the sim's. */
static bool candidate(const column_list *table, const pnd_sim *sim, int nth, named_column *found) {
    if (nth >= table->count)
        return column_nth(sim, nth - table->count, found);
    *found = table->columns[nth];
    return true;
}

static pnd_status refuse(const column_list *table, const pnd_sim *sim, const char *name, const char *option,
                         pnd_error *error) {
    named_column each, nearest = {.name = "t"};
    text known = {0};
    for (int nth = 0; candidate(table, sim, nth, &each); nth++) {
        if (text_distance(name, each.name) < text_distance(name, nearest.name))
            nearest = each;
        if (nth < table->count || !table->count || each.read)
            list_column(each.name, &known);
    }
    if (text_distance(name, nearest.name) <= 2 && strlen(name) > 2)
        error_set(error, PND_BAD_ARGUMENT, "%s: there is no column '%.40s'; did you mean %s?", option, name,
                  nearest.name);
    else
        error_set(error, PND_BAD_ARGUMENT, "%s: there is no column '%.40s'; the columns are %s", option, name,
                  text_string(&known));
    text_free(&known);
    return PND_BAD_ARGUMENT;
}

/* Letter case counts only where it tells two columns apart. */
static pnd_status find_among(const column_list *table, const pnd_sim *sim, const char *name, const char *option,
                             named_column *found, pnd_error *error) {
    for (int exact = 1; exact >= 0; exact--)
        for (int nth = 0; candidate(table, sim, nth, found); nth++)
            if (exact ? strcmp(name, found->name) == 0 : text_equal_fold(name, found->name))
                return PND_OK;
    return refuse(table, sim, name, option, error);
}

pnd_status column_find(const pnd_sim *sim, const char *name, const char *option, named_column *found,
                       pnd_error *error) {
    const system_model *model = sim_model(sim);
    if (name)
        return find_among(&(column_list){0}, sim, name, option, found, error);
    column_nth(sim, 1 + model->variables[model_first_coordinate(model)].column, found);
    return PND_OK;
}

column_moment sim_moment(pnd_sim *sim, double t) {
    return (column_moment){sim_model(sim), t, motion_read(sim_motion(sim), t), sim_loop(sim)};
}

double column_at(const named_column *column, pnd_sim *sim, double t) {
    column_moment at = sim_moment(sim, t);
    if (column->read)
        return column->read(&at, column->index);
    return column->variable >= 0 ? at.augmented[column->variable] : sim_row_at(sim, t)[column->index];
}

double column_scale(const named_column *column, pnd_sim *sim, double t) {
    column_moment at = sim_moment(sim, t);
    if (strcmp(column->unit, "J") != 0)
        return column->variable < 0 && strcmp(column->unit, "m") == 0 ? 1e-3 * at.model->units.length : 0;
    return fabs(read_energy(&at, 0)) + fabs(read_energy(&at, 1));
}

pnd_status column_list_add(column_list *list, named_column column, pnd_error *error) {
    named_column *more = realloc(list->columns, (size_t)(list->count + 1) * sizeof *more);
    if (!more)
        return FAIL_NO_MEMORY(error);
    list->columns = more;
    more[list->count++] = column;
    return PND_OK;
}

static bool has_column(const column_list *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->columns[i].name, name) == 0)
            return true;
    return false;
}

pnd_status column_list_choose(column_list *list, const column_list *table, const pnd_sim *sim, const char *names,
                              const char *option, pnd_error *error) {
    do {
        named_column found;
        char name[sizeof found.name + 8];
        size_t length = strcspn(names, ",:");
        snprintf(name, sizeof name, "%.*s", (int)(length < sizeof name ? length : sizeof name), names);
        TRY(find_among(table, sim, text_trim(name), option, &found, error));
        if (!has_column(list, found.name))
            TRY(column_list_add(list, found, error));
        names += length;
    } while (*names++);
    return PND_OK;
}

void column_list_free(column_list *list) {
    free(list->columns);
    *list = (column_list){0};
}
