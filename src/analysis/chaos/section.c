#include "analysis/chaos/section.h"

#include "integrate/crossings.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "scene/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FITTED_DEGREE 16 /* for a column that has no polynomial of its own */
#define NUMBERS_A_REPORT 10000

struct section {
    section_rule rule;
    bool wraps;
    int variable; /* of the state, that the column shows; or -1 */
    double began;
    double at, value; /* how far the search has come, and the column there */
    /* Times that split the rest of the segment into stretches along which the column only rises or only falls. */
    double marks[SEGMENT_MAX_DEGREE + 2];
    int mark_count, next_mark;
    double period, periods; /* of the drive: s, and how many are done */
    unsigned long reported; /* the last segment whose impact was given */
    long work;              /* since the last report of progress */
    double row[];           /* with an impact's columns */
};

double section_drive_period(const pnd_sim *sim) {
    double frequency = sim_model(sim)->drive_frequency;
    return frequency != 0 ? TAU / fabs(frequency) : 0;
}

static const impact_ops *impacts_of(const pnd_sim *sim) {
    return sim_model(sim)->system->impacts;
}

/* The sim's column for a state variable. */
static int column_of(const pnd_sim *sim, int variable) {
    return 1 + sim_model(sim)->variables[variable].column;
}

static bool is_angle(const pnd_sim *sim, int column) {
    return !strcmp(sim_column_unit(sim, column), "rad");
}

section_rule section_usual_rule(const pnd_sim *sim) {
    const system_model *model = sim_model(sim);
    if (impacts_of(sim))
        return (section_rule){SECTION_IMPACT, 0, 0};
    int first = model_first_coordinate(model);
    system_model *rested = NULL;
    if (model->system->find_rest)
        model_create_with_rest(sim_scene(sim), &rested, NULL);
    double rest = (rested ? rested : model)->variables[first].rest;
    model_release(rested);
    return (section_rule){model->driven && model->drive_frequency != 0 ? SECTION_DRIVE : SECTION_COLUMN,
                          column_of(sim, first), rest};
}

/* Numbered columns are listed by their first: "t, angle1…, rate1…, x1…, y1… and energy". */
static void list_columns(const system_model *model, text *out) {
    text_append(out, "t");
    for (int i = 0; i < model->column_count; i++) {
        const char *name = model->columns[i].name, *number = name + strcspn(name, "0123456789");
        if (*number && strcmp(number, "1") != 0)
            continue;
        text_printf(out, "%s%s%s", i + 1 == model->column_count ? " and " : ", ", name, *number ? "…" : "");
    }
}

static int find_column(const pnd_sim *sim, int count, const char *name, const char **nearest) {
    *nearest = section_column_name(sim, 0);
    for (int column = 0; column < count; column++) {
        const char *known = section_column_name(sim, column);
        if (text_equal_fold(name, known))
            return column;
        if (text_distance(name, known) < text_distance(name, *nearest))
            *nearest = known;
    }
    return -1;
}

pnd_status section_find_column(const section *cut, const pnd_sim *sim, const char *name, const char *option,
                               int *column, pnd_error *error) {
    const char *nearest;
    *column = find_column(sim, cut ? section_column_count(cut, sim) : pnd_sim_column_count(sim), name, &nearest);
    if (*column >= 0)
        return PND_OK;
    if (text_distance(name, nearest) <= 2 && strlen(name) > 2)
        return FAIL(error, PND_BAD_ARGUMENT, "%s: there is no column '%.40s'; did you mean %s?", option, name, nearest);
    text known = {0};
    list_columns(sim_model(sim), &known);
    error_set(error, PND_BAD_ARGUMENT, "%s: there is no column '%.40s'; the columns are %s", option, name,
              text_string(&known));
    text_free(&known);
    return PND_BAD_ARGUMENT;
}

static key_quantity quantity_of(const char *unit) {
    return !strcmp(unit, "rad")     ? QUANTITY_ANGLE
           : !strcmp(unit, "rad/s") ? QUANTITY_RATE
           : !strcmp(unit, "m")     ? QUANTITY_LENGTH
           : !strcmp(unit, "s")     ? QUANTITY_TIME
                                    : QUANTITY_PLAIN;
}

