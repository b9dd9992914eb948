/* Scenes and options from a line of words, through the public headers alone. */
#pragma once

#include "support/check.h"

#include <pendula/pendula.h>

typedef pnd_status result_call(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                               pnd_error *error);
typedef pnd_status rows_call(const pnd_scene *scene, const pnd_options *options, pnd_rows **rows, pnd_error *error);

typedef struct {
    pnd_scene *scene;
    pnd_options *options;
} request;

/* From a command's arguments: "double chain.mass=2 --time=5 --draft". */
request request_from(const char *words);
void request_free(request *asked);

/* These make a call that must succeed, and free the request. */
pnd_result *result_of(result_call *call, request asked);
pnd_rows *rows_of(rows_call *call, request asked);

/* All that is left, to be freed, read in blocks of an awkward length. `count` is of numbers. */
double *read_all(pnd_rows *rows, size_t *count);

const char *text_at(const pnd_result *result, const char *list, int index);
