#include "fit/recording/options.h"

#include "fit/fit.h"
#include "numeric/elementary.h"
#include "scene/value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define COLUMN_PREFIX "data."

static pnd_status read_zero(const option_entry *given, recording_options *options, pnd_error *error) {
    static const struct {
        const char *word;
        double hanging;
    } directions[] = {{"down", 0}, {"up", PI}, {"left", PI / 2}, {"right", -PI / 2}};
    const char *where = given->text;
    options->zero = text_equal_fold(where, "auto") ? ZERO_AUTO : ZERO_GIVEN;
    if (options->zero == ZERO_AUTO)
        return PND_OK;
    for (int i = 0; i < COUNT_OF(directions); i++)
        if (text_equal_fold(where, directions[i].word)) {
            options->hanging = directions[i].hanging;
            return PND_OK;
        }
    bool is_number = given->count == 1;
    options->hanging = is_number ? *given->numbers : 0;
    if ((is_number || value_parse(where, QUANTITY_ANGLE, "`zero`", &options->hanging, NULL) == PND_OK) &&
        fabs(options->hanging) < 1e6)
        return PND_OK;
    return FAIL(error, PND_BAD_ARGUMENT,
                "`zero` is \"%.60s\"; it must be down, up, left, right, auto, or an angle with its unit, such as 90deg",
                where);
}

static pnd_status read_pivot(const char *pair, recording_options *options, pnd_error *error) {
    char x[128];
    snprintf(x, sizeof x, "%s", pair);
    char *y = strchr(x, ',');
    if (!y || strchr(y + 1, ','))
        return FAIL(error, PND_BAD_ARGUMENT, "`pivot` is \"%.60s\"; it must be X,Y, such as 0.4,1.3", pair);
    *y++ = '\0';
    options->has_pivot = true;
    TRY(value_parse(x, QUANTITY_PLAIN, "`pivot`", &options->pivot[0], error));
    return value_parse(y, QUANTITY_PLAIN, "`pivot`", &options->pivot[1], error);
}

static pnd_status read_rate(const pnd_options *given, recording_options *options, pnd_error *error) {
    const option_entry *rate = option_find(given, "rate");
    if (!rate)
        return PND_OK;
    char number[64];
    size_t size = strlen(rate->text);
    size -= text_ends_fold(rate->text, "hz") ? 2 : text_ends_fold(rate->text, "fps") ? 3 : 0;
    snprintf(number, sizeof number, "%.*s", (int)size, rate->text);
    if (value_parse(text_trim(number), QUANTITY_PLAIN, "`rate`", &options->rate, NULL) != PND_OK ||
        !(options->rate > 1e-6 && options->rate < 1e9))
        return FAIL(error, PND_BAD_ARGUMENT,
                    "`rate` is \"%.60s\"; it must be the rows in a second, such as 30 or 29.97", rate->text);
    return PND_OK;
}

static pnd_status read_options(const pnd_scene *scene, const pnd_options *given, recording_options *options,
                               pnd_error *error) {
    static const char *const ways[] = {"up", "down", NULL};
    *options = recording_defaults(scene);
    options->columns = option_text(given, "columns");
    options->verbatim = option_text(given, RECORDING_VERBATIM);
    int way = -1;
    TRY(option_choice(given, "y-axis", ways, &way, error));
    options->y = way < 0 ? Y_UNSAID : way == 0 ? Y_UP : Y_DOWN;
    if (option_find(given, "zero"))
        TRY(read_zero(option_find(given, "zero"), options, error));
    if (option_text(given, "pivot"))
        TRY(read_pivot(option_text(given, "pivot"), options, error));
    TRY(option_integer(given, "run", 1, 1000000, &options->run, error));
    TRY(read_rate(given, options, error));
    TRY(option_number(given, "from", QUANTITY_TIME, &options->from, error));
    return option_number(given, "to", QUANTITY_TIME, &options->to, error);
}

static bool is_column(const option_entry *entry) {
    return strncmp(entry->name, COLUMN_PREFIX, strlen(COLUMN_PREFIX)) == 0;
}

static bool is_numbered(const char *heading, const char *stem) {
    return text_starts_fold(heading, stem) && !heading[strlen(stem) + strspn(heading + strlen(stem), "0123456789")];
}

/* Numbers in memory are SI, so the unit of a plain "angle1" is not left to be guessed. */
static void append_heading(text *table, const char *heading, bool add_unit) {
    for (const char *at = heading; *at; at++)
        text_append_bytes(table, strchr("\t\r\n\"", *at) ? " " : at, 1);
    if (add_unit && (is_numbered(heading, "angle") || is_numbered(heading, "joint")))
        text_append(table, " (rad)");
    else if (add_unit && is_numbered(heading, "rate"))
        text_append(table, " (rad/s)");
}

/* Columns in memory take the same way as a file's, as text that reads back to the same bits. */
static pnd_status write_table(const pnd_options *given, const option_entry *first, text *table, pnd_error *error) {
    const option_entry *end = given->entries + given->count;
    for (const option_entry *entry = first; entry < end; entry++) {
        if (!is_column(entry))
            continue;
        if (!entry->numbers || entry->is_axis)
            return FAIL(error, PND_BAD_ARGUMENT, "`%.60s` must be numbers", entry->name);
        if (entry->count != first->count)
            return FAIL(error, PND_BAD_ARGUMENT, "`%.60s` has %zu values, but `%.60s` has %zu", entry->name,
                        entry->count, first->name, first->count);
        text_append(table, entry == first ? "" : "\t");
        append_heading(table, entry->name + strlen(COLUMN_PREFIX), !option_find(given, "columns"));
    }
    for (size_t row = 0; row < first->count; row++)
        for (const option_entry *entry = first; entry < end; entry++) {
            if (!is_column(entry))
                continue;
            text_append(table, entry == first ? "\n" : "\t");
            if (isinf(entry->numbers[row]))
                return FAIL(error, PND_BAD_VALUE, "`%.60s` is infinite at index %zu", entry->name, row);
            if (!isnan(entry->numbers[row]))
                text_append_number(table, entry->numbers[row]);
        }
    text_append(table, "\n");
    if (table->failed)
        return FAIL_NO_MEMORY(error);
    utf8_clean(table->data);
    return PND_OK;
}

pnd_status recording_from_options(const pnd_scene *scene, const pnd_options *options, recording *data,
                                  pnd_error *error) {
    *data = (recording){0};
    const char *path = option_text(options, "data"), *contents = option_text(options, "text");
    const option_entry *first = NULL;
    for (int i = options ? options->count : 0; i-- > 0;)
        first = is_column(&options->entries[i]) ? &options->entries[i] : first;
    if ((path || contents) && first)
        return FAIL(error, PND_BAD_ARGUMENT, "choose one of `%s`, a file, and columns such as `%.60s`",
                    path ? "data" : "text", first->name);
    if (!path && !contents && !first)
        return PND_OK;
    recording_options reading;
    TRY(fit_check_scene(scene, error));
    TRY(read_options(scene, options, &reading, error));
    if (path && !contents)
        return recording_read(path, &reading, data, error);
    const char *name = path ? path : "data";
    text table = {0};
    text_append(&table, contents ? contents : "");
    pnd_status status = first ? write_table(options, first, &table, error) : text_decode(&table, name, error);
    if (status == PND_OK)
        status = recording_parse(table.data, name, &reading, data, error);
    text_free(&table);
    return status;
}
