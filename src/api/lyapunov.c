#include "analysis/chaos/lyapunov.h"
#include "api/call.h"

#include <math.h>

#define CLEARLY 3 /* standard errors from zero */

static void add_verdict(pnd_result *result, const lyapunov_spectrum *spectrum) {
    double largest = spectrum->exponents[0], margin = CLEARLY * spectrum->uncertainty[0];
    const char *more =
        isinf(spectrum->exponents[spectrum->count - 1])
            ? "\n-inf marks a direction in which a wall, or a joint that sticks, wipes out every difference."
            : "";
    if (largest > margin)
        result_add_text(result, "verdict", "Nearby starts part: a small difference doubles every %.3g s.%s",
                        log(2) / largest, more);
    else if (largest == -INFINITY)
        result_add_text(result, "verdict", "It comes to rest. The exponents do not say whether that place is stable.%s",
                        more);
    else if (largest < -margin)
        result_add_text(result, "verdict", "Stable: nearby starts come together.%s", more);
    else
        result_add_text(result, "verdict",
                        "No chaos shows in this time: the largest exponent cannot be told from zero.%s", more);
}

static void describe(api_call *call, const lyapunov_spectrum *spectrum, double time) {
    pnd_result *result = call->result;
    size_t count = (size_t)spectrum->count;
    result_add_vector(result, "exponents", spectrum->exponents, count);
    result_add_vector(result, "uncertainty", spectrum->uncertainty, count);
    result_add_number(result, "time", time);
    result_set_extras(result, true);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += spectrum->exponents[i];
    if (spectrum->count == spectrum->size)
        result_add_number(result, "sum", sum);
    result_add_matrix(result, "history", spectrum->history, LYAPUNOV_BLOCKS, count);
    add_verdict(result, spectrum);
    if (isfinite(spectrum->tipped_at))
        CALL_NOTE(call,
                  "the start is an unstable equilibrium, and only rounding had tipped it over by t = %.3g s. These are "
                  "the exponents of that fall, and not of the start; move it a little to choose the motion yourself",
                  spectrum->tipped_at);
    if (scene_uses(call->scene, KEY_SOLVER_METHOD) && !method_is_adaptive(scene_int(call->scene, KEY_SOLVER_METHOD)))
        CALL_NOTE(call,
                  "these are the exponents of solver.method at its step, which may differ from the true motion's");
    if (law_has(call->scene, LAW_ACTS))
        CALL_NOTE(call,
                  "these are the exponents of the closed loop from t = %.3g s; control.law=none gives the rig's own",
                  spectrum->began);
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    double time = 1000, skip = 0;
    int count = 0;
    TRY(option_seconds(options, "time", &time, error));
    TRY(option_seconds(options, "skip", &skip, error));
    TRY(option_integer(options, "count", 1, MAX_STATE_ITEMS, &count, error));
    TRY(call_open_law(call, error));
    lyapunov_spectrum spectrum = {0};
    pnd_status status = lyapunov_find(call->scene, call->outside, skip, time, count, &call->watcher, &spectrum, error);
    if (status == PND_OK)
        describe(call, &spectrum, time);
    lyapunov_free(&spectrum);
    return status;
}

pnd_status pnd_lyapunov(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"lyapunov", "time skip count", work};
    return call_run(&kind, NULL, scene, options, result, error);
}
