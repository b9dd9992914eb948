/* Reading and comparing a scene's values, and reaching them by name. */
#include "scene/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const scene_schema *scene_schema_of(const pnd_scene *scene) {
    return scene->schema;
}

bool scene_is_size_key(const pnd_scene *scene, key_id id) {
    return id == scene->schema->size_key;
}

double scene_given_number(const pnd_scene *scene, key_id id) {
    const slot *found = slot_of(scene, id);
    return found ? found->number : id->preset;
}

double scene_number(const pnd_scene *scene, key_id id) {
    double given = scene_given_number(scene, id);
    return id->resolve ? id->resolve(scene, 0, given) : given;
}

/* An inherited list that is too short repeats its last part: one value, or a coordinate's and a rate's. */
double given_item(const pnd_scene *scene, key_id id, int item) {
    const slot *of = slot_of(scene, id);
    if (!of)
        return id->preset;
    if (item < of->singles.count && !isinf(of->singles.values[item]))
        return of->singles.values[item];
    int count = of->whole.count, per_part = id->form == FORM_PER_STATE ? 2 : 1;
    if (count < per_part)
        return of->number;
    return of->whole.values[item < count ? item : count - per_part + item % per_part];
}

double scene_item(const pnd_scene *scene, key_id id, int item) {
    double given = given_item(scene, id, item);
    return id->resolve ? id->resolve(scene, item, given) : given;
}

const char *scene_sensor_name(const pnd_scene *scene, int index, size_t *length) {
    static const char separators[] = ", \t\r\n";
    const char *name = scene_text(scene, KEY_CONTROL_SENSORS);
    if (text_equal_fold(name, "all"))
        return NULL;
    for (*length = 0; index >= 0 && *name; index--) {
        name += *length + strspn(name + *length, separators);
        *length = strcspn(name, separators);
    }
    return *name ? name : NULL;
}

int scene_item_count(const pnd_scene *scene, key_id id) {
    if (!key_is_list(id))
        return 1;
    int named = 0;
    while (id->form == FORM_PER_SENSOR && named <= MAX_STATE_ITEMS && scene_sensor_name(scene, named, &(size_t){0}))
        named++;
    if (named > 0)
        return named;
    const scene_schema *schema = schema_for_key(scene, id);
    return id->form == FORM_PER_PART ? schema->part_count(scene) : schema->state_size(scene);
}

bool scene_items_are(const pnd_scene *scene, key_id id, double value) {
    for (int item = scene_item_count(scene, id) - 1; item >= 0; item--)
        if (scene_item(scene, id, item) != value)
            return false;
    return true;
}

const char *scene_text(const pnd_scene *scene, key_id id) {
    const slot *found = slot_of(scene, id);
    return found && found->text ? found->text : "";
}

static shared_points *points_of(const pnd_scene *scene, key_id id) {
    const slot *found = slot_of(scene, id);
    return found ? found->points : NULL;
}

const double *scene_points(const pnd_scene *scene, key_id id, int *count) {
    const shared_points *points = points_of(scene, id);
    *count = points ? points->count : id->preset_count;
    return points ? points->xy : id->preset_points;
}

const outline_list *scene_outlines(const pnd_scene *scene, key_id id) {
    static const outline_list none = {0};
    const shared_points *points = points_of(scene, id);
    return points ? &points->outlines : &none;
}

void *scene_kept(const pnd_scene *scene) {
    return scene->kept ? atomic_load(&scene->kept->built) : NULL;
}

void scene_keep(const pnd_scene *scene, void *built, void (*release)(void *built)) {
    void *none = NULL;
    if (scene->kept && atomic_compare_exchange_strong(&scene->kept->built, &none, built))
        scene->kept->release = release;
    else
        release(built);
}

bool scene_is_set(const pnd_scene *scene, key_id id) {
    return origin_of(scene, id).layer != LAYER_UNSET;
}

bool scene_is_typed(const pnd_scene *scene, key_id id) {
    return origin_of(scene, id).layer == LAYER_TYPED;
}

