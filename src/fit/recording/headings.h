/* What a column's heading says: `Angle 1 (°)`, `t [ms]`, `VideoAnalysis: X 2 (m)`, `Gyroscope z (rad/s)`. */
#pragma once

#include <stdbool.h>

typedef enum {
    COLUMN_NONE,
    COLUMN_TIME,
    COLUMN_ANGLE,
    COLUMN_JOINT, /* an angle from the link before, as an encoder reads it */
    COLUMN_RATE,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_INPUT,   /* u */
    COLUMN_VARIABLE /* a state variable that is no angle or angle's rate; `part` is its index */
} column_role;

#define NO_PART (-1)
#define HEADING_NAME_SIZE 128

typedef struct {
    column_role role;
    char name[HEADING_NAME_SIZE]; /* without the unit, in lower case, and without spaces or punctuation */
    int part;                     /* which angle or tracked point, from 1; 0 is the pivot; or NO_PART */
    char axis;                    /* of a gyroscope: 'x', 'y' or 'z'; else 0 */
    bool symbol;                  /* the name is a symbol such as θ, not the word "angle" */
    char unit[24];                /* "" if none is given */
    column_role unit_for; /* the role that the unit suits (ROLE_X for any length), or ROLE_NONE if it is unknown */
    double scale;         /* from the unit to SI; 1 without one */
} column_meaning;

column_meaning heading_read(const char *written);
bool meaning_is_named(const column_meaning *of, const char *name);
/* Whether its unit is this one, however it is punctuated. */
bool meaning_has_unit(const column_meaning *of, const char *unit);
/* Whether a cell is a unit and nothing else, in brackets or not. */
bool heading_is_unit(const char *cell);
/* Whether the unit, if there is one, is of the kind that the role needs. */
bool meaning_has_fitting_unit(const column_meaning *of);
