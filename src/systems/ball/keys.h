/* The keys of a ball in a room. */
#pragma once

#include "scene/schema.h"

extern const scene_schema ball_schema;

extern const key_info KEY_ROOM_VERTICES[1], KEY_ROOM_FILE[1], KEY_BALL_RADIUS[1], KEY_BALL_X[1], KEY_BALL_Y[1],
    KEY_BALL_VX[1], KEY_BALL_VY[1], KEY_BALL_RESTITUTION[1];

/* The room as x, y pairs, from room.vertices or room.file. */
static inline const double *scene_vertices(const pnd_scene *scene, int *count) {
    return scene_points(scene, KEY_ROOM_VERTICES, count);
}

static inline pnd_status scene_set_vertices(pnd_scene *scene, const double *xy, int count, pnd_error *error) {
    return scene_set_points(scene, KEY_ROOM_VERTICES, xy, count, error);
}
