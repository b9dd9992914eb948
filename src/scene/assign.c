/* From the text of one value, of any form, to what the scene stores. */
#include "scene/points.h"
#include "scene/store.h"
#include "scene/value.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 4000, LONGEST_TEXT = 65536 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Whether this comma stands between two runs of digits that have no point of their own, and are not both zero. */
static bool may_be_decimal(const char *value, const char *comma) {
    const char *start = comma, *end = comma + 1;
    while (start > value && is_digit(start[-1]))
        start--;
    while (is_digit(*end))
        end++;
    if (start == comma || end == comma + 1 || *end == '.' || (start > value && start[-1] == '.'))
        return false;
    return strspn(start, "0,") < (size_t)(end - start);
}

static pnd_status refuse_decimal_commas(key_id id, const char *value, pnd_error *error) {
    /* 1,2,3 can only be a list. */
    if (strchr(value, ',') != strrchr(value, ',') && !strchr(value, ' '))
        return PND_OK;
    text decimal = {0}, list = {0};
    for (const char *at = value; *at; at++) {
        bool doubtful = *at == ',' && may_be_decimal(value, at);
        text_append_bytes(&decimal, doubtful ? "." : at, 1);
        text_append_bytes(&list, doubtful ? ", " : at, doubtful ? 2 : 1);
    }
    pnd_status status = PND_OK;
    if (decimal.size != list.size)
        status = FAIL(error, PND_BAD_VALUE,
                      "%s = %.60s is ambiguous; write '%.60s' if the comma is a decimal one, or '%.80s' for a list",
                      id->name, value, text_string(&decimal), text_string(&list));
    text_free(&decimal);
    text_free(&list);
    return status;
}

static pnd_status parse_items(key_id id, char *value, double *items, int count, pnd_error *error) {
    for (int i = 0; i < count; i++) {
        char *item = value;
        value += strcspn(value, ",");
        if (*value)
            *value++ = '\0';
        TRY(value_parse_for((key_ref){id, i}, text_trim(item), &items[i], error));
        TRY(value_check((key_ref){id, i}, items[i], error));
    }
    return PND_OK;
}

static pnd_status assign_number(pnd_scene *scene, key_ref key, const char *value, origin from, pnd_error *error) {
    double number;
    if (from.layer == LAYER_TYPED) /* files and links of format 1 have always read it as a decimal comma */
        TRY(value_check_comma(key, value, error));
    TRY(value_parse_for(key, value, &number, error));
    return store_number(scene, key, number, from, error);
}

