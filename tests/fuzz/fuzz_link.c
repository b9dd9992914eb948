#include "support/fuzz.h"

#include "scene/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pnd_error error;
    char *link = fuzz_string(data, size);
    pnd_scene *scene, *again;
    if (scene_read_link(link, &scene, &error) == PND_OK && scene_check(scene, &error) == PND_OK) {
        insist(!scene_has_law_file(scene) || !scene_law_is_trusted(scene));
        text written = {0};
        text_append(&written, "#");
        scene_write_link(scene, &written);
        insist(scene_read_link(written.data, &again, &error) == PND_OK);
        for (key_walk key = scene_keys(scene); key_next(&key);)
            insist(scene_same_value(scene, again, key.id));
        pnd_scene_free(again);
        text_free(&written);
    }
    pnd_scene_free(scene);
    free(link);
    return 0;
}
