/* A mechanism as a system. */
#include "systems/mechanism/system.h"

#include "systems/mechanism/keys.h"
#include "systems/mechanism/mechanism.h"
#include "systems/mechanism/tokens.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_POSITIONS (3 * (MAX_BODIES + 1))

const mechanism_parts *mechanism_parts_of(const system_model *model) {
    return &mechanism_of(model)->compiled->parts;
}

double mechanism_mass(const system_model *model, int body) {
    return mechanism_of(model)->masses[body];
}

void mechanism_positions(const system_model *model, double t, const double *state, double *xyz) {
    readout_run(mechanism_of(model), &mechanism_of(model)->compiled->pose, 0, t, state, xyz);
}

/* By central differences, which are right to about 1e-10. */
void mechanism_jacobian(const system_model *model, double t, const double *state, double *jacobian) {
    int count = 3 * model->point_count;
    double moved[2 * MAX_COORDINATES], behind[MOST_POSITIONS];
    memcpy(moved, state, (size_t)model->size * sizeof *state);
    for (int i = 0; i < model->size; i += 2, jacobian += count) {
        double reach = 0x1p-18 * model->variables[i].scale, low = state[i] - reach, high = state[i] + reach;
        moved[i] = low;
        mechanism_positions(model, t, moved, behind);
        moved[i] = high;
        mechanism_positions(model, t, moved, jacobian);
        moved[i] = state[i];
        for (int j = 0; j < count; j++)
            jacobian[j] = (jacobian[j] - behind[j]) / (high - low);
    }
}

static void points(const system_model *model, double t, const double *augmented, double *xy) {
    double xyz[MOST_POSITIONS];
    mechanism_positions(model, t, augmented, xyz);
    for (int i = 0; i < model->point_count; i++)
        memcpy(xy + 2 * i, xyz + 3 * i, 2 * sizeof *xy);
}

static energy_parts energy(const system_model *model, double t, const double *augmented) {
    const readout *of = &mechanism_of(model)->compiled->row;
    double parts[3];
    readout_run(mechanism_of(model), of, of->count - 3, t, augmented, parts);
    return (energy_parts){parts[0], parts[1], parts[2]};
}

/* The columns are the coordinates, their rates, x, y and z of each body but the origin, and the energy. */
static void row(const system_model *model, double t, const double *augmented, double *columns) {
    double values[MOST_POSITIONS + 3];
    int positions = 3 * (model->point_count - 1);
    readout_run(mechanism_of(model), &mechanism_of(model)->compiled->row, 3, t, augmented, values);
    for (int i = 0; i < model->size; i++)
        columns[model->variables[i].column] = augmented[i];
    for (int i = 0; i < positions; i++)
        columns[model->size + i] = values[i];
    columns[model->size + positions] = values[positions] + values[positions + 1];
}

static void describe(const pnd_scene *scene, system_model *model) {
    const mechanism_parts *parts = mechanism_parts_of(model);
    int count = parts->coordinate_count;
    char name[KEY_NAME_SIZE];
    for (int i = 0; i < count; i++) {
        const mechanism_coordinate *at = &parts->coordinates[i];
        snprintf(name, sizeof name, "rate_%s", at->name);
        model_name_column(model, i, at->name, 0, at->start->unit, 2 * i);
        model_name_column(model, count + i, name, 0, at->rate->unit, 2 * i);
        double goal = scene_number(scene, at->goal);
        state_variable position = {i, 2 * i + 1, {at->start, KEY_ALL}, at->is_angle, .rest = goal, .goal = goal};
        model_add_coordinate(model, position, 2 * i, count + i, (key_ref){at->rate, KEY_ALL});
    }
    for (int i = 3; i < 3 * parts->body_count; i++) {
        snprintf(name, sizeof name, "%s_%c", parts->body_names[i / 3], "xyz"[i % 3]);
        model_name_column(model, 2 * count + i - 3, name, 0, "m", -1);
    }
    model_name_column(model, model->column_count - 1, "energy", 0, "J", -1);
}

