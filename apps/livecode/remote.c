#include "livecode/remote.h"

#include "livecode/livecode.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static pnd_status ask(remote *self, const law_reading *reading, pnd_error *error) {
    TRY(helper_make_ready(&self->helper, error));
    wire_call call = {self->plant, reading->t, reading->previous, self->fresh};
    text_clear(&self->request);
    text_append_bytes(&self->request, &call, sizeof call);
    text_append_bytes(&self->request, reading->state, wire_state_bytes(&self->plant));
    helper_send(&self->helper, WIRE_DECIDE, &self->request);
    self->fresh = false;
    self->asking = true;
    self->asked_t = reading->t;
    return PND_OK;
}

pnd_status remote_decide(remote *self, const law_reading *reading, int milliseconds, double *u, pnd_error *error) {
    pnd_status status;
    do {
        if (!self->asking)
            TRY(ask(self, reading, error));
        bool lost;
        status = helper_value(&self->helper, milliseconds, u, &lost, error);
        self->asking = status == PND_BUSY;
    } while (!self->asking && self->asked_t != reading->t);
    return status;
}

void remote_reset(law *base) {
    remote *self = (remote *)base;
    self->fresh = true;
    self->asked_t = NAN;
}

void remote_free(remote *self) {
    helper_free(&self->helper);
    text_free(&self->request);
}

static pnd_status decide(law *base, const law_reading *reading, double *u, pnd_error *error) {
    return remote_decide((remote *)base, reading, -1, u, error);
}

static pnd_status retune(law *base, const pnd_scene *scene, pnd_error *error) {
    (void)error;
    ((remote *)base)->plant = controller_facts_of(scene);
    return PND_OK;
}

static void destroy(law *base) {
    remote_free((remote *)base);
    free(base);
}

void remote_init(remote *self, const pnd_scene *scene, int prints) {
    *self = (remote){.base = {.decide = decide, .retune = retune, .reset = remote_reset, .destroy = destroy},
                     .helper = {.prints = prints},
                     .plant = controller_facts_of(scene)};
}

pnd_status livecode_open_blocking(const pnd_scene *scene, law **made, pnd_error *error) {
    const char *path;
    TRY(helper_law_path(scene, &path, error));
    remote *self = malloc(sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    remote_init(self, scene, STDERR_FILENO);
    pnd_status status = helper_load(&self->helper, path, path, error);
    if (status == PND_OK)
        status = helper_make_ready(&self->helper, error);
    if (status == PND_OK)
        *made = &self->base;
    else
        destroy(&self->base);
    return status;
}
