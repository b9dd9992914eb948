/* Tells when a set of files has been saved, and the save looks complete. Editors write in place, rename a new file over
 * the old or truncate first, so it is the folders that are watched. Some file systems send no events, so the files'
 * sizes and times are compared too. */
#pragma once

#include "base/text.h"

#include <stdint.h>

#define WATCH_MAX_FILES 64

typedef struct {
    int events; /* inotify, or -1 where the system has no more to give */
    int timer;  /* readable when it is time to look again */
    text paths; /* each with a NUL; the first is the main file */
    int count;
    struct {
        int folder;   /* inotify's number for it */
        uint64_t key; /* of the name in that folder */
    } entries[2 * WATCH_MAX_FILES];
    uint64_t stamps[WATCH_MAX_FILES];
    double changed; /* s, when the last change not yet reported was seen; NaN if none */
    bool writing;   /* a file was changed and is still open */
} watch;

/* Whatever the result, call watch_close. */
pnd_status watch_open(watch *self, const char *path, pnd_error *error);
void watch_close(watch *self);

/* Also watches `name`, which is relative to the main file. */
void watch_add(watch *self, const char *name);
/* Whether it is time to read the files again. True once for each save, or burst of saves. */
bool watch_saved(watch *self);
