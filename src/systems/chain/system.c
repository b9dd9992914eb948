/* A chain, on a pivot or a cart, as a system. */
#include "systems/chain/system.h"

#include "numeric/elementary.h"
#include "numeric/rounding.h"
#include "systems/chain/flips.h"
#include "systems/chain/run_lanes.h"
#include "systems/chain/shape.h"
#include "systems/chain/walk.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The columns are the angles, the rates, x and y of each link's end, the energy, and then the cart's. */
static void describe(system_model *model, const chain_model *chain, double target) {
    int links = chain->links;
    for (int i = 0; i < links; i++) {
        int at = chain_angle_index(chain, i);
        model_name_column(model, i, "angle", i + 1, "rad", at);
        model_name_column(model, links + i, "rate", i + 1, "rad/s", at);
        model_name_column(model, 2 * links + 2 * i, "x", i + 1, "m", at);
        model_name_column(model, 2 * links + 2 * i + 1, "y", i + 1, "m", at);
        state_variable angle = {i, at + 1, {KEY_CHAIN_ANGLE, i}, .periodic = true, .goal = PI};
        model_add_coordinate(model, angle, at, links + i, (key_ref){KEY_CHAIN_RATE, i});
    }
    model_name_column(model, 4 * links, "energy", 0, "J", -1);
    if (!chain->cart)
        return;
    model_name_column(model, 4 * links + 1, "cart_x", 0, "m", 0);
    model_name_column(model, 4 * links + 2, "cart_v", 0, "m/s", 0);
    state_variable position = {4 * links + 1, 1, {KEY_CART_X, KEY_ALL}, .goal = target};
    model_add_coordinate(model, position, 0, 4 * links + 2, (key_ref){KEY_CART_V, KEY_ALL});
}

static const recurrence *quickest(const system_model *model, bool forced) {
    chain_shape shape = chain_shape_of(chain_of(model));
    if (!shape_is_short(shape))
        return &chain_values;
    bool pair = shape_is_pair(shape) && !forced;
#ifdef X86_KERNELS
    if (instructions_available(INSTRUCTIONS_AVX2))
        return pair ? &pair_values_avx2 : &short_values_avx2;
#endif
    return pair ? &pair_values : &short_values;
}

/* Small swings are followed to the tolerance relative to their size (rad), down to 1e-20. */
static double amplitude(const system_model *model, const double *augmented) {
    const chain_model *chain = chain_of(model);
    const double *normals = augmented + auxiliary_index(model->size);
    double largest = 1e-20;
    for (int i = 0; i < chain->links; i++) {
        double size = fabs(normals[2 * i + 1]) + fabs(augmented[chain_angle_index(chain, i) + 1]) * chain->swing_time;
        if (size >= 1)
            return 1;
        largest = size > largest ? size : largest;
    }
    return largest;
}

/* Stuck links say nothing of how far the base moves. */
static double amplitude_with_base(const system_model *model, const double *augmented) {
    const chain_model *chain = chain_of(model);
    double base = chain->cart ? fabs(augmented[1]) * chain->swing_time / chain->link[0].length : model->driven;
    return fmin(fmax(amplitude(model, augmented), base), 1);
}

#define SUSPECTS "the rates, the drive, the control and the sizes of the links"
static const smooth_ops smooth = {&chain_values,   &chain_duals, &chain_double_doubles, quickest, amplitude,
                                  chain_stiff_key, SUSPECTS,     .damp = chain_damp};
static const smooth_ops switching = {&chain_friction_values,
                                     &chain_friction_duals,
                                     .amplitude = amplitude_with_base,
                                     .stiff_key = chain_stiff_key,
                                     .suspects = "the friction, " SUSPECTS,
                                     .damp = chain_damp};

/* Writes the keys of the scene's forces that are not smooth at rest, and returns how many there are. */
static int keys_not_linear(const pnd_scene *scene, key_id *found) {
    static const key_id keys[] = {KEY_CHAIN_FRICTION, KEY_CART_FRICTION, KEY_CHAIN_QUADRATIC_DRAG};
    int count = 0;
    for (int i = 0; i < COUNT_OF(keys); i++) {
        bool acts = keys[i] == KEY_CART_FRICTION && scene_uses(scene, keys[i]) && scene_number(scene, keys[i]) != 0;
        for (int link = 0; key_is_list(keys[i]) && link < scene_int(scene, KEY_CHAIN_LINKS); link++)
            acts |= scene_item(scene, keys[i], link) != 0;
        if (acts)
            found[count++] = keys[i];
    }
    return count;
}

/* See kernel/switches.h. A fixed step needs no series of a speed, and so no event at its zero. */
static int count_switches(chain_shape shape) {
    bool kinks = shape.quadratic && shape.method == METHOD_TAYLOR;
    return shape.dry || kinks ? 2 * (shape.links + shape.cart) + kinks * shape.links : 0;
}

