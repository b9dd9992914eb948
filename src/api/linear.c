#include "api/linear.h"

#include "api/design.h"
#include "api/eigen.h"
#include "control/design/modes.h"
#include "control/design/poles.h"
#include "system/system.h"

#include <math.h>
#include <stdlib.h>

#define MOST_LINKS 500
#define MOST_POLES 402 /* the work goes as the cube, and this many take about a second */

/* The system's points when it is moved from its pose by `amount` of a mode. */
static void displace(const system_model *model, bool upright, const double *swing, double amount, double *state,
                     double *xy) {
    for (int i = 0; i < model->size; i++) {
        const state_variable *variable = &model->variables[i];
        state[i] = upright && i >= model_first_coordinate(model) ? variable->goal : variable->rest;
        state[i] += i % 2 ? 0 : amount * swing[i / 2];
    }
    model_augment(model, state, state);
    model->system->points(model, 0, state, xy);
}

/* The system's points in one mode: each one's sideways swing with the largest made 1, and its height at rest. `work`
 * has room for an augmented state and twice the points. */
static void outline_mode(const system_model *model, bool upright, const double *swing, double *work, double *xy) {
    int count = 2 * model->point_count;
    double *ahead = work + model->augmented_size, *behind = ahead + count, widest = 0;
    displace(model, upright, swing, 0, work, xy);
    displace(model, upright, swing, 1e-6, work, ahead);
    displace(model, upright, swing, -1e-6, work, behind);
    for (int i = 0; i < count; i += 2) {
        xy[i] = ahead[i] - behind[i];
        widest = fmax(widest, fabs(xy[i]));
    }
    for (int i = 0; widest > 0 && i < count; i += 2)
        xy[i] /= widest;
}

static pnd_status add_modes(pnd_result *result, const eigen_solver *eigen, const system_model *model, bool upright,
                            const linear_plant *plant, pnd_error *error) {
    normal_modes modes;
    pnd_status status = normal_modes_find(eigen, plant, model->cart, &modes, error);
    if (status == PND_OK) {
        size_t count = (size_t)modes.count, width = (size_t)modes.width, points = (size_t)model->point_count;
        result_add_vector(result, "frequencies", modes.frequencies, count);
        result_add_matrix(result, "shapes", modes.shapes, count, width);
        result_add_vector(result, "growth", modes.growth, (size_t)modes.falling);
        result_set_extras(result, true);
        double *xy = result_add_array(result, "outlines", NULL, 3, (size_t[]){count, points, 2});
        double *work = calloc((size_t)model->augmented_size + 4 * points, sizeof *work);
        status = work ? PND_OK : FAIL_NO_MEMORY(error);
        for (size_t i = 0; xy && work && i < count; i++)
            outline_mode(model, upright, modes.shapes + i * width, work, xy + i * points * 2);
        free(work);
    }
    normal_modes_free(&modes);
    return status;
}

static void unscale(pole *roots, int count, const system_model *model) {
    for (int i = 0; i < count; i++)
        roots[i] = (pole){roots[i].real / model->units.time, roots[i].imaginary / model->units.time};
}

/* Each coordinate is an output, unless u does not move it. */
static pnd_status add_zeros(pnd_result *to, const eigen_solver *eigen, const system_model *model,
                            const linear_plant *scaled, pnd_error *error) {
    for (int i = 0; i < model->size; i += 2) {
        pole zeros[REGULATOR_MAX_SIZE];
        int count;
        TRY(plant_zeros(eigen, scaled, i, zeros, &count, error));
        unscale(zeros, count, model);
        if (count >= 0)
            design_add_poles(to, model_variable_column(model, i)->name, zeros, count);
    }
    return PND_OK;
}

