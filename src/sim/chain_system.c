/* A chain, on a pivot or a cart, as a system. */
#include "sim/system.h"

#include "systems/chain/keys.h"
#include "systems/chain/motion.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    body base;
    chain_model *model;
    chain_motion *motion;
    double scratch[]; /* a state, then the points */
} chain_body;

static void destroy(body *base) {
    chain_body *self = (chain_body *)base;
    chain_motion_free(self->motion);
    chain_model_free(self->model);
    free(self);
}

static pnd_status place(body *base, double t, const double *state, pnd_error *error) {
    (void)error;
    chain_motion_place(((chain_body *)base)->motion, t, state);
    base->begin = base->end = t;
    return PND_OK;
}

static pnd_status create(const pnd_scene *scene, body **made, pnd_error *error) {
    size_t links = (size_t)scene_int(scene, KEY_CHAIN_LINKS);
    chain_body *self = calloc(1, sizeof *self + 4 * (links + 1) * sizeof(double));
    if (!self)
        return FAIL_NO_MEMORY(error);
    pnd_status status = chain_model_create(scene, &self->model, error);
    if (status == PND_OK) {
        chain_model_misjudge(self->model, scene_number(scene, KEY_CONTROL_PLANT_ERROR));
        status = chain_motion_create(self->model, &self->motion, error);
    }
    if (status != PND_OK) {
        destroy(&self->base);
        return status;
    }
    self->base.state_size = self->model->size;
    self->base.column_count = self->model->size + 2 * self->model->links + 1;
    *made = &self->base;
    chain_start_state(scene, self->scratch);
    return place(*made, 0, self->scratch, error);
}

static pnd_status succeed(const body *old, const pnd_scene *scene, body **made, pnd_error *error) {
    (void)old;
    return create(scene, made, error);
}

static pnd_status next(body *base, double u, double limit, pnd_error *error) {
    chain_motion *motion = ((chain_body *)base)->motion;
    pnd_status status = chain_motion_step(motion, u, limit, error);
    base->begin = chain_motion_begin(motion);
    base->end = chain_motion_end(motion);
    return status;
}

static void name_link_column(column *to, const char *stem, int link, const char *unit) {
    snprintf(to->name, sizeof to->name, "%s%d", stem, link + 1);
    to->unit = unit;
}

static void name_columns(const body *base, column *columns) {
    const chain_model *model = ((const chain_body *)base)->model;
    int links = model->links;
    for (int i = 0; i < links; i++) {
        name_link_column(&columns[i], "angle", i, "rad");
        name_link_column(&columns[links + i], "rate", i, "rad/s");
        name_link_column(&columns[2 * links + 2 * i], "x", i, "m");
        name_link_column(&columns[2 * links + 2 * i + 1], "y", i, "m");
    }
    columns[4 * links] = (column){"energy", "J"};
    if (model->cart) {
        columns[4 * links + 1] = (column){"cart_x", "m"};
        columns[4 * links + 2] = (column){"cart_v", "m/s"};
    }
}

static bool conserves_energy(const body *base) {
    return chain_model_conserves_energy(((const chain_body *)base)->model);
}

static void read_state(const body *base, double t, double *state) {
    chain_motion_state(((const chain_body *)base)->motion, t, state);
}

static void read_row(body *base, double t, double *row) {
    chain_body *self = (chain_body *)base;
    const chain_model *model = self->model;
    int links = model->links;
    double *state = self->scratch, *points = state + model->size;
    chain_motion_state(self->motion, t, state);
    chain_motion_points(self->motion, t, points);
    for (int i = 0; i < links; i++) {
        row[i] = state[chain_angle_index(model, i)];
        row[links + i] = state[chain_angle_index(model, i) + 1];
        row[2 * links + 2 * i] = points[2 * i + 2];
        row[2 * links + 2 * i + 1] = points[2 * i + 3];
    }
    chain_energy energy = chain_motion_energy(self->motion, t);
    row[4 * links] = energy.kinetic + energy.potential;
    if (model->cart) {
        row[4 * links + 1] = state[0];
        row[4 * links + 2] = state[1];
    }
}

static double potential(const body *base, double t) {
    return chain_motion_energy(((const chain_body *)base)->motion, t).potential;
}

chain_motion *chain_body_motion(body *self) {
    return ((chain_body *)self)->motion;
}

const system_kind chain_system = {create,       destroy,          succeed,    place,    next,
                                  name_columns, conserves_energy, read_state, read_row, potential};
