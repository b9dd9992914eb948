/* The first controller that a user is given: the body of a function that suits the scene, and says what it does. */
#pragma once

#include "base/text.h"
#include "scene/scene.h"

typedef enum { STARTER_IN_C, STARTER_IN_JAVASCRIPT } starter_language;

void starter_write(const pnd_scene *scene, starter_language language, text *out);
