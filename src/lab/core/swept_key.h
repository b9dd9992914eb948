/* The key that view.sweep_key names. */
#pragma once

#include "scene/instrument_keys.h"
#include "scene/scene.h"

/* Reads view.sweep_key, which is not empty, and refuses one that a sweep cannot vary. */
pnd_status scene_swept_key(const pnd_scene *scene, key_ref *key, pnd_error *error);
/* A range means nothing for another key. */
void scene_forget_swept_range(pnd_scene *scene);

static inline bool sweep_can_vary(key_id id) {
    return key_is_numeric(id) && id->roles & (ROLE_MOTION | ROLE_START);
}
