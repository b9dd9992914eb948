#include "system/motion.h"

#include "integrate/smooth.h"

#include <stdlib.h>
#include <string.h>

system_motion *motion_create(const system_model *model) {
    const motion_ops *ops = model->system->smooth ? &smooth_motion_ops : model->system->motion;
    system_motion *motion = calloc(1, ops->bytes(model));
    if (!motion)
        return NULL;
    *motion = (system_motion){.ops = ops, .model = model};
    ops->open(motion);
    return motion;
}

system_motion *motion_clone(const system_motion *motion) {
    size_t bytes = motion->ops->bytes(motion->model);
    system_motion *clone = malloc(bytes);
    if (!clone)
        return NULL;
    memcpy(clone, motion, bytes);
    clone->scratch = NULL;
    return clone;
}

void motion_free(system_motion *motion) {
    if (motion)
        free(motion->scratch);
    free(motion);
}
