/* The table of measures. */
#include "analysis/measure/measures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pnd_status advance_lyapunov(measurement *self, long *budget, measured *result, pnd_error *error) {
    if (!self->exponent) {
        TRY(lyapunov_open(self->scene, self->judge.outside, self->plan.skip, self->plan.time, self->progress,
                          &self->exponent, error));
        lyapunov_take_seat(self->exponent, self->seat);
    }
    return lyapunov_advance(self->exponent, budget, &result->value, &result->error, error);
}

static pnd_status advance_balanced(measurement *self, long *budget, measured *result, pnd_error *error) {
    if (!self->sim) {
        TRY(measurement_open_sim(self, error));
        balance_tally_begin(&self->balance, self->sim);
    }
    bool balanced;
    TRY(balance_await_verdict(&self->balance, self->sim, self->seat, self->plan.skip + self->plan.time, budget,
                              &balanced, error));
    result->value = balanced;
    return PND_OK;
}

static double read_amplitude(const column_tally *tally) {
    return (tally->highest - tally->lowest) / 2;
}

static double read_min(const column_tally *tally) {
    return tally->lowest;
}

static double read_max(const column_tally *tally) {
    return tally->highest;
}

static double read_final(const column_tally *tally) {
    return tally->last;
}

#define OF_A_COLUMN(what, reader) .values = MAP_NUMBERS, .usual_side = 256, .tallies = (what), .read = (reader)

/* clang-format off */
const map_measure map_lyapunov = {"lyapunov", "largest Lyapunov exponent", "1/s", MAP_NUMBERS, 128, .even = true,
    .estimated = true, .advance = advance_lyapunov};
const map_measure map_balanced = {"balanced", "balanced at the end", "", MAP_VERDICTS, 128, .even = true,
    .advance = advance_balanced};
const map_measure map_period = {"period", "period", "s", OF_A_COLUMN(TALLY_TURNS, tally_period),
    .missing = "the column has fewer than two maxima in this `time`"};
const map_measure map_amplitude = {"amplitude", "amplitude", NULL, OF_A_COLUMN(TALLY_TURNS, read_amplitude)};
const map_measure map_min = {"min", "minimum", NULL, OF_A_COLUMN(TALLY_TURNS, read_min)};
const map_measure map_max = {"max", "maximum", NULL, OF_A_COLUMN(TALLY_TURNS, read_max)};
const map_measure map_mean = {"mean", "mean", NULL, OF_A_COLUMN(TALLY_INTEGRAL, tally_mean)};
const map_measure map_final = {"final", "final value", NULL, OF_A_COLUMN(TALLY_END, read_final)};
const map_measure map_phase = {"phase", "phase lag", "rad", OF_A_COLUMN(TALLY_HARMONIC, tally_phase),
    .missing = "`time` holds no whole period of a drive, or the column has no part at its frequency"};
/* clang-format on */

static const map_measure *const MEASURES[] = {&map_period, &map_amplitude, &map_min,  &map_max,      &map_mean,
                                              &map_final,  &map_phase,     &map_flip, &map_lyapunov, &map_balanced};

pnd_status measure_find(const char *name, measure_choice *found, pnd_error *error) {
    for (int i = 0; i < COUNT_OF(MEASURES); i++) {
        *found = (measure_choice){MEASURES[i], FLIP_ANY_ANGLE};
        if (text_equal_fold(name, MEASURES[i]->name))
            return PND_OK;
    }
    if (text_starts_fold(name, map_flip.name)) {
        const char *digits = name + strlen(map_flip.name);
        long link = digits[strspn(digits, "0123456789")] ? 0 : strtol(digits, NULL, 10);
        if (link >= 1 && link <= MAX_PARTS) {
            *found = (measure_choice){&map_flip, (int)link - 1};
            return PND_OK;
        }
    }
    return FAIL(error, PND_BAD_ARGUMENT,
                "there is no measure '%.40s'; choose period, amplitude, min, max, mean, final, phase, flip, flip1, "
                "flip2…, lyapunov or balanced",
                name);
}

const char *measure_name(measure_choice choice, char out[COLUMN_NAME_SIZE]) {
    snprintf(out, COLUMN_NAME_SIZE, "%s%.0d", choice.measure->name, choice.link + 1);
    return out;
}

