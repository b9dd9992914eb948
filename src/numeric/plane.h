/* Points and vectors in the plane, with exact tests of how they lie. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y;
} planar;

static inline planar planar_minus(planar a, planar b) {
    return (planar){a.x - b.x, a.y - b.y};
}

static inline planar planar_times(planar a, double factor) {
    return (planar){a.x * factor, a.y * factor};
}

/* a + amount·direction */
static inline planar planar_moved(planar a, double amount, planar direction) {
    return (planar){a.x + amount * direction.x, a.y + amount * direction.y};
}

static inline double planar_dot(planar a, planar b) {
    return a.x * b.x + a.y * b.y;
}

static inline double planar_cross(planar a, planar b) {
    return a.x * b.y - a.y * b.x;
}

static inline double planar_length(planar a) {
    return sqrt(planar_dot(a, a));
}

/* `a` must not be zero. */
static inline planar planar_unit(planar a) {
    double length = planar_length(a);
    return (planar){a.x / length, a.y / length};
}

/* Quarter turns, anticlockwise and clockwise. */
static inline planar planar_left(planar a) {
    return (planar){-a.y, a.x};
}

static inline planar planar_right(planar a) {
    return (planar){a.y, -a.x};
}

static inline bool planar_equal(planar a, planar b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool planar_is_zero(planar a) {
    return a.x == 0 && a.y == 0;
}

/* What rounding leaves out of a + b. */
static inline double sum_error(double a, double b) {
    double total = a + b, b_part = total - a;
    return (a - (total - b_part)) + (b - b_part);
}

/* +1 if p lies to the left of the line from a to b, -1 if to the right, and 0 only if it is exactly on it. */
int planar_side(planar a, planar b, planar p);

/* Whether the segments ab and cd have any point in common, their ends included. */
bool planar_segments_meet(planar a, planar b, planar c, planar d);

/* Whether the segment bc runs back along the segment ab. */
bool planar_doubles_back(planar a, planar b, planar c);
