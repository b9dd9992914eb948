/* The keys of a ball in a room. */
#pragma once

#include "scene/schema.h"

extern const scene_schema ball_schema;

extern const key_info KEY_ROOM_VERTICES[1], KEY_ROOM_PATH[1], KEY_ROOM_DISCS[1], KEY_ROOM_FILE[1], KEY_BALL_RADIUS[1],
    KEY_BALL_X[1], KEY_BALL_Y[1], KEY_BALL_VX[1], KEY_BALL_VY[1], KEY_BALL_RESTITUTION[1];

/* Adds the room's outline and its obstacles, but not its discs, from whichever key gives them. */
void scene_room(const pnd_scene *scene, outline_list *outlines);

/* Sets room.vertices if it is one polygon, and otherwise room.path. The discs stay. */
static inline pnd_status scene_set_room(pnd_scene *scene, const outline_list *outlines, pnd_error *error) {
    return scene_set_outlines(scene, KEY_ROOM_PATH, outlines, error);
}

/* The box round it. */
void scene_room_bounds(const pnd_scene *scene, planar *low, planar *high);

/* The room as x, y pairs, unless room.path is set. */
static inline const double *scene_vertices(const pnd_scene *scene, int *count) {
    return scene_points(scene, KEY_ROOM_VERTICES, count);
}

static inline pnd_status scene_set_vertices(pnd_scene *scene, const double *xy, int count, pnd_error *error) {
    return scene_set_points(scene, KEY_ROOM_VERTICES, xy, count, error);
}
