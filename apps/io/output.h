/* An output file that appears whole or not at all: it is written under a temporary name and renamed. */
#pragma once

#include "io/process.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path;         /* as the user gave it */
    char *target;             /* with links followed */
    char *temporary;          /* NULL for standard output, a pipe or a device, which are written directly */
    bool nameless;            /* `temporary` is only a path to the open descriptor */
    process_cleanup *cleanup; /* removes a temporary that has a name */
} output;

/* Whether the path, which may be NULL, means standard output. */
bool output_is_standard(const char *path);

/* An unwritable path fails here, before any long work. */
pnd_status output_open(output *out, const char *path, pnd_error *error);
/* Fails if any write so far has failed. A closed pipe gives PND_CANCELLED with no text. */
pnd_status output_check(output *out, pnd_error *error);
/* Puts the file in place if `status` is PND_OK and no signal has come, and otherwise removes it. Returns the final
 * status. */
pnd_status output_close(output *out, pnd_status status, pnd_error *error);

/* All three at once. */
pnd_status output_save(const char *path, const void *bytes, size_t size, pnd_error *error);
