/* The pid law: u = -(kp·lean + ki·∫lean + kd·rate) + kx·(x - target) + kv·v, on link 1.
 * Gains that balance are positive: to come home, a cart must first run away, so that its pole leans homeward. */
#include "control/laws/builtin.h"
#include "numeric/matrix.h"
#include "system/system.h"

#include <limits.h>
#include <math.h>

enum { KP, KI, KD, KX, KV, GAINS };

static const key_id gain_keys[GAINS] = {KEY_CONTROL_KP, KEY_CONTROL_KI, KEY_CONTROL_KD, KEY_CONTROL_KX, KEY_CONTROL_KV};

typedef struct {
    feedback_law base;
    double automatic[GAINS]; /* for its basis; NaN until they are needed */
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
    double lean = variable_offset(&pid->base.basis.model->variables[2 * pid->cart], link[0]);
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
static pnd_status derive_gains(const pnd_scene *scene, const system_model *model, double *gain, pnd_error *error) {
    double period = scene_number(scene, KEY_CONTROL_PERIOD), k[4];
    regulator_weights weights = regulator_weights_natural(model, scene_number(scene, KEY_CONTROL_LIMIT), model->track);
    TRY(regulator_design(model, &weights, period, k, NULL, error));
    const double *link = k + model_first_coordinate(model);
    const actuator_ops *actuator = model->system->actuator;
    actuator = actuator && actuator->pendulum ? actuator : NULL;
    simple_pendulum first = actuator ? actuator->pendulum(model) : (simple_pendulum){0};
    double spare = link[0] + (model->goal_is_rest ? 1 : -1) * first.moment * first.gravity;
    gain[KP] = link[0];
    gain[KI] = model->cart || !actuator ? 0 : spare * spare / (4 * (link[1] + first.damping + spare * period));
    gain[KD] = link[1];
    gain[KX] = model->cart ? -k[0] : 0;
    gain[KV] = model->cart ? -k[1] : 0;
    return PND_OK;
}

static pnd_status choose_gains(const pnd_scene *scene, const system_model *model, double *automatic, double *gain,
                               pnd_error *error) {
    int count = model->size / 2 - model->cart;
    for (int i = 0; i < GAINS; i++) {
        gain[i] = i < KX || model->cart ? scene_number(scene, gain_keys[i]) : 0;
        if (!isnan(gain[i]))
            continue;
        if (count > 1 && i == KP)
            return FAIL(error, PND_BAD_SCENE,
                        "control.law=pid watches only %s, so no gains of its own balance all %d coordinates. Use "
                        "control.law=lqr, or set control.kp and control.kd yourself",
                        model_variable_column(model, model_first_coordinate(model))->name, count);
        if (count == 1 && isnan(automatic[KP]))
            TRY(derive_gains(scene, model, automatic, error));
        gain[i] = count == 1 ? automatic[i] : 0;
    }
    return PND_OK;
}

static pnd_status pid_retune(law *self, const pnd_scene *scene, pnd_error *error) {
    pid_law *pid = (pid_law *)self;
    bool current = design_is_current(&pid->base.basis, scene);
    design_basis basis = pid->base.basis;
    double automatic[GAINS] = {NAN}, gain[GAINS];
    if (current)
        vector_copy(GAINS, pid->automatic, automatic);
    pnd_status status = current ? PND_OK : design_basis_create(&basis, scene, "control.law=pid", INT_MAX, 0, error);
    if (status == PND_OK)
        status = choose_gains(scene, basis.model, automatic, gain, error);
    if (!current)
        design_basis_free(status == PND_OK ? &pid->base.basis : &basis);
    TRY(status);
    pid->base.basis = basis;
    vector_copy(GAINS, automatic, pid->automatic);
    vector_copy(GAINS, gain, pid->gain);
    pid->cart = basis.model->cart;
    pid->period = scene_number(scene, KEY_CONTROL_PERIOD);
    pid->limit = scene_number(scene, KEY_CONTROL_LIMIT);
    pid->target = scene_number(scene, KEY_CONTROL_TARGET);
    return PND_OK;
}

static void pid_reset(law *self) {
    ((pid_law *)self)->integral = 0;
}

static double pid_derived(const law *self, key_id id) {
    const pid_law *pid = (const pid_law *)self;
    for (int i = 0; i < GAINS && !isnan(pid->automatic[KP]); i++)
        if (id == gain_keys[i])
            return pid->automatic[i];
    return NAN;
}

law *pid_law_create(void) {
    return feedback_law_create((law){.decide = pid_decide,
                                     .retune = pid_retune,
                                     .reset = pid_reset,
                                     .respond = pid_respond,
                                     .derived = pid_derived},
                               sizeof(pid_law));
}
