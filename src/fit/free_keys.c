/* Which scenes and keys can be fitted. */
#include "fit/fit.h"
#include "systems/chain/keys.h"

#include <stdlib.h>
#include <string.h>

pnd_status fit_check_scene(const pnd_scene *scene, pnd_error *error) {
    if (scene_schema_of(scene) != &chain_schema)
        return FAIL(error, PND_UNSUPPORTED, "a recording is of a pendulum on a pivot, so world.system must be chain");
    if (scene_int(scene, KEY_CONTROL_LAW) != LAW_NONE)
        return FAIL(error, PND_UNSUPPORTED, "a recording is of a pendulum left to itself; set control.law=none");
    if (scene_int(scene, KEY_CHAIN_LINKS) > MAX_FIT_LINKS)
        return FAIL(error, PND_TOO_LARGE, "chain.links is %d; a recording can have at most %d",
                    scene_int(scene, KEY_CHAIN_LINKS), MAX_FIT_LINKS);
    return PND_OK;
}

static bool shapes_the_motion(key_id id) {
    static const key_id ids[] = {KEY_WORLD_GRAVITY, KEY_CHAIN_LENGTH,  KEY_CHAIN_MASS, KEY_CHAIN_COM,
                                 KEY_CHAIN_INERTIA, KEY_CHAIN_DAMPING, KEY_CHAIN_DRAG, KEY_DRIVE_OMEGA,
                                 KEY_DRIVE_TORQUE,  KEY_DRIVE_X,       KEY_DRIVE_Y};
    for (int i = 0; i < COUNT_OF(ids); i++)
        if (ids[i] == id)
            return true;
    return false;
}

static pnd_status add_key(free_keys *keys, key_ref key, pnd_error *error) {
    for (int i = 0; i < keys->count; i++)
        if (keys->at[i].id == key.id && (keys->at[i].item == key.item || keys->at[i].item + key.item == KEY_ALL))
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
    if (key.id == KEY_CHAIN_ANGLE || key.id == KEY_CHAIN_RATE)
        return FAIL(error, PND_BAD_ARGUMENT, "the start state is always estimated, so leave %s out", name);
    if (!shapes_the_motion(key.id))
        return FAIL(error, PND_BAD_ARGUMENT,
                    "%s cannot be fitted; the keys that can are world.gravity, those of the drive, and a chain's "
                    "length, mass, com, inertia, damping and drag",
                    name);
    if (key.item >= items)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no %s, as chain.links is %d", name, items);
    if (key.id == KEY_DRIVE_OMEGA && scene_number(scene, key.id) == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "drive.omega needs a first guess above zero");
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
    while (rest && status == PND_OK) {
        const char *name = strsep(&rest, ", ");
        if (*name)
            status = add_named(keys, name, scene, error);
    }
    free(copy);
    return status;
}
