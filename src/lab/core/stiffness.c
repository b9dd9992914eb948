#include "lab/core/stiffness.h"

#include "integrate/recurrence.h"

#define LIVE_TOLERANCE 1e-6
#define LEAST_LIVE_STEP 1e-6 /* s, for each link: what a slow machine can afford */

static bool is_stiff(const pnd_scene *scene) {
    system_model *model = NULL;
    bool stiff = system_of(scene)->smooth && system_of(scene)->smooth->stiff_key &&
                 scene_check(scene, NULL) == PND_OK && model_create(scene, NULL, &model, NULL) == PND_OK &&
                 model->smooth->stiff_key(model, LEAST_LIVE_STEP * model->cost);
    model_release(model);
    return stiff;
}

static bool has_solver(const pnd_scene *scene, method_id method, double tolerance) {
    return scene_int(scene, KEY_SOLVER_METHOD) == (int)method && scene_number(scene, KEY_SOLVER_TOLERANCE) == tolerance;
}

const char *follow_stiffness(pnd_scene *edited, const pnd_scene *before) {
    if (has_solver(edited, METHOD_TAYLOR, KEY_SOLVER_TOLERANCE->preset) && is_stiff(edited) && !is_stiff(before)) {
        scene_set_number(edited, (key_ref){KEY_SOLVER_METHOD, KEY_ALL}, METHOD_IMPLICIT, NULL);
        scene_set_number(edited, (key_ref){KEY_SOLVER_TOLERANCE, KEY_ALL}, LIVE_TOLERANCE, NULL);
        return "This much damping is stiff, so the Method is now implicit, at a Tolerance of 1e-6.";
    }
    if (has_solver(edited, METHOD_IMPLICIT, LIVE_TOLERANCE) && !is_stiff(edited) && is_stiff(before)) {
        scene_unset(edited, KEY_SOLVER_METHOD);
        scene_unset(edited, KEY_SOLVER_TOLERANCE);
        return "It is no longer stiff, so the Method is taylor again.";
    }
    return NULL;
}
