/* Making one of the library's calls, and putting what it finds on the screen or in a file. */
#pragma once

#include "api/result.h"
#include "cli/cli.h"
#include "figures/figure.h"
#include "io/output.h"
#include "io/progress.h"

#define FINDINGS_SIZE_OPTION \
    { "--size", "WxH", "of a plot, in pixels (1600x1000)" }

/* A call that gives a result. With --json the result is printed as it is. A picture's report goes to standard output.
 */
typedef struct {
    const char *label; /* of the progress bar */
    pnd_status (*find)(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error);
    void (*report)(const cli_call *call, const pnd_result *result, text *out); /* NULL to write its "rows" as a table */
    pnd_status (*draw)(figure *sheet, const pnd_result *result, pnd_error *error); /* may be NULL */
    const char *name; /* in a picture's title, if not the scene's */
    int height;       /* of a picture, if not the usual */
    /* Has the result first, and may be NULL. */
    pnd_status (*keep)(void *context, const pnd_result *result, pnd_error *error);
    void *context;
    void (*conclude)(const cli_call *call, const pnd_result *result); /* has it last, and may be NULL */
} finding;

/* Whether a table gives way to JSON: by --json, or by the ending of --output. */
bool findings_as_json(const cli_call *call);

pnd_status findings_present(const cli_call *call, const finding *what, pnd_error *error);

/* A call that gives rows, which become a table or a plot of --plot's columns. */
typedef pnd_status rows_source(const pnd_scene *scene, const pnd_options *options, pnd_rows **rows, pnd_error *error);
pnd_status findings_stream(const cli_call *call, const char *label, rows_source *source, pnd_error *error);
