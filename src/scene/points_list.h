/* What the readers of rooms share. Each takes UTF-8 text, and a name for its messages. */
#pragma once

#include "base/error.h"
#include "formats/characters.h"
#include "formats/svg_path.h"

/* Start from {0}, and free `outlines`. */
typedef struct {
    outline_list outlines;
    int count;    /* of the vertices in all of them */
    bool is_open; /* whether the next vertex belongs to the last outline */
} point_list;

/* Refuses a coordinate that is not finite, and more than MAX_VERTICES points besides a closing repeat. */
pnd_status point_list_add(point_list *list, double x, double y, pnd_error *error);
/* These add whole outlines, within the same limit. */
pnd_status point_list_add_ellipse(point_list *list, planar centre, planar radii, pnd_error *error);
pnd_status point_list_add_path(point_list *list, svg_path_reader *path);

/* Whether polygons of three vertices or more seem, at a glance, to lie inside the widest of them. */
bool outlines_nest(const outline_list *polygons);

/* Of the open outline. */
static inline int point_list_size(const point_list *list) {
    return list->is_open ? list->outlines.at[list->outlines.count - 1].count : 0;
}

pnd_status points_from_csv(const char *contents, const char *name, point_list *list, pnd_error *error);
pnd_status points_from_json(const char *contents, const char *name, point_list *list, pnd_error *error);
pnd_status points_from_svg(const char *contents, const char *name, point_list *list, pnd_error *error);