unsigned measure_plan_tallies(const measure_plan *plan) {
    unsigned wanted = 0;
    for (int i = 0; i < plan->count; i++)
        wanted |= plan->chosen[i].measure->tallies;
    return wanted;
}

void measure_plan_read(const measure_plan *plan, column_tally *tally, measured *results) {
    tally->lowest = fmin(tally->lowest, tally->last);
    tally->highest = fmax(tally->highest, tally->last);
    for (int i = 0; i < plan->count; i++)
        if (plan->chosen[i].measure->read)
            results[i] = (measured){plan->chosen[i].measure->read(tally), 0};
}

int scene_angle_count(const pnd_scene *scene) {
    system_model *model;
    int count = model_create(scene, NULL, &model, NULL) == PND_OK ? model_angle_count(model) : -1;
    model_release(model);
    return count;
}

static pnd_status check_flip(const pnd_scene *scene, int link, bool resized, pnd_error *error) {
    const scene_schema *schema = scene_schema_of(scene);
    int angles = scene_angle_count(scene);
    if (angles == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "a %s has no link to flip; try `measure` lyapunov", schema->name);
    if (angles > 0 && link >= angles && !resized)
        return FAIL(error, PND_BAD_ARGUMENT, "flip%d watches link %d, but %s is %d", link + 1, link + 1,
                    schema->size_key ? schema->size_key->name : "the number of angles", angles);
    return PND_OK;
}

static pnd_status hold_still(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)self, (void)reading, (void)error;
    *u = 0;
    return PND_OK;
}

/* A scene that cannot start says nothing of its columns, and an axis may mend it, or add the column. */
static pnd_status check_column(measure_plan *plan, const pnd_scene *scene, bool resized, bool may_drive,
                               const char **unit, pnd_error *error) {
    pnd_sim *sim;
    law stand_in = {.decide = hold_still};
    if (sim_create(scene, law_has(scene, LAW_ACTS) ? &stand_in : NULL, &sim, NULL) != PND_OK)
        return PND_OK;
    named_column column;
    pnd_status status = column_find(sim, *plan->of ? plan->of : NULL, "`of`", &column, error);
    bool driven = may_drive || (sim_model(sim)->driven && sim_model(sim)->drive_frequency != 0);
    pnd_sim_free(sim);
    if (status != PND_OK)
        return resized ? PND_OK : status;
    memcpy(plan->of, column.name, sizeof plan->of);
    *unit = column.unit;
    if (measure_plan_tallies(plan) & TALLY_HARMONIC && !driven)
        return FAIL(error, PND_BAD_ARGUMENT, "phase is the lag behind a drive of one frequency, and this %s has none",
                    scene_schema_of(scene)->name);
    return PND_OK;
}

pnd_status measure_check(measure_plan *plan, const pnd_scene *scene, key_ref x, key_ref y, const char **unit,
                         pnd_error *error) {
    *unit = "";
    if (!(plan->skip >= 0 && plan->time >= 0 && isfinite(plan->skip + plan->time)))
        return FAIL(error, PND_BAD_ARGUMENT, "`skip` and `time` must be finite and not negative");
    bool resized = scene_is_size_key(scene, x.id) || scene_is_size_key(scene, y.id);
    for (const measure_choice *each = plan->chosen; each < plan->chosen + plan->count; each++) {
        if (each->measure == &map_flip)
            TRY(check_flip(scene, each->link, resized, error));
        if (each->measure == &map_balanced)
            TRY(system_require_input(scene, "the measure balanced", error));
        if (each->measure == &map_lyapunov && plan->time == 0)
            return FAIL(error, PND_BAD_ARGUMENT, "an exponent needs a time above zero");
        if (each->measure == &map_lyapunov)
            TRY(lyapunov_check_scene(scene, error));
    }
    if (measure_plan_tallies(plan))
        return check_column(plan, scene, resized, (x.id->roles | y.id->roles) & ROLE_DRIVE, unit, error);
    if (*plan->of)
        return FAIL(error, PND_BAD_ARGUMENT, "`of` is for a measure of one column, such as amplitude, and %s is none",
                    plan->chosen[0].measure->name);
    return PND_OK;
}
