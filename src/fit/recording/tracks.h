/* From tracked points to the angles of links. */
#pragma once

#include "base/error.h"

typedef struct {
    double *x, *y; /* a value a row; NaN where the frame was lost */
    int column;    /* of x */
} marker_path;

typedef struct {
    double x, y, radius;
    double scatter;      /* RMS distance of the points from the circle */
    double radius_error; /* one standard deviation; infinite if the points fix no circle */
} circle;

/* The circle nearest to a track's points. */
circle marker_circle(const marker_path *of, size_t rows);

/* Turns into lost frames the points at (mark, mark), if most lie elsewhere and none of those near. Returns how many. */
size_t marker_drop_marks(const marker_path *of, size_t rows, double mark);

/* Turns into lost frames the few points that lie so far off the track's circle that they bend it. Returns how many. */
size_t marker_drop_slips(const marker_path *of, size_t rows);

/* One standard deviation of the radius of a track's circle, from the rounding of its points alone; or 0. */
double marker_rounding_error(const marker_path *of, size_t rows, const circle *found);

/* The mean distance between two tracks and its standard deviation; NaN if they are never seen together. With NULL for
 * `from`, the distance is from the point (x, y) of `centre`. */
void marker_distance(const marker_path *from, const circle *centre, const marker_path *to, size_t rows, double *mean,
                     double *deviation);

/* A track's mean position, with its RMS distance from there as the radius. */
circle marker_extent(const marker_path *of, size_t rows);
