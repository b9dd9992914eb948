#include "scene/store.h"

#include "scene/value.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const origin TYPED = {LAYER_TYPED, 0};

/* The vertices never change, so copies of a scene share them, and the room built from them, across threads. */
struct shared_outline {
    atomic_int references;
    double *xy;
    int count;
    struct ball_room *_Atomic room;
    void (*release_room)(struct ball_room *room);
};

static void release_outline(shared_outline *outline) {
    if (!outline || atomic_fetch_sub(&outline->references, 1) > 1)
        return;
    if (outline->release_room)
        outline->release_room(atomic_load(&outline->room));
    free(outline->xy);
    free(outline);
}

pnd_scene *scene_create(void) {
    pnd_scene *scene = calloc(1, sizeof *scene);
    for (key_id id = 0; scene && id < KEY_COUNT; id++)
        scene->slots[id].number = key_about(id)->preset;
    return scene;
}

void scene_unset(pnd_scene *scene, key_id id) {
    slot *old = &scene->slots[id];
    free(old->whole.values);
    free(old->singles.values);
    free(old->text);
    *old = (slot){.number = key_about(id)->preset};
    if (id == KEY_ROOM_VERTICES) {
        release_outline(scene->outline);
        scene->outline = NULL;
    }
}

void pnd_scene_free(pnd_scene *scene) {
    if (!scene)
        return;
    for (key_id id = 0; id < KEY_COUNT; id++)
        scene_unset(scene, id);
    free(scene->file);
    free(scene);
}

