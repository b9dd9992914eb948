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
PND_API void pnd_scene_free(pnd_scene *scene);

/* Sets a key as the command line would: ("chain.angle", "120deg,-10deg"). A refused value changes nothing. */
PND_API pnd_status pnd_scene_set(pnd_scene *scene, const char *key, const char *value, pnd_error *error);

/* Reads a numeric key in SI units: "world.gravity", or "chain.mass.2" for one link. */
PND_API pnd_status pnd_scene_get(const pnd_scene *scene, const char *key, double *value, pnd_error *error);

#ifdef __cplusplus
}
#endif
#endif
