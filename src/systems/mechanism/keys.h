/* The keys of a mechanism. */
#pragma once

#include "scene/schema.h"

extern const key_info KEY_MECHANISM_COORDINATES[], KEY_MECHANISM_ANGLES[], KEY_MECHANISM_KINETIC[],
    KEY_MECHANISM_POTENTIAL[], KEY_MECHANISM_DISSIPATION[], KEY_DRAW_RODS[], KEY_DRAW_SPRINGS[], KEY_DRAW_WHEELS[],
    KEY_DRAW_TRAILS[];

/* Patterns. */
extern const key_info KEY_PARAM[], KEY_LET[], KEY_START[], KEY_RATE[], KEY_GOAL[], KEY_FORCE[], KEY_FRICTION[],
    KEY_BODY_MASS[], KEY_BODY_X[], KEY_BODY_Y[], KEY_BODY_Z[];

extern const scene_schema mechanism_schema;
