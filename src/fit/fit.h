/* Fitting a scene's keys to a recording, by multiple shooting. docs/fitting.md describes the method. */
#pragma once

#include "base/watcher.h"
#include "fit/recording/recording.h"
#include "scene/scene.h"

#define MAX_FREE 24

typedef struct {
    key_ref at[MAX_FREE];
    int count;
} free_keys;

/* Adds the keys in a list such as "chain.mass.2,chain.damping". A key of every part becomes one key a part. */
pnd_status free_keys_add(free_keys *keys, const char *list, const pnd_scene *scene, pnd_error *error);
/* Where a key is among them, or -1. */
int free_keys_find(const free_keys *keys, key_ref key);

/* Refuses a scene that no recording can be of: one with impacts or too large a state. */
pnd_status fit_check_scene(const pnd_scene *scene, pnd_error *error);

typedef struct {
    key_ref key;
    double guess, value;
    double error;  /* one standard deviation; infinite if other values give the very same motion */
    double spread; /* how far the value moves with the length of the windows, where noise does not explain it; or 0 */
    int group;     /* keys that the data cannot tell apart share a number from 1; 0 for a key that it determines */
    bool at_limit; /* the value is at an end of the key's range */
} fitted_key;

typedef struct {
    double *modelled;            /* a value a row, to compare with the measured one */
    double rms;                  /* of the difference */
    double scale;                /* the recording's values times this are the ones fitted: 1, or a degree in radians */
    double offset, offset_error; /* what the channel reads at zero; both 0 for a cart, whose zero is anywhere */
} fitted_channel;

typedef struct {
    fitted_key keys[MAX_FREE];
    int key_count, group_count;
    fitted_channel channels[MAX_CHANNELS];
    double rms; /* over the channels in the unit of the first coordinate, or of the first rate if there is none */
    const char *rms_unit;
    double window; /* s, the mean length of the windows that the result is over */
    size_t window_count;
    size_t *window_starts; /* the first row of each */
    pnd_scene *scene;      /* with the fitted values, starting where the recording does */
    double delay;          /* s into the recording where the scene starts instead, so that its drive is in phase */
    text notes;            /* what the fit adds to the account of how the recording was read */
    text warnings;         /* a sentence a line */
} fit_result;

/* The scene gives the first guesses. Free the result whatever the status. */
pnd_status fit_run(const pnd_scene *scene, const recording *data, const free_keys *keys, const watcher *progress,
                   fit_result *result, pnd_error *error);
void fit_result_free(fit_result *result);

/* Sets the keys of the start to the state in which the scene best follows the recording's first moments. */
pnd_status fit_start_state(pnd_scene *scene, const recording *data, pnd_error *error);
