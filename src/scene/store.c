/* A scene's memory, and putting values into it. */
#include "scene/store.h"

#include "scene/points.h"
#include "scene/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

static size_t block_size(int capacity) {
    return (size_t)capacity * (sizeof(slot) + INDEX_PER_SLOT * sizeof(int));
}

/* `capacity` is a power of two. */
static bool reserve(pnd_scene *scene, int capacity) {
    slot *slots = realloc(scene->slots, block_size(capacity));
    if (!slots)
        return false;
    scene->slots = slots;
    scene->capacity = capacity;
    scene->index = memset(slots + capacity, 0, (size_t)capacity * INDEX_PER_SLOT * sizeof(int));
    scene->shift = 32 - (unsigned)__builtin_ctz((unsigned)capacity * INDEX_PER_SLOT);
    for (int i = 0; i < scene->count; i++)
        *index_entry(scene, slots[i].id) = i + 1;
    return true;
}

/* NULL when out of memory. */
static slot *slot_for(pnd_scene *scene, key_id id) {
    if (*index_entry(scene, id))
        return slot_of(scene, id);
    if (scene->count == scene->capacity && !reserve(scene, 2 * scene->capacity))
        return NULL;
    slot *made = &scene->slots[scene->count++];
    *made = (slot){.id = key_plain(id), .number = id->preset};
    *index_entry(scene, id) = scene->count;
    return made;
}

static void release_points(shared_points *points) {
    if (!points || atomic_fetch_sub(&points->references, 1) > 1)
        return;
    outlines_free(&points->outlines);
    free(points->xy);
    free(points);
}

static void release_kept(shared_build *kept) {
    if (!kept || atomic_fetch_sub(&kept->references, 1) > 1)
        return;
    if (kept->release)
        kept->release(atomic_load(&kept->built));
    free(kept);
}

/* With no memory for it, nothing is kept. */
static void forget_kept(pnd_scene *scene) {
    release_kept(scene->kept);
    scene->kept = malloc(sizeof *scene->kept);
    if (scene->kept)
        *scene->kept = (shared_build){.references = 1};
}

/* Gives the slot its default, marked as coming from `from`. */
static void reset(slot *old, origin from) {
    if (old->whole.values || old->singles.values || old->text || old->points) {
        free(old->whole.values);
        free(old->singles.values);
        free(old->text);
        release_points(old->points);
        *old = (slot){.id = old->id};
    }
    old->number = old->id->preset;
    old->from = from;
}

static void follow_system(pnd_scene *scene) {
    scene->system = scene_int(scene, KEY_WORLD_SYSTEM);
    scene->schema = schema_at(scene->system);
}

pnd_scene *scene_create(void) {
    catalogue_prepare();
    pnd_scene *scene = calloc(1, sizeof *scene);
    if (!scene || !reserve(scene, FIRST_CAPACITY)) {
        free(scene);
        return NULL;
    }
    follow_system(scene);
    return scene;
}

void scene_unset(pnd_scene *scene, key_id id) {
    slot *old = slot_of(scene, id);
    if (old && old->points)
        forget_kept(scene);
    if (old)
        reset(old, (origin){LAYER_UNSET, 0});
    follow_system(scene);
}

void pnd_scene_free(pnd_scene *scene) {
    if (!scene)
        return;
    for (int i = 0; i < scene->count; i++)
        reset(&scene->slots[i], (origin){LAYER_UNSET, 0});
    release_kept(scene->kept);
    free(scene->slots);
    free(scene->file);
    free(scene);
}

