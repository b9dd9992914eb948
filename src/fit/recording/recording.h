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
    int links;           /* in the scene */
    bool driven;         /* which makes motions possible that would otherwise be questioned */
    const char *columns; /* as --columns takes it, or NULL */
    zero_mode zero;
    double hanging; /* rad, what a hanging link reads under ZERO_GIVEN */
    y_direction y;
    bool has_pivot;
    double pivot[2]; /* in the file's own numbers */
    double from, to; /* s on the file's clock; rows outside are left out */
} recording_options;

recording_options recording_defaults(int links);

/* What was measured of one link. */
typedef struct {
    int link;       /* from 0 */
    bool is_rate;   /* rad/s; otherwise the link's angle in rad, unwrapped, with 0 hanging */
    double *values; /* one a row; NaN for a lost frame */
} channel;

typedef struct {
    size_t rows;
    double *times;                   /* s, rising from 0 */
    double origin;                   /* s, the file's time in the first row */
    channel channels[MAX_FIT_LINKS]; /* by link */
    int channel_count;
    double pivot_doubt; /* one standard error of a fitted pivot's distance from link 1's arc, as a share of it; or 0 */
    bool unsure_zero;   /* each channel may be off by a constant */
    text account;       /* how the file was read, a fact a line */
} recording;

/* Free the recording whatever the result. `contents` is decoded text, and is changed. */
pnd_status recording_read(const char *path, const recording_options *options, recording *data, pnd_error *error);
pnd_status recording_parse(char *contents, const char *name, const recording_options *options, recording *data,
                           pnd_error *error);
void recording_free(recording *data);
