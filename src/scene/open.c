/* Finding the scene that a name, a path or a link stands for. */
#include "base/file.h"
#include "scene/formats.h"

#include <string.h>

static const builtin_scene BUILTIN[] = {
#include "builtin_scenes.inc"
    {0}};

int builtin_scene_count(void) {
    return COUNT_OF(BUILTIN) - 1;
}

const builtin_scene *builtin_scene_at(int index) {
    return &BUILTIN[index];
}

const builtin_scene *builtin_scene_find(const char *name) {
    for (const builtin_scene *scene = BUILTIN; scene->name; scene++)
        if (text_equal_fold(name, scene->name))
            return scene;
    return NULL;
}

const char *builtin_scene_nearest(const char *word) {
    const char *nearest = NULL;
    for (const builtin_scene *scene = BUILTIN; scene->name; scene++)
        nearest = text_nearer(word, nearest, scene->name);
    return nearest;
}

static void suggest_builtin(const char *source, pnd_error *error) {
    const char *nearest = builtin_scene_nearest(source);
    if (nearest)
        error_set(error, error->status, "%s; did you mean the built-in scene %s?", error->text, nearest);
}

static pnd_status open_file(const char *path, pnd_scene **scene, pnd_error *error) {
    text contents = {0};
    pnd_status status = file_read_text(path, MAX_SCENE_BYTES, &contents, error);
    if (status == PND_OK)
        status = scene_read(contents.data, path, scene, error);
    else if (error && !strpbrk(path, "./"))
        suggest_builtin(path, error);
    text_free(&contents);
    return status;
}

pnd_status pnd_scene_open(const char *source, pnd_scene **scene, pnd_error *error) {
    if (!scene)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_open needs a place for the scene");
    *scene = source ? NULL : scene_create();
    if (!source)
        return *scene ? PND_OK : FAIL_NO_MEMORY(error);
    const builtin_scene *builtin = builtin_scene_find(source);
    if (builtin)
        return scene_read(builtin->contents, builtin->name, scene, error);
    return scene_is_link(source) ? scene_read_link(source, scene, error) : open_file(source, scene, error);
}
