#include "systems/chain/model.h"

#include "numeric/elementary.h"
#include "systems/chain/shape.h"
#include "systems/chain/walk.h"

#include <math.h>
#include <stdlib.h>

static size_t model_bytes(int links) {
    return sizeof(chain_model) + (size_t)links * sizeof(chain_link);
}

/* Masses and lengths are `factor` times the scene's. */
static chain_link link_of(const pnd_scene *scene, int i, double factor) {
    return (chain_link){.length = scene_item(scene, KEY_CHAIN_LENGTH, i) * factor,
                        .mass = scene_item(scene, KEY_CHAIN_MASS, i) * factor,
                        .com = scene_item(scene, KEY_CHAIN_COM, i) * factor,
                        .inertia = scene_item(scene, KEY_CHAIN_INERTIA, i) * (factor * factor * factor),
                        .damping = scene_item(scene, KEY_CHAIN_DAMPING, i),
                        .drag = scene_item(scene, KEY_CHAIN_DRAG, i),
                        .friction = scene_item(scene, KEY_CHAIN_FRICTION, i),
                        .quadratic_drag = scene_item(scene, KEY_CHAIN_QUADRATIC_DRAG, i)};
}

/* The mass matrix is regular in every pose if each link resists turning about its own joint. */
static pnd_status check_inertias(const pnd_scene *scene, int links, pnd_error *error) {
    for (int i = 0; i < links; i++) {
        double com = scene_item(scene, KEY_CHAIN_COM, i);
        if (com * com > 0 || scene_item(scene, KEY_CHAIN_INERTIA, i) > 0)
            continue;
        if (com != 0)
            return FAIL(
                error, PND_BAD_SCENE,
                "link %d's mass is only %g m from its joint, too near to compute with; raise chain.length or chain.com",
                i + 1, com);
        return FAIL(error, PND_BAD_SCENE,
                    "chain.com.%d and chain.inertia.%d are both zero, so nothing resists turning that link; "
                    "give one of them a value",
                    i + 1, i + 1);
    }
    return PND_OK;
}

pnd_status chain_model_load(chain_model *model, const pnd_scene *scene, const model_options *options,
                            pnd_error *error) {
    if (scene_schema_of(scene) != (model->cart ? &cart_schema : &chain_schema) ||
        scene_int(scene, KEY_CHAIN_LINKS) != model->links)
        return FAIL(error, PND_BAD_SCENE, "world.system and chain.links cannot change during a run");
    TRY(check_inertias(scene, model->links, error));

    double factor = 1 + options->plant_error;
    model->joint = scene_int(scene, KEY_CONTROL_JOINT);
    model->without_dry_friction = options->without_dry_friction;
    model->gravity = scene_number(scene, KEY_WORLD_GRAVITY);
    if (model->cart) {
        model->cart_mass = scene_number(scene, KEY_CART_MASS) * factor;
        model->cart_damping = scene_number(scene, KEY_CART_DAMPING);
        model->cart_friction = scene_number(scene, KEY_CART_FRICTION);
    } else if (!options->undriven) {
        model->drive_omega = scene_number(scene, KEY_DRIVE_OMEGA);
        model->drive_torque = scene_number(scene, KEY_DRIVE_TORQUE);
        model->drive_x = scene_number(scene, KEY_DRIVE_X);
        model->drive_y = scene_number(scene, KEY_DRIVE_Y);
    }
    model->solver = solver_of(scene, options);
    for (int i = 0; i < model->links; i++)
        model->link[i] = link_of(scene, i, factor);
    model->swing_time = sqrt(model->link[0].length / (fabs(model->gravity) + 1e-100));
    return PND_OK;
}

pnd_status chain_model_create(const pnd_scene *scene, const model_options *options, chain_model **model,
                              pnd_error *error) {
    *model = NULL;
    int links = scene_int(scene, KEY_CHAIN_LINKS);
    chain_model *made = calloc(1, model_bytes(links));
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->links = links;
    made->cart = scene_schema_of(scene) == &cart_schema;
    made->size = chain_angle_index(made, links);
    pnd_status status = chain_model_load(made, scene, options, error);
    if (status == PND_OK)
        *model = made;
    else
        free(made);
    return status;
}

/* Two coordinates are solved as well one way as another. */
static bool is_lopsided(const chain_model *model) {
    const double least_share = 0.01;
    double beyond = 0;
    bool light = false;
    for (const chain_link *link = model->link + model->links; link-- > model->link; beyond += link->mass)
        light |=
            link->inertia + link->mass * link->com * link->com < least_share * beyond * link->length * link->length;
    return model->links + model->cart > 2 && (light || (model->cart && model->cart_mass < least_share * beyond));
}

chain_shape chain_shape_of(const chain_model *model) {
    chain_shape shape = {.links = model->links,
                         .joint = model->joint,
                         .cart = model->cart,
                         .driven = model->drive_torque != 0 || model->drive_x != 0 || model->drive_y != 0,
                         .lopsided = is_lopsided(model),
                         .dry = chain_dry_friction(model, model->links) != 0,
                         .method = model->solver.method};
    for (int i = 0; i < model->links; i++) {
        shape.damped |= model->link[i].damping != 0;
        shape.dragged |= model->link[i].drag != 0;
        shape.dry |= chain_dry_friction(model, i) != 0;
        shape.quadratic |= model->link[i].quadratic_drag != 0;
    }
    shape.dragged |= shape.quadratic;
    return shape;
}

chain_pair chain_pair_of(const chain_model *model) {
    const chain_link *inner = &model->link[0], *outer = &model->link[1];
    double inner_moment = inner->mass * inner->com, outer_moment = outer->mass * outer->com;
    double carried = outer->mass * inner->length;
    return (chain_pair){.inertia = {inner->inertia + inner_moment * inner->com + carried * inner->length,
                                    outer->inertia + outer_moment * outer->com},
                        .weight = {model->gravity * (inner_moment + carried), model->gravity * outer_moment},
                        .coupling = outer_moment * inner->length};
}

bool chain_model_conserves_energy(const chain_model *model) {
    chain_shape shape = chain_shape_of(model);
    bool powered = model->drive_torque != 0 || (shape.driven && model->drive_omega != 0);
    return !powered && !shape.damped && !shape.dragged && !shape.dry && model->cart_damping == 0;
}

void chain_start_state(const pnd_scene *scene, double *state) {
    if (scene_schema_of(scene) == &cart_schema) {
        *state++ = scene_number(scene, KEY_CART_X);
        *state++ = scene_number(scene, KEY_CART_V);
    }
    int links = scene_int(scene, KEY_CHAIN_LINKS);
    for (int i = 0; i < links; i++) {
        *state++ = scene_item(scene, KEY_CHAIN_ANGLE, i);
        *state++ = scene_item(scene, KEY_CHAIN_RATE, i);
    }
}

chain_walk walk_from_base(const chain_model *model, double t, double cart_x, double cart_v) {
    chain_walk walk = {.model = model};
    if (model->cart) {
        walk.x = cart_x;
        walk.vx = cart_v;
        walk.energy.kinetic = 0.5 * model->cart_mass * cart_v * cart_v;
    } else if (model->drive_x != 0 || model->drive_y != 0) {
        double sine, cosine;
        own_sincos(model->drive_omega * t, &sine, &cosine);
        walk.x = model->drive_x * cosine;
        walk.y = model->drive_y * cosine;
        walk.vx = -model->drive_x * model->drive_omega * sine;
        walk.vy = -model->drive_y * model->drive_omega * sine;
    }
    return walk;
}
