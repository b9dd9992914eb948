#include "fit/fit.h"

#include "api/call.h"
#include "api/fit_reading.h"
#include "fit/recording/options.h"
#include "scene/formats.h"

#include <string.h>

#define MOST_LENGTH_ROUNDS 20 /* of fitting angles that depend on the fitted length */

static void add_lines(pnd_result *list, const text *from) {
    size_t size;
    for (const char *line = text_string(from); *line; line += size + (line[size] != 0)) {
        size = strcspn(line, "\n");
        result_add_text(list, NULL, "%.*s", (int)size, line);
    }
}

static void add_keys(pnd_result *result, const fit_result *found) {
    pnd_result *values = result_add_record(result, "values"), *errors = result_add_record(result, "errors");
    pnd_result *spreads = result_add_record(result, "spreads"), *undetermined = result_add_list(result, "undetermined");
    result_set_extras(result, true);
    pnd_result *guesses = result_add_record(result, "guesses"), *units = result_add_record(result, "units");
    pnd_result *at_limit = result_add_list(result, "at_limit"), *groups[MAX_FREE + 1] = {0};
    result_set_extras(result, false);
    for (int group = 1; group <= found->group_count; group++)
        groups[group] = result_add_list(undetermined, NULL);
    for (const fitted_key *each = found->keys; each < found->keys + found->key_count; each++) {
        char name[KEY_NAME_SIZE];
        key_name(each->key, name);
        result_add_number(values, name, each->value);
        result_add_number(errors, name, each->error);
        result_add_number(spreads, name, each->spread);
        result_add_number(guesses, name, each->guess);
        result_add_text(units, name, "%s", each->key.id->unit);
        if (each->group)
            result_add_text(groups[each->group], NULL, "%s", name);
        if (each->at_limit)
            result_add_text(at_limit, NULL, "%s", name);
    }
}

/* Each key of the start, by the last part of its name: "angle" for chain.angle. */
/* Keys that the scene names, such as start.a and rate.a, go by their whole names. */
static void add_start(pnd_result *result, const recording *data, const fit_result *found) {
    pnd_result *start = result_add_record(result, "start");
    result_add_number(start, "t", data->origin + found->delay);
    for (key_walk key = scene_keys(found->scene); key_next(&key);) {
        if (!(key.id->roles & ROLE_START) || !key_is_numeric(key.id))
            continue;
        const char *name = key.id->pattern ? key.id->name : strchr(key.id->name, '.') + 1;
        int count = scene_item_count(found->scene, key.id);
        double *items = key_is_list(key.id) ? result_add_vector(start, name, NULL, (size_t)count) : NULL;
        for (int i = 0; items && i < count; i++)
            items[i] = scene_item(found->scene, key.id, i);
        if (!key_is_list(key.id))
            result_add_number(start, name, scene_number(found->scene, key.id));
    }
}

static void add_curves(pnd_result *result, const recording *data, const fit_result *found) {
    double *times = result_add_vector(result, "times", NULL, data->rows);
    for (size_t row = 0; times && row < data->rows; row++)
        times[row] = data->origin + data->times[row];
    double *starts = result_add_vector(result, "window_starts", NULL, found->window_count);
    for (size_t i = 0; starts && i < found->window_count; i++)
        starts[i] = data->origin + data->times[found->window_starts[i]];
    pnd_result *channels = result_add_list(result, "channels");
    for (int i = 0; i < data->channel_count; i++) {
        const channel *measured = &data->channels[i];
        pnd_result *to = result_add_record(channels, NULL);
        result_add_text(to, "name", "%s", measured->name);
        result_add_text(to, "unit", "%s", measured->unit);
        double *values = result_add_vector(to, "measured", NULL, data->rows);
        for (size_t row = 0; values && row < data->rows; row++)
            values[row] = measured->values[row] * found->channels[i].scale;
        result_add_vector(to, "modelled", found->channels[i].modelled, data->rows);
        result_add_number(to, "rms", found->channels[i].rms);
        result_add_number(to, "offset", found->channels[i].offset);
    }
}

static void add_offsets(pnd_result *result, const recording *data, const fit_result *found) {
    pnd_result *offsets = result_add_record(result, "offsets"), *errors = result_add_record(result, "offset_errors");
    for (int i = 0; i < data->channel_count; i++) {
        if (found->channels[i].offset_error == 0)
            continue;
        result_add_number(offsets, data->channels[i].name, found->channels[i].offset);
        result_add_number(errors, data->channels[i].name, found->channels[i].offset_error);
    }
}

