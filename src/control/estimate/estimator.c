#include "control/estimate/estimator.h"

#include "control/design/krylov.h"
#include "control/estimate/kalman.h"
#include "numeric/elementary.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

#define TOLERANCE 1e-10   /* of the forecasts */
#define DOUBT 0.03        /* as kalman_predict takes it */
#define UNKNOWN_POSE 0.3  /* of a coordinate's scale: how wrong its first guess may be */
#define UNKNOWN_RATE 0.1  /* the same for a rate */
#define LEAST_SHOVE 0.003 /* of a rate's scale; */
#define SHOVE_GROWTH 4    /* each further try supposes so many times more */
#define SHOVE_TRIES 7

struct estimator {
    system_model *model;
    system_motion *motion;
    dynamics *dynamics;
    double guess[REGULATOR_MAX_SIZE];    /* before anything has been read */
    double variance[REGULATOR_MAX_SIZE]; /* of each sensor, by its variable */
    double time;                         /* s, of the last reading; NaN before the first */
    kalman_filter filter;
};

void estimator_free(estimator *self) {
    if (!self)
        return;
    free(self->dynamics);
    motion_free(self->motion);
    model_release(self->model);
    free(self);
}

static bool start_engine(estimator *self) {
    self->motion = motion_create(self->model);
    self->dynamics = dynamics_create(self->model);
    return self->motion && self->dynamics;
}

static pnd_status refuse_hidden(const system_model *model, const bool *hidden, pnd_error *error) {
    text names = {0};
    int count = 0;
    for (int i = 0; i < model->size; i++)
        if (hidden[i])
            text_printf(&names, "%s%s", count++ ? ", " : "", model_variable_column(model, i)->name);
    if (count > 0)
        error_set(error, PND_BAD_SCENE,
                  "control.sensors cannot reveal %s: near %s, %s not observable from what is measured. Add a sensor",
                  text_string(&names), model_goal_name(model), count > 1 ? "they are" : "it is");
    text_free(&names);
    return count > 0 ? PND_BAD_SCENE : PND_OK;
}

static pnd_status check_observable(const system_model *model, const sensor_set *sensors, pnd_error *error) {
    bool measured[REGULATOR_MAX_SIZE] = {0}, hidden[REGULATOR_MAX_SIZE] = {0};
    for (int i = 0; i < sensors->count; i++)
        measured[sensors->each[i].variable] = true;
    linear_plant plant;
    pnd_status status = linear_plant_about(model, true, &plant, error);
    if (status == PND_OK) {
        linear_plant_scale(&plant, model);
        find_unobservable(&plant, measured, hidden);
    }
    linear_plant_free(&plant);
    return status == PND_OK ? refuse_hidden(model, hidden, error) : status;
}

/* The filter is not told the start: only whether each coordinate is let go nearer to its goal or to its rest. */
static void guess_start(estimator *self, const pnd_scene *scene) {
    for (int i = 0; i < self->model->size; i += 2) {
        const state_variable *each = &self->model->variables[i];
        double start = variable_start(each, scene), from_goal = variable_offset(each, start);
        double from_rest = each->periodic ? wrap_angle(start - each->rest) : start - each->rest;
        self->guess[i] = start - (fabs(from_rest) < fabs(from_goal) ? from_rest : from_goal);
    }
}

static pnd_status equip(estimator *self, const pnd_scene *scene, const sensor_set *sensors, pnd_error *error) {
    design_basis basis;
    pnd_status status = design_basis_create(&basis, scene, "estimating what control.sensors leaves out",
                                            REGULATOR_MAX_LINKS, TOLERANCE, error);
    if (status == PND_OK)
        self->model = model_share(basis.model);
    design_basis_free(&basis);
    TRY(status);
    TRY(check_observable(self->model, sensors, error));
    for (int i = 0; i < sensors->count; i++)
        self->variance[sensors->each[i].variable] = sensor_variance(&sensors->each[i]);
    guess_start(self, scene);
    self->time = NAN;
    return start_engine(self) ? PND_OK : FAIL_NO_MEMORY(error);
}

pnd_status estimator_create(const pnd_scene *scene, const sensor_set *sensors, estimator **made, pnd_error *error) {
    estimator *self = calloc(1, sizeof *self);
    pnd_status status = self ? equip(self, scene, sensors, error) : FAIL_NO_MEMORY(error);
    *made = status == PND_OK ? self : NULL;
    if (status != PND_OK)
        estimator_free(self);
    return status;
}

estimator *estimator_clone(const estimator *self) {
    estimator *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *self;
    model_share(copy->model);
    if (start_engine(copy))
        return copy;
    estimator_free(copy);
    return NULL;
}

void estimator_inherit(estimator *self, const estimator *before) {
    self->time = before->time;
    self->filter = before->filter;
}

bool estimator_has_read(const estimator *self) {
    return !isnan(self->time);
}

static void start_afresh(estimator *self, const double *reading) {
    double guess[REGULATOR_MAX_SIZE], variance[REGULATOR_MAX_SIZE];
    for (int i = 0; i < self->model->size; i++) {
        double deviation = (i % 2 ? UNKNOWN_RATE : UNKNOWN_POSE) * self->model->variables[i].scale;
        guess[i] = isnan(reading[i]) ? self->guess[i] : reading[i];
        variance[i] = isnan(reading[i]) ? deviation * deviation : self->variance[i];
    }
    kalman_start(&self->filter, self->model->size, guess, variance);
}

/* A reading that the forecast cannot explain means a shove, so the period is gone through again with ever less trust in
 * the rates. */
static bool follow(estimator *self, double time, double u, const double *reading) {
    int n = self->model->size;
    kalman_filter trial;
    double shove = 0;
    for (int tries = 0; tries <= SHOVE_TRIES; tries++) {
        vector_copy(n, self->filter.estimate, trial.estimate);
        vector_copy(n * n, self->filter.covariance, trial.covariance);
        for (int i = 1; i < n; i += 2)
            trial.covariance[i * n + i] +=
                shove * shove * self->model->variables[i].scale * self->model->variables[i].scale;
        if (!kalman_predict(&trial, self->motion, self->dynamics, u, time, DOUBT, &(long){0}))
            return false;
        if (kalman_correct(&trial, self->model, reading, self->variance)) {
            vector_copy(n, trial.estimate, self->filter.estimate);
            vector_copy(n * n, trial.covariance, self->filter.covariance);
            return true;
        }
        shove = fmax(LEAST_SHOVE, SHOVE_GROWTH * shove);
    }
    return false;
}

void estimator_update(estimator *self, double t, double u, double *reading) {
    if (!(t >= self->time && follow(self, t - self->time, u, reading)))
        start_afresh(self, reading);
    self->time = t;
    vector_copy(self->model->size, self->filter.estimate, reading);
}
