#include "analysis/chaos/horizon.h"
#include "api/call.h"
#include "draw/trace.h"

#include <math.h>

#define KEPT_POINTS 8192

/* The bound, and the measured error. */
typedef struct {
    api_call *call;
    trace curves[2];
    trace_point last[2];
    bool failed;
} error_history;

static pnd_status make_law(void *context, const pnd_scene *scene, law **made, pnd_error *error) {
    return call_make_law(((error_history *)context)->call, scene, made, error);
}

static void remember(void *context, bool measured, double t, double error) {
    error_history *past = context;
    past->last[measured] = (trace_point){t, error};
    past->failed |= error > 0 && !trace_add(&past->curves[measured], t, error);
}

static void add_curve(pnd_result *result, const char *name, const trace *curve, trace_point last) {
    int count = curve->count + (curve->count > 0 && last.x > trace_at(curve, curve->count - 1).x);
    double *rows = result_add_matrix(result, name, NULL, (size_t)count, 2);
    for (int i = 0; rows && i < count; i++) {
        trace_point at = i < curve->count ? trace_at(curve, i) : last;
        rows[2 * i] = at.x;
        rows[2 * i + 1] = at.y;
    }
}

static void add_method(pnd_result *result, const pnd_scene *scene) {
    const char *method = KEY_SOLVER_METHOD->choices[scene_int(scene, KEY_SOLVER_METHOD)];
    if (!scene_uses(scene, KEY_SOLVER_METHOD))
        result_add_text(result, "method", "exact flights between impacts");
    else if (method_is_adaptive(scene_int(scene, KEY_SOLVER_METHOD)))
        result_add_text(result, "method", "%s at a tolerance of %g", method,
                        solver_of(scene, &(model_options){0}).tolerance);
    else
        result_add_text(result, "method", "%s at a step of %g s", method, scene_number(scene, KEY_SOLVER_STEP));
}

static void describe(api_call *call, const horizon_reading *reading, const error_history *past) {
    pnd_result *result = call->result;
    result_add_number(result, "horizon", reading->time);
    result_add_boolean(result, "reached", reading->passed);
    result_add_number(result, "error", reading->error);
    result_add_number(result, "limit", reading->limit);
    result_add_text(result, "unit", "%s", reading->unit);
    result_set_extras(result, true);
    add_method(result, call->scene);
    add_curve(result, "bound", &past->curves[0], past->last[0]);
    add_curve(result, "measured", &past->curves[1], past->last[1]);
    const char *method = pnd_result_text(result, "method");
    const char *subject = !scene_uses(call->scene, KEY_SOLVER_METHOD) ? "the ball's position"
                          : !system_of(call->scene)->find_rest        ? "every angle"
                                                                      : "every coordinate";
    if (method && reading->passed)
        result_add_text(result, "verdict",
                        "With %s, %s is right to %.3g %s until then.\n"
                        "After that the motion is plausible, but no longer a prediction.",
                        method, subject, reading->limit, reading->unit);
    else if (method && reading->error == 0)
        result_add_text(result, "verdict", "With %s, %s is right to rounding throughout.", method, subject);
    else if (method)
        result_add_text(result, "verdict", "With %s, %s is right to %.2g %s throughout.", method, subject,
                        reading->error, reading->unit);
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    trace curve = {.capacity = KEPT_POINTS, .ordered = true};
    error_history past = {.call = call, .curves = {curve, curve}};
    horizon_request request = {
        .time = 1000, .make_law = make_law, .trace = remember, .context = &past, .watcher = &call->watcher};
    TRY(option_seconds(options, "time", &request.time, error));
    horizon_reading reading;
    pnd_status status = horizon_find(call->scene, &request, &reading, error);
    if (status == PND_OK && past.failed)
        status = FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        describe(call, &reading, &past);
    trace_free(&past.curves[0]);
    trace_free(&past.curves[1]);
    return status;
}

pnd_status pnd_horizon(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"horizon", "time", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
