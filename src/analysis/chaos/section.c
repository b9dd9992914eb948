#include "analysis/chaos/section.h"

#include "numeric/elementary.h"
#include "numeric/matrix.h"
#include "numeric/polynomial.h"
#include "scene/value.h"
#include "systems/ball/motion.h"
#include "systems/chain/motion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FITTED_DEGREE 16 /* for a column that has no polynomial of its own */
#define IMPACT_COLUMNS 2
#define NUMBERS_A_REPORT 10000

struct section {
    section_rule rule;
    bool wraps;
    int component; /* the column's place in a chain's state, or -1 */
    double began;
    double at, value; /* how far the search has come, and the column there */
    /* Times that split the rest of the piece into stretches along which the column only rises or only falls. */
    double marks[CHAIN_MAX_DEGREE + 2];
    int mark_count, next_mark;
    double nodes[FITTED_DEGREE + 1]; /* Chebyshev's, from -1 to 1 */
    double period, periods;          /* of the drive: s, and how many are done */
    ball_impact reported;
    long work;    /* since the last report of progress */
    double row[]; /* a ball's, with its impact */
};

static double drive_period(const pnd_sim *sim) {
    const chain_model *model = sim_chain_model(sim);
    return model && model->drive_omega != 0 ? TAU / fabs(model->drive_omega) : 0;
}

static bool is_angle(const pnd_sim *sim, int column) {
    return !strcmp(sim_column_unit(sim, column), "rad");
}

section_rule section_usual_rule(const pnd_sim *sim) {
    const chain_model *model = sim_chain_model(sim);
    if (!model)
        return (section_rule){SECTION_IMPACT, 0, 0};
    bool driven = drive_period(sim) > 0 && (model->drive_torque != 0 || model->drive_x != 0 || model->drive_y != 0);
    return (section_rule){driven ? SECTION_DRIVE : SECTION_COLUMN, pnd_sim_column(sim, "angle1"), 0};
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
    return FAIL(error, PND_BAD_ARGUMENT, "%s: there is no column '%.40s'; the columns are %s", option, name,
                sim_ball(sim)                ? "t, x, y, vx, vy and energy"
                : sim_chain_model(sim)->cart ? "t, angle1…, rate1…, x1, y1…, energy, cart_x and cart_v"
                                             : "t, angle1…, rate1…, x1, y1… and energy");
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
        return FAIL(error, PND_BAD_ARGUMENT, "%s is '%.40s'; it takes COLUMN=VALUE (such as %s), drive or impact", name,
                    string, sim_ball(sim) ? "y=1" : "angle1=0");
    TRY(section_find_column(NULL, sim, word, name, &rule->column, error));
    char label[64];
    snprintf(label, sizeof label, "%s %s", name, pnd_sim_column_name(sim, rule->column));
    TRY(value_parse(equals + 1, quantity_of(sim_column_unit(sim, rule->column)), label, &rule->value, error));
    return isfinite(rule->value) ? PND_OK : FAIL(error, PND_BAD_ARGUMENT, "%s must be finite", label);
}

static pnd_status check_rule(const pnd_sim *sim, section_rule rule, pnd_error *error) {
    if (rule.kind == SECTION_DRIVE && drive_period(sim) == 0)
        return FAIL(error, PND_BAD_ARGUMENT,
                    "a section at each drive period needs a chain with drive.omega above zero");
    if (rule.kind == SECTION_IMPACT && !sim_ball(sim))
        return FAIL(error, PND_BAD_ARGUMENT, "only a ball has impacts");
    const chain_model *model = sim_chain_model(sim);
    if (rule.kind == SECTION_COLUMN && rule.column == pnd_sim_column(sim, "energy") && sim_conserves_energy(sim) &&
        (!model || model->method == METHOD_TAYLOR))
        return FAIL(error, PND_BAD_ARGUMENT, "this scene keeps its energy, so only rounding would cross a value of it");
    return PND_OK;
}

static int state_component(const pnd_sim *sim, int column) {
    const chain_model *model = sim_chain_model(sim);
    int after_first = column - pnd_sim_column(sim, "angle1");
    if (!model || after_first < 0 || after_first >= 2 * model->links)
        return -1;
    return chain_angle_index(model, after_first % model->links) + after_first / model->links;
}

pnd_status section_create(pnd_sim *sim, section_rule rule, section **made, pnd_error *error) {
    *made = NULL;
    TRY(check_rule(sim, rule, error));
    size_t columns = rule.kind == SECTION_IMPACT ? (size_t)pnd_sim_column_count(sim) + IMPACT_COLUMNS : 0;
    section *cut = *made = calloc(1, sizeof *cut + columns * sizeof(double));
    if (!cut)
        return FAIL_NO_MEMORY(error);
    cut->rule = rule;
    cut->began = cut->at = sim_time(sim);
    if (rule.kind == SECTION_IMPACT) {
        cut->reported = sim_ball(sim)->impact;
    } else if (rule.kind == SECTION_DRIVE) {
        cut->period = drive_period(sim);
        cut->periods = floor(cut->began / cut->period * (1 + 0x1p-50));
    } else {
        cut->wraps = is_angle(sim, rule.column);
        cut->component = state_component(sim, rule.column);
        cut->value = pnd_sim_row(sim)[rule.column];
        for (int i = 0; i <= FITTED_DEGREE; i++)
            cut->nodes[i] = -own_cos(PI * i / FITTED_DEGREE);
    }
    return PND_OK;
}

void section_free(section *cut) {
    free(cut);
}

static double column_at(const section *cut, pnd_sim *sim, double t) {
    return sim_row_at(sim, t)[cut->rule.column];
}

