#include "integrate/smooth.h"
#include "integrate/step_size.h"

static const char *stiff_key(const system_model *model, double step) {
    const smooth_ops *ops = model->smooth;
    return ops->stiff_key ? ops->stiff_key(model, step) : NULL;
}

static const char *suspects(const system_model *model) {
    const char *own = model->smooth->suspects;
    return own ? own : "the start and the scene's values";
}

pnd_status failure_blew_up(const system_model *model, double t, pnd_error *error) {
    if (method_is_adaptive(model->solver.method))
        return FAIL(error, PND_BLEW_UP,
                    "the motion blew up at t = %.6g s: its rates or forces are too large to compute; check %s", t,
                    suspects(model));
    const char *method = KEY_SOLVER_METHOD->choices[model->solver.method];
    const char *stiff = stiff_key(model, model->solver.step);
    return FAIL(error, PND_BLEW_UP,
                "the motion blew up at t = %.6g s: solver.step = %g s is too long for %s %s%s; shorten it, or use "
                "solver.method=%s",
                t, model->solver.step, method, stiff ? "with this much " : "on this motion", stiff ? stiff : "",
                stiff ? "implicit" : "taylor");
}

pnd_status failure_stalled(const system_model *model, double t, double step, pnd_error *error) {
    const char *stiff = model->solver.method == METHOD_TAYLOR ? stiff_key(model, step) : NULL;
    if (stiff)
        return FAIL(error, PND_STALLED,
                    "the run stalled at t = %.6g s: %s makes the equations stiff, so that a simulated second needs "
                    "over %.0f million steps; use solver.method=implicit",
                    t, stiff, MAX_STEPS_PER_SECOND / 1e6);
    return FAIL(error, PND_STALLED,
                "the run stalled at t = %.6g s: the motion is so fast that a simulated second needs over %.0f million "
                "steps; check %s",
                t, MAX_STEPS_PER_SECOND / 1e6, suspects(model));
}
