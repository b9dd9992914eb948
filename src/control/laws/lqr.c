/* Plain state feedback. The lqr law has the gains of `pendula lqr --discrete`, and the gains law has control.gains. */
#include "control/laws/builtin.h"
#include "numeric/matrix.h"

#include <math.h>

typedef struct {
    feedback_law base;
    double gain[REGULATOR_MAX_SIZE], automatic[REGULATOR_MAX_SIZE];
    double target; /* m */
} lqr_law;

static pnd_status lqr_decide(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    const lqr_law *lqr = (lqr_law *)self;
    double offset[REGULATOR_MAX_SIZE];
    offset_from_goal(lqr->base.basis.model, reading->state, lqr->target, offset);
    *u = 0 - vector_dot(lqr->base.basis.model->size, lqr->gain, offset);
    return PND_OK;
}

bool lqr_law_read(const law *self, const system_model **model, const double **gain, double *target) {
    if (self->decide != lqr_decide)
        return false;
    const lqr_law *lqr = (const lqr_law *)self;
    *model = lqr->base.basis.model;
    *gain = lqr->gain;
    *target = lqr->target;
    return true;
}

static bool lqr_respond(const law *self, const double *change, double *memory, double *u) {
    const lqr_law *lqr = (const lqr_law *)self;
    *memory = 0;
    *u = -vector_dot(lqr->base.basis.model->size, lqr->gain, change);
    return true;
}

/* `automatic` is the LQR's gains, or starts with NaN if they are yet to be found. */
static pnd_status choose_gains(const pnd_scene *scene, const system_model *model, bool given, double *automatic,
                               double *gain, pnd_error *error) {
    for (int i = 0; i < model->size; i++) {
        gain[i] = given ? scene_item(scene, KEY_CONTROL_GAINS, i) : NAN;
        if (!isnan(gain[i]))
            continue;
        if (isnan(automatic[0])) {
            regulator_weights weights = regulator_weights_given(scene, model);
            TRY(regulator_design(model, &weights, scene_number(scene, KEY_CONTROL_PERIOD), automatic, NULL, error));
        }
        gain[i] = automatic[i];
    }
    return PND_OK;
}

static pnd_status retune(lqr_law *lqr, const pnd_scene *scene, bool given, pnd_error *error) {
    lqr_law made = *lqr;
    bool current = design_is_current(&lqr->base.basis, scene);
    pnd_status status = PND_OK;
    if (!current) {
        made.automatic[0] = NAN;
        status = design_basis_create(&made.base.basis, scene, given ? "control.law=gains" : "control.law=lqr",
                                     REGULATOR_MAX_LINKS, 0, error);
    }
    if (status == PND_OK)
        status = choose_gains(scene, made.base.basis.model, given, made.automatic, made.gain, error);
    if (!current)
        design_basis_free(status == PND_OK ? &lqr->base.basis : &made.base.basis);
    TRY(status);
    made.target = scene_number(scene, KEY_CONTROL_TARGET);
    *lqr = made;
    return PND_OK;
}

static pnd_status lqr_retune(law *self, const pnd_scene *scene, pnd_error *error) {
    return retune((lqr_law *)self, scene, false, error);
}

static pnd_status gains_retune(law *self, const pnd_scene *scene, pnd_error *error) {
    return retune((lqr_law *)self, scene, true, error);
}

law *lqr_law_create(void) {
    return feedback_law_create((law){.decide = lqr_decide, .retune = lqr_retune, .respond = lqr_respond},
                               sizeof(lqr_law));
}

law *gains_law_create(void) {
    return feedback_law_create((law){.decide = lqr_decide, .retune = gains_retune, .respond = lqr_respond},
                               sizeof(lqr_law));
}