pnd_status section_parse_rule(const pnd_sim *sim, const char *string, const char *name, section_rule *rule,
                              pnd_error *error) {
    char copy[128];
    bool whole = snprintf(copy, sizeof copy, "%s", string) < (int)sizeof copy;
    char *equals = strchr(copy, '=');
    if (equals)
        *equals = 0;
    const char *word = text_trim(copy);
    *rule = (section_rule){SECTION_COLUMN, 0, 0};
    if (!equals && (text_equal_fold(word, "drive") || text_equal_fold(word, "impact"))) {
        rule->kind = text_equal_fold(word, "drive") ? SECTION_DRIVE : SECTION_IMPACT;
        return PND_OK;
    }
    if (!equals || !whole)
        return FAIL(error, PND_BAD_ARGUMENT, "%s is '%.40s'; it takes COLUMN=VALUE (such as %s=0), drive or impact",
                    name, string, pnd_sim_column_name(sim, column_of(sim, model_first_coordinate(sim_model(sim)))));
    TRY(section_find_column(NULL, sim, word, name, &rule->column, error));
    char label[64];
    snprintf(label, sizeof label, "%s %s", name, pnd_sim_column_name(sim, rule->column));
    TRY(value_parse(equals + 1, quantity_of(sim_column_unit(sim, rule->column)), label, &rule->value, error));
    return isfinite(rule->value) ? PND_OK : FAIL(error, PND_BAD_ARGUMENT, "%s must be finite", label);
}

static pnd_status check_rule(const pnd_sim *sim, section_rule rule, pnd_error *error) {
    if (rule.kind == SECTION_DRIVE && section_drive_period(sim) == 0)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "a section at each drive period needs a chain with drive.omega above zero");
    if (rule.kind == SECTION_IMPACT && !impacts_of(sim))
        return FAIL(error, PND_BAD_ARGUMENT, "a %s has no impacts; only a ball does",
                    scene_schema_of(sim_scene(sim))->name);
    if (rule.kind == SECTION_COLUMN && rule.column == pnd_sim_column(sim, "energy") && sim_conserves_energy(sim) &&
        method_is_adaptive(sim_model(sim)->solver.method))
        return FAIL(error, PND_BAD_ARGUMENT, "this scene keeps its energy, so only rounding would cross a value of it");
    return PND_OK;
}

pnd_status section_create(pnd_sim *sim, section_rule rule, section **made, pnd_error *error) {
    *made = NULL;
    TRY(check_rule(sim, rule, error));
    size_t columns =
        rule.kind == SECTION_IMPACT ? (size_t)(pnd_sim_column_count(sim) + impacts_of(sim)->column_count) : 0;
    section *cut = *made = calloc(1, sizeof *cut + columns * sizeof(double));
    if (!cut)
        return FAIL_NO_MEMORY(error);
    cut->rule = rule;
    cut->began = cut->at = sim_time(sim);
    if (rule.kind == SECTION_IMPACT) {
        cut->reported = sim_motion(sim)->index;
    } else if (rule.kind == SECTION_DRIVE) {
        cut->period = section_drive_period(sim);
        cut->periods = floor(cut->began / cut->period * (1 + 0x1p-50));
    } else {
        cut->wraps = is_angle(sim, rule.column);
        cut->variable = model_column_variable(sim_model(sim), rule.column - 1);
        cut->value = pnd_sim_row(sim)[rule.column];
    }
    return PND_OK;
}

void section_free(section *cut) {
    free(cut);
}

static double column_at(const section *cut, pnd_sim *sim, double t) {
    return cut->variable >= 0 ? motion_read(sim_motion(sim), t)[cut->variable] : sim_row_at(sim, t)[cut->rule.column];
}

typedef struct {
    const section *cut;
    pnd_sim *sim;
} column_probe;

static double probe_column(void *context, double t) {
    const column_probe *probe = context;
    return column_at(probe->cut, probe->sim, t);
}

