#include "control/plan/rig.h"

#include "numeric/matrix.h"

#include <math.h>
#include <stdlib.h>

#define LOOK_AHEAD_TOLERANCE 1e-6 /* feedback takes up far more than this */
#define MOST_STEPS 200            /* for one advance */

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
        of->max_position_error = fmin(0.4 * of->strength, 0.15 * fabs(by_lean)) / fabs(of->gain[0]);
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

/* Carries tangents over the motion's present step, by the exponential of the Jacobian at its middle. That is only
 * second-order accurate, which does for a search direction or a gain, and is several times quicker than motion_carry.
 */
static void carry(rig *of, double *tangents) {
    enum { TERMS = 4 };
    int n = of->size;
    double end = of->motion->end, span = end - of->motion->begin;
    double a[RIG_MAX_SIZE * RIG_MAX_SIZE], b[RIG_MAX_SIZE];
    dynamics_jacobians(of->dynamics, 0, motion_read(of->motion, end - span / 2), of->motion->input, a, b);
    for (int j = 0; j <= n; j++) {
        double *tangent = tangents + j * n, term[RIG_MAX_SIZE], next[RIG_MAX_SIZE];
        vector_copy(n, tangent, term);
        for (int k = 1; k <= TERMS; k++) {
            double share = span / k;
            for (int i = 0; i < n; i += 2) {
                next[i] = share * term[i + 1];
                next[i + 1] = share * (vector_dot(n, a + (i + 1) * n, term) + (j == n && k == 1 ? b[i + 1] : 0));
            }
            vector_copy(n, next, term);
            vector_add(n, 1, term, tangent);
        }
    }
}

bool rig_advance(rig *of, double *state, double u, double time, double *tangents) {
    int n = of->size;
    if (!isfinite(u) || !isfinite(vector_peak(n, state)))
        return false;
    if (tangents) {
        matrix_identity(n, tangents);
        vector_fill(n, 0, tangents + n * n);
    }
    motion_place(of->motion, 0, state, NULL);
    for (int step = 0; of->motion->end < time; step++) {
        of->work += tangents ? n + 2 : 1;
        if (step == MOST_STEPS || motion_step(of->motion, u, time, NULL) != PND_OK)
            return false;
        tangent_set all = {tangents, n + 1, .stride = n};
        if (tangents && motion_cross(of->motion, &all, NULL) != PND_OK)
            return false;
        if (tangents)
            carry(of, tangents);
    }
    vector_copy(n, motion_read(of->motion, time), state);
    return true;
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