static pnd_status assign_list(pnd_scene *scene, key_ref key, char *value, origin from, pnd_error *error) {
    if (text_ends_fold(value, ","))
        value[strlen(value) - 1] = '\0';
    int count = 1;
    for (const char *at = value; *at; at++)
        count += *at == ',';
    /* Scenes of format 1 may give control.noise as one number with a decimal comma. */
    bool decimal = count == 2 && key.id == KEY_CONTROL_NOISE && may_be_decimal(value, strchr(value, ','));
    if (count == 1 || key.item != KEY_ALL || decimal)
        return assign_number(scene, key, value, from, error);
    const scene_schema *schema = schema_for_key(scene, key.id);
    if (count > MAX_STATE_ITEMS)
        return FAIL(error, PND_TOO_LARGE, "%s has %d values; a %s has at most %d %ss", key.id->name, count,
                    schema->name, MAX_PARTS, schema->part_name ? schema->part_name : "part");
    if (from.line)
        TRY(refuse_decimal_commas(key.id, value, error));
    double *items = malloc((size_t)count * sizeof *items);
    pnd_status status = items ? parse_items(key.id, value, items, count, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        return store_list(scene, key.id, items, count, from, error);
    free(items);
    return status;
}

static pnd_status assign_choice(pnd_scene *scene, key_ref key, const char *value, origin from, pnd_error *error) {
    const key_info *info = key.id;
    int index;
    if (value_parse_choice(value, info->choices, info->name, &index, error) == PND_OK)
        return store_number(scene, key, index, from, error);
    if (error && info->form == FORM_LAW)
        error_set(error, PND_BAD_VALUE, "%s, or the path of a C file such as control.c", error->text);
    return PND_BAD_VALUE;
}

static pnd_status assign_points(pnd_scene *scene, key_id id, const char *value, origin from, pnd_error *error) {
    double *xy;
    int count;
    TRY((id->form == FORM_DISCS ? points_parse_discs : points_parse)(value, id->name, &xy, &count, error));
    return store_points(scene, id, xy, count, from, error);
}

static pnd_status assign_outlines(pnd_scene *scene, key_id id, const char *value, origin from, pnd_error *error) {
    outline_list list = {0};
    pnd_status status =
        id->fills ? points_read_file(value, &list, error) : points_parse_path(value, id->name, &list, error);
    int left_out = list.left_out;
    if (status == PND_OK)
        status = id->fills ? store_simplest(scene, id->fills, &list, from, error)
                           : store_outlines(scene, id, &list, from, error);
    outlines_free(&list);
    if (status != PND_OK || !id->fills)
        return status;
    TRY(store_text(scene, id, value, from, error));
    slot_of(scene, id)->number = left_out; /* so it goes when the file is replaced */
    return PND_OK;
}

bool scene_left_out(const pnd_scene *scene, pnd_error *warning) {
    for (const slot *at = scene->slots; at < scene->slots + scene->count; at++)
        if (at->id->fills && at->text && scene_uses(scene, at->id))
            return points_left_out(at->text, (int)at->number, warning);
    return false;
}

static pnd_status assign_law_file(pnd_scene *scene, const char *path, origin from, pnd_error *error) {
    TRY(store_text(scene, KEY_CONTROL_LAW, path, from, error));
    slot_of(scene, KEY_CONTROL_LAW)->number = LAW_FILE;
    scene->law_trusted = from.layer == LAYER_TYPED;
    return PND_OK;
}

static pnd_status assign_path(pnd_scene *scene, key_id id, const char *value, origin from, pnd_error *error) {
    if (!*value || strlen(value) > LONGEST_PATH)
        return FAIL(error, PND_BAD_VALUE, "%s needs a path of 1 to %d bytes", id->name, LONGEST_PATH);
    text path = {0};
    const char *slash = from.line && scene->file && *value != '/' ? strrchr(scene->file, '/') : NULL;
    if (slash)
        text_append_bytes(&path, scene->file, (size_t)(slash + 1 - scene->file));
    text_append(&path, value);
    pnd_status status = path.failed ? FAIL_NO_MEMORY(error)
                        : id->fills ? assign_outlines(scene, id, path.data, from, error)
                                    : assign_law_file(scene, path.data, from, error);
    text_free(&path);
    return status;
}

static pnd_status assign_plain(pnd_scene *scene, key_ref key, char *value, origin from, pnd_error *error) {
    switch (key.id->form) {
    case FORM_PER_PART:
    case FORM_PER_STATE:
    case FORM_PER_SENSOR:
        return assign_list(scene, key, value, from, error);
    case FORM_POINTS:
    case FORM_DISCS:
        return assign_points(scene, key.id, value, from, error);
    case FORM_OUTLINES:
        return assign_outlines(scene, key.id, value, from, error);
    case FORM_CHOICE:
    case FORM_LAW:
        return assign_choice(scene, key, value, from, error);
    default:
        return assign_number(scene, key, value, from, error);
    }
}

pnd_status store_parsed(pnd_scene *scene, key_ref key, const char *value, origin from, pnd_error *error) {
    const key_info *info = key.id;
    if (info->form == FORM_TEXT && strlen(value) > LONGEST_TEXT)
        return FAIL(error, PND_TOO_LARGE, "%s is longer than the limit of %d bytes", info->name, LONGEST_TEXT);
    if (info->form == FORM_TEXT)
        return store_text(scene, key.id, value, from, error);
    /* A law with neither a dot nor a slash is far likelier a misspelt name than a file. */
    if (info->form == FORM_PATH || (info->form == FORM_LAW && strpbrk(value, "./")))
        return assign_path(scene, key.id, value, from, error);
    char *plain = strdup(value);
    if (!plain)
        return FAIL_NO_MEMORY(error);
    text_plain_signs(plain);
    pnd_status status = assign_plain(scene, key, text_trim(plain), from, error);
    free(plain);
    return status;
}