static pnd_status check_columns(const pnd_scene *scene, const system_model *model, pnd_error *error) {
    for (int i = 0; i < model->size; i++)
        for (int j = i + 1; j < model->column_count; j++)
            if (strcmp(model->columns[i].name, model->columns[j].name) == 0)
                return refuse_key(scene, KEY_MECHANISM_COORDINATES, NULL, error,
                                  "gives two columns the name %s; rename the coordinate", model->columns[i].name);
    return PND_OK;
}

static pnd_status refuse_amount(const pnd_scene *scene, key_id pattern, const char *name, double value,
                                pnd_error *error) {
    key_id key;
    TRY(key_from_pattern(pattern, name, &key, error));
    return refuse_key(scene, key, NULL, error, "is %g; it must be zero or more", value);
}

static pnd_status check_amounts(const pnd_scene *scene, const mechanism_model *own, pnd_error *error) {
    const mechanism_parts *parts = &own->compiled->parts;
    const readout *readouts[] = {&own->compiled->constants, &own->compiled->row, &own->compiled->losses};
    for (int i = 0; i < COUNT_OF(readouts); i++) {
        key_id key = readout_bad_constant(own, readouts[i]);
        if (key)
            return refuse_key(scene, key, NULL, error,
                              "has a part that is no finite number with these parameters; look for a division by "
                              "zero, or a root or a logarithm of a negative number");
    }
    for (int i = 0; i < parts->body_count; i++)
        if (!(own->masses[i] >= 0 && own->masses[i] < INFINITY))
            return refuse_amount(scene, KEY_BODY_MASS, parts->body_names[i], own->masses[i], error);
    for (int i = 0; i < parts->coordinate_count; i++)
        if (!(own->frictions[i] >= 0 && own->frictions[i] < INFINITY))
            return refuse_amount(scene, KEY_FRICTION, parts->coordinates[i].name, own->frictions[i], error);
    return PND_OK;
}

static void release(void *constants) {
    mechanism_release(((mechanism_model *)constants)->compiled);
    free(constants);
}

static pnd_status take_values(const pnd_scene *scene, mechanism_variant variant, double plant_error,
                              system_model *model, pnd_error *error) {
    compiled_mechanism *compiled;
    TRY(mechanism_compile(scene, variant, &compiled, error));
    const mechanism_parts *parts = &compiled->parts;
    int params = FIRST_OWN_PARAM + parts->param_count, constants = compiled->constants.count;
    mechanism_model *own = malloc(sizeof *own + (size_t)(params + constants) * sizeof(double));
    if (!own) {
        mechanism_release(compiled);
        return FAIL_NO_MEMORY(error);
    }
    double *masses = own->params + params, *frictions = masses + parts->body_count;
    *own = (mechanism_model){compiled,  masses,
                             frictions, frictions + parts->coordinate_count,
                             params,    .frequency_count = constants - parts->body_count - parts->coordinate_count};
    model->constants = own;
    own->params[PARAM_GRAVITY] = scene_number(scene, KEY_WORLD_GRAVITY);
    own->params[PARAM_INERTIA_SCALE] = 1 + plant_error;
    for (int i = 0; i < parts->param_count; i++)
        own->params[FIRST_OWN_PARAM + i] = scene_number(scene, parts->params[i]);
    readout_run(own, &compiled->constants, 0, 0, NULL, masses);
    return check_amounts(scene, own, error);
}

static void describe_input(system_model *model) {
    const compiled_mechanism *compiled = mechanism_of(model)->compiled;
    if (compiled->input_at < 0)
        return;
    const mechanism_coordinate *pushed = &compiled->parts.coordinates[compiled->input_at];
    model->input_unit = pushed->is_angle ? "N m" : "N";
    snprintf(model->input_name, sizeof model->input_name, "a %s on %s", pushed->is_angle ? "torque" : "force",
             pushed->name);
    utf8_clean(model->input_name);
}

