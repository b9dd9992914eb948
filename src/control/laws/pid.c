/* The pid law: u = -(kp·lean + ki·∫lean + kd·rate) + kx·(x - target) + kv·v, on link 1.
 * Gains that balance are positive: to come home, a cart must first run away, so that its pole leans homeward. */
#include "control/design/regulator.h"
#include "control/laws/builtin.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <math.h>
#include <stdlib.h>

enum { KP, KI, KD, KX, KV, GAINS };

static const key_id gain_keys[GAINS] = {KEY_CONTROL_KP, KEY_CONTROL_KI, KEY_CONTROL_KD, KEY_CONTROL_KX, KEY_CONTROL_KV};

typedef struct {
    law law;
    pnd_scene *designed_for;
    double automatic[GAINS]; /* as designed */
    double gain[GAINS];
    bool cart;
    double period, limit, target;
    double integral; /* rad s */
    bool winding_up; /* so the integral paused at the last tick */
} pid_law;

static pnd_status pid_decide(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    pid_law *pid = (pid_law *)self;
    const double *state = reading->state, *link = state + 2 * pid->cart, *gain = pid->gain;
    double lean = wrap_angle(link[0] - PI);
    *u = 0 - (gain[KP] * lean + gain[KI] * pid->integral + gain[KD] * link[1]);
    if (pid->cart)
        *u += gain[KX] * (state[0] - pid->target) + gain[KV] * state[1];
    pid->winding_up = fabs(*u) >= pid->limit && *u * gain[KI] * lean < 0;
    if (gain[KI] == 0)
        pid->integral = 0;
    else if (!pid->winding_up)
        pid->integral += lean * pid->period;
    return PND_OK;
}

static bool pid_respond(const law *self, const double *change, double *integral, double *u) {
    const pid_law *pid = (const pid_law *)self;
    const double *link = change + 2 * pid->cart, *gain = pid->gain;
    *u = gain[KX] * change[0] + gain[KV] * change[1] - (gain[KP] * link[0] + gain[KI] * *integral + gain[KD] * link[1]);
    *integral = gain[KI] == 0 ? 0 : *integral + (pid->winding_up ? 0 : link[0] * pid->period);
    return true;
}

/* On a cart, ∫lean is only a mix of the two velocities, so it adds nothing. On a pivot it cancels a steady torque, and
 * is kept slower than the rest of the loop. */
static pnd_status derive_gains(const pnd_scene *scene, double *gain, pnd_error *error) {
    chain_model *model;
    TRY(regulator_model(scene, "control.law=pid", 1, &model, error));
    double period = scene_number(scene, KEY_CONTROL_PERIOD), k[4];
    regulator_weights weights =
        regulator_weights_natural(model, scene_number(scene, KEY_CONTROL_LIMIT), scene_number(scene, KEY_CART_TRACK));
    pnd_status status = regulator_design(model, &weights, period, k, NULL, error);
    if (status == PND_OK) {
        const double *link = k + chain_angle_index(model, 0);
        double spare = link[0] - model->link[0].mass * model->link[0].com * model->gravity;
        gain[KP] = link[0];
        gain[KI] = model->cart ? 0 : spare * spare / (4 * (link[1] + model->link[0].damping + spare * period));
        gain[KD] = link[1];
        gain[KX] = model->cart ? -k[0] : 0;
        gain[KV] = model->cart ? -k[1] : 0;
    }
    chain_model_free(model);
    return status;
}

static pnd_status choose_gains(pid_law *pid, const pnd_scene *scene, double *gain, pnd_error *error) {
    int links = scene_int(scene, KEY_CHAIN_LINKS);
    for (int i = 0; i < GAINS; i++) {
        gain[i] = i < KX || scene_schema_of(scene) == &cart_schema ? scene_number(scene, gain_keys[i]) : 0;
        if (!isnan(gain[i]))
            continue;
        if (links > 1 && i == KP)
            return FAIL(error, PND_BAD_SCENE,
                        "control.law=pid watches only link 1, so no gains of its own balance chain.links=%d. Use "
                        "control.law=lqr, or set control.kp and control.kd yourself",
                        links);
        if (links == 1 && design_is_stale(pid->designed_for, scene)) {
            TRY(derive_gains(scene, pid->automatic, error));
            design_record(&pid->designed_for, scene);
        }
        gain[i] = links == 1 ? pid->automatic[i] : 0;
    }
    return PND_OK;
}

static pnd_status pid_retune(law *self, const pnd_scene *scene, pnd_error *error) {
    pid_law *pid = (pid_law *)self;
    double gain[GAINS];
    TRY(choose_gains(pid, scene, gain, error));
    for (int i = 0; i < GAINS; i++)
        pid->gain[i] = gain[i];
    pid->cart = scene_schema_of(scene) == &cart_schema;
    pid->period = scene_number(scene, KEY_CONTROL_PERIOD);
    pid->limit = scene_number(scene, KEY_CONTROL_LIMIT);
    pid->target = scene_number(scene, KEY_CONTROL_TARGET);
    return PND_OK;
}

static void pid_reset(law *self) {
    ((pid_law *)self)->integral = 0;
}

static void pid_destroy(law *self) {
    pnd_scene_free(((pid_law *)self)->designed_for);
    free(self);
}

law *pid_law_create(void) {
    pid_law *pid = calloc(1, sizeof *pid);
    if (pid)
        pid->law = (law){.decide = pid_decide,
                         .retune = pid_retune,
                         .reset = pid_reset,
                         .destroy = pid_destroy,
                         .respond = pid_respond};
    return (law *)pid;
}
