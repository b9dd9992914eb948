/* Whether friction makes a chain's equations stiff. */
#include "systems/chain/system.h"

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
        /* At the speed of a steady fall. */
        keep_faster(&fastest, "chain.quadratic_drag", 2 * sqrt(model->gravity * link->quadratic_drag / link->mass));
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

const char *chain_stiff_key(const system_model *of, double step) {
    const chain_model *model = of->constants;
    decay fastest = fastest_decay(model);
    bool stiff =
        fastest.rate * step > STIFF_DECAYS_A_STEP && fastest.rate > STIFF_DECAYS_A_SWING * fastest_swing(model);
    return stiff ? fastest.key : NULL;
}
