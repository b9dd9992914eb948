/* A result as JSON, for --json. */
#pragma once

#include "base/text.h"

/* Appends it without its extras. A number that is not finite is null, and options in sentences are shown as flags. */
void json_write(const pnd_result *result, text *out);
