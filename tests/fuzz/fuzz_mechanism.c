/* Each line of the input is one formula of a mechanism. Whatever is accepted must take a few steps, or say why not. */
#include "support/fuzz.h"

#include "scene/formats.h"
#include "system/system.h"

#include <math.h>

static void run_briefly(const pnd_scene *scene, const system_model *model) {
    double state[128];
    pnd_error error;
    system_motion *motion = motion_create(model);
    model_start_state(model, scene, state);
    insist(motion && motion_place(motion, 0, state, &error) == PND_OK);
    for (int step = 0; step < 8; step++) {
        if (motion_step(motion, 0.5, INFINITY, &error) != PND_OK) {
            insist(strstr(error.text, "t = ") != NULL);
            break;
        }
        insist(isfinite(motion_read(motion, motion->end)[0]));
    }
    motion_free(motion);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const keys[] = {
        "mechanism.potential",  "body.b.x",    "force.x",           "let.c",     "mechanism.dissipation",
        "friction.y",           "body.b.mass", "mechanism.kinetic", "draw.rods", "mechanism.angles",
        "mechanism.coordinates"};
    pnd_error error;
    pnd_scene *scene;
    insist(
        scene_read("[world]\nsystem = mechanism\n[mechanism]\ncoordinates = x, y\nkinetic = x'^2 + y'^2\n[param]\nk = "
                   "3\n[let]\nc = 1\n[body.b]\nmass = 1\n[start]\nx = 0.5\n",
                   "fuzz.ini", &scene, &error) == PND_OK);
    text lines = {0};
    text_append_bytes(&lines, data, size);
    char *rest = lines.data;
    for (int i = 0; i < COUNT_OF(keys) && rest; i++)
        pnd_scene_set(scene, keys[i], strsep(&rest, "\n"), &error);
    system_model *model = NULL;
    if (scene_check(scene, &error) == PND_OK &&
        model_create(scene, &(model_options){.undriven = size % 2}, &model, &error) == PND_OK)
        run_briefly(scene, model);
    model_release(model);
    pnd_scene_free(scene);
    text_free(&lines);
    return 0;
}