/* The segment's start is a mark too, since the column may jump there. */
static void mark_turning_points(section *cut, pnd_sim *sim) {
    double from = fmax(cut->at, sim_motion(sim)->begin), to = sim_time(sim), turns[SEGMENT_MAX_DEGREE];
    dense_output along;
    if (cut->variable < 0 || !dense_read(&along, sim_motion(sim), cut->variable, from, to)) {
        along = (dense_output){.from = from, .to = to};
        dense_interpolate(&along, probe_column, &(column_probe){cut, sim}, FITTED_DEGREE);
    }
    int count = dense_turning_times(&along, turns);
    cut->marks[0] = from;
    for (int i = 0; i < count; i++)
        cut->marks[i + 1] = fmin(fmax(turns[i], from), to);
    cut->marks[count + 1] = to;
    cut->mark_count = count + 2;
    cut->next_mark = 0;
}

/* The first value above the present one at which the section lies; infinite if there is none. */
static double level_above(const section *cut) {
    double level = cut->rule.value;
    if (!cut->wraps)
        return level > cut->value ? level : INFINITY;
    double turns = floor((cut->value - level) / TAU);
    for (int i = 0; i < 3; i++)
        if (level + (turns + i) * TAU > cut->value)
            return level + (turns + i) * TAU;
    return INFINITY;
}

/* Narrows the times between which the column is not surely under or over the level, by the secant method. */
static void close_in(const section *cut, pnd_sim *sim, double level, double *under, double *over) {
    double before = *under, miss_before = cut->value - level, t = *over, miss = column_at(cut, sim, t) - level;
    double rounding = 0x1p-48 * (fabs(level) + miss - miss_before);
    double margin = 4 * rounding * (t - before) / (miss - miss_before) + 0x1p-52 * t;
    for (int round = 0; round < 12 && cut->variable >= 0; round++) {
        double next = t - miss * (t - before) / (miss - miss_before);
        if (!(next > *under && next < *over))
            return;
        if (fabs(next - t) < 1e-9 * (*over - *under)) {
            *under = column_at(cut, sim, fmax(next - margin, *under)) < level - rounding ? next - margin : *under;
            *over = column_at(cut, sim, fmin(next + margin, *over)) > level + rounding ? next + margin : *over;
            return;
        }
        before = t, miss_before = miss;
        miss = column_at(cut, sim, t = next) - level;
    }
}

/* Halves the stretch on the column itself, down to neighbouring times, and gives the nearer. */
static double time_of_rise(const section *cut, pnd_sim *sim, double late, double level) {
    double early = cut->at, middle, under = early, over = late;
    close_in(cut, sim, level, &under, &over);
    while ((middle = early + (late - early) / 2) > early && middle < late)
        *(middle <= under || (middle < over && column_at(cut, sim, middle) < level) ? &early : &late) = middle;
    return early > cut->began && fabs(column_at(cut, sim, early) - level) < column_at(cut, sim, late) - level ? early
                                                                                                              : late;
}

static const double *next_rise(section *cut, pnd_sim *sim) {
    while (cut->next_mark < cut->mark_count || cut->at < sim_time(sim)) {
        if (cut->next_mark == cut->mark_count)
            mark_turning_points(cut, sim);
        double mark = cut->marks[cut->next_mark], value = column_at(cut, sim, mark), level = level_above(cut);
        if (value >= level && mark > cut->began) {
            cut->at = time_of_rise(cut, sim, mark, level);
            cut->value = level;
            return sim_row_at(sim, cut->at);
        }
        cut->at = mark;
        cut->value = value;
        cut->next_mark++;
    }
    return NULL;
}

/* A period that ends past the sim's time by rounding alone counts, so that a run of whole periods has its last. */
static const double *next_period(section *cut, pnd_sim *sim) {
    double t = (cut->periods + 1) * cut->period, now = sim_time(sim);
    if (t > now * (1 + 0x1p-50))
        return NULL;
    cut->periods++;
    if (t < now * (1 - 0x1p-50))
        return sim_row_at(sim, t);
    sim_step(sim, now, NULL); /* takes a control tick that is due, so that u is the one that acts from now */
    return pnd_sim_row(sim);
}

