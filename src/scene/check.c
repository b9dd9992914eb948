/* Whether a scene's values fit together. */
#include "scene/store.h"

static bool gives_way(origin value, layer deciding) {
    return value.layer <= LAYER_REBASED || value.layer < deciding;
}

static layer size_layer(const pnd_scene *scene) {
    return scene->schema->size_key ? origin_of(scene, scene->schema->size_key).layer : LAYER_UNSET;
}

static layer size_or_system_layer(const pnd_scene *scene) {
    layer size = size_layer(scene), system = origin_of(scene, KEY_WORLD_SYSTEM).layer;
    return size > system ? size : system;
}

bool scene_gives_way(const pnd_scene *scene, key_id id) {
    return gives_way(origin_of(scene, id), size_or_system_layer(scene));
}

static pnd_status refuse_at(const pnd_scene *scene, origin value, pnd_error *error) {
    if (value.line && scene->file)
        error_prefix(error, "%s:%d: ", scene->file, value.line);
    return PND_BAD_SCENE;
}

void scene_locate(const pnd_scene *scene, key_id id, pnd_error *error) {
    refuse_at(scene, origin_of(scene, id), error);
}

static pnd_status check_unused(const pnd_scene *scene, const slot *unused, pnd_error *error) {
    if (gives_way(unused->from, origin_of(scene, KEY_WORLD_SYSTEM).layer))
        return PND_OK;
    error_set(error, PND_BAD_SCENE, "%s is not used by a %s; it needs world.system=%s", unused->id->name,
              scene->schema->name, schema_for_key(scene, unused->id)->name);
    return refuse_at(scene, unused->from, error);
}

static pnd_status check_length(const pnd_scene *scene, const slot *list, pnd_error *error) {
    bool per_part = list->id->form == FORM_PER_PART;
    int wanted = scene_item_count(scene, list->id);
    bool wrong_length = list->whole.count && list->whole.count != wanted, past_end = list->singles.count > wanted;
    if (!wrong_length && !past_end)
        return PND_OK;
    layer deciding = per_part ? size_layer(scene) : size_or_system_layer(scene);
    const char *name = list->id->name, *noun = per_part ? scene->schema->part_name : "state variable";
    const char *plural = wanted == 1 ? "" : "s";
    key_id size = scene->schema->size_key;
    if (list->id->form == FORM_PER_SENSOR) {
        layer sensors = origin_of(scene, size = KEY_CONTROL_SENSORS).layer;
        deciding = sensors > deciding ? sensors : deciding;
        noun = "sensor";
    }
    if (wrong_length && !gives_way(list->whole.from, deciding)) {
        error_set(error, PND_BAD_SCENE, "%s has %d values for %d %s%s; give one for each or one for all%s%s", name,
                  list->whole.count, wanted, noun, plural, size ? ", or set " : "", size ? size->name : "");
        return refuse_at(scene, list->whole.from, error);
    }
    if (past_end && !gives_way(list->singles.from, deciding)) {
        error_set(error, PND_BAD_SCENE, "%s.%d is set, but the scene has only %d %s%s", name, list->singles.count,
                  wanted, noun, plural);
        return refuse_at(scene, list->singles.from, error);
    }
    return PND_OK;
}

static pnd_status check_slot(const pnd_scene *scene, const slot *at, pnd_error *error) {
    if (at->from.layer <= LAYER_REBASED)
        return PND_OK;
    if (!system_uses(scene->system, at->id))
        return check_unused(scene, at, error);
    return at->whole.count || at->singles.count ? check_length(scene, at, error) : PND_OK;
}

pnd_status scene_check(const pnd_scene *scene, pnd_error *error) {
    const slot *first_wrong = NULL;
    for (const slot *at = scene->slots; at < scene->slots + scene->count; at++)
        if (check_slot(scene, at, NULL) != PND_OK &&
            (!first_wrong || key_position(at->id) < key_position(first_wrong->id)))
            first_wrong = at;
    if (first_wrong)
        return check_slot(scene, first_wrong, error);
    return scene->schema->check ? scene->schema->check(scene, error) : PND_OK;
}

void scene_rebase(pnd_scene *scene) {
    for (slot *at = scene->slots; at < scene->slots + scene->count; at++)
        if (at->from.layer != LAYER_UNSET)
            at->from = at->whole.from = at->singles.from = (origin){LAYER_REBASED, 0};
}
