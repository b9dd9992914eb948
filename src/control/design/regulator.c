#include "control/design/regulator.h"

#include "control/design/riccati.h"
#include "numeric/matrix.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"

#include <math.h>

#define PATIENCE 1e8        /* time units; a motion that outlasts this is not being controlled */
#define GREATEST_GAIN 1e14  /* input units a radian; past it, the rounding of an angle is worth a large u */
#define GREATEST_GROWTH 1e8 /* in one period; past it, rounding hides the motions that shrink */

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

rig_units rig_units_of(const chain_model *model) {
    straight_chain whole = straighten(model, 0);
    double gravity = model->gravity > 0 ? model->gravity : 1;
    double length = whole.moment > 0 ? whole.inertia / whole.moment : model->link[0].length;
    double time = sqrt(length / gravity);
    if (model->joint == 0)
        return (rig_units){length, time,
                           (model->cart_mass + whole.mass) * gravity + model->cart_damping * length / time};
    double friction = model->link[model->joint - 1].damping / time;
    double outer = straighten(model, model->joint - 1).inertia;
    return (rig_units){length, time, sqrt(outer * whole.inertia) / (time * time) + friction};
}

pnd_status regulator_model(const pnd_scene *scene, const char *purpose, int most, chain_model **model,
                           pnd_error *error) {
    *model = NULL;
    if (scene_schema_of(scene) == &ball_schema)
        return FAIL(error, PND_BAD_SCENE, "%s needs a chain or a cart, and world.system is ball", purpose);
    int links = scene_int(scene, KEY_CHAIN_LINKS);
    if (links > most)
        return FAIL(error, PND_TOO_LARGE, "chain.links is %d; %s takes at most %d", links, purpose, most);
    return chain_model_create(scene, model, error);
}

regulator_weights regulator_weights_given(const pnd_scene *scene, const chain_model *model) {
    regulator_weights weights = {.r = scene_number(scene, KEY_CONTROL_R)};
    for (int i = 0; i < model->size; i++)
        weights.q[i] = scene_item(scene, KEY_CONTROL_Q, i);
    return weights;
}

regulator_weights regulator_weights_natural(const chain_model *model, double limit, double track) {
    rig_units units = rig_units_of(model);
    double input = limit > 0 ? fmin(limit, units.input) : units.input;
    regulator_weights weights = {.r = 1 / (input * input)};
    for (int i = 0; i < model->size; i += 2) {
        double size = model->cart && i == 0 ? fmin(2 * units.length, fmax(track, units.length / 10)) : 1;
        weights.q[i] = 1 / (size * size);
        weights.q[i + 1] = weights.q[i] * units.time * units.time;
    }
    return weights;
}

/* Faults that show in the rig's build, whatever its numbers. */
static pnd_status check_reach(const chain_model *model, pnd_error *error) {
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

/* A position that no force depends on drifts unseen unless it has a weight. */
static pnd_status check_weights(const chain_model *model, const linear_plant *plant, const regulator_weights *weights,
                                pnd_error *error) {
    if (!(weights->r > 0))
        return FAIL(error, PND_BAD_SCENE, "control.r is %g; it must be above zero, or any u would be free", weights->r);
    int n = plant->size;
    for (int j = 0; j < n; j += 2) {
        bool felt = weights->q[j] > 0;
        for (int i = 0; i < n; i++)
            felt |= plant->a[i * n + j] != 0;
        char name[STATE_NAME_SIZE];
        if (!felt)
            return FAIL(error, PND_BAD_SCENE,
                        "control.q gives %s no weight, so no gain would bring it back. Set control.q.%d above zero",
                        state_name(model, j, name), j + 1);
    }
    return PND_OK;
}

static pnd_status solve(const chain_model *model, const regulator_weights *weights, double period, double *gain,
                        double *cost, pnd_error *error) {
    rig_units units = rig_units_of(model);
    linear_plant plant;
    pnd_status status = linear_plant_about(model, true, &plant, error);
    if (status == PND_OK)
        status = check_weights(model, &plant, weights, error);
    if (status == PND_OK && period > 0)
        status = linear_plant_sample(&plant, period, error);
    if (status == PND_OK && period > 0 && !(vector_peak(plant.size * plant.size, plant.a) < GREATEST_GROWTH))
        status = PND_NO_SOLUTION;
    if (status == PND_OK)
        status = riccati_solve(&plant, weights->q, weights->r, PATIENCE * units.time, gain, cost, error);
    linear_plant_free(&plant);
    return status == PND_OK && vector_peak(model->size, gain) > GREATEST_GAIN * units.input ? PND_NO_SOLUTION : status;
}

pnd_status regulator_design(const chain_model *model, const regulator_weights *weights, double period, double *gain,
                            double *cost, pnd_error *error) {
    TRY(check_reach(model, error));
    pnd_status status = solve(model, weights, period, gain, cost, error);
    if (status != PND_NO_SOLUTION)
        return status;

    /* Find what is to blame by taking away the weights, and then the sampling. */
    regulator_weights natural = regulator_weights_natural(model, INFINITY, INFINITY);
    if (solve(model, &natural, period, gain, NULL, NULL) == PND_OK)
        return FAIL(error, PND_BAD_SCENE,
                    "control.q and control.r are too far apart in size to give gains for this rig");
    if (period > 0 && solve(model, &natural, 0, gain, NULL, NULL) == PND_OK)
        return FAIL(error, PND_BAD_SCENE,
                    "control.period is %g s, too long to stabilise this rig: it falls over in about %.2g s", period,
                    rig_units_of(model).time);
    return FAIL(error, PND_BAD_SCENE,
                "this rig cannot be stabilised: one of its motions does not die out, and u at control.joint=%d has "
                "next to no hold on it. Try another joint, fewer chain.links, or another chain.com",
                model->joint);
}

bool design_is_stale(const pnd_scene *designed_for, const pnd_scene *scene) {
    return !designed_for || scene_differs(designed_for, scene, ROLE_PLANT | ROLE_DESIGN);
}

void design_record(pnd_scene **designed_for, const pnd_scene *scene) {
    pnd_scene_free(*designed_for);
    *designed_for = scene_clone(scene); /* without memory for it, the law merely designs again */
}
