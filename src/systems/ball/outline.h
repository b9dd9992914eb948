/* Whether a closed outline is a simple polygon. */
#pragma once

#include "base/error.h"
#include "numeric/plane.h"

typedef struct {
    bool simple;
    bool clockwise; /* if it is simple */
    int walls[2];   /* if not, two that meet; wall i starts at vertex i */
} outline_verdict;

/* The test is exact. There must be three vertices or more, and no two in a row the same. */
pnd_status outline_examine(const planar *vertices, int count, outline_verdict *verdict, pnd_error *error);

/* Whether the segments ab and cd pass through each other, rather than touch. */
static inline bool segments_cross(planar a, planar b, planar c, planar d) {
    return planar_side(a, b, c) * planar_side(a, b, d) < 0 && planar_side(c, d, a) * planar_side(c, d, b) < 0;
}
