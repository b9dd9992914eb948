/* What every public call that computes has in common: its own scene, progress, an outside law and a result. */
#pragma once

#include "api/result.h"
#include "base/watcher.h"
#include "control/outside.h"

/* It must stay in place, since the watcher points to it. */
typedef struct {
    pnd_scene *scene;  /* checked; control.law is script under a controller function */
    pnd_options hooks; /* the options' functions alone, which may outlive the options */
    law *outside;      /* after call_open_law */
    pnd_result *result, *notes;
    watcher watcher;

    double began, looked, reported; /* s on the clock */
    int skips;                      /* reports until the clock is read again */
    bool cancelled;
} api_call;

typedef struct {
    const char *name;
    const char *options; /* as options_allow takes them */
    /* Reads the options and fills in the result. `error` is never NULL. */
    pnd_status (*work)(api_call *call, const pnd_options *options, void *context, pnd_error *error);
} call_kind;

/* The whole of a call that gives a result. */
pnd_status call_run(const call_kind *kind, void *context, const pnd_scene *scene, const pnd_options *options,
                    pnd_result **result, pnd_error *error);

/* Or its parts, for one that lasts. End it whatever the status. */
pnd_status call_begin(api_call *call, const call_kind *kind, void *context, const pnd_scene *scene,
                      const pnd_options *options, pnd_error *error);
void call_end(api_call *call);

pnd_status call_open_law(api_call *call, pnd_error *error);
/* For work that needs several laws. The context is the call. */
pnd_status call_make_law(void *context, const pnd_scene *scene, law **made, pnd_error *error);

/* Seconds of wall time since the call began. */
double call_age(const api_call *call);

#define CALL_NOTE(call, ...) result_add_text((call)->notes, NULL, __VA_ARGS__)

/* Adds a record with the axis's "key", "unit", "low" and "high". */
void call_add_axis(api_call *call, const char *name, key_ref key, double low, double high);
