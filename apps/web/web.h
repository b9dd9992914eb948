/* The whole lab as one HTML file. */
#pragma once

#include "scene/scene.h"

/* Appends a page that opens on `scene`, which it calls `name`. `words` is its text for the box, or "". */
void web_write(const pnd_scene *scene, const char *name, const char *words, text *out);
