#include "api/call.h"

#include "scene/schema.h"

#include <math.h>
#include <time.h>

#define REPORT_INTERVAL 0.01 /* s; a progress function may be an interpreter's, and slow */
#define QUICK 1e-4           /* s between looks at the clock, below which most reports are skipped unseen */
#define SKIPS 15

static double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double call_age(const api_call *call) {
    return clock_now() - call->began;
}

static bool report(void *context, double fraction) {
    api_call *call = context;
    if (!call->hooks.progress || call->cancelled || call->skips-- > 0)
        return !call->cancelled;
    double now = clock_now();
    call->skips = now - call->looked < QUICK ? SKIPS : 0;
    call->looked = now;
    if (now - call->reported >= REPORT_INTERVAL) {
        call->reported = now;
        call->cancelled = !call->hooks.progress(call->hooks.progress_user, fmin(fmax(fraction, 0), 1));
    }
    return !call->cancelled;
}

pnd_status call_begin(api_call *call, const call_kind *kind, void *context, const pnd_scene *scene,
                      const pnd_options *options, pnd_error *error) {
    *call = (api_call){.watcher = {report, call}, .began = clock_now(), .looked = -INFINITY, .reported = -INFINITY};
    if (!scene)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_%s needs a scene", kind->name);
    TRY(options_allow(options, kind->name, kind->options, error));
    if (options) {
        call->hooks = *options;
        call->hooks.entries = NULL;
        call->hooks.count = 0;
    }
    call->scene = scene_clone(scene);
    call->result = result_create();
    if (!call->scene || !call->result)
        return FAIL_NO_MEMORY(error);
    if (call->hooks.controller && !scene_uses(scene, KEY_CONTROL_LAW))
        return FAIL(error, PND_UNSUPPORTED, "a %s takes no controller", scene_schema_of(scene)->name);
    if (call->hooks.controller)
        TRY(pnd_scene_set(call->scene, "control.law", "script", error));
    TRY(scene_check(call->scene, error));
    result_set_extras(call->result, true);
    call->notes = result_add_list(call->result, "notes");
    result_set_extras(call->result, false);
    pnd_error unread = {0}, warning;
    if (scene_left_out(call->scene, &warning))
        CALL_NOTE(call, "%s", warning.text);
    TRY(watcher_report(&call->watcher, 0, error));
    TRY(kind->work(call, options, context, error ? error : &unread));
    if (call->cancelled)
        return FAIL(error, PND_CANCELLED, "interrupted");
    return result_failed(call->result) ? FAIL_NO_MEMORY(error) : PND_OK;
}

void call_end(api_call *call) {
    outside_law_close(call->outside);
    pnd_result_free(call->result);
    pnd_scene_free(call->scene);
}

pnd_status call_run(const call_kind *kind, void *context, const pnd_scene *scene, const pnd_options *options,
                    pnd_result **result, pnd_error *error) {
    if (!result)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_%s needs a place for the result", kind->name);
    api_call call;
    pnd_status status = call_begin(&call, kind, context, scene, options, error);
    *result = status == PND_OK ? call.result : NULL;
    if (status == PND_OK)
        call.result = NULL;
    call_end(&call);
    return status;
}

pnd_status call_make_law(void *context, const pnd_scene *scene, law **made, pnd_error *error) {
    const api_call *call = context;
    return outside_law_open(&call->hooks, scene, made, error);
}

pnd_status call_open_law(api_call *call, pnd_error *error) {
    return call_make_law(call, call->scene, &call->outside, error);
}

void call_add_axis(api_call *call, const char *name, key_ref key, double low, double high) {
    pnd_result *axis = result_add_record(call->result, name);
    result_add_text(axis, "key", "%s", key_name(key, (char[KEY_NAME_SIZE]){0}));
    result_add_text(axis, "unit", "%s", key.id->unit);
    result_add_number(axis, "low", low);
    result_add_number(axis, "high", high);
}
