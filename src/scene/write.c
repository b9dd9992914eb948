/* The scene file writer. */
#include "formats/svg_path.h"
#include "scene/formats.h"
#include "scene/store.h"
#include "scene/value.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* As scene_item, but an automatic value stays automatic. */
static double stored_item(const pnd_scene *scene, key_id id, int item) {
    return isnan(given_item(scene, id, item)) ? NAN : scene_item(scene, id, item);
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

static void write_points(const pnd_scene *scene, key_id id, text *out) {
    int count;
    const double *xy = scene_points(scene, id, &count);
    for (int i = 0; i < key_point_size(id) * count; i++) {
        text_append(out, i % key_point_size(id) ? " " : i ? ", " : "");
        text_append_number(out, xy[i]);
    }
}

void scene_write_value(const pnd_scene *scene, key_ref key, text *out) {
    key_form form = key.id->form;
    if (key_point_size(key.id))
        write_points(scene, key.id, out);
    else if (form == FORM_OUTLINES)
        svg_path_write(scene_outlines(scene, key.id), out);
    else if (form == FORM_TEXT || form == FORM_PATH || *scene_text(scene, key.id))
        text_append(out, scene_text(scene, key.id));
    else
        write_numbers(scene, key, out);
}

bool key_is_stored(const pnd_scene *scene, key_id id) {
    key_form form = id->form;
    if (id == KEY_VIEW_THEME) /* until one is chosen, each reader has their own */
        return scene_is_set(scene, id);
    if (key_is_shape(id))
        return scene_is_set(scene, id) || (id->preset_count > 0 && !(id->rival && scene_is_set(scene, id->rival)));
    return form != FORM_PATH && (form != FORM_TEXT || *scene_text(scene, id));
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

void scene_write_stored(const pnd_scene *scene, key_id id, const char *path, text *out) {
    if (id->form == FORM_TEXT)
        write_quoted(scene_text(scene, id), out);
    else if (*scene_text(scene, id))
        write_path(scene_text(scene, id), path, out);
    else
        scene_write_value(scene, (key_ref){id, KEY_ALL}, out);
}

static void write_entry(const pnd_scene *scene, key_id id, const char *path, text *out) {
    enum { UNIT_COLUMN = 28 };
    const key_info *info = id;
    size_t start = out->size;
    text_printf(out, "%s = ", strrchr(info->name, '.') + 1);
    scene_write_stored(scene, id, path, out);
    size_t width = out->size - start;
    if (*info->unit && info->quantity != QUANTITY_ANGLE)
        text_printf(out, "%*s  # %s", width < UNIT_COLUMN ? (int)(UNIT_COLUMN - width) : 0, "", info->unit);
    text_append(out, "\n");
}

static void write_entries(const pnd_scene *scene, const char *path, bool defaults, text *out) {
    const char *previous = "";
    for (key_walk key = scene_keys(scene); key_next(&key);) {
        key_id id = key.id;
        if (!key_is_stored(scene, id) || !(defaults || id == KEY_WORLD_SYSTEM || scene_is_set(scene, id)))
            continue;
        const char *name = id->name;
        size_t section_length = (size_t)(strrchr(name, '.') - name);
        if (strncmp(name, previous, section_length + 1) != 0 || strchr(previous + section_length + 1, '.'))
            text_printf(out, "%s[%.*s]\n", defaults || *previous ? "\n" : "", (int)section_length, name);
        previous = name;
        write_entry(scene, id, path, out);
    }
}

void scene_write(const pnd_scene *scene, const char *path, text *out) {
    text_printf(out, "[scene]\nformat = %d\n", SCENE_FORMAT);
    write_entries(scene, path, true, out);
}

void scene_write_briefly(const pnd_scene *scene, text *out) {
    write_entries(scene, NULL, false, out);
}
