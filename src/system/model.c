#include "system/model.h"

#include "integrate/recurrence.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

solver_settings solver_of(const pnd_scene *scene, const model_options *options) {
    if (options->tolerance > 0)
        return (solver_settings){METHOD_TAYLOR, .tolerance = options->tolerance};
    method_id method = (method_id)scene_int(scene, KEY_SOLVER_METHOD);
    double least = method == METHOD_IMPLICIT ? IMPLICIT_LEAST_TOLERANCE : 0;
    return (solver_settings){method, scene_number(scene, KEY_SOLVER_STEP),
                             fmax(scene_number(scene, KEY_SOLVER_TOLERANCE), least)};
}

disturbance disturbance_of(const pnd_scene *scene) {
    double impulse = scene_number(scene, KEY_DISTURBANCE_IMPULSE), force = scene_number(scene, KEY_DISTURBANCE_FORCE);
    if ((impulse == 0 && force == 0) || !scene_uses(scene, KEY_DISTURBANCE_TIME))
        return (disturbance){0};
    return (disturbance){true, impulse, force, scene_number(scene, KEY_DISTURBANCE_TIME)};
}

bool disturbance_has_key(key_id id) {
    return id == KEY_DISTURBANCE_IMPULSE || id == KEY_DISTURBANCE_FORCE || id == KEY_DISTURBANCE_TIME;
}

/* What every system with an input has alike. */
static void take_control_keys(system_model *model, const pnd_scene *scene, const model_options *options) {
    model->goal_is_rest = scene_int(scene, KEY_CONTROL_ABOUT) == ABOUT_DOWN && scene_uses(scene, KEY_CONTROL_ABOUT);
    for (int i = model_first_coordinate(model); model->goal_is_rest && i < model->size; i++)
        model->variables[i].goal = model->variables[i].rest;
    if (options->disturbed && model->input_unit)
        model->disturbance = disturbance_of(scene);
    model->conservative &= !model->disturbance.acts;
}

static pnd_status find_rest(system_model *model, const pnd_scene *scene, const model_options *options,
                            pnd_error *error) {
    if (options->undriven && options->without_dry_friction && options->plant_error == 0)
        return model->system->find_rest(scene, model, error);
    if (!options->with_rest && !options->undriven && scene_int(scene, KEY_CONTROL_ABOUT) != ABOUT_DOWN)
        return PND_OK;
    system_model *still;
    TRY(model_create(scene, &(model_options){.undriven = true, .without_dry_friction = true}, &still, error));
    for (int i = 0; i < model->size; i++)
        model->variables[i].rest = still->variables[i].rest;
    model_release(still);
    return PND_OK;
}