static void describe(pnd_result *result, const recording *data, const fit_result *found) {
    add_keys(result, found);
    add_offsets(result, data, found);
    result_add_number(result, "rms", found->rms);
    result_add_text(result, "rms_unit", "%s", found->rms_unit);
    result_add_number(result, "window", found->window);
    result_add_number(result, "windows", (double)found->window_count);
    add_start(result, data, found);
    result_add_number(result, "rows", (double)data->rows);
    pnd_result *read = result_add_list(result, "read");
    add_lines(read, &data->account);
    add_lines(read, &found->notes);
    add_lines(result_add_list(result, "warnings"), &found->warnings);
    result_set_extras(result, true);
    add_curves(result, data, found);
    text link = {0};
    text_append(&link, "#");
    scene_write_link(found->scene, &link);
    result_take_text(result, "scene", &link);
}

static pnd_status read_free_keys(const pnd_options *options, const pnd_scene *scene, free_keys *keys,
                                 pnd_error *error) {
    const option_entry *list;
    for (int i = 0; (list = option_nth(options, "free", i)); i++) {
        pnd_status status = free_keys_add(keys, list->text, scene, error);
        if (status != PND_OK) {
            error_prefix(error, "`free`: ");
            return status;
        }
    }
    return PND_OK;
}

static pnd_status solve(api_call *call, const pnd_options *options, recording *data, fit_result *found,
                        pnd_error *error) {
    free_keys keys = {0};
    TRY(fit_check_scene(call->scene, error));
    TRY(read_free_keys(options, call->scene, &keys, error));
    TRY(recording_from_options(call->scene, options, data, error));
    if (data->rows == 0)
        return FAIL(error, PND_BAD_ARGUMENT, "fit needs a recording: `data` FILE");
    pnd_status status = PND_OK;
    bool again = true;
    for (int round = 0; status == PND_OK && again; round++) {
        fit_result_free(found);
        status = fit_run(call->scene, data, &keys, &call->watcher, found, error);
        again = false;
        if (status == PND_OK && round < MOST_LENGTH_ROUNDS)
            status = recording_follow_length(data, found->scene, &again, error);
    }
    if (status == PND_BAD_FILE)
        error_prefix(error, "%s: ", option_find(options, "data") ? option_text(options, "data") : "data");
    if (status == PND_OK)
        describe(call->result, data, found);
    return status;
}

static pnd_status work(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    recording data = {0};
    fit_result found = {0};
    pnd_status status = solve(call, options, &data, &found, error);
    fit_result_free(&found);
    recording_free(&data);
    return status;
}

pnd_status pnd_fit(const pnd_scene *scene, const pnd_options *options, pnd_result **result, pnd_error *error) {
    static const call_kind kind = {"fit", "free " RECORDING_OPTION_NAMES, work};
    return call_run(&kind, NULL, scene, options, result, error);
}

static void add_measurements(pnd_result *result, const recording *data) {
    double *times = result_add_vector(result, "times", data->times, data->rows);
    for (size_t row = 0; times && row < data->rows; row++)
        times[row] += data->origin;
    pnd_result *channels = result_add_list(result, "channels");
    for (const channel *each = data->channels; each < data->channels + data->channel_count; each++) {
        pnd_result *to = result_add_record(channels, NULL);
        result_add_text(to, "name", "%s", each->name);
        result_add_text(to, "unit", "%s", each->unit);
        result_add_vector(to, "measured", each->values, data->rows);
        if (each->radius > 0) {
            result_add_number(to, "radius", each->radius);
            result_add_number(to, "radius_error", each->radius_error);
            result_add_text(to, "radius_unit", "%s", each->radius_unit);
        }
    }
}

static pnd_status describe_reading(api_call *call, const pnd_options *options, void *context, pnd_error *error) {
    (void)context;
    recording data;
    pnd_status status = recording_from_options(call->scene, options, &data, error);
    pnd_result *result = call->result, *columns = result_add_list(result, "columns");
    for (int i = 0; i < data.layout.column_count; i++) {
        const column_use *use = &data.layout.columns[i];
        pnd_result *column = result_add_record(columns, NULL);
        result_add_text(column, "heading", "%s", use->heading);
        result_add_text(column, "cells", "%s", use->cells);
        result_add_text(column, "name", "%s", use->name);
        result_add_text(column, "unit", "%s", use->unit);
    }
    add_lines(result_add_list(result, "runs"), &data.layout.runs);
    add_lines(result_add_list(result, "read"), &data.account);
    if (status != PND_OK) {
        result_add_text(result, "problem", "%s", error->text);
    } else if (data.rows) {
        result_add_number(result, "rows", (double)data.rows);
        result_add_number(result, "from", data.origin);
        result_add_number(result, "to", data.origin + data.times[data.rows - 1]);
        add_measurements(result, &data);
    }
    recording_free(&data);
    return status_blames_input(status) ? PND_OK : status;
}

pnd_status fit_describe_reading(const pnd_scene *scene, const pnd_options *options, pnd_result **result,
                                pnd_error *error) {
    static const call_kind kind = {"fit", "free " RECORDING_OPTION_NAMES, describe_reading};
    return call_run(&kind, NULL, scene, options, result, error);
}
