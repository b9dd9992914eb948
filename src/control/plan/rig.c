#include "control/plan/rig.h"

#include "control/estimate/forecast.h"
#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

#define LOOK_AHEAD_TOLERANCE 1e-6 /* feedback takes up far more than this */

static pnd_status start_engine(rig *of, pnd_error *error) {
    of->model = of->basis.model;
    of->motion = motion_create(of->model);
    of->dynamics = dynamics_create(of->model);
    return of->motion && of->dynamics ? PND_OK : FAIL_NO_MEMORY(error);
}

/* A knot must be short beside both the whole chain's swing and its quickest fall. */
static pnd_status choose_rhythm(rig *of, pnd_error *error) {
    linear_plant plant;
    pnd_status status = linear_plant_about(of->model, true, &plant, error);
    double knot = 0.08 * of->units.time;
    for (int i = 0; status == PND_OK && i < of->size; i += 2) {
        double stiffness = fabs(plant.a[(i + 1) * of->size + i]);
        if (stiffness * knot * knot > 0.16)
            knot = 0.4 / sqrt(stiffness);
    }
    linear_plant_free(&plant);
    of->ticks_per_beat = (int)fmin(fmax(floor(knot / 4 / of->period), 1), 1e6);
    of->beat = of->ticks_per_beat * of->period;
    of->beats_per_knot = (int)fmin(fmax(floor(knot / of->beat + 0.5), 1), 1e3);
    return status;
}

/* The default weights of 1 mean nothing in particular, so they give way to ones that suit the rig. */
static pnd_status design_hold(rig *of, const pnd_scene *scene, pnd_error *error) {
    regulator_weights weights = regulator_weights_given(scene, of->model);
    bool chosen = weights.r != 1;
    for (int i = 0; i < of->size; i++)
        chosen |= weights.q[i] != 1;
    if (!chosen)
        weights = regulator_weights_natural(of->model, of->limit, of->track);
    TRY(regulator_design(of->model, &weights, of->beat, of->gain, NULL, error));
    if (of->cart) {
        double by_lean = 0;
        for (int i = 2; i < of->size; i += 2)
            by_lean += of->gain[i];
        of->max_position_error =
            fmin(0.4 * of->strength, of->model->goal_is_rest ? INFINITY : 0.15 * fabs(by_lean)) / fabs(of->gain[0]);
    }
    return PND_OK;
}

pnd_status rig_create(const pnd_scene *scene, rig *made, pnd_error *error) {
    *made = (rig){.limit = scene_number(scene, KEY_CONTROL_LIMIT), .period = scene_number(scene, KEY_CONTROL_PERIOD)};
    TRY(design_basis_create(&made->basis, scene, "control.law=swingup", RIG_MAX_LINKS, LOOK_AHEAD_TOLERANCE, error));
    const system_model *model = made->model = made->basis.model;
    if (!model->system->actuator)
        return FAIL(error, PND_UNSUPPORTED, "control.law=swingup needs a pendulum to swing, and world.system is %s",
                    model->system->schema->name);
    made->size = model->size;
    made->cart = model->cart;
    made->units = model->units;
    made->track = model->track;
    made->strength = made->limit > 0 ? fmin(made->limit, made->units.input) : made->units.input;
    for (int i = 0; i < model->size; i++)
        made->scale[i] = model->variables[i].scale;
    rig_aim(made, scene_number(scene, KEY_CONTROL_TARGET));
    TRY(choose_rhythm(made, error));
    TRY(design_hold(made, scene, error));
    return start_engine(made, error);
}

void rig_free(rig *of) {
    free(of->dynamics);
    motion_free(of->motion);
    design_basis_free(&of->basis);
    *of = (rig){0};
}

pnd_status rig_copy(const rig *of, double plant_error, rig *made, pnd_error *error) {
    *made = *of;
    made->motion = NULL;
    made->dynamics = NULL;
    made->work = 0;
    made->basis = (design_basis){.scene = scene_clone(of->basis.scene)};
    if (!made->basis.scene)
        return FAIL_NO_MEMORY(error);
    model_options options = {plant_error, .undriven = true, .without_dry_friction = true,
                             .tolerance = LOOK_AHEAD_TOLERANCE};
    TRY(model_create(of->basis.scene, &options, &made->basis.model, error));
    return start_engine(made, error);
}

void rig_aim(rig *of, double target) {
    of->target = clamp_to(0.98 * of->track, target);
}

bool rig_advance(rig *of, double *state, double u, double time, double *tangents) {
    return forecast_advance(of->motion, of->dynamics, state, u, time, tangents, &of->work);
}

double rig_distance(const rig *of, const double *offset) {
    double distance = 0;
    for (int i = 0; i < of->size; i++)
        distance = fmax(distance, fabs(offset[i]) / of->scale[i]);
    return distance;
}

double rig_hold(const rig *of, const double *state, double *distance) {
    double offset[RIG_MAX_SIZE];
    offset_from_goal(of->model, state, of->target, offset);
    if (of->cart)
        offset[0] = clamp_to(of->max_position_error, offset[0]);
    *distance = rig_distance(of, offset);
    return 0 - vector_dot(of->size, of->gain, offset);
}
