/* The lqr law: plain state feedback, with the gains of `pendula lqr --discrete`. */
#include "control/laws/builtin.h"
#include "numeric/matrix.h"

typedef struct {
    feedback_law base;
    double gain[REGULATOR_MAX_SIZE];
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

static bool lqr_respond(const law *self, const double *change, double *memory, double *u) {
    const lqr_law *lqr = (const lqr_law *)self;
    *memory = 0;
    *u = -vector_dot(lqr->base.basis.model->size, lqr->gain, change);
    return true;
}

static pnd_status lqr_design(lqr_law *lqr, const pnd_scene *scene, pnd_error *error) {
    design_basis fresh;
    double gain[REGULATOR_MAX_SIZE];
    pnd_status status = design_basis_create(&fresh, scene, "control.law=lqr", REGULATOR_MAX_LINKS, 0, error);
    if (status == PND_OK) {
        regulator_weights weights = regulator_weights_given(scene, fresh.model);
        status = regulator_design(fresh.model, &weights, scene_number(scene, KEY_CONTROL_PERIOD), gain, NULL, error);
    }
    design_basis_free(status == PND_OK ? &lqr->base.basis : &fresh);
    TRY(status);
    lqr->base.basis = fresh;
    vector_copy(fresh.model->size, gain, lqr->gain);
    return PND_OK;
}

static pnd_status lqr_retune(law *self, const pnd_scene *scene, pnd_error *error) {
    lqr_law *lqr = (lqr_law *)self;
    if (!design_is_current(&lqr->base.basis, scene))
        TRY(lqr_design(lqr, scene, error));
    lqr->target = scene_number(scene, KEY_CONTROL_TARGET);
    return PND_OK;
}

law *lqr_law_create(void) {
    return feedback_law_create((law){.decide = lqr_decide, .retune = lqr_retune, .respond = lqr_respond},
                               sizeof(lqr_law));
}
