/* What a mechanism's formulas do not show on their face is found by trying them at a few unremarkable states. */
#include "integrate/modes.h"
#include "numeric/elementary.h"
#include "systems/mechanism/keys.h"
#include "systems/mechanism/mechanism.h"
#include "systems/mechanism/tokens.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far from the goal each state lies. Some may be outside a formula's domain. */
static const double REACHES[] = {0.43, 0.013, 3.7, 2.9e-4};

typedef struct {
    system_model *model;
    const mechanism_model *own;
    int count; /* of coordinates */
    void *series;
    double *augmented, *mode_work;
    double goal[2 * MAX_COORDINATES], state[2 * MAX_COORDINATES];
} surveyor;

/* In (0.5, 1], and unrelated to the next. */
static double irregular(int index) {
    double turns = 0.6180339887498949 * (index + 1);
    return 1 - (turns - floor(turns)) / 2;
}

static void choose_state(surveyor *self, double reach, double speed) {
    for (int i = 0; i < 2 * self->count; i++)
        self->state[i] = self->goal[i] + (i % 2 ? speed : reach) * irregular(i);
}

/* False unless all of them are finite. */
static bool accelerate(surveyor *self, double t, double u, double *accelerations) {
    double slopes[2 * MAX_COORDINATES];
    model_augment(self->model, self->state, self->augmented);
    modes_settle(self->model, self->series, self->mode_work, t, self->augmented, u);
    mechanism_values.begin(self->series, t, self->augmented, &u);
    mechanism_values.derivative(self->series, slopes);
    bool finite = true;
    for (int i = 0; i < self->count; i++)
        finite &= isfinite(accelerations[i] = slopes[2 * i + 1]);
    return finite;
}

typedef enum { INERTIA_UNKNOWN, INERTIA_NONE, INERTIA_SHARED, INERTIA_NEGATIVE, INERTIA_OWN } inertia_verdict;

static void judge_inertia(surveyor *self, inertia_verdict *verdicts) {
    const tape *of = tape_of(self->model);
    const double *slots = series_slots(self->series);
    double accelerations[MAX_COORDINATES];
    accelerate(self, 0, 0, accelerations);
    for (int i = 0; i < self->count; i++) {
        double inertia = slots[of->inertias[i]], pivot = slots[of->pivots[i]];
        inertia_verdict verdict = inertia == 0                    ? INERTIA_NONE
                                  : !isfinite(pivot)              ? INERTIA_UNKNOWN
                                  : fabs(pivot) < 1e-14 * inertia ? INERTIA_SHARED
                                  : pivot < 0                     ? INERTIA_NEGATIVE
                                                                  : INERTIA_OWN;
        verdicts[i] = verdict > verdicts[i] ? verdict : verdicts[i];
    }
}

static pnd_status check_inertia(surveyor *self, const pnd_scene *scene, pnd_error *error) {
    const mechanism_coordinate *coordinates = self->own->compiled->parts.coordinates;
    inertia_verdict verdicts[MAX_COORDINATES] = {0};
    int first = 0;
    for (int trial = 0; trial <= COUNT_OF(REACHES) && first < self->count; trial++) {
        if (trial < COUNT_OF(REACHES))
            choose_state(self, REACHES[trial], REACHES[trial]);
        for (int i = 0; i < 2 * self->count && trial == COUNT_OF(REACHES); i++)
            self->state[i] = scene_number(scene, i % 2 ? coordinates[i / 2].rate : coordinates[i / 2].start);
        judge_inertia(self, verdicts);
        while (first < self->count && verdicts[first] == INERTIA_OWN)
            first++;
    }
    if (first == self->count || verdicts[first] == INERTIA_UNKNOWN)
        return PND_OK;
    key_id key = KEY_MECHANISM_COORDINATES;
    token at = list_item(scene_text(scene, key));
    for (int i = 0; i < first; i++)
        at = list_item(at.end);
    const char *name = coordinates[first].name;
    if (verdicts[first] == INERTIA_NONE)
        return refuse_key(scene, key, at.start, error,
                          "has %s, but nothing gives it inertia; use it in the position of a body that has a mass, or "
                          "%s'^2 in mechanism.kinetic",
                          name, name);
    if (verdicts[first] == INERTIA_SHARED)
        return refuse_key(scene, key, at.start, error,
                          "has %s, which has no inertia of its own: the coordinates before it can make the same "
                          "motion; remove one, or give a mass to a body that only it moves",
                          name);
    return refuse_key(scene, key, at.start, error,
                      "has %s, whose inertia is negative; check the signs in mechanism.kinetic", name);
}

static double reach_of_bodies(const surveyor *self) {
    double xyz[3 * (MAX_BODIES + 1)], furthest = 0;
    readout_run(self->own, &self->own->compiled->pose, 0, 0, self->state, xyz);
    for (const double *at = xyz; at < xyz + 3 * self->model->point_count; at += 3)
        furthest = fmax(furthest, sqrt(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]));
    return furthest < INFINITY ? furthest : 0;
}

static double largest_change(const surveyor *self, const double *before, const double *after, double length) {
    double largest = 0;
    for (int i = 0; i < self->count; i++)
        largest = fmax(largest,
                       fabs(after[i] - before[i]) / (self->own->compiled->parts.coordinates[i].is_angle ? 1 : length));
    return largest;
}

