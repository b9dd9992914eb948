/* Reading a user's text file. */
#pragma once

#include "base/text.h"

/* Reads a whole file into `contents` (start it from {0}, and free it whatever the result), through text_decode.
 * One of more than `limit` bytes is refused with PND_TOO_LARGE. */
pnd_status file_read_text(const char *path, size_t limit, text *contents, pnd_error *error);

/* Sees each block of bytes as it arrives, and may refuse the file before it is all in memory. */
typedef struct {
    pnd_status (*see)(void *context, const char *block, size_t size, pnd_error *error);
    void *context;
} file_check;

pnd_status file_read_checked(const char *path, size_t limit, const file_check *check, text *contents, pnd_error *error);
