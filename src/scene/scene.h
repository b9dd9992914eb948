/* A scene: the values of the keys that are set. Opening, freeing and pnd_scene_set are in the public header. */
#pragma once

#include "base/text.h"
#include "numeric/outlines.h"
#include "scene/shared_keys.h"

typedef struct scene_schema scene_schema;

/* NULL when out of memory. */
pnd_scene *scene_create(void);
pnd_scene *scene_clone(const pnd_scene *scene);
/* Gives `to` all the values of `from`. A failure changes nothing. */
pnd_status scene_copy_over(pnd_scene *to, const pnd_scene *from, pnd_error *error);

/* That of world.system. */
const scene_schema *scene_schema_of(const pnd_scene *scene);
/* Whether the scene's system uses the key. One made from a pattern must also be set, or implied by the schema. */
bool scene_uses(const pnd_scene *scene, key_id id);
/* As key_find, but a name that fits a pattern is unknown unless the scene uses it. */
pnd_status scene_find_key(const pnd_scene *scene, const char *name, key_ref *key, pnd_error *error);
/* The row of a key such as start.NAME that fits what NAME is in this scene: an angle's, or the plain one. Both stand
 * for the same value. scene_find_key and scene_keys give this one. */
key_id scene_key_form(const pnd_scene *scene, key_id id);
/* Whether this is the key that sets the lengths of lists and the size of the state. */
bool scene_is_size_key(const pnd_scene *scene, key_id id);

/* A number, an integer or a choice's index. "auto" is NaN, unless the key's row resolves it. */
double scene_number(const pnd_scene *scene, key_id id);
/* The same for one item (from 0) of a list, where one value may stand for all. Any other key gives its number. */
double scene_item(const pnd_scene *scene, key_id id, int item);
/* How many items a list key has in this scene: parts, state variables or sensors; 1 for any other key. */
int scene_item_count(const pnd_scene *scene, key_id id);
/* Whether every item has this value. */
bool scene_items_are(const pnd_scene *scene, key_id id, double value);
/* One name (from 0) in control.sensors, which is `length` bytes long. NULL past the last, or if all are measured. */
const char *scene_sensor_name(const pnd_scene *scene, int index, size_t *length);
/* A text or a path; "" if unset. For control.law, the C file's path when the choice is LAW_FILE. */
const char *scene_text(const pnd_scene *scene, key_id id);
/* An outline as x, y pairs, whether it was typed or came from a file; or discs, as x, y and a radius. */
const double *scene_points(const pnd_scene *scene, key_id id, int *count);
/* Of a FORM_OUTLINES key; none if it is unset. */
const outline_list *scene_outlines(const pnd_scene *scene, key_id id);
/* A scene and its copies share their shapes, and until one changes, the first thing that any thread builds from them,
 * such as an index. scene_keep takes over a reference, and drops it in the end with `release`. */
void *scene_kept(const pnd_scene *scene);
void scene_keep(const pnd_scene *scene, void *built, void (*release)(void *built));
/* Whether a shape in its room's file was left out, and if so a warning that says which. */
bool scene_left_out(const pnd_scene *scene, pnd_error *warning);
/* Whether a file, a link or the user gave the key a value. */
bool scene_is_set(const pnd_scene *scene, key_id id);
/* Whether the user did, after the scene was opened. */
bool scene_is_typed(const pnd_scene *scene, key_id id);
/* Whether two scenes give a key the same value, in every item. */
bool scene_same_value(const pnd_scene *a, const pnd_scene *b, key_id id);
/* Whether they differ in their system, in its size key, or in a key that it uses and that has one of these roles. */
bool scene_differs(const pnd_scene *a, const pnd_scene *b, unsigned roles);

static inline int scene_int(const pnd_scene *scene, key_id id) {
    return (int)scene_number(scene, id);
}

/* Sets a numeric key or a choice, checking its range. Cheap enough for every pixel of a map: it allocates only the
 * first time that a key or an item is set. */
pnd_status scene_set_number(pnd_scene *scene, key_ref key, double value, pnd_error *error);
/* Setting a shape unsets its rival. One straight outline goes to the rival, as points. */
pnd_status scene_set_points(pnd_scene *scene, key_id id, const double *xy, int count, pnd_error *error);
pnd_status scene_set_outlines(pnd_scene *scene, key_id id, const outline_list *list, pnd_error *error);
/* Puts a key back to its default. */
void scene_unset(pnd_scene *scene, key_id id);
/* Sets "key=value", as one word of a command line. */
pnd_status scene_assign(pnd_scene *scene, const char *assignment, pnd_error *error);

/* Checks that the values fit together: list lengths, keys that the system does not use, and the schema's own rules.
 * Values that came with the opened scene give way to a later world.system or size key: unused keys are ignored, and
 * lists are cut or repeat their last item. */
pnd_status scene_check(const pnd_scene *scene, pnd_error *error);
/* Treats the present values as if the scene had been opened with them, so that they give way likewise. */
void scene_rebase(pnd_scene *scene);

static inline bool scene_has_law_file(const pnd_scene *scene) {
    return scene_uses(scene, KEY_CONTROL_LAW) && scene_int(scene, KEY_CONTROL_LAW) == LAW_FILE;
}

/* False while control.law is a C file that only a scene file or link has named. */
bool scene_law_is_trusted(const pnd_scene *scene);
void scene_trust_law(pnd_scene *scene);
