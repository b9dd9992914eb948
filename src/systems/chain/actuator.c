/* What the built-in laws need to know of a chain. */
#include "systems/chain/system.h"

#include "numeric/elementary.h"
#include "systems/chain/shape.h"

#include <math.h>

typedef struct {
    double mass, moment, inertia;
} straight_chain;

/* The links from `first` on, held straight, about that link's joint. */
static straight_chain straighten(const chain_model *model, int first) {
    straight_chain sum = {0};
    double reach = 0;
    for (const chain_link *link = model->link + first; link < model->link + model->links; link++) {
        double arm = reach + fabs(link->com);
        sum.mass += link->mass;
        sum.moment += link->mass * arm;
        sum.inertia += link->inertia + link->mass * arm * arm;
        reach += link->length;
    }
    return sum;
}

/* The length is that of the simple pendulum with the same period. The input is the whole weight (N) for a cart, or its
 * torque about the driven joint (N m). */
natural_units chain_units(const chain_model *model) {
    straight_chain all = straighten(model, 0);
    double gravity = model->gravity > 0 ? model->gravity : 1;
    double length = all.moment > 0 ? all.inertia / all.moment : model->link[0].length;
    double time = sqrt(length / gravity);
    if (model->joint == 0)
        return (natural_units){length, time,
                               (model->cart_mass + all.mass) * gravity + model->cart_damping * length / time +
                                   model->cart_friction};
    double friction = model->link[model->joint - 1].damping / time + model->link[model->joint - 1].friction;
    double outer = straighten(model, model->joint - 1).inertia;
    return (natural_units){length, time, sqrt(outer * all.inertia) / (time * time) + friction};
}

static pnd_status check_reach(const system_model *of, pnd_error *error) {
    const chain_model *model = chain_of(of);
    if (model->cart && model->joint > 0)
        return FAIL(error, PND_BAD_SCENE,
                    "this rig cannot be stabilised: a torque at control.joint=%d is internal, so it cannot bring the "
                    "cart to a chosen place. Push the cart with control.joint=0",
                    model->joint);
    if (model->gravity == 0 && model->size > 2)
        return FAIL(error, PND_BAD_SCENE,
                    "this rig cannot be stabilised: with world.gravity=0, one input cannot steer %d separate motions",
                    model->size / 2);
    return PND_OK;
}

static void advise_on_reach(const system_model *of, text *advice) {
    text_printf(advice, "Try another joint than control.joint=%d, fewer chain.links, or another chain.com",
                chain_of(of)->joint);
}

static void advise_on_swing(const system_model *of, text *advice) {
    const chain_model *model = chain_of(of);
    chain_shape shape = chain_shape_of(model);
    text_append(advice, shape.damped ? "less chain.damping, " : "");
    text_append(advice, shape.quadratic ? "less chain.quadratic_drag, " : "");
    text_printf(advice, "%slinks that are fewer or more alike", advice->size ? "or " : "");
}

static simple_pendulum pendulum(const system_model *of) {
    const chain_model *model = chain_of(of);
    const chain_link *link = model->link;
    double moment = link->mass * link->com;
    return (simple_pendulum){.gravity = model->gravity,
                             .mass = link->mass,
                             .moment = moment,
                             .inertia = link->inertia + moment * link->com,
                             .damping = link->damping,
                             .drag = link->drag * link->com * link->com,
                             .friction = link->friction,
                             .quadratic_drag = link->quadratic_drag * fabs(link->com) * link->com * link->com,
                             .cart_friction = model->cart_friction,
                             .cart_mass = model->cart_mass,
                             .cart_damping = model->cart_damping};
}

static mass_centre centre(const system_model *of, const double *state) {
    const chain_model *model = chain_of(of);
    double mass = 0, x = 0, v = 0, reach = 0, sine, cosine;
    for (int i = model->links - 1; i >= 0; i--) {
        const chain_link *link = model->link + i;
        double moment = link->mass * link->com + mass * link->length;
        own_sincos(state[2 * i + 2], &sine, &cosine);
        x += moment * sine;
        v += moment * cosine * state[2 * i + 3];
        reach += fabs(moment);
        mass += link->mass;
    }
    mass += model->cart_mass;
    return (mass_centre){mass, state[0] + x / mass, state[1] + v / mass, reach / mass};
}

static double input_velocity(const system_model *of, const double *state) {
    const chain_model *model = chain_of(of);
    if (model->joint == 0)
        return state[1];
    const double *rate = state + chain_angle_index(model, model->joint - 1) + 1;
    return rate[0] - (model->joint > 1 ? rate[-2] : 0);
}

const actuator_ops chain_actuator = {check_reach, advise_on_reach, advise_on_swing, pendulum, centre, input_velocity};
