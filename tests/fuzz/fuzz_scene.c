#include "support/fuzz.h"

#include "scene/formats.h"

/* Whatever is accepted must be written in a form that reads back the same. */
static void check_round_trip(const pnd_scene *scene) {
    text written = {0};
    scene_write(scene, NULL, &written);
    pnd_scene *again;
    insist(scene_read(text_string(&written), "again.ini", &again, NULL) == PND_OK);
    insist(scene_check(again, NULL) == PND_OK);
    for (key_walk key = scene_keys(scene); key_next(&key);)
        insist(key.id->form == FORM_PATH || scene_same_value(scene, again, key.id));
    pnd_scene_free(again);
    text_free(&written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pnd_error error;
    text contents = {0};
    text_append_bytes(&contents, data, size);
    pnd_scene *scene = NULL;
    /* room.file would open whatever path the fuzzer made up. */
    if (text_decode(&contents, "fuzz.ini", &error) == PND_OK && !strcasestr(contents.data, "file") &&
        scene_read(contents.data, "fuzz.ini", &scene, &error) == PND_OK && scene_check(scene, &error) == PND_OK)
        check_round_trip(scene);
    pnd_scene_free(scene);
    text_free(&contents);
    return 0;
}