/* The polynomial through the column at every `stride`th node, with the nodes' -1 and 1 at `from` and `to`. */
static int fit_column(const section *cut, pnd_sim *sim, double from, double to, int stride, double *terms) {
    int degree = FITTED_DEGREE / stride;
    for (int i = 0; i <= degree; i++)
        terms[i] = column_at(cut, sim, fmin(from + (to - from) * (cut->nodes[i * stride] + 1) / 2, to));
    for (int order = 1; order <= degree; order++)
        for (int i = degree; i >= order; i--)
            terms[i] = (terms[i] - terms[i - 1]) / (cut->nodes[i * stride] - cut->nodes[(i - order) * stride]);
    for (int i = degree - 1; i >= 0; i--)
        for (int k = i; k < degree; k++)
            terms[k] -= cut->nodes[i * stride] * terms[k + 1];
    return degree;
}

/* The piece's start is a mark too, since the column may jump there. */
static void mark_turning_points(section *cut, pnd_sim *sim) {
    double from = cut->at, to = sim_time(sim), terms[CHAIN_MAX_DEGREE + 1];
    double origin = from + (to - from) / 2, scale = (to - from) / 2;
    int degree;
    if (cut->component >= 0) {
        origin = chain_motion_begin(sim_chain(sim)), scale = 1;
        degree = chain_motion_polynomial(sim_chain(sim), cut->component, terms);
    } else {
        bool parabola = sim_ball(sim) && sim_ball(sim)->mode != BALL_PIVOT;
        degree = fit_column(cut, sim, from, to, parabola ? FITTED_DEGREE / 2 : 1, terms);
    }
    for (int k = 0; k < degree; k++)
        terms[k] = (k + 1) * terms[k + 1];
    crossing turns[CHAIN_MAX_DEGREE];
    int count = degree > 1 && scale > 0
                    ? polynomial_crossings(terms, degree - 1, 0, (from - origin) / scale, (to - origin) / scale, turns)
                    : 0;
    cut->marks[0] = from;
    for (int i = 0; i < count; i++)
        cut->marks[i + 1] = fmin(fmax(origin + scale * turns[i].x, from), to);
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

/* Halves the stretch on the column itself, down to neighbouring times, and gives the nearer. */
static double time_of_rise(const section *cut, pnd_sim *sim, double late, double level) {
    double early = cut->at, middle;
    while ((middle = early + (late - early) / 2) > early && middle < late)
        *(column_at(cut, sim, middle) < level ? &early : &late) = middle;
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
    const ball_motion *ball = sim_ball(sim);
    const ball_impact *now = &ball->impact, *last = &cut->reported;
    if (!ball->hit || (now->t == last->t && now->wall == last->wall && now->approach == last->approach))
        return NULL;
    cut->reported = *now;
    int columns = pnd_sim_column_count(sim);
    vector_copy(columns, sim_row_at(sim, ball->begin), cut->row);
    cut->row[columns] = now->along;
    cut->row[columns + 1] = now->tangential;
    return cut->row;
}

const double *section_next(section *cut, pnd_sim *sim) {
    return (cut->rule.kind == SECTION_COLUMN  ? next_rise
            : cut->rule.kind == SECTION_DRIVE ? next_period
                                              : next_impact)(cut, sim);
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
    return pnd_sim_column_count(sim) + (cut->rule.kind == SECTION_IMPACT ? IMPACT_COLUMNS : 0);
}

const char *section_column_name(const pnd_sim *sim, int column) {
    int extra = column - pnd_sim_column_count(sim);
    return extra < 0 ? pnd_sim_column_name(sim, column) : extra == 0 ? "along" : "tangential";
}

const char *section_column_unit(const pnd_sim *sim, int column) {
    int extra = column - pnd_sim_column_count(sim);
    return extra < 0 ? sim_column_unit(sim, column) : extra == 0 ? "m" : "m/s";
}

void section_usual_axes(const section *cut, const pnd_sim *sim, int *x, int *y) {
    const chain_model *model = sim_chain_model(sim);
    int held = cut->rule.kind == SECTION_COLUMN ? cut->rule.column : -1;
    if (cut->rule.kind == SECTION_IMPACT) {
        *x = pnd_sim_column_count(sim), *y = *x + 1;
    } else if (!model) {
        bool upright = held == pnd_sim_column(sim, "x") || held == pnd_sim_column(sim, "vx");
        *x = pnd_sim_column(sim, upright ? "y" : "x"), *y = pnd_sim_column(sim, upright ? "vy" : "vx");
    } else {
        /* The first link that the rule leaves free. */
        *x = pnd_sim_column(sim, "angle1"), *y = *x + model->links;
        if (held != *x && held != *y && held != pnd_sim_column(sim, "x1") && held != pnd_sim_column(sim, "y1"))
            return;
        if (model->links > 1)
            ++*x, ++*y;
        else if (model->cart)
            *x = pnd_sim_column(sim, "cart_x"), *y = *x + 1;
        else
            *y = held == *y ? *x : *y, *x = pnd_sim_column(sim, "t");
    }
}

void section_describe(const section *cut, const pnd_sim *sim, char *out, size_t size) {
    section_rule rule = cut->rule;
    if (rule.kind == SECTION_COLUMN)
        snprintf(out, size, "as %s rises through %.6g %s", pnd_sim_column_name(sim, rule.column), rule.value,
                 sim_column_unit(sim, rule.column));
    else
        snprintf(out, size, "at each %s", rule.kind == SECTION_DRIVE ? "drive period" : "impact");
}
