/* Reading the values of options. */
#include "base/parallel.h"
#include "scene/options.h"
#include "scene/schema.h"
#include "scene/value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LABEL_SIZE = 64 };

static const char *label_of(const char *name, char out[LABEL_SIZE]) {
    snprintf(out, LABEL_SIZE, "`%s`", name);
    return out;
}

const char *option_text(const pnd_options *options, const char *name) {
    const option_entry *given = option_find(options, name);
    return given ? given->text : NULL;
}

static pnd_status one_number(const option_entry *given, key_quantity quantity, const char *label, double *value,
                             pnd_error *error) {
    if (!given->numbers)
        return value_parse(given->text, quantity, label, value, error);
    if (given->count != 1)
        return FAIL(error, PND_BAD_VALUE, "%s is '%.80s', which is not one number", label, given->text);
    *value = given->numbers[0];
    return PND_OK;
}

pnd_status option_switch(const pnd_options *options, const char *name, bool *on, pnd_error *error) {
    const char *given = option_text(options, name);
    if (!given)
        return PND_OK;
    *on = text_equal_fold(given, "true") || strcmp(given, "1") == 0;
    if (!*on && !text_equal_fold(given, "false") && strcmp(given, "0") != 0)
        return FAIL(error, PND_BAD_VALUE, "`%s` is '%.80s'; it must be true or false", name, given);
    return PND_OK;
}

pnd_status option_number(const pnd_options *options, const char *name, key_quantity quantity, double *value,
                         pnd_error *error) {
    const option_entry *given = option_find(options, name);
    char label[LABEL_SIZE];
    if (!given)
        return PND_OK;
    TRY(one_number(given, quantity, label_of(name, label), value, error));
    return isfinite(*value) ? PND_OK : FAIL(error, PND_BAD_ARGUMENT, "%s is %s; it must be finite", label, given->text);
}

pnd_status option_seconds(const pnd_options *options, const char *name, double *seconds, pnd_error *error) {
    TRY(option_number(options, name, QUANTITY_TIME, seconds, error));
    if (option_find(options, name) && !(*seconds >= 0 && *seconds <= MAX_TIME))
        return FAIL(error, *seconds < 0 ? PND_BAD_ARGUMENT : PND_TOO_LARGE, "`%s` is %g s; it must be from 0 to %g s",
                    name, *seconds, MAX_TIME);
    return PND_OK;
}

static pnd_status whole_number(const option_entry *given, const char *label, int low, int high, int *value,
                               pnd_error *error) {
    double number;
    TRY(one_number(given, QUANTITY_PLAIN, label, &number, error));
    if (number < low || number > high || number != floor(number) || strchr(given->text, ','))
        return FAIL(error, number > high ? PND_TOO_LARGE : PND_BAD_ARGUMENT,
                    "%s is %s; it must be a whole number from %d to %d", label, given->text, low, high);
    *value = (int)number;
    return PND_OK;
}

pnd_status option_integer(const pnd_options *options, const char *name, int low, int high, int *value,
                          pnd_error *error) {
    const option_entry *given = option_find(options, name);
    char label[LABEL_SIZE];
    return given ? whole_number(given, label_of(name, label), low, high, value, error) : PND_OK;
}

pnd_status option_choice(const pnd_options *options, const char *name, const char *const *choices, int *index,
                         pnd_error *error) {
    const char *given = option_text(options, name);
    char label[LABEL_SIZE];
    return given ? value_parse_choice(given, choices, label_of(name, label), index, error) : PND_OK;
}

pnd_status option_size(const pnd_options *options, int longest_side, int *width, int *height, pnd_error *error) {
    const option_entry *given = option_find(options, "size");
    if (!given)
        return PND_OK;
    char *times = strstr(given->text, "×"), first[64];
    char *by = times ? times : strpbrk(given->text, given->numbers ? "," : "xX");
    snprintf(first, sizeof first, "%.*s", (int)(by ? (size_t)(by - given->text) : strlen(given->text)), given->text);
    option_entry across = {.text = first}, up = {.text = by ? by + (times ? strlen("×") : 1) : first};
    TRY(whole_number(&across, "the width in `size` WxH", 1, longest_side, width, error));
    return whole_number(&up, "the height in `size` WxH", 1, longest_side, height, error);
}

static pnd_status find_axis_key(const pnd_scene *scene, const char *option, const char *wanted, key_ref *key,
                                pnd_error *error) {
    TRY(scene_find_key(scene, wanted, key, error));
    char name[KEY_NAME_SIZE];
    key_name(*key, name);
    if (!key_is_numeric(key->id))
        return FAIL(error, PND_BAD_ARGUMENT, "`%s` needs a numeric key, and %s is not one", option, name);
    if (!scene_uses(scene, key->id))
        return FAIL(error, PND_BAD_SCENE, "`%s` names %s, which a %s does not use", option, name,
                    scene_schema_of(scene)->name);
    if (key->item >= scene_item_count(scene, key->id))
        return FAIL(error, PND_BAD_SCENE, "`%s` names %s, but the scene's last is %s.%d", option, name, key->id->name,
                    scene_item_count(scene, key->id));
    return PND_OK;
}

pnd_status option_axis(const pnd_options *options, const char *name, const pnd_scene *scene, key_ref *key, double *low,
                       double *high, pnd_error *error) {
    const option_entry *given = option_find(options, name);
    if (!given)
        return PND_OK;
    char parts[256];
    snprintf(parts, sizeof parts, "%s", given->text);
    char *equals = given->is_axis ? strrchr(parts, '=') : strchr(parts, '='),
         *colon = equals ? strchr(equals, ':') : NULL;
    if (!colon || strlen(given->text) >= sizeof parts)
        return FAIL(error, PND_BAD_ARGUMENT, "`%s` is '%s'; it must be KEY=LO:HI, as in chain.angle.1=-180deg:180deg",
                    name, given->text);
    *equals = *colon = '\0';
    TRY(find_axis_key(scene, name, parts, key, error));
    if (given->is_axis) {
        *low = given->numbers[0];
        *high = given->numbers[1];
    } else {
        TRY(value_parse_for(*key, equals + 1, low, error));
        TRY(value_parse_for(*key, colon + 1, high, error));
    }
    if (!isfinite(*high - *low))
        return FAIL(error, PND_BAD_ARGUMENT, "`%s` is '%s'; both ends must be finite numbers", name, given->text);
    return PND_OK;
}

pnd_status option_threads(const pnd_options *options, int *threads, pnd_error *error) {
    *threads = parallel_cores();
    TRY(option_integer(options, "threads", 1, MAX_THREADS, threads, error));
    if (options && options->controller)
        *threads = 1;
    return PND_OK;
}
