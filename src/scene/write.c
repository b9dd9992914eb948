/* The scene file writer. */
#include "scene/formats.h"
#include "scene/store.h"
#include "scene/value.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* As scene_item, but an automatic value stays automatic. */
static double stored_item(const pnd_scene *scene, key_id id, int item) {
    const slot *of = &scene->slots[id];
    if (item < of->singles.count && !isinf(of->singles.values[item]))
        return of->singles.values[item];
    double listed =
        of->whole.count ? of->whole.values[item < of->whole.count ? item : of->whole.count - 1] : of->number;
    return isnan(listed) ? listed : scene_item(scene, id, item);
}

static void write_numbers(const pnd_scene *scene, key_ref key, text *out) {
    int first = key.item == KEY_ALL ? 0 : key.item, count = 1;
    double value = stored_item(scene, key.id, first);
    for (int item = 1; key.item == KEY_ALL && item < scene_item_count(scene, key.id); item++) {
        double other = stored_item(scene, key.id, item);
        if (other != value && !(isnan(other) && isnan(value)))
            count = scene_item_count(scene, key.id);
    }
    for (int item = first; item < first + count; item++) {
        char written[VALUE_TEXT_SIZE];
        text_append(out, item > first ? ", " : "");
        text_append(out, value_format(key.id, stored_item(scene, key.id, item), written));
    }
}

static void write_vertices(const pnd_scene *scene, text *out) {
    int count;
    const double *xy = scene_vertices(scene, &count);
    for (int i = 0; i < 2 * count; i++) {
        text_append(out, i % 2 ? " " : i ? ", " : "");
        text_append_number(out, xy[i]);
    }
}

void scene_write_value(const pnd_scene *scene, key_ref key, text *out) {
    key_form form = key_about(key.id)->form;
    if (form == FORM_POINTS)
        write_vertices(scene, out);
    else if (form == FORM_TEXT || form == FORM_PATH || scene->slots[key.id].text)
        text_append(out, scene_text(scene, key.id));
    else
        write_numbers(scene, key, out);
}

bool key_is_stored(const pnd_scene *scene, key_id id) {
    key_form form = key_about(id)->form;
    return key_is_used_by(id, scene_system(scene)) && form != FORM_PATH &&
           (form != FORM_TEXT || *scene_text(scene, id));
}

static void write_quoted(const char *string, text *out) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/:-";
    if (!string[strspn(string, plain)]) {
        text_append(out, string);
        return;
    }
    text_append(out, "\"");
    for (const char *at = string; *at; string = at) {
        bool printable = utf8_next_is_printable(&at);
        if (strchr("\n\r\"\\", *string))
            text_printf(out, "\\%c", *string == '\n' ? 'n' : *string == '\r' ? 'r' : *string);
        else if (printable)
            text_append_bytes(out, string, (size_t)(at - string));
        else
            for (; string < at; string++)
                text_printf(out, "\\x{%02x}", (unsigned char)*string);
    }
    text_append(out, "\"");
}

/* Rewrites a path that is relative to the working folder for a scene file at `file`. */
static void write_path(const char *path, const char *file, text *out) {
    const char *slash = file ? strrchr(file, '/') : NULL;
    size_t folder_length = slash ? (size_t)(slash + 1 - file) : 0;
    text moved = {0};
    if (slash && strncmp(path, file, folder_length) == 0) {
        path += folder_length + strspn(path + folder_length, "/");
        text_append(&moved, strchr(path, '.') ? "" : "./");
    } else if (slash && *path != '/') {
#ifndef __wasm__
        char folder[4096];
        text_printf(&moved, "%s/", getcwd(folder, sizeof folder) ? folder : ".");
#endif
    }
    text_append(&moved, path);
    write_quoted(text_string(&moved), out);
    out->failed |= moved.failed;
    text_free(&moved);
}

static void write_entry(const pnd_scene *scene, key_id id, const char *path, text *out) {
    enum { UNIT_COLUMN = 28 };
    const key_info *info = key_about(id);
    size_t start = out->size;
    text_printf(out, "%s = ", strchr(info->name, '.') + 1);
    if (info->form == FORM_TEXT)
        write_quoted(scene_text(scene, id), out);
    else if (scene->slots[id].text)
        write_path(scene_text(scene, id), path, out);
    else
        scene_write_value(scene, (key_ref){id, KEY_ALL}, out);
    size_t width = out->size - start;
    if (*info->unit && info->quantity != QUANTITY_ANGLE)
        text_printf(out, "%*s  # %s", width < UNIT_COLUMN ? (int)(UNIT_COLUMN - width) : 0, "", info->unit);
    text_append(out, "\n");
}

void scene_write(const pnd_scene *scene, const char *path, text *out) {
    text_printf(out, "[scene]\nformat = %d\n", SCENE_FORMAT);
    const char *previous = "";
    for (key_id id = 0; id < KEY_COUNT; id++) {
        if (!key_is_stored(scene, id))
            continue;
        const char *name = key_about(id)->name;
        size_t section_length = strcspn(name, ".");
        if (strncmp(name, previous, section_length + 1) != 0)
            text_printf(out, "\n[%.*s]\n", (int)section_length, name);
        previous = name;
        write_entry(scene, id, path, out);
    }
}
