/* What the readers of vertices share. Each takes UTF-8 text, and a name for its messages. */
#pragma once

#include "base/error.h"
#include "formats/characters.h"

/* Start from {0}, and free `xy`. */
typedef struct {
    double *xy;
    int count, capacity;
} point_list;

/* Refuses a coordinate that is not finite, and more than MAX_VERTICES points besides a closing repeat. */
pnd_status point_list_add(point_list *list, double x, double y, pnd_error *error);

pnd_status points_from_csv(const char *contents, const char *name, point_list *list, pnd_error *error);
pnd_status points_from_json(const char *contents, const char *name, point_list *list, pnd_error *error);
pnd_status points_from_svg(const char *contents, const char *name, point_list *list, pnd_error *error);