static void *duplicate(const void *bytes, size_t size, bool *failed) {
    void *copy = bytes ? malloc(size) : NULL;
    *failed |= bytes && !copy;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static char *duplicate_text(const char *string, bool *failed) {
    return string ? duplicate(string, strlen(string) + 1, failed) : NULL;
}

pnd_scene *scene_clone(const pnd_scene *scene) {
    bool failed = false;
    pnd_scene *copy = duplicate(scene, sizeof *scene, &failed);
    if (!copy)
        return NULL;
    if (copy->outline)
        atomic_fetch_add(&copy->outline->references, 1);
    copy->file = duplicate_text(copy->file, &failed);
    for (slot *at = copy->slots; at < copy->slots + KEY_COUNT; at++) {
        at->whole.values = duplicate(at->whole.values, (size_t)at->whole.count * sizeof(double), &failed);
        at->singles.values = duplicate(at->singles.values, (size_t)at->singles.count * sizeof(double), &failed);
        at->text = duplicate_text(at->text, &failed);
    }
    if (!failed)
        return copy;
    pnd_scene_free(copy);
    return NULL;
}

pnd_status scene_copy_over(pnd_scene *to, const pnd_scene *from, pnd_error *error) {
    pnd_scene *copy = scene_clone(from), old = *to;
    if (!copy)
        return FAIL_NO_MEMORY(error);
    *to = *copy;
    *copy = old;
    pnd_scene_free(copy);
    return PND_OK;
}

double scene_number(const pnd_scene *scene, key_id id) {
    const slot *slots = scene->slots;
    if (id != KEY_CONTROL_JOINT)
        return slots[id].number;
    double first = slots[KEY_WORLD_SYSTEM].number == SYSTEM_CART ? 0 : 1;
    return slots[id].number > first ? fmin(slots[id].number, slots[KEY_CHAIN_LINKS].number) : first;
}

/* An inherited list that is too short repeats its last link: one value, or an angle's and a rate's. */
static double listed_item(const slot *of, int per_link, int item) {
    if (item < of->singles.count && !isinf(of->singles.values[item]))
        return of->singles.values[item];
    int count = of->whole.count;
    if (count < per_link)
        return of->number;
    return of->whole.values[item < count ? item : count - per_link + item % per_link];
}

double scene_item(const pnd_scene *scene, key_id id, int item) {
    if (id == KEY_CONTROL_JOINT)
        return scene_number(scene, id);
    double value = listed_item(&scene->slots[id], id == KEY_CONTROL_Q ? 2 : 1, item);
    return id == KEY_CHAIN_COM && isnan(value) ? listed_item(&scene->slots[KEY_CHAIN_LENGTH], 1, item) : value;
}

int scene_item_count(const pnd_scene *scene, key_id id) {
    int links = scene_int(scene, KEY_CHAIN_LINKS);
    key_form form = key_about(id)->form;
    return form == FORM_PER_LINK    ? links
           : form == FORM_PER_STATE ? 2 * (links + (scene_system(scene) == SYSTEM_CART))
                                    : 1;
}

const char *scene_text(const pnd_scene *scene, key_id id) {
    return scene->slots[id].text ? scene->slots[id].text : "";
}

const double *scene_vertices(const pnd_scene *scene, int *count) {
    static const double default_room[] = {0, 0, 4, 0, 4, 3, 0, 3};
    *count = scene->outline ? scene->outline->count : COUNT_OF(default_room) / 2;
    return scene->outline ? scene->outline->xy : default_room;
}

struct ball_room *scene_kept_room(const pnd_scene *scene) {
    return scene->outline ? atomic_load(&scene->outline->room) : NULL;
}

void scene_keep_room(const pnd_scene *scene, struct ball_room *room, void (*release)(struct ball_room *room)) {
    struct ball_room *none = NULL;
    if (scene->outline && atomic_compare_exchange_strong(&scene->outline->room, &none, room))
        scene->outline->release_room = release;
    else
        release(room);
}

bool scene_is_set(const pnd_scene *scene, key_id id) {
    return scene->slots[id].from.layer != LAYER_UNSET;
}

bool scene_is_typed(const pnd_scene *scene, key_id id) {
    return scene->slots[id].from.layer == LAYER_TYPED;
}

bool scene_same_value(const pnd_scene *a, const pnd_scene *b, key_id id) {
    int count = scene_item_count(a, id), other_count = scene_item_count(b, id);
    if (id == KEY_ROOM_VERTICES) {
        const double *xy = scene_vertices(a, &count), *other = scene_vertices(b, &other_count);
        return count == other_count && (xy == other || memcmp(xy, other, 2 * (size_t)count * sizeof *xy) == 0);
    }
    for (int item = 0; item < count; item++) {
        double value = scene_item(a, id, item), other = scene_item(b, id, item);
        if (value != other && !(isnan(value) && isnan(other)))
            return false;
    }
    return count == other_count && strcmp(scene_text(a, id), scene_text(b, id)) == 0;
}

void store_list(pnd_scene *scene, key_id id, double *values, int count, origin from) {
    scene_unset(scene, id);
    scene->slots[id].from = from;
    scene->slots[id].whole = (number_list){values, count, from};
}

pnd_status store_vertices(pnd_scene *scene, double *xy, int count, origin from, pnd_error *error) {
    shared_outline *outline = malloc(sizeof *outline);
    if (!outline) {
        free(xy);
        return FAIL_NO_MEMORY(error);
    }
    *outline = (shared_outline){.references = 1, .xy = xy, .count = count};
    scene_unset(scene, KEY_ROOM_FILE);
    scene_unset(scene, KEY_ROOM_VERTICES);
    scene->slots[KEY_ROOM_VERTICES].from = from;
    scene->outline = outline;
    return PND_OK;
}

pnd_status store_text(pnd_scene *scene, key_id id, const char *string, origin from, pnd_error *error) {
    char *copy = strdup(string);
    if (!copy)
        return FAIL_NO_MEMORY(error);
    scene_unset(scene, id);
    scene->slots[id].from = from;
    scene->slots[id].text = copy;
    return PND_OK;
}

static pnd_status store_single(number_list *singles, int item, double value, origin from, pnd_error *error) {
    if (item >= singles->count) {
        double *values = realloc(singles->values, (size_t)(item + 1) * sizeof *values);
        if (!values)
            return FAIL_NO_MEMORY(error);
        for (singles->values = values; singles->count <= item; singles->count++)
            values[singles->count] = INFINITY;
    }
    singles->values[item] = value;
    if (item == singles->count - 1)
        singles->from = from;
    return PND_OK;
}

pnd_status store_number(pnd_scene *scene, key_ref key, double value, origin from, pnd_error *error) {
    TRY(value_check(key, value, error));
    slot *to = &scene->slots[key.id];
    key_form form = key_about(key.id)->form;
    if (key.item != KEY_ALL && (form == FORM_PER_LINK || form == FORM_PER_STATE)) {
        TRY(store_single(&to->singles, key.item, value, from, error));
    } else {
        scene_unset(scene, key.id);
        to->number = value;
    }
    to->from = from;
    return PND_OK;
}

pnd_status scene_set_number(pnd_scene *scene, key_ref key, double value, pnd_error *error) {
    return store_number(scene, key, value, TYPED, error);
}

pnd_status scene_set_vertices(pnd_scene *scene, const double *xy, int count, pnd_error *error) {
    if (count < 3 || count > MAX_VERTICES + 1)
        return FAIL(error, PND_BAD_VALUE, "a room needs from 3 to %d vertices, not %d", MAX_VERTICES, count);
    bool failed = false;
    double *copy = duplicate(xy, 2 * (size_t)count * sizeof *xy, &failed);
    return copy ? store_vertices(scene, copy, count, TYPED, error) : FAIL_NO_MEMORY(error);
}

pnd_status pnd_scene_set(pnd_scene *scene, const char *key, const char *value, pnd_error *error) {
    if (!scene || !key || !value)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_set needs a scene, a key and a value");
    key_ref found;
    TRY(key_find(key, &found, error));
    return store_parsed(scene, found, value, TYPED, error);
}

pnd_status scene_assign(pnd_scene *scene, const char *assignment, pnd_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return FAIL(error, PND_BAD_ARGUMENT, "'%s' is not of the form section.key=value", assignment);
    char *key = strndup(assignment, (size_t)(equals - assignment));
    pnd_status status = key ? pnd_scene_set(scene, key, equals + 1, error) : FAIL_NO_MEMORY(error);
    free(key);
    return status;
}

pnd_status pnd_scene_get(const pnd_scene *scene, const char *key, double *value, pnd_error *error) {
    if (!scene || !key || !value)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_get needs a scene, a key and a place for the value");
    key_ref found;
    TRY(key_find(key, &found, error));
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
