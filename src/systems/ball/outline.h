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
