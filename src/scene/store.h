/* How a scene holds its values. For this folder only. */
#pragma once

#include "scene/scene.h"

/* Where a value came from. One from an earlier layer gives way when a later one changes the system or the links. */
typedef enum { LAYER_UNSET, LAYER_REBASED, LAYER_OPENED, LAYER_TYPED } layer;

typedef struct {
    layer layer;
    int line; /* in the scene's file, or 0 */
} origin;

typedef struct {
    double *values;
    int count;
    origin from;
} number_list;

typedef struct {
    origin from;
    double number;
    number_list whole;   /* a list as it was given */
    number_list singles; /* items given by number, which win over `whole`; infinite where there is none */
    char *text;
} slot;

typedef struct shared_outline shared_outline;

struct pnd_scene {
    slot slots[KEY_COUNT];
    shared_outline *outline; /* room.vertices; NULL for the default */
    char *file;              /* for messages; NULL unless it was read from one */
    bool law_trusted;
};

/* These take over `values` and `xy`, and copy `string`. */
void store_list(pnd_scene *scene, key_id id, double *values, int count, origin from);
pnd_status store_vertices(pnd_scene *scene, double *xy, int count, origin from, pnd_error *error);
pnd_status store_text(pnd_scene *scene, key_id id, const char *string, origin from, pnd_error *error);
pnd_status store_number(pnd_scene *scene, key_ref key, double value, origin from, pnd_error *error);

/* Reads a value of any form and stores it. A value with a line number is under a file's rules: paths are relative to
 * scene->file, and a comma between digits may be a decimal one. */
pnd_status store_parsed(pnd_scene *scene, key_ref key, const char *value, origin from, pnd_error *error);

/* Refuses a format number that this release cannot read. */
pnd_status check_format(const char *value, pnd_error *error);

/* Whether a file or link of this scene should carry the key. */
bool key_is_stored(const pnd_scene *scene, key_id id);
