/* What a binding needs of scenes, beyond opening them and setting keys from text. */
#include "api/result.h"
#include "base/number.h"
#include "scene/formats.h"
#include "scene/value.h"

#include <math.h>
#include <string.h>

pnd_status pnd_scene_read(const char *contents, pnd_scene **scene, pnd_error *error) {
    if (scene)
        *scene = NULL;
    if (!contents || !scene)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_read needs a text and a place for the scene");
    if (strlen(contents) > MAX_SCENE_BYTES)
        return FAIL(error, PND_TOO_LARGE, "the scene is longer than the limit of %zu MiB", MAX_SCENE_BYTES >> 20);
    text decoded = {0};
    text_append(&decoded, contents);
    pnd_status status = decoded.failed ? FAIL_NO_MEMORY(error) : text_decode(&decoded, "scene", error);
    if (status == PND_OK)
        status = scene_read(text_string(&decoded), "scene", scene, error);
    text_free(&decoded);
    return status;
}

pnd_status pnd_scene_copy(const pnd_scene *scene, pnd_scene **copy, pnd_error *error) {
    if (copy)
        *copy = scene ? scene_clone(scene) : NULL;
    if (!scene || !copy)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_copy needs a scene and a place for the copy");
    return *copy ? PND_OK : FAIL_NO_MEMORY(error);
}

/* They go by way of text that reads back to the same bits, and so meet the same checks as typed ones. */
pnd_status pnd_scene_set_numbers(pnd_scene *scene, const char *key, const double *values, size_t count,
                                 pnd_error *error) {
    if (!scene || !key || !values || count == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_set_numbers needs a scene, a key and one number or more");
    key_ref found;
    if (scene_find_key(scene, key, &found, NULL) != PND_OK)
        TRY(key_find(key, &found, error));
    size_t point_size = (size_t)key_point_size(found.id);
    if (found.id->form == FORM_TEXT && count == 1 && isfinite(values[0])) { /* a number is a formula too */
        char written[NUMBER_TEXT_SIZE];
        number_format(values[0], written);
        return pnd_scene_set(scene, key, written, error);
    }
    if (!point_size && !key_is_numeric(found.id))
        return FAIL(error, PND_BAD_VALUE, "%s takes a text, not numbers", key);
    size_t most = point_size                                       ? point_size * (MAX_VERTICES + 1)
                  : key_is_list(found.id) && found.item == KEY_ALL ? MAX_STATE_ITEMS
                                                                   : 1;
    if (count > most)
        return FAIL(error, most > 1 ? PND_TOO_LARGE : PND_BAD_VALUE, "%s is given %zu numbers, and takes at most %zu",
                    key, count, most);
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]) || (isinf(values[i]) && !(found.id->flags & KEY_MAY_BE_INF)))
            return FAIL(error, PND_BAD_VALUE, "%s is %s; it must be a finite number", key,
                        isnan(values[i]) ? "nan" : "infinite");
    text typed = {0};
    for (size_t i = 0; i < count; i++) {
        text_append(&typed, i == 0 ? "" : point_size && i % point_size ? " " : ", ");
        text_append(&typed, value_format(found.id, values[i], (char[VALUE_TEXT_SIZE]){0}));
    }
    pnd_status status = typed.failed ? FAIL_NO_MEMORY(error) : pnd_scene_set(scene, key, typed.data, error);
    text_free(&typed);
    return status;
}

static pnd_status begin(const char *call, pnd_result **result, pnd_error *error) {
    if (!result)
        return FAIL(error, PND_BAD_ARGUMENT, "%s needs a place for the result", call);
    *result = result_create();
    return *result ? PND_OK : FAIL_NO_MEMORY(error);
}

static pnd_status end(pnd_result **result, pnd_status status, pnd_error *error) {
    if (status == PND_OK && result_failed(*result))
        status = FAIL_NO_MEMORY(error);
    if (status != PND_OK) {
        pnd_result_free(*result);
        *result = NULL;
    }
    return status;
}

pnd_status pnd_scene_write(const pnd_scene *scene, pnd_result **result, pnd_error *error) {
    TRY(begin("pnd_scene_write", result, error));
    pnd_status status =
        scene ? scene_check(scene, error) : FAIL(error, PND_BAD_ARGUMENT, "pnd_scene_write needs a scene");
    if (status == PND_OK) {
        text file = {0}, link = {0};
        scene_write(scene, NULL, &file);
        result_take_text(*result, "text", &file);
        text_append(&link, "#");
        scene_write_link(scene, &link);
        result_take_text(*result, "link", &link);
    }
    return end(result, status, error);
}

static void add_typed(pnd_result *to, const char *name, const pnd_scene *scene, key_id id) {
    text typed = {0};
    scene_write_value(scene, (key_ref){id, KEY_ALL}, &typed);
    result_take_text(to, name, &typed);
}

static void add_value(pnd_result *to, const pnd_scene *scene, key_id id) {
    int count = scene_item_count(scene, id);
    if (key_point_size(id)) {
        const double *xy = scene_points(scene, id, &count);
        result_add_matrix(to, "value", xy, (size_t)count, (size_t)key_point_size(id));
    } else if (key_is_list(id) &&
               !(id->form == FORM_PER_SENSOR && scene_items_are(scene, id, scene_item(scene, id, 0)))) {
        double *items = result_add_vector(to, "value", NULL, (size_t)count);
        for (int i = 0; items && i < count; i++)
            items[i] = scene_item(scene, id, i);
    } else if (key_is_numeric(id)) {
        result_add_number(to, "value", scene_item(scene, id, 0));
    } else {
        add_typed(to, "value", scene, id);
    }
}

pnd_status pnd_scene_keys(const pnd_scene *scene, pnd_result **result, pnd_error *error) {
    TRY(begin("pnd_scene_keys", result, error));
    pnd_scene *defaults;
    pnd_status status = pnd_scene_open(NULL, &defaults, error);
    for (key_walk key = scene ? scene_keys(scene) : all_keys(); status == PND_OK && key_next(&key);) {
        pnd_result *to = result_add_record(*result, key.id->name);
        add_typed(to, "default", defaults, key.id);
        result_add_text(to, "unit", "%s", key.id->unit);
        result_add_text(to, "help", "%s", key.id->help);
        pnd_result *choices = result_add_list(to, "choices");
        for (int i = 0; key.id->choices && key.id->choices[i]; i++)
            result_add_text(choices, NULL, "%s", key.id->choices[i]);
        result_add_boolean(to, "whole", key.id->form == FORM_INTEGER);
        if (scene)
            add_value(to, scene, key.id);
    }
    pnd_scene_free(defaults);
    return end(result, status, error);
}

pnd_status pnd_scene_list(pnd_result **result, pnd_error *error) {
    TRY(begin("pnd_scene_list", result, error));
    for (int i = 0; i < builtin_scene_count(); i++)
        result_add_text(*result, builtin_scene_at(i)->name, "%s", builtin_scene_at(i)->summary);
    return end(result, PND_OK, error);
}