static pnd_status compile(const pnd_scene *scene, const model_options *options, system_model *model, pnd_error *error) {
    chain_model *chain;
    TRY(chain_model_create(scene, options, &chain, error));
    model->constants = chain;
    model->point_count = chain->links + 1;
    model->units = chain_units(chain);
    keys_not_linear(scene, model->not_linear);
    chain_shape shape = chain_shape_of(chain);
    model->smooth = shape_switches(shape) ? &switching : &smooth;
    model->guard_count = model->switch_count = count_switches(shape);
    model->cost = chain->links;
    model->input_unit = chain->joint == 0 ? "N" : "N m";
    if (chain->joint == 0)
        snprintf(model->input_name, sizeof model->input_name, "a force on the cart");
    else
        snprintf(model->input_name, sizeof model->input_name, "a torque at joint %d", chain->joint);
    model->conservative = chain_model_conserves_energy(chain);
    model->driven = shape.driven;
    model->drive_left_out = options->undriven && !chain->cart &&
                            (scene_number(scene, KEY_DRIVE_TORQUE) != 0 || scene_number(scene, KEY_DRIVE_X) != 0 ||
                             scene_number(scene, KEY_DRIVE_Y) != 0);
    model->drive_frequency = chain->drive_omega;
    model->cart = chain->cart;
    if (chain->cart)
        model->track = scene_number(scene, KEY_CART_TRACK);
    int modes = shape_switches(shape) ? chain->size / 2 : 0;
    TRY(model_reserve(model, chain->size, 2 * chain->links + modes, chain->size + 2 * chain->links + 1, error));
    describe(model, chain, scene_number(scene, KEY_CONTROL_TARGET));
    return PND_OK;
}

static energy_parts walk(const system_model *model, double t, const double *augmented, double *ends) {
    const chain_model *chain = chain_of(model);
    const double *normals = augmented + auxiliary_index(model->size);
    chain_walk along = walk_from_base(chain, t, augmented[0], augmented[1]);
    for (int i = 0; i < chain->links; i++) {
        walk_link(&along, i, normals[2 * i], normals[2 * i + 1], augmented[chain_angle_index(chain, i) + 1]);
        walk_mark(&along, i, ends);
    }
    return along.energy;
}

static energy_parts energy(const system_model *model, double t, const double *augmented) {
    return walk(model, t, augmented, NULL);
}

/* The base, and then each link's far end. */
static void points(const system_model *model, double t, const double *augmented, double *xy) {
    chain_walk base = walk_from_base(chain_of(model), t, augmented[0], augmented[1]);
    walk_mark(&base, 0, xy);
    walk(model, t, augmented, xy + 2);
}

static void row(const system_model *model, double t, const double *augmented, double *columns) {
    int links = chain_of(model)->links;
    for (int i = 0; i < model->size; i++)
        columns[model->variables[i].column] = augmented[i];
    energy_parts parts = walk(model, t, augmented, columns + 2 * links);
    columns[4 * links] = parts.kinetic + parts.potential;
}

/* The first two angles; or the first and its rate, where there is one link or it is to balance. */
static void suggest_map(const pnd_scene *scene, bool about_goal, map_suggestion *suggestion) {
    int links = scene_int(scene, KEY_CHAIN_LINKS);
    double length = 0;
    for (int link = 0; link < links; link++)
        length += scene_item(scene, KEY_CHAIN_LENGTH, link);
    double time = sqrt(length / scene_number(scene, KEY_WORLD_GRAVITY));
    time = time > 1e-6 && time < 1e6 ? time : 20 / 45.0;
    double low = about_goal ? 0 : -PI, fastest = round_to_one_digit(3 / time);
    *suggestion = (map_suggestion){{{KEY_CHAIN_ANGLE, 0}, {KEY_CHAIN_RATE, 0}},
                                   {low, -fastest},
                                   {low + TAU, fastest},
                                   round_to_one_digit(45 * time),
                                   links,
                                   keys_not_linear(scene, (key_id[MOST_NOT_LINEAR]){0}) > 0};
    if (about_goal || links == 1)
        return;
    suggestion->keys[1] = (key_ref){KEY_CHAIN_ANGLE, 1};
    suggestion->low[1] = -PI;
    suggestion->high[1] = PI;
}

static void name_machine(const pnd_scene *scene, char name[MACHINE_NAME_SIZE]) {
    static const char *const few[] = {"Pendulum", "Double pendulum", "Triple pendulum"};
    int links = scene_int(scene, KEY_CHAIN_LINKS);
    bool cart = scene_uses(scene, KEY_CART_MASS);
    bool driven = !cart && (scene_number(scene, KEY_DRIVE_TORQUE) != 0 || scene_number(scene, KEY_DRIVE_X) != 0 ||
                            scene_number(scene, KEY_DRIVE_Y) != 0);
    int used = links <= COUNT_OF(few) ? snprintf(name, MACHINE_NAME_SIZE, "%s", few[links - 1])
                                      : snprintf(name, MACHINE_NAME_SIZE, "Chain of %d links", links);
    snprintf(name + used, (size_t)(MACHINE_NAME_SIZE - used), "%s",
             cart     ? " on a cart"
             : driven ? " with a drive"
                      : "");
}

static const key_id odd_keys[] = {
    KEY_CHAIN_ANGLE, KEY_CHAIN_RATE,          KEY_CART_X,           KEY_CART_V, KEY_DRIVE_TORQUE,
    KEY_DRIVE_X,     KEY_DISTURBANCE_IMPULSE, KEY_DISTURBANCE_FORCE};

#define CHAIN_SYSTEM(its_schema)                                                                                       \
    {                                                                                                                  \
        .schema = &(its_schema), .compile = compile, .release = free, .row = row, .energy = energy, .points = points,  \
        .smooth = &smooth, .actuator = &chain_actuator, .lanes = &chain_lane_ops, .flip_times = chain_flips_of_scenes, \
        .odd_keys = odd_keys, .odd_key_count = COUNT_OF(odd_keys), .suggest_map = suggest_map,                         \
        .name_machine = name_machine, .run_lanes = &chain_run_lanes, .write_equations = chain_write_equations,         \
        .fitting = &chain_fitting                                                                                      \
    }

const system_info chain_system = CHAIN_SYSTEM(chain_schema), cart_system = CHAIN_SYSTEM(cart_schema);
