/* How a scene holds its values. For this folder only. */
#pragma once

#include "scene/schema.h"

#include <stdatomic.h>
#include <stdint.h>

/* Where a value came from. One from an earlier layer gives way when a later one changes the system or its size. */
typedef enum { LAYER_UNSET, LAYER_REBASED, LAYER_OPENED, LAYER_TYPED } layer;

typedef struct {
    layer layer;
    int line; /* in the scene's file, or 0 */
} origin;

typedef struct {
    double *values;
    int count;
    origin from;
} number_list;

/* A shape never changes, so copies of a scene share it across threads. */
typedef struct {
    atomic_int references;
    double *xy;
    int count;
    outline_list outlines;
} shared_points;

/* So they do with what is built from all their shapes. */
typedef struct {
    atomic_int references;
    void *_Atomic built;
    void (*release)(void *built);
} shared_build;

typedef struct {
    key_id id;
    double number;
    origin from;
    number_list whole;   /* a list as it was given */
    number_list singles; /* items given by number, which win over `whole`; infinite where there is none */
    char *text;
    shared_points *points;
} slot;

struct pnd_scene {
    slot *slots; /* one for each key that has been set, in that order */
    int count, capacity;
    int *index;     /* 1 + a slot's place, or 0; hashed by key with linear probing. It lies in the slots' block */
    unsigned shift; /* from a key's hash to its place in the index */
    int system;     /* world.system */
    const scene_schema *schema;
    char *file;         /* for messages; NULL unless it was read from one */
    shared_build *kept; /* NULL until a shape is set */
    bool law_trusted;
};

#define INDEX_PER_SLOT 4 /* so sparse that a search seldom takes a second step */

/* Fibonacci hashing: the top bits are the ones to use. */
static inline uint32_t key_hash(key_id id) {
    return (uint32_t)(uintptr_t)id * 2654435769U;
}

/* The index's entry for this key, or the empty one where it would go. */
static inline int *index_entry(const pnd_scene *scene, key_id id) {
    id = key_plain(id);
    uint32_t at = key_hash(id) >> scene->shift;
    while (scene->index[at] && scene->slots[scene->index[at] - 1].id != id)
        at = (at + 1) & (UINT32_MAX >> scene->shift);
    return &scene->index[at];
}

/* NULL if the key has never been set. Setting another key may move it. */
static inline slot *slot_of(const pnd_scene *scene, key_id id) {
    int place = *index_entry(scene, id);
    return place ? &scene->slots[place - 1] : NULL;
}

static inline origin origin_of(const pnd_scene *scene, key_id id) {
    const slot *found = slot_of(scene, id);
    return found ? found->from : (origin){LAYER_UNSET, 0};
}

/* As scene_item, before the row's `resolve`. */
double given_item(const pnd_scene *scene, key_id id, int item);

/* These take over `values` and `xy`, and copy `string`. */
pnd_status store_list(pnd_scene *scene, key_id id, double *values, int count, origin from, pnd_error *error);
pnd_status store_points(pnd_scene *scene, key_id id, double *xy, int count, origin from, pnd_error *error);
/* This empties `list`. With none in it, the key is unset. */
pnd_status store_outlines(pnd_scene *scene, key_id id, outline_list *list, origin from, pnd_error *error);
/* The same, but one straight outline goes to the rival, as points. */
pnd_status store_simplest(pnd_scene *scene, key_id id, outline_list *list, origin from, pnd_error *error);
pnd_status store_text(pnd_scene *scene, key_id id, const char *string, origin from, pnd_error *error);
pnd_status store_number(pnd_scene *scene, key_ref key, double value, origin from, pnd_error *error);

/* Reads a value of any form and stores it. A value with a line number is under a file's rules: paths are relative to
 * scene->file, and a comma between digits may be a decimal one. */
pnd_status store_parsed(pnd_scene *scene, key_ref key, const char *value, origin from, pnd_error *error);

/* Refuses a format number that this release cannot read. */
pnd_status check_format(const char *value, int newest, pnd_error *error);

/* Whether a file or link of this scene should carry a key that its system uses. */
bool key_is_stored(const pnd_scene *scene, key_id id);

/* As key_find, with the scene's own keys among those that it may suggest. */
pnd_status key_find_near(const pnd_scene *scene, const char *name, key_ref *key, pnd_error *error);

/* The calls after this one need it to have run, as it has once any scene exists. */
void catalogue_prepare(void);
bool system_uses(int system, key_id id);
/* The key's place in the order of all_keys. */
int key_position(key_id id);
/* The scene's own schema if that uses the key, or else the first that does. */
const scene_schema *schema_for_key(const pnd_scene *scene, key_id id);
