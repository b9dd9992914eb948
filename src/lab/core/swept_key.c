#include "lab/core/swept_key.h"

pnd_status scene_swept_key(const pnd_scene *scene, key_ref *key, pnd_error *error) {
    const char *name = scene_text(scene, KEY_VIEW_SWEEP_KEY);
    pnd_status status = scene_find_key(scene, name, key, error);
    if (status == PND_OK && (!scene_uses(scene, key->id) || key->item >= scene_item_count(scene, key->id)))
        status = FAIL(error, PND_BAD_VALUE, "this scene has no %.60s", name);
    if (status == PND_OK && !sweep_can_vary(key->id))
        status = FAIL(error, PND_BAD_VALUE, "%s is no number, or does not change the motion", key->id->name);
    if (status != PND_OK)
        error_prefix(error, "%s: ", KEY_VIEW_SWEEP_KEY->name);
    return status;
}

void scene_forget_swept_range(pnd_scene *scene) {
    scene_unset(scene, KEY_VIEW_SWEEP_FROM);
    scene_unset(scene, KEY_VIEW_SWEEP_TO);
}
