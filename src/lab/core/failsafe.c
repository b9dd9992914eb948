#include "lab/core/failsafe.h"

#include <math.h>

static pnd_status decide(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    failsafe *safe = (failsafe *)self;
    *u = 0;
    if (!safe->inner)
        return PND_OK;
    pnd_error cause = {PND_LAW_FAILED, "the controller failed"};
    pnd_status status = safe->inner->decide(safe->inner, reading, u, &cause);
    safe->waiting = status == PND_BUSY;
    if (safe->waiting)
        return PND_BUSY;
    if (status == PND_OK && !isfinite(*u))
        status = FAIL(&cause, PND_LAW_FAILED, "the controller's u is not finite at t = %.2f s", reading->t);
    if (status == PND_OK)
        safe->failure.status = PND_OK;
    else if (safe->failure.status == PND_OK) /* the first failure names the time */
        safe->failure = cause;
    if (status != PND_OK)
        *u = 0;
    return PND_OK;
}

static pnd_status retune(law *self, const pnd_scene *scene, pnd_error *error) {
    law *inner = ((failsafe *)self)->inner;
    return inner && inner->retune ? inner->retune(inner, scene, error) : PND_OK;
}

static void reset(law *self) {
    failsafe *safe = (failsafe *)self;
    safe->waiting = false;
    if (!safe->inner)
        return;
    safe->failure.status = PND_OK;
    if (safe->inner->reset)
        safe->inner->reset(safe->inner);
}

static const char *phase(const law *self) {
    const law *inner = ((const failsafe *)self)->inner;
    return inner && inner->phase ? inner->phase(inner) : NULL;
}

void failsafe_init(failsafe *safe) {
    *safe = (failsafe){.base = {.decide = decide, .retune = retune, .reset = reset, .phase = phase}};
}

void failsafe_connect(failsafe *safe, const lab_host *host, const pnd_scene *scene) {
    failsafe_init(safe);
    if (!law_has(scene, LAW_IS_OUTSIDE))
        return;
    error_set(&safe->failure, PND_UNSUPPORTED, "this control.law cannot run here");
    if (!host->outside_law || host->outside_law(host->context, scene, &safe->inner, &safe->failure) != PND_OK ||
        retune(&safe->base, scene, &safe->failure) != PND_OK)
        safe->inner = NULL;
    reset(&safe->base);
}
