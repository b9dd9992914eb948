/* The file that holds a map's tiles from when they are computed until the output is written. It keeps memory flat,
 * and lets a map resume. Each tile has a fixed place and its own checksum, so one that was cut short or damaged is
 * just a tile still to do. docs/maps.md gives the layout. */
#pragma once

#include "map/request.h"

#define CHECKPOINT_VERSION 1
#define CHECKPOINT_ENDING ".checkpoint"
#define CHECKPOINT_SPARE_ENDING ".old" /* after that, for one that has made way */

typedef struct {
    const map *grid;
    bool single; /* samples are kept as floats, which is enough for colours */
    uint64_t settings;
    char *path; /* NULL for a file with no name, which goes with the process */
    int file;
    bool inherited; /* it was there before, with the same settings */
} checkpoint;

/* Opens the checkpoint of the output `beside`, or a nameless one if that is NULL. One of other settings makes way for
 * an empty one, with a message. Close it whatever the result. */
pnd_status checkpoint_open(checkpoint *store, const map_request *request, const char *beside, pnd_error *error);
/* Removes the file, unless it is some other map's. */
void checkpoint_remove(const checkpoint *store);
void checkpoint_close(checkpoint *store);

/* Starts again with no tiles, and tells the user that the file was left by `whom`. */
pnd_status checkpoint_make_way(checkpoint *store, const char *whom, pnd_error *error);

/* These two may be called from many threads, for different tiles. Loading gives PND_BAD_FILE, with no message, for a
 * tile that is absent or damaged. */
pnd_status checkpoint_save(const checkpoint *store, uint32_t tile, const double *values, pnd_error *error);
pnd_status checkpoint_load(const checkpoint *store, uint32_t tile, double *values, pnd_error *error);

/* Whether `values` is what loading gave as `loaded`, but for the rounding that saving does. */
bool checkpoint_agrees(const checkpoint *store, const double *loaded, const double *values, size_t count);

/* Bytes, once it holds every tile. */
uint64_t checkpoint_full_size(const checkpoint *store);
