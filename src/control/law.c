#include "control/laws/builtin.h"

pnd_status law_create_builtin(const pnd_scene *scene, law **made, pnd_error *error) {
    *made = NULL;
    law_id id = (law_id)scene_int(scene, KEY_CONTROL_LAW);
    if (id != LAW_PID && id != LAW_LQR && id != LAW_SWINGUP)
        return FAIL(error, PND_BAD_ARGUMENT, "control.law is not pid, lqr or swingup");
    law *blank = id == LAW_PID ? pid_law_create() : id == LAW_LQR ? lqr_law_create() : swingup_law_create();
    if (!blank)
        return FAIL_NO_MEMORY(error);
    pnd_status status = blank->retune(blank, scene, error);
    if (status == PND_OK)
        *made = blank;
    else
        blank->destroy(blank);
    return status;
}