bool scene_same_value(const pnd_scene *a, const pnd_scene *b, key_id id) {
    int count = scene_item_count(a, id), other_count = scene_item_count(b, id);
    if (id->form == FORM_OUTLINES)
        return outlines_equal(scene_outlines(a, id), scene_outlines(b, id));
    if (key_point_size(id)) {
        const double *xy = scene_points(a, id, &count), *other = scene_points(b, id, &other_count);
        return count == other_count &&
               (xy == other || memcmp(xy, other, (size_t)key_point_size(id) * count * sizeof *xy) == 0);
    }
    if (count != other_count || (id->pattern && key_is_numeric(id) && scene_uses(a, id) != scene_uses(b, id)))
        return false;
    for (int item = 0; item < count; item++) {
        double value = scene_item(a, id, item), other = scene_item(b, id, item);
        if (value != other && !(isnan(value) && isnan(other)))
            return false;
    }
    return key_is_numeric(id) || strcmp(scene_text(a, id), scene_text(b, id)) == 0;
}

static bool key_differs(const pnd_scene *a, const pnd_scene *b, key_id id, unsigned roles) {
    return ((id->roles & roles) || scene_is_size_key(a, id)) && system_uses(a->system, id) &&
           !scene_same_value(a, b, id);
}

/* A key that neither has set is the same in both, or follows keys of its own role. */
bool scene_differs(const pnd_scene *a, const pnd_scene *b, unsigned roles) {
    bool differs = a->system != b->system;
    for (int i = 0; i < a->count && !differs; i++)
        differs = key_differs(a, b, a->slots[i].id, roles);
    for (int i = 0; i < b->count && !differs; i++)
        differs = !slot_of(a, b->slots[i].id) && key_differs(a, b, b->slots[i].id, roles);
    return differs;
}

pnd_status pnd_scene_set(pnd_scene *scene, const char *key, const char *value, pnd_error *error) {
    if (!scene || !key || !value)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_set needs a scene, a key and a value");
    key_ref found;
    TRY(key_find_near(scene, key, &found, error));
    if (found.id->flags & KEY_DECLARED)
        TRY(scene_find_key(scene, key, &found, error));
    return store_parsed(scene, found, value, (origin){LAYER_TYPED, 0}, error);
}

pnd_status scene_assign(pnd_scene *scene, const char *assignment, pnd_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return FAIL(error, PND_BAD_ARGUMENT, "'%s' is not of the form section.key=value", assignment);
    char *key = strdup(assignment);
    if (key)
        key[equals - assignment] = '\0';
    pnd_status status = key ? pnd_scene_set(scene, key, equals + 1, error) : FAIL_NO_MEMORY(error);
    free(key);
    return status;
}

pnd_status pnd_scene_get(const pnd_scene *scene, const char *key, double *value, pnd_error *error) {
    if (!scene || !key || !value)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_get needs a scene, a key and a place for the value");
    key_ref found;
    TRY(scene_find_key(scene, key, &found, error));
    int count = scene_item_count(scene, found.id);
    if (!key_is_numeric(found.id))
        return FAIL(error, PND_BAD_ARGUMENT, "%s is not a number", key);
    if (found.item >= count)
        return FAIL(error, PND_BAD_ARGUMENT, "there is no %s; the last is number %d", key, count);
    double first = scene_item(scene, found.id, found.item == KEY_ALL ? 0 : found.item);
    for (int item = 1; found.item == KEY_ALL && item < count; item++)
        if (scene_item(scene, found.id, item) != first)
            return FAIL(error, PND_BAD_ARGUMENT, "%s has several values; ask for one, as in %s.1", key, key);
    *value = first;
    return PND_OK;
}

bool scene_law_is_trusted(const pnd_scene *scene) {
    return !scene_has_law_file(scene) || scene->law_trusted;
}

void scene_trust_law(pnd_scene *scene) {
    scene->law_trusted = true;
}
