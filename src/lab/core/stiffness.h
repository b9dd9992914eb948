/* Keeping a scene quick when a setting makes it stiff. */
#pragma once

#include "scene/scene.h"

/* Gives `edited` the implicit method if it has just become too stiff for live Taylor steps, and takes that back when it
 * no longer is. A solver of the user's own choosing stays. Returns what to tell the user, or NULL. */
const char *follow_stiffness(pnd_scene *edited, const pnd_scene *before);