static void *duplicate(const void *bytes, size_t size, bool *failed) {
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): whatever has bytes has a size */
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
    if (copy)
        copy->slots = duplicate(scene->slots, block_size(scene->capacity), &failed);
    if (!copy || !copy->slots) {
        free(copy);
        return NULL;
    }
    copy->index = (int *)(copy->slots + copy->capacity);
    copy->file = duplicate_text(copy->file, &failed);
    if (copy->kept)
        atomic_fetch_add(&copy->kept->references, 1);
    for (slot *at = copy->slots; at < copy->slots + copy->count; at++) {
        at->whole.values = duplicate(at->whole.values, (size_t)at->whole.count * sizeof(double), &failed);
        at->singles.values = duplicate(at->singles.values, (size_t)at->singles.count * sizeof(double), &failed);
        at->text = duplicate_text(at->text, &failed);
        if (at->points)
            atomic_fetch_add(&at->points->references, 1);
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

pnd_status store_list(pnd_scene *scene, key_id id, double *values, int count, origin from, pnd_error *error) {
    slot *to = slot_for(scene, id);
    if (!to) {
        free(values);
        return FAIL_NO_MEMORY(error);
    }
    reset(to, from);
    to->whole = (number_list){values, count, from};
    return PND_OK;
}

/* Takes over what `shape` holds. */
static pnd_status store_shape(pnd_scene *scene, key_id id, shared_points *shape, origin from, pnd_error *error) {
    slot *to = slot_for(scene, id);
    shared_points *points = to && !shape->outlines.failed ? malloc(sizeof *points) : NULL;
    if (!points) {
        free(shape->xy);
        outlines_free(&shape->outlines);
        return FAIL_NO_MEMORY(error);
    }
    *points = (shared_points){.references = 1, .xy = shape->xy, .count = shape->count, .outlines = shape->outlines};
    for (slot *other = scene->slots; id->rival && other < scene->slots + scene->count; other++)
        if (other->id == id->rival || other->id->fills == id || other->id->fills == id->rival)
            reset(other, (origin){LAYER_UNSET, 0});
    reset(to, from);
    to->points = points;
    forget_kept(scene);
    return PND_OK;
}

pnd_status store_points(pnd_scene *scene, key_id id, double *xy, int count, origin from, pnd_error *error) {
    if (count > 0)
        return store_shape(scene, id, &(shared_points){.xy = xy, .count = count}, from, error);
    free(xy);
    scene_unset(scene, id);
    return PND_OK;
}

pnd_status store_outlines(pnd_scene *scene, key_id id, outline_list *list, origin from, pnd_error *error) {
    shared_points shape = {.outlines = *list};
    *list = (outline_list){0};
    if (shape.outlines.count > 0 || shape.outlines.failed)
        return store_shape(scene, id, &shape, from, error);
    outlines_free(&shape.outlines);
    scene_unset(scene, id);
    return PND_OK;
}

pnd_status store_simplest(pnd_scene *scene, key_id id, outline_list *list, origin from, pnd_error *error) {
    if (list->failed || list->count != 1 || list->at->count < 3 || !outline_is_straight(list->at))
        return store_outlines(scene, id, list, from, error);
    double *xy;
    int count = list->at->count;
    pnd_status status = points_of_polygon(list->at, &xy, error);
    outlines_free(list);
    return status == PND_OK ? store_points(scene, id->rival, xy, count, from, error) : status;
}

pnd_status scene_set_points(pnd_scene *scene, key_id id, const double *xy, int count, pnd_error *error) {
    if (id->form == FORM_DISCS && count > MAX_DISCS)
        return FAIL(error, PND_TOO_LARGE, "%s may have at most %d discs", id->name, MAX_DISCS);
    if (id->form == FORM_POINTS && (count < 3 || count > MAX_VERTICES + 1))
        return FAIL(error, PND_BAD_VALUE, "a %.*s needs from 3 to %d vertices, not %d", (int)strcspn(id->name, "."),
                    id->name, MAX_VERTICES, count);
    bool failed = false;
    double *copy = count > 0 ? duplicate(xy, (size_t)key_point_size(id) * count * sizeof *xy, &failed) : NULL;
    return failed ? FAIL_NO_MEMORY(error) : store_points(scene, id, copy, count, (origin){LAYER_TYPED, 0}, error);
}

pnd_status scene_set_outlines(pnd_scene *scene, key_id id, const outline_list *list, pnd_error *error) {
    for (int i = 0; i < list->count; i++)
        if (list->at[i].count == 0)
            return FAIL(error, PND_BAD_VALUE, "outline %d of %s has no walls", i + 1, id->name);
    outline_list copy = {0};
    outlines_add_all(&copy, list);
    return store_simplest(scene, id, &copy, (origin){LAYER_TYPED, 0}, error);
}

pnd_status store_text(pnd_scene *scene, key_id id, const char *string, origin from, pnd_error *error) {
    slot *to = slot_for(scene, id);
    char *copy = to ? strdup(string) : NULL;
    if (!copy)
        return FAIL_NO_MEMORY(error);
    reset(to, from);
    to->text = copy;
    return PND_OK;
}

static pnd_status store_single(number_list *singles, int item, double value, origin from, pnd_error *error) {
    if (!singles->values || item >= singles->count) {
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
    slot *to = slot_for(scene, key.id);
    if (!to)
        return FAIL_NO_MEMORY(error);
    if (key.item != KEY_ALL && key_is_list(key.id)) {
        TRY(store_single(&to->singles, key.item, value, from, error));
        to->from = from;
        return PND_OK;
    }
    reset(to, from);
    to->number = value;
    if (key.id == KEY_WORLD_SYSTEM)
        follow_system(scene);
    return PND_OK;
}

pnd_status scene_set_number(pnd_scene *scene, key_ref key, double value, pnd_error *error) {
    return store_number(scene, key, value, (origin){LAYER_TYPED, 0}, error);
}
