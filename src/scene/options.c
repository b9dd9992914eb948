/* Keeping options. */
#include "scene/options.h"

#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 4096, MOST_SHOWN = 4 };

pnd_status pnd_options_create(pnd_options **options, pnd_error *error) {
    if (!options)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_options_create needs somewhere to put the options");
    *options = calloc(1, sizeof **options);
    return *options ? PND_OK : FAIL_NO_MEMORY(error);
}

static void free_entry(option_entry *entry) {
    free(entry->name);
    free(entry->text);
    free(entry->numbers);
}

void pnd_options_free(pnd_options *options) {
    if (!options)
        return;
    for (int i = 0; i < options->count; i++)
        free_entry(&options->entries[i]);
    free(options->entries);
    free(options);
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = malloc(size ? size : 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* Drops the values of a name from among the first `count` entries. */
static void drop(pnd_options *options, const char *name, int count) {
    int kept = 0;
    for (int i = 0; i < options->count; i++)
        if (i < count && strcmp(options->entries[i].name, name) == 0)
            free_entry(&options->entries[i]);
        else
            options->entries[kept++] = options->entries[i];
    options->count = kept;
}

static pnd_status append(pnd_options *options, const char *name, const char *string, const double *numbers,
                         size_t count, pnd_error *error) {
    if (options->count == MOST_OPTIONS)
        return FAIL(error, PND_TOO_LARGE, "a call takes at most %d options", MOST_OPTIONS);
    option_entry *entries = realloc(options->entries, ((size_t)options->count + 1) * sizeof *entries);
    if (!entries)
        return FAIL_NO_MEMORY(error);
    options->entries = entries;
    option_entry made = {.name = copy_of(name, strlen(name) + 1),
                         .text = copy_of(string, strlen(string) + 1),
                         .numbers = numbers ? copy_of(numbers, count * sizeof *numbers) : NULL,
                         .count = count};
    if (!made.name || !made.text || (numbers && !made.numbers)) {
        free_entry(&made);
        return FAIL_NO_MEMORY(error);
    }
    entries[options->count++] = made;
    return PND_OK;
}

static pnd_status replace(pnd_options *options, const char *name, const char *string, const double *numbers,
                          size_t count, pnd_error *error) {
    if (!options || !name)
        return FAIL(error, PND_BAD_ARGUMENT, "setting an option needs the options and a name");
    if (string)
        TRY(append(options, name, string, numbers, count, error));
    drop(options, name, options->count - (string != NULL));
    return PND_OK;
}

pnd_status options_append(pnd_options *options, const char *name, const char *value, pnd_error *error) {
    return append(options, name, value, NULL, 0, error);
}

pnd_status pnd_options_set(pnd_options *options, const char *name, const char *value, pnd_error *error) {
    return replace(options, name, value, NULL, 0, error);
}

pnd_status pnd_options_set_numbers(pnd_options *options, const char *name, const double *values, size_t count,
                                   pnd_error *error) {
    if (!values || count == 0 || count > (size_t)-1 / 2 / sizeof *values)
        return FAIL(error, PND_BAD_ARGUMENT, "`%.60s` needs one number or more", name ? name : "");
    text shown = {0};
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        text_append(&shown, i ? "," : "");
        text_append_number(&shown, values[i]);
    }
    text_append(&shown, count > MOST_SHOWN ? ",…" : "");
    pnd_status status = shown.failed ? FAIL_NO_MEMORY(error) : replace(options, name, shown.data, values, count, error);
    text_free(&shown);
    return status;
}

pnd_status pnd_options_set_axis(pnd_options *options, const char *name, const char *key, double low, double high,
                                pnd_error *error) {
    if (!key)
        return FAIL(error, PND_BAD_ARGUMENT, "`%.60s` needs a key", name ? name : "");
    char ends[2][NUMBER_TEXT_SIZE], shown[256];
    number_format(low, ends[0]);
    number_format(high, ends[1]);
    snprintf(shown, sizeof shown, "%.160s=%s:%s", key, ends[0], ends[1]);
    TRY(replace(options, name, shown, (const double[]){low, high}, 2, error));
    options->entries[options->count - 1].is_axis = true;
    return PND_OK;
}

pnd_status pnd_options_progress(pnd_options *options, pnd_progress *progress, void *user, pnd_error *error) {
    if (!options)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_options_progress needs options");
    options->progress = progress;
    options->progress_user = user;
    return PND_OK;
}

pnd_status pnd_options_control(pnd_options *options, pnd_controller *controller, void *user, pnd_error *error) {
    if (!options)
        return FAIL(error, PND_BAD_ARGUMENT, "pnd_options_control needs options");
    options->controller = controller;
    options->controller_user = user;
    return PND_OK;
}

const option_entry *option_nth(const pnd_options *options, const char *name, int nth) {
    for (int i = 0; options && i < options->count; i++)
        if (strcmp(options->entries[i].name, name) == 0 && nth-- == 0)
            return &options->entries[i];
    return NULL;
}

const option_entry *option_find(const pnd_options *options, const char *name) {
    for (int i = options ? options->count : 0; i-- > 0;)
        if (strcmp(options->entries[i].name, name) == 0)
            return &options->entries[i];
    return NULL;
}

static bool is_known(const char *name, const char *known) {
    for (size_t length; *known; known += length + (known[length] == ' ')) {
        length = strcspn(known, " ");
        if (strncmp(name, known, length) == 0 && (!name[length] || known[length - 1] == '.'))
            return true;
    }
    return false;
}

pnd_status options_allow(const pnd_options *options, const char *call, const char *known, pnd_error *error) {
    for (int i = 0; options && !options->vetted && i < options->count; i++) {
        if (is_known(options->entries[i].name, known))
            continue;
        text listed = {0};
        for (const char *at = known; *at; at++)
            text_printf(&listed, *at == ' ' ? ",%c" : *at == '.' ? "%cNAME" : "%c", *at);
        error_set(error, PND_BAD_ARGUMENT, "%s has no option `%.60s`; it takes %s", call, options->entries[i].name,
                  *known ? text_string(&listed) : "none");
        text_free(&listed);
        return PND_BAD_ARGUMENT;
    }
    return PND_OK;
}
