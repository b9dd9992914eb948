/* What the fit's panel asks of its worker. A request is a record of texts, as they were typed:
 *
 *   name     the file's
 *   scene    a link, or "" for a plain pendulum with as many links as the file measures
 *   options  by name, those of pnd_fit that say how to read the file
 *   values, errors  by key, what the user measured and its standard error
 *   free     a list of the keys to fit */
#pragma once

#include "api/result.h"
#include "scene/scene.h"

typedef struct {
    const pnd_result *request;
    pnd_scene *scene; /* with the lengths that the file measures */
    pnd_options *options;
    pnd_result *reading; /* as fit_describe_reading gives it; without a "problem", it also has "keys" */
} fit_job;

/* Close the job whatever the status. */
pnd_status fit_job_open(fit_job *job, const pnd_result *request, const char *bytes, size_t size, pnd_error *error);
void fit_job_close(fit_job *job);
