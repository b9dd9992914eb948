/* Every system's keys in one order, and which systems use each. It is gathered from the schemas when first needed. */
#include "scene/store.h"

#include <stdlib.h>
#include <string.h>

enum { HASH_BITS = 9, HASH_SIZE = 1 << HASH_BITS, MAX_KEYS = HASH_SIZE / 2 };
enum { STALE, GATHERING, READY };

typedef struct {
    key_id id;
    unsigned systems; /* bit s is set if system s uses the key */
    int position;
} entry;

static atomic_int progress;
static entry entries[HASH_SIZE]; /* hashed by id, with linear probing */
static key_id order[MAX_KEYS];
static int key_count;
static const char *system_names[MAX_SYSTEMS + 1];

static entry *entry_for(key_id id) {
    unsigned at = key_hash(id) >> (32 - HASH_BITS);
    while (entries[at].id && entries[at].id != id)
        at = (at + 1) % HASH_SIZE;
    return &entries[at];
}

static void insert(key_id id, int position) {
    if (key_count == MAX_KEYS)
        abort(); /* the tables have outgrown HASH_BITS, whatever the input */
    *entry_for(id) = (entry){.id = id};
    for (int at = key_count++; at >= position; at--) {
        order[at] = at > position ? order[at - 1] : id;
        entry_for(order[at])->position = at;
    }
}

/* A new table goes just before the next of the system's tables that is already in. */
static int position_for_table(const scene_schema *schema, int table) {
    while (++table < MAX_TABLES && schema->tables[table]) {
        const entry *first = entry_for(schema->tables[table][0]);
        if (first->id && !first->id->after)
            return first->position;
    }
    return key_count;
}

static void gather_system(const scene_schema *schema, int system) {
    for (int table = 0; table < MAX_TABLES && schema->tables[table]; table++)
        for (const key_id *key = schema->tables[table]; *key; key++) {
            key_id id = *key;
            if (!entry_for(id)->id)
                insert(id, id->after ? entry_for(id->after)->position + 1 : position_for_table(schema, table));
            entry_for(id)->systems |= 1U << system;
        }
    system_names[system] = schema->name;
    KEY_WORLD_SYSTEM->choices = system_names;
    KEY_WORLD_SYSTEM->high = system;
}

void catalogue_prepare(void) {
    while (atomic_load(&progress) != READY) {
        int expected = STALE;
        if (!atomic_compare_exchange_strong(&progress, &expected, GATHERING))
            continue;
        for (int system = 0; schema_at(system); system++)
            gather_system(schema_at(system), system);
        atomic_store(&progress, READY);
    }
}

void schemas_changed(void) {
    atomic_store(&progress, STALE);
    catalogue_prepare();
}

static const entry *entry_of_row(key_id id) {
    return entry_for(id->pattern ? id->pattern : id);
}

bool system_uses(int system, key_id id) {
    return (entry_of_row(id)->systems >> system) & 1;
}

int key_position(key_id id) {
    return entry_of_row(id)->position;
}

bool schema_uses(const scene_schema *schema, key_id id) {
    catalogue_prepare();
    for (int system = 0; schema_at(system); system++)
        if (schema_at(system) == schema)
            return system_uses(system, id);
    return false;
}

const scene_schema *schema_for_key(const pnd_scene *scene, key_id id) {
    unsigned systems = entry_of_row(id)->systems;
    return !systems || (systems >> scene->system) & 1 ? scene->schema : schema_at(__builtin_ctz(systems));
}

bool scene_uses(const pnd_scene *scene, key_id id) {
    return system_uses(scene->system, id) &&
           (!id->pattern || scene_is_set(scene, id) || (scene->schema->implies && scene->schema->implies(scene, id)));
}

key_id scene_key_form(const pnd_scene *scene, key_id id) {
    id = key_plain(id);
    return id->as_angle && schema_for_key(scene, id)->is_angle(scene, id->given_name) ? id->as_angle : id;
}

bool key_is_pattern(key_id id) {
    return !id->pattern && strstr(id->name, "NAME");
}

static bool next_named_key(key_walk *walk) {
    while (walk->slot < walk->scene->count) {
        const slot *at = &walk->scene->slots[walk->slot++];
        if (at->id->pattern && at->from.layer != LAYER_UNSET && system_uses(walk->scene->system, at->id)) {
            walk->id = scene_key_form(walk->scene, at->id);
            return true;
        }
    }
    return false;
}

bool key_next(key_walk *walk) {
    catalogue_prepare();
    if (walk->named_only)
        return next_named_key(walk);
    for (; walk->row < key_count; walk->row++) {
        walk->id = order[walk->row];
        if (walk->scene && !system_uses(walk->scene->system, walk->id))
            continue;
        if (!walk->scene || !key_is_pattern(walk->id)) {
            walk->row++;
            return true;
        }
        if (next_named_key(walk))
            return true;
    }
    return false;
}