/* Scales the plant. */
static pnd_status add_poles_and_zeros(api_call *call, const eigen_solver *eigen, const system_model *model,
                                      linear_plant *plant, pnd_error *error) {
    if (model->size > MOST_POLES) {
        CALL_NOTE(call, "the poles are left out for more than %d state variables", MOST_POLES);
        return PND_OK;
    }
    pole poles[MOST_POLES];
    TRY(plant_poles(eigen, plant, poles, error));
    result_set_extras(call->result, false);
    design_add_poles(call->result, "poles", poles, model->size);
    if (model->size > REGULATOR_MAX_SIZE || !model->input_unit)
        return PND_OK;
    linear_plant_scale(plant, model);
    return add_zeros(result_add_record(call->result, "zeros"), eigen, model, plant, error);
}

static pnd_status describe_plant(api_call *call, const eigen_solver *eigen, const system_model *model, bool upright,
                                 linear_plant *plant, pnd_error *error) {
    pnd_result *result = call->result;
    if (model->drive_left_out)
        CALL_NOTE(call, "the drive is left out: nothing rests under it");
    design_note_left_out(call, model, upright);
    TRY(linear_plant_about(model, upright, plant, error));
    result_add_text(result, "about", "%s", upright ? "up" : "down");
    design_add_state_names(result, model);
    result_add_matrix(result, "A", plant->a, (size_t)plant->size, (size_t)plant->size);
    result_add_vector(result, "B", plant->b, (size_t)plant->size);
    if (eigen) {
        TRY(add_modes(result, eigen, model, upright, plant, error));
        TRY(add_poles_and_zeros(call, eigen, model, plant, error));
    } else {
        CALL_NOTE(call, "the modes, poles and zeros are left out, since this library was built without LAPACK");
    }
    result_set_extras(result, true);
    if (model->input_unit)
        result_add_text(result, "input", "%s (%s)", model->input_name, model->input_unit);
    result_add_text(result, "pose", "%s", model_goal_name(model));
    double *target = result_add_vector(result, "target", NULL, (size_t)model->size);
    for (int i = 0; target && i < model->size; i++)
        target[i] = upright ? model->variables[i].goal : model->variables[i].rest;
    return PND_OK;
}

static pnd_status linearize(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    about_id about = ABOUT_DOWN;
    TRY(design_take_pose(call, options, &about, error));
    system_model *model;
    TRY(regulator_model(call->scene, "linearize", MOST_LINKS, &model, error));
    linear_plant plant = {0};
    pnd_status status = describe_plant(call, *(const eigen_solver **)context, model, about == ABOUT_UP, &plant, error);
    linear_plant_free(&plant);
    model_release(model);
    return status;
}

pnd_status pnd_internal_linearize(const eigen_solver *eigen, const pnd_scene *scene, const pnd_options *options,
                                  pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"linearize", "about", linearize};
    options_solver own;
    eigen = eigen_choose(options, eigen, &own);
    return call_run(&kind, (void *)&eigen, scene, options, result, error);
}

static pnd_status design(api_call *call, const eigen_solver *eigen, const system_model *model, double period,
                         pnd_error *error) {
    pnd_result *result = call->result;
    size_t size = (size_t)model->size;
    regulator_weights weights = regulator_weights_given(call->scene, model);
    double gain[REGULATOR_MAX_SIZE];
    pole poles[REGULATOR_MAX_SIZE];
    TRY(regulator_design(model, &weights, period, gain, NULL, error));
    if (eigen)
        TRY(regulator_poles(eigen, model, &weights, period, poles, error));
    else
        CALL_NOTE(call, "the poles are left out, since this library was built without LAPACK");
    design_add_gains(call, model, period, gain, eigen ? poles : NULL);
    result_add_vector(result, "q", weights.q, size);
    result_add_number(result, "r", weights.r);
    return PND_OK;
}

static pnd_status lqr(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    system_model *model;
    double period;
    TRY(design_begin(call, options, "lqr", &model, &period, error));
    pnd_status status = design(call, *(const eigen_solver **)context, model, period, error);
    model_release(model);
    return status;
}

pnd_status pnd_internal_lqr(const eigen_solver *eigen, const pnd_scene *scene, const pnd_options *options,
                            pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"lqr", "about discrete", lqr};
    options_solver own;
    eigen = eigen_choose(options, eigen, &own);
    return call_run(&kind, (void *)&eigen, scene, options, result, error);
}
