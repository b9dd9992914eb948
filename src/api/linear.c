#include "api/linear.h"

#include "api/call.h"
#include "control/design/modes.h"
#include "control/design/poles.h"
#include "system/system.h"

#include <math.h>
#include <stdlib.h>

#define MOST_LINKS 500

static void add_state_names(pnd_result *result, const system_model *model) {
    pnd_result *names = result_add_list(result, "state");
    for (int i = 0; i < model->size; i++)
        result_add_text(names, NULL, "%s", model_variable_column(model, i)->name);
}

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

static void note_left_out(api_call *call, const system_model *model) {
    for (const key_id *key = model->not_linear; *key; key++)
        CALL_NOTE(call, "%s is left out: its force has no linear part at rest", (*key)->name);
}

static pnd_status describe_plant(api_call *call, const eigen_solver *eigen, const system_model *model, bool upright,
                                 linear_plant *plant, pnd_error *error) {
    pnd_result *result = call->result;
    if (model->drive_left_out)
        CALL_NOTE(call, "the drive is left out: nothing rests under it");
    note_left_out(call, model);
    TRY(linear_plant_about(model, upright, plant, error));
    result_add_text(result, "about", "%s", upright ? "up" : "down");
    add_state_names(result, model);
    result_add_matrix(result, "A", plant->a, (size_t)plant->size, (size_t)plant->size);
    result_add_vector(result, "B", plant->b, (size_t)plant->size);
    if (eigen)
        TRY(add_modes(result, eigen, model, upright, plant, error));
    else
        CALL_NOTE(call, "the modes are left out, since this library was built without LAPACK");
    result_set_extras(result, true);
    result_add_text(result, "input", "%s (%s)", model->input_name, model->input_unit);
    return PND_OK;
}

static pnd_status linearize(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    int about = 0;
    TRY(option_choice(options, "about", (const char *const[]){"down", "up", NULL}, &about, error));
    system_model *model;
    TRY(regulator_model(call->scene, "linearize", MOST_LINKS, &model, error));
    linear_plant plant = {0};
    pnd_status status = describe_plant(call, *(const eigen_solver **)context, model, about == 1, &plant, error);
    linear_plant_free(&plant);
    model_release(model);
    return status;
}

pnd_status pnd_internal_linearize(const eigen_solver *eigen, const pnd_scene *scene, const pnd_options *options,
                                  pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"linearize", "about", linearize};
    return call_run(&kind, (void *)&eigen, scene, options, result, error);
}

static pnd_status design(api_call *call, const eigen_solver *eigen, const system_model *model, double period,
                         pnd_error *error) {
    pnd_result *result = call->result;
    size_t size = (size_t)model->size;
    regulator_weights weights = regulator_weights_given(call->scene, model);
    double gain[REGULATOR_MAX_SIZE];
    pole poles[REGULATOR_MAX_SIZE];
    note_left_out(call, model);
    TRY(regulator_design(model, &weights, period, gain, NULL, error));
    if (eigen)
        TRY(regulator_poles(eigen, model, &weights, period, poles, error));
    else
        CALL_NOTE(call, "the poles are left out, since this library was built without LAPACK");
    add_state_names(result, model);
    if (period > 0)
        result_add_number(result, "period", period);
    result_add_vector(result, "K", gain, size);
    double *pairs = eigen ? result_add_matrix(result, "poles", NULL, size, 2) : NULL;
    for (size_t i = 0; pairs && i < size; i++) {
        pairs[2 * i] = poles[i].real;
        pairs[2 * i + 1] = poles[i].imaginary;
    }
    result_set_extras(result, true);
    result_add_vector(result, "q", weights.q, size);
    result_add_number(result, "r", weights.r);
    return PND_OK;
}

static pnd_status lqr(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    bool discrete = false;
    TRY(option_switch(options, "discrete", &discrete, error));
    system_model *model;
    TRY(regulator_model(call->scene, "lqr", REGULATOR_MAX_LINKS, &model, error));
    double period = discrete ? scene_number(call->scene, KEY_CONTROL_PERIOD) : 0;
    pnd_status status = design(call, *(const eigen_solver **)context, model, period, error);
    model_release(model);
    return status;
}

pnd_status pnd_internal_lqr(const eigen_solver *eigen, const pnd_scene *scene, const pnd_options *options,
                            pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"lqr", "discrete", lqr};
    return call_run(&kind, (void *)&eigen, scene, options, result, error);
}
