/* Scenes: what is simulated. */
#ifndef PENDULA_SCENE_H
#define PENDULA_SCENE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pnd_scene pnd_scene; /* a set of section.key values */

/* Opens a built-in scene by name, a scene file by path, or a shared link. NULL gives the defaults. */
PND_API pnd_status pnd_scene_open(const char *source, pnd_scene **scene, pnd_error *error);
/* The same from a scene file's contents, in UTF-8. Paths in it are relative to the working folder. */
PND_API pnd_status pnd_scene_read(const char *contents, pnd_scene **scene, pnd_error *error);
PND_API pnd_status pnd_scene_copy(const pnd_scene *scene, pnd_scene **copy, pnd_error *error);
PND_API void pnd_scene_free(pnd_scene *scene);

/* Sets a key as the command line would: ("chain.angle", "120deg,-10deg"). A refused value changes nothing. */
PND_API pnd_status pnd_scene_set(pnd_scene *scene, const char *key, const char *value, pnd_error *error);
/* The same from numbers in SI units, with angles in radians: one, one for each link, or an outline's x, y pairs. */
PND_API pnd_status pnd_scene_set_numbers(pnd_scene *scene, const char *key, const double *values, size_t count,
                                         pnd_error *error);

/* Reads a numeric key in SI units: "world.gravity", or "chain.mass.2" for one link. */
PND_API pnd_status pnd_scene_get(const pnd_scene *scene, const char *key, double *value, pnd_error *error);

/* Gives a record with "text", the scene as a file, and "link", which pnd_scene_open takes. Both read back to the same
 * bits. A scene whose values do not fit together is refused. */
PND_API pnd_status pnd_scene_write(const pnd_scene *scene, pnd_result **result, pnd_error *error);

/* Gives a record for each key that the scene uses, or with NULL for every key, under the key's name. Each has
 * "default", "unit", "help", "choices" and "whole" (for a count), and with a scene its "value": numbers, or a text. */
PND_API pnd_status pnd_scene_keys(const pnd_scene *scene, pnd_result **result, pnd_error *error);

/* Gives the Lagrangian and the equations of motion of a mechanism, a chain or a cart, as "text" and as "latex". It has
 * no options. */
PND_API pnd_status pnd_equations(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                 pnd_error *error);

/* Gives a line on each built-in scene, under its name. */
PND_API pnd_status pnd_scene_list(pnd_result **result, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
