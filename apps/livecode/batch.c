#include "livecode/helper.h"
#include "livecode/livecode.h"
#include "scene/formats.h"

#include <math.h>
#include <stdlib.h>

#define PIXELS_AT_ONCE 256

struct law_batch {
    helper helper;
    wire_pixels pixels;
    text scene, request;
    pnd_error first_failure;
};

pnd_status livecode_batch_open(const pnd_scene *scene, key_ref x, key_ref y, double time, livecode_batch **made,
                               pnd_error *error) {
    const char *path;
    TRY(helper_law_path(scene, &path, error));
    livecode_batch *self = malloc(sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    *self = (livecode_batch){.helper = {.prints = -1}, .pixels = {.time = time}};
    key_name(x, self->pixels.x);
    key_name(y, self->pixels.y);
    text_append(&self->scene, "#"); /* as a link, which has only the keys that are set */
    scene_write_link(scene, &self->scene);
    pnd_status status = self->scene.failed ? FAIL_NO_MEMORY(error) : helper_load(&self->helper, path, path, error);
    if (status == PND_OK)
        status = helper_make_ready(&self->helper, error);
    if (status == PND_OK)
        *made = self;
    else
        livecode_batch_close(self);
    return status;
}

void livecode_batch_close(livecode_batch *self) {
    if (!self)
        return;
    helper_free(&self->helper);
    text_free(&self->scene);
    text_free(&self->request);
    free(self);
}

/* Each request is complete in itself, since the process that would remember the scene may die at any pixel. */
static pnd_status ask(livecode_batch *self, const double *xy, int count, pnd_error *error) {
    TRY(helper_make_ready(&self->helper, error));
    self->pixels.count = count;
    text_clear(&self->request);
    text_append_bytes(&self->request, &self->pixels, sizeof self->pixels);
    text_append_bytes(&self->request, xy, 2 * sizeof *xy * (size_t)count);
    text_append(&self->request, text_string(&self->scene));
    if (self->request.failed)
        return FAIL_NO_MEMORY(error);
    helper_send(&self->helper, WIRE_PIXELS, &self->request);
    return PND_OK;
}

pnd_status livecode_batch_balanced(livecode_batch *self, const double *xy, int count, double *values,
                                   pnd_error *error) {
    int asked = 0;
    for (int i = 0; i < count; i++) {
        if (i >= asked) {
            asked = count - i < PIXELS_AT_ONCE ? count : i + PIXELS_AT_ONCE;
            TRY(ask(self, xy + 2 * i, asked - i, error));
        }
        pnd_error failure;
        bool lost = false;
        pnd_status status = helper_value(&self->helper, -1, &values[i], &lost, &failure);
        if (status == PND_OK)
            continue;
        if (status == PND_CANCELLED)
            return FAIL(error, PND_CANCELLED, "%s", failure.text);
        values[i] = NAN;
        if (self->first_failure.status == PND_OK)
            self->first_failure = failure;
        if (lost)
            asked = 0;
    }
    return PND_OK;
}

const char *livecode_batch_first_failure(const livecode_batch *self) {
    return self->first_failure.text;
}
