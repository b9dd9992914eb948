/* From a call's options to a planned map. */
#pragma once

#include "analysis/map/map.h"
#include "scene/options.h"

#define MAP_OPTIONS "x y measure of skip size time draft supersample"

/* The map points to the scene. */
pnd_status map_read_options(const pnd_scene *scene, const pnd_options *options, map *grid, pnd_error *error);

#define MAP_NOTE_SIZE 384

/* With one axis given, says what the other is, and otherwise writes "". Returns `out`. */
const char *map_note_usual_axis(const map *grid, const pnd_options *options, char out[MAP_NOTE_SIZE]);
