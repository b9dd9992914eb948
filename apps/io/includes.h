/* A C file and the files that it includes in quotes. */
#pragma once

#include "base/error.h"

typedef void source_visitor(void *context, const char *path, const char *contents);

/* Visits the file, and then what it includes, depth first. Only a failure to read `path` itself is reported: whether an
 * included file matters, or is missing, is for the compiler to say. `limit` is in bytes, for each file. */
pnd_status includes_visit(const char *path, size_t limit, source_visitor *visit, void *context, pnd_error *error);