static pnd_status check_disturbance(const pnd_scene *scene, const system_model *model, pnd_error *error) {
    disturbance given = disturbance_of(scene);
    if (model->input_unit || !given.acts)
        return PND_OK;
    return refuse_key(scene, given.impulse != 0 ? KEY_DISTURBANCE_IMPULSE : KEY_DISTURBANCE_FORCE, NULL, error,
                      "acts where u does, and no force has u; add one, such as force.%s = u",
                      mechanism_parts_of(model)->coordinates[0].name);
}

static pnd_status note_friction(const pnd_scene *scene, system_model *model, pnd_error *error) {
    const mechanism_parts *parts = mechanism_parts_of(model);
    int count = 0;
    for (int i = 0; i < parts->coordinate_count && count < MOST_NOT_LINEAR - 1; i++) {
        key_id key;
        TRY(key_from_pattern(KEY_FRICTION, parts->coordinates[i].name, &key, error));
        if (scene_is_set(scene, key) && mechanism_of(model)->frictions[i] > 0)
            model->not_linear[count++] = key;
    }
    return PND_OK;
}

static pnd_status compile_variant(const pnd_scene *scene, mechanism_variant variant, double plant_error,
                                  system_model *model, pnd_error *error) {
    TRY(take_values(scene, variant, plant_error, model, error));
    const mechanism_parts *parts = mechanism_parts_of(model);
    const tape *of = tape_of(model);
    int size = 2 * parts->coordinate_count;
    model->point_count = parts->body_count;
    /* Only a series runs through a root's zero, or leaps over a narrow bump. */
    model->guard_count = model->switch_count =
        model->solver.method == METHOD_TAYLOR ? of->guard_count : 2 * of->mode_count;
    model->cost = 1 + (of->sum_count + of->row_count) / 12;
    TRY(model_reserve(model, size, of->mode_count, size + 3 * (parts->body_count - 1) + 1, error));
    describe_input(model);
    TRY(check_disturbance(scene, model, error));
    TRY(mechanism_survey(scene, model, error));
    describe(scene, model);
    TRY(check_columns(scene, model, error));
    return note_friction(scene, model, error);
}

/* Whether there is a drive or any friction to leave out shows only in the whole model. */
static pnd_status compile(const pnd_scene *scene, const model_options *options, system_model *model, pnd_error *error) {
    mechanism_variant variant = {.scaled = options->plant_error != 0};
    TRY(compile_variant(scene, variant, options->plant_error, model, error));
    variant.undriven = options->undriven && model->driven;
    variant.without_friction = options->without_dry_friction && tape_of(model)->mode_count > 0;
    if (!variant.undriven && !variant.without_friction)
        return PND_OK;
    release(model->constants);
    free(model->variables);
    free(model->columns);
    model->constants = model->variables = NULL;
    model->columns = NULL;
    model->drive_left_out = variant.undriven;
    return compile_variant(scene, variant, options->plant_error, model, error);
}

static double amplitude(const system_model *model, const double *augmented) {
    double largest = LEAST_AMPLITUDE;
    for (int i = 0; i < model->size && largest < 1; i++)
        largest = fmax(largest, AMPLITUDE_GAIN * fabs(augmented[i]));
    return fmin(largest, 1);
}

static const char *stiff_key(const system_model *model, double step) {
    return mechanism_of(model)->damping_rate * step > 1 ? "damping" : NULL;
}

static const smooth_ops smooth = {&mechanism_values,           &mechanism_duals,
                                  &mechanism_double_doubles,   .amplitude = amplitude,
                                  .stiff_key = stiff_key,      .suspects = "the start, the parameters and the formulas",
                                  .explain = mechanism_explain};

const system_info mechanism_system = {
    .schema = &mechanism_schema,
    .compile = compile,
    .release = release,
    .row = row,
    .energy = energy,
    .points = points,
    .smooth = &smooth,
    .actuator = &mechanism_actuator,
    .write_equations = mechanism_write_equations,
    .find_rest = mechanism_find_rest,
    .check_pose = mechanism_check_pose,
    .lanes = &mechanism_lane_ops,
};
