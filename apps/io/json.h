/* Writing one JSON object, for --json. */
#pragma once

#include "base/text.h"

/* Start from {0}. `name` is NULL for the outermost object and inside arrays. */
typedef struct {
    text out;
    bool needs_comma;
} json;

void json_open(json *to, const char *name, char bracket);   /* '{' or '[' */
void json_close(json *to, char bracket);                    /* '}' or ']' */
void json_number(json *to, const char *name, double value); /* null when not finite */
void json_numbers(json *to, const char *name, const double *values, int count);
void json_string(json *to, const char *name, const char *value);
void json_bool(json *to, const char *name, bool value);

/* A result without its extras. In its sentences, options are shown as flags. */
void json_result(json *to, const pnd_result *result);
