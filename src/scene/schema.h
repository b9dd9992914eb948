/* All that a scene knows of a system. */
#pragma once

#include "scene/scene.h"

#define MAX_SYSTEMS 16
#define MAX_TABLES 16

/* What a user's controller is told of the system, as `sys`. */
typedef struct {
    double length, mass;            /* m and kg, of the first link */
    double cart_mass, cart_damping; /* kg and N s/m; 0 without a cart */
    double period, gravity;         /* s and m/s² */
    double target, limit;           /* control.target (m; 0 without a cart) and control.limit */
    int links, has_cart;            /* coordinates other than a cart's, and whether the state begins with one */
    int joint;                      /* that u turns, from 1; 0 if it pushes the cart; -1 if it does neither */
} controller_facts;

struct scene_schema {
    const char *name; /* for world.system */
    /* Each table ends in NULL, and may hold patterns. Every system has world_keys first, and later ensemble_keys and
     * view_keys. Shared tables go in the order of shared_keys.h. */
    const key_id *tables[MAX_TABLES];

    /* The rest is optional. */
    key_id size_key;                           /* the key that sets the lengths of lists, and so the state's size */
    const char *part_name;                     /* "link" */
    int (*part_count)(const pnd_scene *scene); /* needed by FORM_PER_PART keys */
    int (*state_size)(const pnd_scene *scene); /* needed by FORM_PER_STATE keys, such as control.q */
    /* Whether the scene has this key of a pattern without setting it, as it has a start for each coordinate. */
    bool (*implies)(const pnd_scene *scene, key_id id);
    /* Needed by patterns that have a row `as_angle`. */
    bool (*is_angle)(const pnd_scene *scene, const char *given_name);
    /* Fills in the lengths, masses and joint, which are otherwise zeros and -1. */
    void (*tell_controller)(const pnd_scene *scene, controller_facts *facts);
    /* Runs at the end of scene_check, and so for every pixel of a map. */
    pnd_status (*check)(const pnd_scene *scene, pnd_error *error);
};

/* The systems in the order of world.system's choices, and then NULL. systems/list.c defines this. */
const scene_schema *schema_at(int index);
/* Takes in a longer list. No other thread may be using scenes. */
void schemas_changed(void);

bool schema_uses(const scene_schema *schema, key_id id);

/* 0 for a system that has no parts. */
static inline int scene_part_count(const pnd_scene *scene) {
    return scene_schema_of(scene)->part_count ? scene_schema_of(scene)->part_count(scene) : 0;
}

/* For a schema's check: a number as it was given, before its row's `resolve`. */
double scene_given_number(const pnd_scene *scene, key_id id);
/* Whether the key is unset, or was set before world.system or the size key changed. It is then not to be refused. */
bool scene_gives_way(const pnd_scene *scene, key_id id);
/* Puts the file and line of the key's value in front of the message, if it has them. */
void scene_locate(const pnd_scene *scene, key_id id, pnd_error *error);
