/* Bringing a scene file up to date, with its comments and its layout kept. */
#include "scene/formats.h"
#include "scene/store.h"
#include "scene/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"

static const char *after_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static bool is_entry(const char *line) {
    char stop = line[strcspn(line, "=:#;\n")];
    return stop == '=' || stop == ':';
}

static bool is_heading(const char *line) {
    return line[strspn(line, BLANKS)] == '[';
}

/* A list may go on in the lines below. */
static const char *after_entry(const char *line) {
    const char *end = after_line(line);
    for (const char *next = end; *next && !is_entry(next) && !is_heading(next); next = after_line(next))
        if (!strchr("#;\n", next[strspn(next, BLANKS)]))
            end = after_line(next);
    return end;
}

scene_entry scene_find_entry(const char *contents, const pnd_scene *read, key_id id) {
    const char *line = contents;
    int number = origin_of(read, id).line;
    for (int i = 1; i < number; i++)
        line = after_line(line);
    if (number == 0 || !is_entry(line))
        return (scene_entry){0};
    const char *value = line + strcspn(line, "=:") + 1;
    const char *end = value += strspn(value, BLANKS);
    if (*value == '"' || *value == '\'')
        for (end++; *end && *end != *value; end++)
            end += *end == '\\' && end[1];
    const char *comment = end += strcspn(end, "#;\n");
    while (end > value && strchr(BLANKS, end[-1]))
        end--;
    return (scene_entry){line, value, end, comment};
}

/* In the unit that the old value had, if that gives the same bits in few digits. */
static bool write_in_unit(const pnd_scene *scene, key_id id, scene_entry old, text *out) {
    char written[VALUE_TEXT_SIZE], *unit = NULL;
    double value = scene_number(scene, id), one = 0, read = NAN;
    (void)strtod(old.value, &unit);
    int length = (int)(old.end - unit);
    const char *word = unit + strspn(unit, BLANKS);
    if (unit == old.value || length <= 0 || strchr("*/.,0123456789", *word) || strncmp(word, "pi", 2) == 0)
        return false;
    snprintf(written, sizeof written, "1%.*s", length, unit);
    if (id->form != FORM_NUMBER || value_parse_for((key_ref){id, KEY_ALL}, written, &one, NULL) != PND_OK)
        return false;
    snprintf(written, sizeof written, "%.12g%.*s", value / one, length, unit);
    if (value_parse_for((key_ref){id, KEY_ALL}, written, &read, NULL) != PND_OK || read != value)
        return false;
    text_append(out, written);
    return true;
}

/* The comment keeps its column if there is room. */
static void replace_entry(const char *contents, scene_entry old, const pnd_scene *scene, key_id id, text *out) {
    text_append_bytes(out, contents, (size_t)((scene_is_set(scene, id) ? old.value : old.line) - contents));
    if (scene_is_set(scene, id)) {
        size_t start = out->size;
        if (!write_in_unit(scene, id, old, out))
            scene_write_stored(scene, id, NULL, out);
        int gap = (int)(old.comment - old.value) - (int)(out->size - start), size = (int)strcspn(old.comment, "\n");
        text_printf(out, "%*s%.*s\n", size == 0 ? 0 : gap > 1 ? gap : 1, "", size, old.comment);
    }
    text_append(out, after_entry(old.line));
}

/* After the last entry of the key's section, or else in a section of its own at the end. */
static void add_entry(const char *contents, const pnd_scene *scene, key_id id, text *out) {
    const char *name = strrchr(id->name, '.') + 1, *place = NULL;
    char heading[KEY_NAME_SIZE + 2];
    snprintf(heading, sizeof heading, "[%.*s]", (int)(name - 1 - id->name), id->name);
    bool inside = false;
    for (const char *line = contents; *line; line = after_line(line)) {
        if (is_heading(line))
            inside = strncmp(line + strspn(line, BLANKS), heading, strlen(heading)) == 0;
        if (inside && (is_heading(line) || is_entry(line)))
            place = after_entry(line);
    }
    text_append_bytes(out, contents, place ? (size_t)(place - contents) : strlen(contents));
    if (out->size && out->data[out->size - 1] != '\n')
        text_append(out, "\n");
    if (!place)
        text_printf(out, "%s%s\n", out->size && !text_ends_fold(out->data, "\n\n") ? "\n" : "", heading);
    text_printf(out, "%s = ", name);
    scene_write_stored(scene, id, NULL, out);
    text_printf(out, "\n%s", place ? place : "");
}

/* The first key that the file must change, or NULL. What it must lose comes first. */
static key_id stale_key(const pnd_scene *read, const pnd_scene *scene) {
    if (read->system != scene->system)
        return KEY_WORLD_SYSTEM;
    for (int pass = 0; pass < 2; pass++)
        for (key_walk key = scene_keys(pass ? scene : read); key_next(&key);)
            if (!key.id->fills && key.id != KEY_VIEW_THEME && scene_is_set(scene, key.id) == pass &&
                scene_is_set(pass ? scene : read, key.id) && !scene_same_value(read, scene, key.id))
                return key.id;
    return NULL;
}

/* A key at a time, reading the result back each time, so that the text is known to mean the scene. */
static bool patch(text *contents, const pnd_scene *scene) {
    for (int round = 0; round <= 2 * scene->count + 16; round++) {
        pnd_scene *read = NULL;
        if (contents->failed || scene_read(text_string(contents), "", &read, NULL) != PND_OK)
            return false;
        key_id id = stale_key(read, scene);
        if (!id) {
            bool sound = scene_check(read, NULL) == PND_OK;
            pnd_scene_free(read);
            return sound;
        }
        text patched = {0};
        scene_entry old = scene_find_entry(text_string(contents), read, id);
        if (old.line)
            replace_entry(text_string(contents), old, scene, id, &patched);
        else
            add_entry(text_string(contents), scene, id, &patched);
        pnd_scene_free(read);
        text_free(contents);
        *contents = patched;
    }
    return false;
}

void scene_rewrite(const char *contents, const pnd_scene *scene, text *out) {
    text patched = {0};
    text_append(&patched, contents);
    if (*contents && patch(&patched, scene))
        text_append(out, text_string(&patched));
    else
        scene_write_briefly(scene, out);
    text_free(&patched);
}
