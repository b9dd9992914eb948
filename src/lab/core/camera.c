#include "lab/core/camera.h"

#include "numeric/elementary.h"

#define NEAREST 0.05 /* of the distance: anything nearer to the eye is drawn as if it were here */

viewpoint camera_aim(spatial target, double distance, double azimuth, double elevation) {
    double sine, cosine, rise, level;
    own_sincos(azimuth, &sine, &cosine);
    own_sincos(elevation, &rise, &level);
    return (viewpoint){.distance = distance,
                       .target = target,
                       .right = {cosine, 0, -sine},
                       .up = {-rise * sine, level, -rise * cosine},
                       .back = {level * sine, rise, level * cosine}};
}

static spatial from_target(const viewpoint *from, spatial at) {
    return spatial_minus((spatial){at.x, from->shadows ? from->floor : at.y, at.z}, from->target);
}

double camera_nearness(const viewpoint *from, spatial at) {
    return spatial_dot(from_target(from, at), from->back);
}

double camera_magnification(const viewpoint *from, spatial at) {
    return from->distance > 0 ? 1 / fmax(1 - camera_nearness(from, at) / from->distance, NEAREST) : 1;
}

planar camera_project(const viewpoint *from, spatial at) {
    if (from->distance == 0)
        return (planar){at.x, at.y};
    spatial offset = from_target(from, at);
    return planar_times((planar){spatial_dot(offset, from->right), spatial_dot(offset, from->up)},
                        camera_magnification(from, at));
}

spatial camera_unproject(const viewpoint *from, planar seen, spatial like) {
    if (from->distance == 0)
        return (spatial){seen.x, seen.y, like.z};
    planar shift = planar_times(planar_minus(seen, camera_project(from, like)), 1 / camera_magnification(from, like));
    return spatial_moved(spatial_moved(like, shift.x, from->right), shift.y, from->up);
}