pnd_status model_create(const pnd_scene *scene, const model_options *options, system_model **model, pnd_error *error) {
    *model = NULL;
    system_model *made = malloc(sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    options = options ? options : &(const model_options){0};
    *made = (system_model){system_of(scene), .units = {1, 1, 1}, .cost = 1, .track = INFINITY, .references = 1};
    if ((made->smooth = made->system->smooth))
        made->solver = solver_of(scene, options);
    pnd_status status = made->system->compile(scene, options, made, error);
    if (status == PND_OK && made->system->find_rest)
        status = find_rest(made, scene, options, error);
    if (status == PND_OK)
        take_control_keys(*model = made, scene, options);
    else
        model_release(made);
    return status;
}

model_options plant_options(const pnd_scene *scene) {
    return (model_options){.plant_error = scene_number(scene, KEY_CONTROL_PLANT_ERROR), .disturbed = true};
}

pnd_status model_create_with_rest(const pnd_scene *scene, system_model **plant, pnd_error *error) {
    model_options options = plant_options(scene);
    options.with_rest = true;
    return model_create(scene, &options, plant, error);
}

pnd_status model_create_plant(const pnd_scene *scene, system_model **model, pnd_error *error) {
    model_options options = plant_options(scene);
    return model_create(scene, &options, model, error);
}

system_model *model_share(system_model *model) {
    atomic_fetch_add(&model->references, 1);
    return model;
}

void model_release(system_model *model) {
    if (!model || atomic_fetch_sub(&model->references, 1) > 1)
        return;
    if (model->constants)
        model->system->release(model->constants);
    free(model->variables);
    free(model->columns);
    free(model);
}

pnd_status model_reserve(system_model *model, int size, int auxiliary, int column_count, pnd_error *error) {
    model->size = size;
    model->augmented_size = (model->system->smooth ? auxiliary_index(size) : size) + auxiliary;
    model->column_count = column_count;
    model->variables = calloc((size_t)size, sizeof *model->variables);
    model->columns = calloc((size_t)column_count, sizeof *model->columns);
    return model->variables && model->columns ? PND_OK : FAIL_NO_MEMORY(error);
}

void model_name_column(system_model *model, int index, const char *stem, int number, const char *unit, int coordinate) {
    column_info *named = &model->columns[index];
    *named = (column_info){.unit = unit, .coordinate = coordinate};
    snprintf(named->name, sizeof named->name, "%s%.0d", stem, number);
}

void model_add_coordinate(system_model *model, state_variable position, int index, int rate_column,
                          key_ref rate_start) {
    position.scale = position.periodic ? 1 : model->units.length;
    model->variables[index] = position;
    model->variables[position.rate] =
        (state_variable){rate_column, -1, rate_start, .scale = position.scale / model->units.time};
}

void model_start_state(const system_model *model, const pnd_scene *scene, double *state) {
    for (int i = 0; i < model->size; i++)
        state[i] = variable_start(&model->variables[i], scene);
}

void model_augment(const system_model *model, const double *state, double *augmented) {
    memmove(augmented, state, (size_t)model->size * sizeof *state);
    const smooth_ops *smooth = model->smooth;
    if (!smooth)
        return;
    memset(augmented + model->size, 0, (size_t)model->size / 2 * sizeof *state);
    if (smooth->values->augment)
        smooth->values->augment(model, augmented);
    if (smooth->values->guess_mode)
        smooth->values->guess_mode(model, augmented);
}

int model_column_variable(const system_model *model, int index) {
    for (int i = 0; i < model->size; i++)
        if (model->variables[i].column == index)
            return i;
    return -1;
}

int model_angle_count(const system_model *model) {
    int count = 0;
    for (int i = 0; i < model->size; i++)
        count += model->variables[i].periodic;
    return count;
}

const char *model_goal_name(const system_model *model) {
    if (model->system->find_rest)
        return model->goal_is_rest ? "the rest pose" : "the goal";
    return model->goal_is_rest ? "hanging" : "upright";
}

double variable_offset(const state_variable *variable, double value) {
    return variable->periodic ? wrap_angle(value - variable->goal) : value - variable->goal;
}

double model_lean(const system_model *model, const double *state) {
    double lean = 0;
    for (int i = model_first_coordinate(model); i < model->size; i++)
        if (model->variables[i].rate >= 0)
            lean = fmax(lean, fabs(variable_offset(&model->variables[i], state[i])) / model->variables[i].scale);
    return lean;
}

double model_speed(const system_model *model, const double *state, int first) {
    double speed = 0;
    for (int i = first; i < model->size; i++)
        if (model->variables[i].rate < 0)
            speed = fmax(speed, fabs(state[i]) / model->variables[i].scale);
    return speed;
}

pnd_status system_require_input(const pnd_scene *scene, const char *purpose, pnd_error *error) {
    if (scene_uses(scene, KEY_CONTROL_LAW))
        return PND_OK;
    return FAIL(error, PND_BAD_SCENE,
                "%s needs a system that takes an input u, such as a chain or a cart, and world.system is %s", purpose,
                scene_schema_of(scene)->name);
}
