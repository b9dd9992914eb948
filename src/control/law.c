#include "control/laws/builtin.h"

static const struct {
    unsigned flags;
    law *(*create)(void);
} LAWS[] = {
    [LAW_NONE] = {0, NULL},
    [LAW_PID] = {LAW_ACTS | LAW_IS_LINEAR, pid_law_create},
    [LAW_LQR] = {LAW_ACTS | LAW_IS_LINEAR, lqr_law_create},
    [LAW_SWINGUP] = {LAW_ACTS | LAW_ESTIMATES, swingup_law_create},
    [LAW_SCRIPT] = {LAW_ACTS | LAW_IS_OUTSIDE, NULL},
    [LAW_GAINS] = {LAW_ACTS | LAW_IS_LINEAR, gains_law_create},
    [LAW_FILE] = {LAW_ACTS | LAW_IS_OUTSIDE, NULL},
};

bool law_has(const pnd_scene *scene, unsigned flag) {
    return scene_uses(scene, KEY_CONTROL_LAW) && (LAWS[scene_int(scene, KEY_CONTROL_LAW)].flags & flag);
}

void law_destroy(law *self) {
    if (self && self->destroy)
        self->destroy(self);
}

pnd_status law_create_builtin(const pnd_scene *scene, law **made, pnd_error *error) {
    *made = NULL;
    law *(*create)(void) = LAWS[scene_int(scene, KEY_CONTROL_LAW)].create;
    if (!create)
        return FAIL(error, PND_BAD_ARGUMENT, "control.law is not a built-in law");
    law *blank = create();
    if (!blank)
        return FAIL_NO_MEMORY(error);
    blank->built_in = true;
    pnd_status status = blank->retune(blank, scene, error);
    if (status == PND_OK)
        *made = blank;
    else
        law_destroy(blank);
    return status;
}
