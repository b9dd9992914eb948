/* An outline's vertices from text: a key's value, or a CSV, JSON or SVG file. */
#pragma once

#include "base/text.h"
#include "scene/keys.h"

/* On success *xy is a new array of *count x, y pairs (m), for the caller to free. The shape is not checked here. */
pnd_status points_parse(const char *value, const char *name, double **xy, int *count, pnd_error *error);
pnd_status points_read_file(const char *path, double **xy, int *count, pnd_error *error);
/* The same from a file's decoded contents, which are overwritten. `name` is for messages. */
pnd_status points_read_text(text *contents, const char *name, double **xy, int *count, pnd_error *error);