static const double *next_impact(section *cut, pnd_sim *sim) {
    const system_motion *motion = sim_motion(sim);
    if (!motion->jumped || motion->index == cut->reported)
        return NULL;
    cut->reported = motion->index;
    int columns = pnd_sim_column_count(sim);
    vector_copy(columns, sim_row_at(sim, motion->begin), cut->row);
    impacts_of(sim)->read(motion, cut->row + columns);
    return cut->row;
}

const double *section_next(section *cut, pnd_sim *sim) {
    return (cut->rule.kind == SECTION_COLUMN  ? next_rise
            : cut->rule.kind == SECTION_DRIVE ? next_period
                                              : next_impact)(cut, sim);
}

void section_pass_over(const section *cut, lane_seat seat, double until) {
    if (cut->rule.kind == SECTION_DRIVE) {
        seat_pass_over(seat, fmin((cut->periods + 1) * cut->period * (1 - 0x1p-49), until), -1);
    } else if (cut->rule.kind == SECTION_COLUMN && cut->variable >= 0) {
        double above = level_above(cut), level = cut->rule.value;
        seat_pass_over(seat, until, -1);
        seat_keep_outside(seat, cut->variable, cut->wraps ? above - TAU : above > level ? level : -INFINITY, above);
    }
}

pnd_status section_advance(section *cut, pnd_sim *sim, double t, const watcher *progress, const double **row,
                           pnd_error *error) {
    while (!(*row = section_next(cut, sim)) && sim_time(sim) < t) {
        pnd_status status = sim_step(sim, t, error);
        if (status != PND_OK && status != PND_BUSY)
            return status;
        if (status == PND_BUSY || (cut->work += sim_state_size(sim)) > NUMBERS_A_REPORT) {
            cut->work = 0;
            TRY(watcher_report(progress, sim_time(sim) / t, error));
        }
    }
    return PND_OK;
}

int section_column_count(const section *cut, const pnd_sim *sim) {
    return pnd_sim_column_count(sim) + (cut->rule.kind == SECTION_IMPACT ? impacts_of(sim)->column_count : 0);
}

const char *section_column_name(const pnd_sim *sim, int column) {
    int extra = column - pnd_sim_column_count(sim);
    return extra < 0 ? pnd_sim_column_name(sim, column) : impacts_of(sim)->columns[extra].name;
}

const char *section_column_unit(const pnd_sim *sim, int column) {
    int extra = column - pnd_sim_column_count(sim);
    return extra < 0 ? sim_column_unit(sim, column) : impacts_of(sim)->columns[extra].unit;
}

void section_usual_axes(const section *cut, const pnd_sim *sim, int *x, int *y) {
    if (cut->rule.kind == SECTION_IMPACT) {
        *x = pnd_sim_column_count(sim), *y = *x + 1;
        return;
    }
    /* The first coordinate that the rule leaves free, against its rate. A cart comes last. */
    const system_model *model = sim_model(sim);
    int held = cut->rule.kind == SECTION_COLUMN ? cut->rule.column : 0, first = model_first_coordinate(model);
    int held_coordinate = held > 0 && held <= model->column_count ? model->columns[held - 1].coordinate : -1;
    for (int i = 0; i < model->size; i++) {
        int variable = (first + i) % model->size, rate = model->variables[variable].rate;
        if (rate >= 0 && variable != held_coordinate) {
            *x = column_of(sim, variable), *y = column_of(sim, rate);
            return;
        }
    }
    int rate = column_of(sim, model->variables[first].rate);
    *x = 0, *y = held == rate ? column_of(sim, first) : rate;
}

void section_describe(const section *cut, const pnd_sim *sim, char *out, size_t size) {
    section_rule rule = cut->rule;
    if (rule.kind == SECTION_COLUMN)
        snprintf(out, size, "as %s rises through %.6g %s", pnd_sim_column_name(sim, rule.column), rule.value,
                 sim_column_unit(sim, rule.column));
    else
        snprintf(out, size, "at each %s", rule.kind == SECTION_DRIVE ? "drive period" : "impact");
}
