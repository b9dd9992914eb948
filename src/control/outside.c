#include "control/outside.h"

#include <stdlib.h>

typedef struct {
    law base;
    pnd_controller *function;
    void *user;
    size_t state_size;
} function_law;

static pnd_status decide(law *base, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    const function_law *self = (function_law *)base;
    *u = self->function(self->user, reading->t, reading->state, self->state_size);
    return PND_OK;
}

static pnd_status retune(law *base, const pnd_scene *scene, pnd_error *error) {
    (void)error;
    ((function_law *)base)->state_size = (size_t)scene_item_count(scene, KEY_CONTROL_Q);
    return PND_OK;
}

static void destroy(law *base) {
    free(base);
}

pnd_status outside_law_open(const pnd_options *options, const pnd_scene *scene, law **made, pnd_error *error) {
    *made = NULL;
    if (options && options->loader && scene_has_law_file(scene))
        return options->loader->open(scene, made, error);
    if (!options || !options->controller || scene_int(scene, KEY_CONTROL_LAW) != LAW_SCRIPT)
        return PND_OK;
    function_law *self = malloc(sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    *self = (function_law){
        {.decide = decide, .retune = retune, .destroy = destroy}, options->controller, options->controller_user, 0};
    *made = &self->base;
    return retune(*made, scene, error);
}

void outside_law_close(law *outside) {
    if (outside)
        outside->destroy(outside);
}

controller_facts controller_facts_of(const pnd_scene *scene) {
    bool has_cart = scene_uses(scene, KEY_CONTROL_TARGET);
    controller_facts facts = {.period = scene_number(scene, KEY_CONTROL_PERIOD),
                              .gravity = scene_number(scene, KEY_WORLD_GRAVITY),
                              .target = has_cart ? scene_number(scene, KEY_CONTROL_TARGET) : 0,
                              .limit = scene_number(scene, KEY_CONTROL_LIMIT),
                              .links = scene_item_count(scene, KEY_CONTROL_Q) / 2 - has_cart,
                              .has_cart = has_cart,
                              .joint = -1};
    if (scene_schema_of(scene)->tell_controller)
        scene_schema_of(scene)->tell_controller(scene, &facts);
    return facts;
}
