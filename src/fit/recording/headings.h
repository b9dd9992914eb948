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
    COLUMN_VARIABLE /* a state variable that is no angle or angle's rate; `part` is its index. Or a body's x, y or z,
                       with the state's size added to its column */
} column_role;

#define NO_PART (-1)
#define HEADING_NAME_SIZE 128

typedef struct {
    column_role role;
    char name[HEADING_NAME_SIZE]; /* without the unit, in lower case, and without spaces or punctuation */
    int part;                     /* which angle or tracked point, from 1; 0 is the pivot; or NO_PART */
    int port;                     /* a number that only puts it in order, such as a sensor's port; or 0 */
    bool polar;                   /* Tracker's θr: the direction of a point from the origin, from the x axis */
    char axis;                    /* of a gyroscope: 'x', 'y' or 'z'; else 0 */
    bool symbol;                  /* the name is a symbol such as θ, not the word "angle" */
    char unit[24];                /* "" if none is given */
    column_role unit_for; /* the role that the unit suits (ROLE_X for any length), or ROLE_NONE if it is unknown */
    double scale;         /* from the unit to SI; 1 without one */
} column_meaning;

column_meaning heading_read(const char *written);
/* For a file whose headings say nothing to heading_read: takes any that has a known word among others, as `x_m1` and
 * `Pendulum angle` do. Its `name` is then the other words. */
column_meaning heading_guess(const char *written);
/* Copies the part of a heading that may name a run, as in `Time (s) Run #2` and `Latest: Time (s)`, or else "". Returns
 * whether it certainly does. */
bool heading_run(const char *written, char run[HEADING_NAME_SIZE]);
bool meaning_is_among(const column_meaning *of, const char *names_listed); /* each between spaces */
bool meaning_is_acceleration(const column_meaning *of);
bool meaning_is_named(const column_meaning *of, const char *name);
/* Whether its unit is this one, however it is punctuated. */
bool meaning_has_unit(const column_meaning *of, const char *unit);
/* Whether a cell is a unit and nothing else, in brackets or not. */
bool heading_is_unit(const char *cell);
/* Whether the unit, if there is one, is of the kind that the role needs. */
bool meaning_has_fitting_unit(const column_meaning *of);
