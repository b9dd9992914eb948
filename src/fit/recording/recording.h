/* A measured motion, read from the file that the lab software saved. */
#pragma once

#include "fit/recording/columns.h"

#define MAX_RECORDING_BYTES ((size_t)2000 << 20)

typedef enum {
    ZERO_UNSAID, /* hanging; a file that shows otherwise is questioned */
    ZERO_GIVEN,
    ZERO_AUTO /* taken from the middle of the swings, for the fit to refine */
} zero_mode;

typedef enum { Y_UNSAID, Y_UP, Y_DOWN } y_direction;

/* Start from recording_defaults. */
typedef struct {
    const pnd_scene *scene; /* what is recorded; it has passed fit_check_scene */
    const char *columns;    /* what each holds, as in t,angle1:deg, or NULL */
    const char *verbatim;   /* as in a column_request */
    zero_mode zero;
    double hanging; /* rad, what a hanging link reads under ZERO_GIVEN */
    y_direction y;
    bool has_pivot;
    double pivot[2]; /* in the file's own numbers */
    double rate;     /* Hz, of rows that have no times; or 0 */
    int run;         /* which of the file's runs, from 1; or 0 */
    double from, to; /* s on the file's clock; rows outside are left out */
} recording_options;

recording_options recording_defaults(const pnd_scene *scene);

#define NO_VARIABLE (-1)

/* What was measured of one state variable, or of where a body is, in SI units. */
typedef struct {
    int variable; /* or NO_VARIABLE for a body */
    char name[COLUMN_NAME_SIZE];
    const char *unit;
    bool is_rate;
    bool periodic;    /* an angle: unwrapped, with 0 hanging */
    double *values;   /* one a row; NaN for a lost frame */
    bool unsure_unit; /* the file gives none, so radians are assumed and it may be in degrees */
    /* Of an angle from tracked points: how far its point is from its joint, and how far that may be off. Else 0. */
    double radius, radius_error;
    const char *radius_unit; /* "m", "px", or "" if the file gives none */
    int column;              /* of the model's */
} channel;

/* Whether a channel's `radius` is in metres, by its `radius_unit` or else by its size. */
bool length_is_in_metres(double length, const char *unit);

/* `variable` is as a COLUMN_VARIABLE's `part`. It takes over `values`. */
channel channel_of(const system_model *model, int variable, double *values);

/* What a column of the file was taken for. */
typedef struct {
    char heading[LABEL_SIZE];    /* "" if it has none */
    char cells[64];              /* its first few */
    char name[COLUMN_NAME_SIZE]; /* as `columns` has it, such as "t" or "-angle2"; "" if it is not used */
    char unit[24];               /* "" if the file gives none */
} column_use;

/* The shape of a file. A reading that is refused still gives as much of it as was found. */
typedef struct {
    column_use *columns;
    int column_count;
    text runs; /* a name a line, if there are several */
} recording_layout;

typedef struct {
    recording_layout layout;
    size_t rows;
    double *times; /* s, rising from 0 */
    double origin; /* s, the file's time in the first row */
    channel channels[MAX_CHANNELS];
    int channel_count;
    double *input;      /* the u that acts from each row on, never NaN; or NULL */
    double pivot_doubt; /* one standard error of a fitted pivot's distance from link 1's arc, as a share of it; or 0 */
    bool unsure_zero;   /* each channel may be off by a constant */
    double sideways_length; /* m: the link's length with which an x alone was turned into its angle; or 0 */
    char verbatim_unit[24]; /* that the channel's points to, under that option */
    text account;           /* how the file was read, a fact a line */
} recording;

/* Free the recording whatever the result. `contents` is decoded text, and is changed. */
pnd_status recording_read(const char *path, const recording_options *options, recording *data, pnd_error *error);
pnd_status recording_parse(char *contents, const char *name, const recording_options *options, recording *data,
                           pnd_error *error);
/* Angles that came from x alone depend on the link's length. This makes them anew for a fitted scene's. */
pnd_status recording_follow_length(recording *data, const pnd_scene *scene, bool *changed, pnd_error *error);
void recording_free(recording *data);
