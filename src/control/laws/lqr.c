/* The lqr law: plain state feedback, with the gains of `pendula lqr --discrete`. */
#include "control/design/regulator.h"
#include "control/laws/builtin.h"
#include "numeric/matrix.h"

#include <stdlib.h>

typedef struct {
    law law;
    pnd_scene *designed_for;
    int size;
    bool cart;
    double gain[REGULATOR_MAX_SIZE];
    double target; /* m */
} lqr_law;

static pnd_status lqr_decide(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    const lqr_law *lqr = (lqr_law *)self;
    double offset[REGULATOR_MAX_SIZE];
    offset_from_upright(lqr->size, lqr->cart, reading->state, lqr->target, offset);
    *u = 0 - vector_dot(lqr->size, lqr->gain, offset);
    return PND_OK;
}

static bool lqr_respond(const law *self, const double *change, double *memory, double *u) {
    const lqr_law *lqr = (const lqr_law *)self;
    *memory = 0;
    *u = -vector_dot(lqr->size, lqr->gain, change);
    return true;
}

static pnd_status lqr_design(lqr_law *lqr, const pnd_scene *scene, pnd_error *error) {
    chain_model *model;
    TRY(regulator_model(scene, "control.law=lqr", REGULATOR_MAX_LINKS, &model, error));
    regulator_weights weights = regulator_weights_given(scene, model);
    double gain[REGULATOR_MAX_SIZE];
    pnd_status status = regulator_design(model, &weights, scene_number(scene, KEY_CONTROL_PERIOD), gain, NULL, error);
    if (status == PND_OK) {
        lqr->size = model->size;
        lqr->cart = model->cart;
        vector_copy(model->size, gain, lqr->gain);
    }
    chain_model_free(model);
    return status;
}

static pnd_status lqr_retune(law *self, const pnd_scene *scene, pnd_error *error) {
    lqr_law *lqr = (lqr_law *)self;
    if (design_is_stale(lqr->designed_for, scene)) {
        TRY(lqr_design(lqr, scene, error));
        design_record(&lqr->designed_for, scene);
    }
    lqr->target = scene_number(scene, KEY_CONTROL_TARGET);
    return PND_OK;
}

static void lqr_destroy(law *self) {
    pnd_scene_free(((lqr_law *)self)->designed_for);
    free(self);
}

law *lqr_law_create(void) {
    lqr_law *lqr = calloc(1, sizeof *lqr);
    if (lqr)
        lqr->law = (law){.decide = lqr_decide, .retune = lqr_retune, .destroy = lqr_destroy, .respond = lqr_respond};
    return (law *)lqr;
}
