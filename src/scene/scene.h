/* A scene: the value of every key. Opening, freeing and pnd_scene_set are in the public header. */
#pragma once

#include "base/text.h"
#include "scene/keys.h"

/* NULL when out of memory. */
pnd_scene *scene_create(void);
pnd_scene *scene_clone(const pnd_scene *scene);
/* Gives `to` all the values of `from`. A failure changes nothing. */
pnd_status scene_copy_over(pnd_scene *to, const pnd_scene *from, pnd_error *error);

/* A number, an integer or a choice's index; NaN for "auto". control.joint comes with its default resolved. */
double scene_number(const pnd_scene *scene, key_id id);
/* One item (from 0) of a list, with "one for all" and chain.com's default resolved. */
double scene_item(const pnd_scene *scene, key_id id, int item);
/* A text or a path; "" if unset. For control.law, the C file's path when the choice is LAW_FILE. */
const char *scene_text(const pnd_scene *scene, key_id id);
/* The room as x, y pairs, from room.vertices or room.file. */
const double *scene_vertices(const pnd_scene *scene, int *count);
/* A scene and its copies share their vertices, and keep the first room that any thread builds from them: see
 * room_of_scene. scene_keep_room takes over a reference, and drops it in the end with `release`. */
struct ball_room *scene_kept_room(const pnd_scene *scene);
void scene_keep_room(const pnd_scene *scene, struct ball_room *room, void (*release)(struct ball_room *room));
/* Whether a file, a link or the user gave the key a value. */
bool scene_is_set(const pnd_scene *scene, key_id id);
/* Whether the user did, after the scene was opened. */
bool scene_is_typed(const pnd_scene *scene, key_id id);
/* Whether two scenes give a key the same value, in every item. */
bool scene_same_value(const pnd_scene *a, const pnd_scene *b, key_id id);

static inline int scene_int(const pnd_scene *scene, key_id id) {
    return (int)scene_number(scene, id);
}

static inline system_id scene_system(const pnd_scene *scene) {
    return (system_id)scene_int(scene, KEY_WORLD_SYSTEM);
}

/* How many items a list key has in this scene: links, state variables, or 1 for any other key. */
int scene_item_count(const pnd_scene *scene, key_id id);

/* Sets a numeric key or a choice, checking its range. Cheap enough for every pixel of a map: it allocates only the
 * first time that an item is set. */
pnd_status scene_set_number(pnd_scene *scene, key_ref key, double value, pnd_error *error);
pnd_status scene_set_vertices(pnd_scene *scene, const double *xy, int count, pnd_error *error);
/* Puts a key back to its default. */
void scene_unset(pnd_scene *scene, key_id id);
/* Sets "key=value", as one word of a command line. */
pnd_status scene_assign(pnd_scene *scene, const char *assignment, pnd_error *error);

/* Checks that the values fit together: list lengths, control.joint, keys that the system does not use. Values that
 * came with the opened scene give way to a later world.system or chain.links: unused keys are ignored, and lists are
 * cut or repeat their last item. The room's shape is checked when a ball is made. */
pnd_status scene_check(const pnd_scene *scene, pnd_error *error);
/* Treats the present values as if the scene had been opened with them, so that they give way likewise. */
void scene_rebase(pnd_scene *scene);

static inline bool scene_has_law_file(const pnd_scene *scene) {
    return scene_system(scene) != SYSTEM_BALL && scene_int(scene, KEY_CONTROL_LAW) == LAW_FILE;
}

/* False while control.law is a C file that only a scene file or link has named. */
bool scene_law_is_trusted(const pnd_scene *scene);
void scene_trust_law(pnd_scene *scene);
