#include "host/scene_file.h"

#include "base/file.h"
#include "scene/formats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The lab cleans a name, and cuts a long one. */
static bool has_name(const lab *shown, const char *path) {
    char name[LAB_NAME_SIZE];
    snprintf(name, sizeof name, "%s", path);
    utf8_clean(name);
    return strcmp(name, lab_scene_name(shown)) == 0;
}

void scene_file_follow(scene_file *self, const lab *shown, const char *path, bool trusted) {
    struct stat about;
    if (!has_name(shown, path) || builtin_scene_find(path) || stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return;
    scene_file_close(self);
    *self = (scene_file){.path = strdup(path), .trusted = trusted};
    if (self->path && watch_open(&self->saves, path, NULL) != PND_OK)
        scene_file_close(self);
}

void scene_file_close(scene_file *self) {
    if (self->path)
        watch_close(&self->saves);
    free(self->path);
    self->path = NULL;
}

bool scene_file_is_shown(const scene_file *self, const lab *shown) {
    return self->path && has_name(shown, self->path);
}

bool scene_file_poll(scene_file *self, lab *shown) {
    if (!scene_file_is_shown(self, shown) || !watch_saved(&self->saves))
        return false;
    text contents = {0};
    pnd_error cause = {0};
    pnd_status status = file_read_text(self->path, MAX_SCENE_BYTES, &contents, &cause);
    if (status == PND_OK)
        status = lab_reload(shown, text_string(&contents), self->path, self->trusted, &cause);
    self->problem = status == PND_OK ? (pnd_error){0} : cause;
    text_clear(&contents);
    const char *slash = strrchr(self->path, '/');
    text_printf(&contents, "Reloaded %s", slash ? slash + 1 : self->path);
    if (status == PND_OK)
        lab_notify(shown, LAB_INFO, text_string(&contents));
    text_free(&contents);
    return true;
}
