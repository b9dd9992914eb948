/* A room's shape from text: a key's value, or a CSV, JSON or SVG file. Lengths are in m. Whether the walls cross is not
 * checked here. */
#pragma once

#include "base/text.h"
#include "numeric/outlines.h"
#include "scene/keys.h"

/* On success *xy is a new array of *count x, y pairs, for the caller to free. `name` is for messages. */
pnd_status points_parse(const char *value, const char *name, double **xy, int *count, pnd_error *error);
/* Likewise, the vertices of an outline. */
pnd_status points_of_polygon(const plane_outline *polygon, double **xy, pnd_error *error);
/* Likewise, x, y and a radius. There may be none, and *xy is then NULL. */
pnd_status points_parse_discs(const char *value, const char *name, double **xy, int *count, pnd_error *error);

/* These fill an empty list, which the caller frees whatever the result. The room comes first, and then obstacles. */
pnd_status points_parse_path(const char *value, const char *name, outline_list *list, pnd_error *error);
pnd_status points_read_file(const char *path, outline_list *list, pnd_error *error);
/* From a file's decoded contents, which are overwritten. */
pnd_status points_read_text(text *contents, const char *name, outline_list *list, pnd_error *error);
/* Words a list's `left_out` as a warning, and says whether there is one. */
bool points_left_out(const char *name, int line, pnd_error *warning);
