#include "systems/chain/failure.h"

#include "systems/chain/motion.h"

#include <math.h>

/* A decay is to blame when a step lasts about as long as it does, and it is far faster than any swing. */
#define STIFF_DECAYS_A_STEP 0.5
#define STIFF_DECAYS_A_SWING 30

typedef struct {
    const char *key;
    double rate; /* 1/s */
} decay;

static void keep_faster(decay *fastest, const char *key, double rate) {
    if (rate > fastest->rate)
        *fastest = (decay){key, rate};
}

/* The least inertia that a link shows when its neighbours zigzag against it. */
static double zigzag_inertia(const chain_link *link) {
    double offset = fmin(fabs(link->com), fabs(link->com - link->length / 2));
    return link->inertia + link->mass * fmax(offset * offset, link->com * link->com / 64);
}

static decay fastest_decay(const chain_model *model) {
    decay fastest = {NULL, 0};
    if (model->cart)
        keep_faster(&fastest, "cart.damping", model->cart_damping / model->cart_mass);
    for (int i = 0; i < model->links; i++) {
        const chain_link *link = &model->link[i];
        double inertia =
            model->links > 1 ? zigzag_inertia(link) / 4 : link->inertia + link->mass * link->com * link->com;
        double damping = fmax(link->damping, i + 1 < model->links ? link[1].damping : 0);
        keep_faster(&fastest, "chain.damping", damping / inertia);
        keep_faster(&fastest, "chain.drag", link->drag / link->mass);
    }
    return fastest;
}

/* rad/s, roughly, for a hanging chain. */
static double fastest_swing(const chain_model *model) {
    double carried = 0, squared = 0;
    for (int i = model->links - 1; i >= 0; i--) {
        const chain_link *link = &model->link[i];
        double stiffness = model->gravity * (link->mass * fabs(link->com) + carried * link->length);
        squared = fmax(squared, stiffness / zigzag_inertia(link));
        carried += link->mass;
    }
    return fmax(sqrt(squared), fabs(model->drive_omega));
}

const char *failure_stiff_key(const chain_model *model, double step) {
    decay fastest = fastest_decay(model);
    bool stiff =
        fastest.rate * step > STIFF_DECAYS_A_STEP && fastest.rate > STIFF_DECAYS_A_SWING * fastest_swing(model);
    return stiff ? fastest.key : NULL;
}

pnd_status failure_blew_up(const chain_model *model, double t, pnd_error *error) {
    if (model->method == METHOD_TAYLOR)
        return FAIL(error, PND_BLEW_UP,
                    "the motion blew up at t = %.6g s: its rates or forces are too large to compute; check the "
                    "rates, the drive, the control and the sizes of the links",
                    t);
    const char *method = key_about(KEY_SOLVER_METHOD)->choices[model->method];
    const char *stiff = failure_stiff_key(model, model->step);
    return FAIL(error, PND_BLEW_UP,
                "the motion blew up at t = %.6g s: solver.step = %g s is too long for %s %s%s; shorten it, or use "
                "solver.method=taylor",
                t, model->step, method, stiff ? "with this much " : "on this motion", stiff ? stiff : "");
}

pnd_status failure_stalled(const chain_model *model, double t, double step, pnd_error *error) {
    const char *stiff = failure_stiff_key(model, step);
    if (stiff)
        return FAIL(error, PND_STALLED,
                    "the run stalled at t = %.6g s: %s makes the equations stiff, so that a simulated second needs "
                    "over %.0f million steps; lower it",
                    t, stiff, CHAIN_MAX_STEPS_PER_SECOND / 1e6);
    return FAIL(error, PND_STALLED,
                "the run stalled at t = %.6g s: the motion is so fast that a simulated second needs over %.0f million "
                "steps; check the rates, the drive, the control and the sizes of the links",
                t, CHAIN_MAX_STEPS_PER_SECOND / 1e6);
}
