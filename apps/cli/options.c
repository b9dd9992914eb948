/* Reading the values of options. */
#include "cli/cli.h"

#include "base/parallel.h"
#include "io/output.h"
#include "scene/schema.h"

#include <math.h>
#include <string.h>

const char *cli_nth_text(const cli_call *call, const char *name, int nth) {
    for (int i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].option->name, name) == 0 && nth-- == 0)
            return call->given[i].value;
    return NULL;
}

const char *cli_text(const cli_call *call, const char *name) {
    const char *last = NULL;
    for (int nth = 0; cli_nth_text(call, name, nth); nth++)
        last = cli_nth_text(call, name, nth);
    return last;
}

bool cli_flag(const cli_call *call, const char *name) {
    return cli_nth_text(call, name, 0) != NULL;
}

pnd_status cli_number(const cli_call *call, const char *name, key_quantity quantity, double *value, pnd_error *error) {
    const char *given = cli_text(call, name);
    if (!given)
        return PND_OK;
    TRY(value_parse(given, quantity, name, value, error));
    return isfinite(*value) ? PND_OK : FAIL(error, PND_BAD_ARGUMENT, "%s is %s; it must be finite", name, given);
}

pnd_status cli_seconds(const cli_call *call, const char *name, double *seconds, pnd_error *error) {
    TRY(cli_number(call, name, QUANTITY_TIME, seconds, error));
    if (cli_flag(call, name) && !(*seconds >= 0 && *seconds <= MAX_TIME))
        return FAIL(error, *seconds < 0 ? PND_BAD_ARGUMENT : PND_TOO_LARGE, "%s is %g s; it must be from 0 to %g s",
                    name, *seconds, MAX_TIME);
    return PND_OK;
}

static pnd_status parse_whole(const char *given, const char *name, int low, int high, int *value, pnd_error *error) {
    double number;
    TRY(value_parse(given, QUANTITY_PLAIN, name, &number, error));
    if (number < low || number > high || number != floor(number) || strchr(given, ','))
        return FAIL(error, number > high ? PND_TOO_LARGE : PND_BAD_ARGUMENT,
                    "%s is %s; it must be a whole number from %d to %d", name, given, low, high);
    *value = (int)number;
    return PND_OK;
}

pnd_status cli_integer(const cli_call *call, const char *name, int low, int high, int *value, pnd_error *error) {
    const char *given = cli_text(call, name);
    return given ? parse_whole(given, name, low, high, value, error) : PND_OK;
}

pnd_status cli_choice(const cli_call *call, const char *name, const char *const *choices, int *index,
                      pnd_error *error) {
    const char *given = cli_text(call, name);
    return given ? value_parse_choice(given, choices, name, index, error) : PND_OK;
}

pnd_status cli_size(const cli_call *call, int longest_side, int *width, int *height, pnd_error *error) {
    const char *given = cli_text(call, "--size");
    if (!given)
        return PND_OK;
    const char *times = strstr(given, "×"), *by = times ? times : strpbrk(given, "xX");
    char first[64];
    snprintf(first, sizeof first, "%.*s", (int)(by ? (size_t)(by - given) : strlen(given)), given);
    TRY(parse_whole(first, "the width in --size WxH", 1, longest_side, width, error));
    return parse_whole(by ? by + (times ? strlen("×") : 1) : first, "the height in --size WxH", 1, longest_side, height,
                       error);
}

static pnd_status check_axis_key(const pnd_scene *scene, const char *option, key_ref key, pnd_error *error) {
    char name[KEY_NAME_SIZE];
    key_name(key, name);
    if (!key_is_numeric(key.id))
        return FAIL(error, PND_BAD_ARGUMENT, "%s needs a numeric key, and %s is not one", option, name);
    if (!scene_uses(scene, key.id))
        return FAIL(error, PND_BAD_SCENE, "%s names %s, which a %s does not use", option, name,
                    scene_schema_of(scene)->name);
    if (key.item >= scene_item_count(scene, key.id))
        return FAIL(error, PND_BAD_SCENE, "%s names %s, but the scene's last is %s.%d", option, name,
                    key_about(key.id)->name, scene_item_count(scene, key.id));
    return PND_OK;
}

pnd_status cli_axis(const cli_call *call, const char *name, key_ref *key, double *low, double *high, pnd_error *error) {
    const char *given = cli_text(call, name);
    if (!given)
        return PND_OK;
    char parts[256];
    snprintf(parts, sizeof parts, "%s", given);
    char *equals = strchr(parts, '='), *colon = equals ? strchr(equals, ':') : NULL;
    if (!colon || strlen(given) >= sizeof parts)
        return FAIL(error, PND_BAD_ARGUMENT, "%s is '%s'; it must be KEY=LO:HI, as in chain.angle.1=-180deg:180deg",
                    name, given);
    *equals = *colon = '\0';
    TRY(scene_find_key(call->scene, parts, key, error));
    TRY(check_axis_key(call->scene, name, *key, error));
    TRY(value_parse_for(*key, equals + 1, low, error));
    TRY(value_parse_for(*key, colon + 1, high, error));
    if (!isfinite(*high - *low))
        return FAIL(error, PND_BAD_ARGUMENT, "%s is '%s'; both ends must be finite numbers", name, given);
    return PND_OK;
}

pnd_status cli_threads(const cli_call *call, int *threads, pnd_error *error) {
    *threads = parallel_cores();
    return cli_integer(call, "--threads", 1, MAX_THREADS, threads, error);
}

pnd_status cli_require_ending(const cli_call *call, const char *endings, pnd_error *error) {
    const char *path = cli_text(call, "--output");
    if (!path || strcmp(path, "-") == 0 || strncmp(path, "/dev/", 5) == 0)
        return PND_OK;
    char listed[128] = "";
    for (const char *at = endings; *at;) {
        char ending[16];
        size_t length = strcspn(at, " "), used = strlen(listed);
        snprintf(ending, sizeof ending, ".%.*s", (int)length, at);
        if (text_ends_fold(path, ending))
            return PND_OK;
        at += length + (at[length] == ' ');
        snprintf(listed + used, sizeof listed - used, "%s%s", !used ? "" : *at ? ", " : " or ", ending);
    }
    return FAIL(error, PND_BAD_ARGUMENT, "-o is %s; %s writes a file that ends in %s", path, call->command->name,
                listed);
}

pnd_status cli_deliver(const cli_call *call, text *report, pnd_error *error) {
    if (!text_ends_fold(text_string(report), "\n"))
        text_append(report, "\n");
    pnd_status status = report->failed ? FAIL_NO_MEMORY(error)
                                       : output_save(cli_text(call, "--output"), report->data, report->size, error);
    text_free(report);
    return status;
}
