/* Perspective: from a place in space to the plane that the stage shows. y is up, and z points at the viewer. */
#pragma once

#include "numeric/plane.h"

typedef struct {
    double x, y, z;
} spatial;

/* All zero looks straight at the x-y plane, from infinitely far. */
typedef struct {
    double distance;         /* m, from the target. Lengths there keep their size */
    spatial target;          /* m, which is shown at (0, 0) */
    spatial right, up, back; /* unit vectors; `back` points at the eye */
    bool shadows;            /* each place is taken to lie on the floor, as under a light from above */
    double floor;            /* m, its height */
} viewpoint;

/* From the +z side at azimuth 0 and the +x side at π/2; from above at elevation π/2. */
viewpoint camera_aim(spatial target, double distance, double azimuth, double elevation);

/* m toward the eye, from the target. */
double camera_nearness(const viewpoint *from, spatial at);
/* How much larger a thing looks there than at the target. It stays finite at and behind the eye. */
double camera_magnification(const viewpoint *from, spatial at);
planar camera_project(const viewpoint *from, spatial at);
/* The place that is shown at `seen` and is as near as `like`. */
spatial camera_unproject(const viewpoint *from, planar seen, spatial like);

static inline spatial spatial_minus(spatial a, spatial b) {
    return (spatial){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline spatial spatial_moved(spatial from, double times, spatial along) {
    return (spatial){from.x + times * along.x, from.y + times * along.y, from.z + times * along.z};
}

static inline spatial spatial_between(spatial from, spatial to, double share) {
    return spatial_moved(from, share, spatial_minus(to, from));
}

static inline double spatial_dot(spatial a, spatial b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline spatial spatial_cross(spatial a, spatial b) {
    return (spatial){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double spatial_distance(spatial a, spatial b) {
    return sqrt(spatial_dot(spatial_minus(a, b), spatial_minus(a, b)));
}

static inline spatial spatial_at(const double *xyz, int index) {
    return (spatial){xyz[3 * index], xyz[3 * index + 1], xyz[3 * index + 2]};
}