/* From how the accelerations change with the coordinates, and with u, near the goal. */
static void find_units(surveyor *self) {
    natural_units *units = &self->model->units;
    choose_state(self, 0, 0);
    double length = reach_of_bodies(self);
    *units = (natural_units){length > 0 ? length : 1, 1, 1};
    for (int trial = 0; trial < COUNT_OF(REACHES); trial++) {
        double reach = REACHES[trial], near[MAX_COORDINATES], far[MAX_COORDINATES], step = 0.01 * fmin(reach, 1);
        choose_state(self, reach, step);
        if (!accelerate(self, 0, 0, near) || (self->model->input_unit && !accelerate(self, 0, 1, far)))
            continue;
        double gain = self->model->input_unit ? largest_change(self, near, far, units->length) : 0;
        for (int i = 0; i < self->count; i++)
            self->state[2 * i] +=
                (i % 2 ? -step : step) * (self->own->compiled->parts.coordinates[i].is_angle ? 1 : units->length);
        double stiffness = accelerate(self, 0, 0, far) ? largest_change(self, near, far, units->length) / step : 0;
        units->time = stiffness > 1e-6 && stiffness < 1e24 ? 1 / sqrt(stiffness) : 1;
        choose_state(self, reach, 2 * step);
        ((mechanism_model *)self->model->constants)->damping_rate =
            accelerate(self, 0, 0, far) ? largest_change(self, near, far, 1) / step : 0;
        units->input = gain > 1e-100 ? 1 / (gain * units->time * units->time) : 1;
        return;
    }
}

/* A kink or a steep function may hide a force from every state that is tried. */
static bool is_open_to_view(const tape *of) {
    for (int i = 0; i < of->guard_count; i++)
        if (of->guards[i].kind != GUARD_ROOT && of->guards[i].kind != GUARD_FRICTION)
            return false;
    return true;
}

static bool agree(double a, double b) {
    return fabs(a - b) <= 1e-11 * (fabs(a) + fabs(b));
}

/* A hoop that turns steadily has t in its bodies' positions, but neither in its equations nor in its energy. */
static bool depends_on_time(surveyor *self, bool *energy_does) {
    *energy_does = self->own->compiled->timed;
    if (!*energy_does || !is_open_to_view(tape_of(self->model)))
        return *energy_does;
    for (int trial = 0; trial < COUNT_OF(REACHES); trial++) {
        const double times[] = {0.2718, 1.9319};
        double accelerations[2][MAX_COORDINATES] = {0}, energies[2];
        choose_state(self, REACHES[trial], REACHES[trial]);
        if (!accelerate(self, times[0], 0, accelerations[0]) || !accelerate(self, times[1], 0, accelerations[1]))
            continue;
        for (int i = 0; i < 2; i++) {
            energy_parts parts = self->model->system->energy(self->model, times[i], self->state);
            energies[i] = parts.kinetic + parts.potential;
        }
        *energy_does = !agree(energies[0], energies[1]);
        bool differ = false;
        for (int i = 0; i < self->count; i++)
            differ |= !agree(accelerations[0][i], accelerations[1][i]);
        return differ;
    }
    return true;
}

/* The lowest, if the others are its multiples. */
static double drive_frequency(const mechanism_model *own) {
    double lowest = 0;
    for (int i = 0; i < own->frequency_count; i++)
        if (own->frequencies[i] != 0 && (lowest == 0 || fabs(own->frequencies[i]) < lowest))
            lowest = fabs(own->frequencies[i]);
    for (int i = 0; i < own->frequency_count && lowest > 0; i++)
        if (!agree(own->frequencies[i] / lowest, rint(own->frequencies[i] / lowest)))
            return 0;
    return own->compiled->periodic ? lowest : 0;
}

static bool loses_nothing(surveyor *self) {
    const compiled_mechanism *compiled = self->own->compiled;
    for (int i = 0; i < self->count; i++)
        if (self->own->frictions[i] > 0)
            return false;
    if (compiled->losses.program.count > compiled->losses.program.constant_count && !is_open_to_view(&compiled->tape))
        return false;
    for (int trial = 0; trial < COUNT_OF(REACHES); trial++) {
        double losses[MAX_COORDINATES + 1];
        choose_state(self, REACHES[trial], REACHES[trial]);
        readout_run(self->own, &compiled->losses, 0, irregular(trial), self->state, losses);
        for (int i = 0; i <= self->count; i++)
            if (fabs(losses[i]) > 0)
                return false;
    }
    return true;
}

pnd_status mechanism_survey(const pnd_scene *scene, system_model *model, pnd_error *error) {
    size_t numbers = (size_t)model->augmented_size + MODE_WORK * (size_t)model->switch_count;
    surveyor self = {model, mechanism_of(model), model->size / 2, calloc(1, mechanism_values.bytes(model)),
                     .augmented = calloc(numbers, sizeof(double))};
    pnd_status status = self.series && self.augmented ? PND_OK : FAIL_NO_MEMORY(error);
    if (status == PND_OK) {
        self.mode_work = self.augmented + model->augmented_size;
        for (int i = 0; i < self.count; i++)
            self.goal[2 * i] = scene_number(scene, self.own->compiled->parts.coordinates[i].goal);
        mechanism_values.open(self.series, model);
        status = check_inertia(&self, scene, error);
    }
    if (status == PND_OK) {
        bool energy_varies;
        find_units(&self);
        model->driven = depends_on_time(&self, &energy_varies);
        model->drive_frequency = model->driven ? drive_frequency(self.own) : 0;
        model->conservative = !model->driven && !energy_varies && loses_nothing(&self);
    }
    free(self.series);
    free(self.augmented);
    return status;
}
