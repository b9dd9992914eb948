/* Which scenes and keys can be fitted. */
#include "fit/fit.h"

#include "system/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static pnd_status check_model(const pnd_scene *scene, const system_model *model, pnd_error *error) {
    key_id size_key = scene_schema_of(scene)->size_key;
    if (!model)
        return FAIL(error, PND_UNSUPPORTED, "a recording is of a pendulum, so world.system must be chain or cart");
    if (model->size > 2 * MAX_CHANNELS)
        return FAIL(error, PND_TOO_LARGE, "%s is %d; a recording can have at most %d",
                    size_key ? size_key->name : "the number of coordinates", model->size / 2, MAX_CHANNELS);
    return PND_OK;
}

pnd_status fit_check_scene(const pnd_scene *scene, pnd_error *error) {
    if (disturbance_of(scene).acts)
        return FAIL(error, PND_UNSUPPORTED,
                    "a fit allows for no disturbance; set disturbance.impulse and disturbance.force to 0");
    system_model *model = NULL;
    if (system_of(scene)->smooth)
        TRY(model_create(scene, NULL, &model, error));
    pnd_status status = check_model(scene, model, error);
    model_release(model);
    return status;
}

static bool can_be_fitted(const pnd_scene *scene, key_id id) {
    return scene_uses(scene, id) && id->roles & ROLE_MODEL && (id->form == FORM_NUMBER || id->form == FORM_PER_PART);
}

static pnd_status refuse_key(const pnd_scene *scene, const char *name, pnd_error *error) {
    text names = {0};
    for (key_walk key = scene_keys(scene); key_next(&key);)
        if (can_be_fitted(scene, key.id))
            text_printf(&names, "%s%s", names.size ? ", " : "", key.id->name);
    error_set(error, PND_BAD_ARGUMENT, "%s cannot be fitted; the keys that can are %s", name, text_string(&names));
    text_free(&names);
    return PND_BAD_ARGUMENT;
}

int free_keys_find(const free_keys *keys, key_ref key) {
    for (int i = 0; i < keys->count; i++)
        if (keys->at[i].id == key.id && (keys->at[i].item == key.item || keys->at[i].item + key.item == KEY_ALL))
            return i;
    return -1;
}

static pnd_status add_key(free_keys *keys, key_ref key, pnd_error *error) {
    if (free_keys_find(keys, key) >= 0)
        return PND_OK;
    if (keys->count == MAX_FREE)
        return FAIL(error, PND_TOO_LARGE, "at most %d values can be fitted at once", MAX_FREE);
    keys->at[keys->count++] = key;
    return PND_OK;
}

static pnd_status add_named(free_keys *keys, const char *name, const pnd_scene *scene, pnd_error *error) {
    key_ref key;
    TRY(key_find(name, &key, error));
    int items = scene_item_count(scene, key.id);
    key_id size_key = scene_schema_of(scene)->size_key;
    const fitting_ops *own = system_of(scene)->fitting;
    if (scene_uses(scene, key.id) && key.id->roles & ROLE_START)
        return FAIL(error, PND_BAD_ARGUMENT, "the start state is always estimated, so leave %s out", name);
    if (!can_be_fitted(scene, key.id))
        return refuse_key(scene, name, error);
    if (key.item >= items)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no %s, as %s is %d", name,
                    size_key ? size_key->name : "the number of parts", items);
    if (!isfinite(scene_item(scene, key.id, key.item < 0 ? 0 : key.item)))
        return FAIL(error, PND_BAD_ARGUMENT, "%s needs a finite first guess", name);
    if (own && key.id == own->drive_frequency && scene_number(scene, key.id) == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "%s needs a first guess above zero", name);
    if (key.item != KEY_ALL || items == 1)
        return add_key(keys, key, error);
    for (key.item = 0; key.item < items; key.item++)
        TRY(add_key(keys, key, error));
    return PND_OK;
}

pnd_status free_keys_add(free_keys *keys, const char *list, const pnd_scene *scene, pnd_error *error) {
    char *copy = strdup(list), *rest = copy;
    if (!copy)
        return FAIL_NO_MEMORY(error);
    pnd_status status = PND_OK;
    for (char *name = strtok_r(copy, ", ", &rest); name && status == PND_OK; name = strtok_r(NULL, ", ", &rest))
        status = add_named(keys, name, scene, error);
    free(copy);
    return status;
}
