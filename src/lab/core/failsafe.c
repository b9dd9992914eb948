#include "lab/core/failsafe.h"

#include <math.h>

static pnd_status decide(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    law_guard *guard = (law_guard *)self;
    *u = 0;
    if (!guard->inner)
        return PND_OK;
    pnd_error cause = {PND_LAW_FAILED, "the controller failed"};
    pnd_status status = guard->inner->decide(guard->inner, reading, u, &cause);
    guard->waiting = status == PND_BUSY;
    if (guard->waiting)
        return PND_BUSY;
    if (status == PND_OK && !isfinite(*u))
        status = FAIL(&cause, PND_LAW_FAILED, "the controller's u is not finite at t = %.2f s", reading->t);
    if (status == PND_OK)
        guard->failure.status = PND_OK;
    else if (guard->failure.status == PND_OK) /* the first failure names the time */
        guard->failure = cause;
    if (status != PND_OK)
        *u = 0;
    return PND_OK;
}

static pnd_status retune(law *self, const pnd_scene *scene, pnd_error *error) {
    law *inner = ((law_guard *)self)->inner;
    return inner && inner->retune ? inner->retune(inner, scene, error) : PND_OK;
}

static void reset(law *self) {
    law_guard *guard = (law_guard *)self;
    guard->waiting = false;
    if (!guard->inner)
        return;
    guard->failure.status = PND_OK;
    if (guard->inner->reset)
        guard->inner->reset(guard->inner);
}

static const char *phase(const law *self) {
    const law *inner = ((const law_guard *)self)->inner;
    return inner && inner->phase ? inner->phase(inner) : NULL;
}

void guard_init(law_guard *guard) {
    *guard = (law_guard){.base = {.decide = decide, .retune = retune, .reset = reset, .phase = phase}};
}

bool guard_is_needed(const pnd_scene *scene) {
    return scene_uses(scene, KEY_CONTROL_LAW) && scene_int(scene, KEY_CONTROL_LAW) >= LAW_SCRIPT;
}

void guard_connect(law_guard *guard, const lab_host *host, const pnd_scene *scene) {
    guard_init(guard);
    if (!guard_is_needed(scene))
        return;
    error_set(&guard->failure, PND_UNSUPPORTED, "this control.law cannot run here");
    if (!host->outside_law || host->outside_law(host->context, scene, &guard->inner, &guard->failure) != PND_OK ||
        retune(&guard->base, scene, &guard->failure) != PND_OK)
        guard->inner = NULL;
    reset(&guard->base);
}
