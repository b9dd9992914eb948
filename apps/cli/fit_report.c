#include "cli/fit_report.h"

#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define WIDTH 100 /* of a warning's lines */

/* The value and its error, both to two digits of the error. */
static void append_value(const fitted_key *key, text *out) {
    const char *unit = key_about(key->key.id)->unit;
    if (key->group) {
        text_append(out, "not determined");
        return;
    }
    int decimals = (int)fmax(0, fmin(30, 1 - floor(log10(key->error))));
    if (key->error < 1e-7 * fabs(key->value) || decimals > 9)
        text_printf(out, "%.9g ± %.1e %s", round(key->value * pow(10, decimals)) / pow(10, decimals), key->error, unit);
    else
        text_printf(out, "%.*f ± %.*f %s", decimals, key->value, decimals, key->error, unit);
}

void fit_report_residual(const fit_result *result, text *out) {
    text_printf(out, "%.3g %s over %zu window%s of %.3g s", result->rms, result->rms_of_rates ? "rad/s" : "rad",
                result->window_count, result->window_count == 1 ? "" : "s", result->window);
}

static void append_wrapped(text *out, const char *line, size_t size) {
    while (size > 0) {
        size_t part = size;
        if (size > WIDTH) {
            const char *space = memrchr(line, ' ', WIDTH);
            part = space && space > line ? (size_t)(space - line) : size;
        }
        text_printf(out, "%.*s\n%s", (int)part, line, part < size ? "    " : "");
        line += part + 1;
        size -= part < size ? part + 1 : part;
    }
}

static void append_lines(text *out, const char *lines) {
    for (size_t size; *lines; lines += size + 1) {
        size = strcspn(lines, "\n");
        text_append(out, "  ");
        append_wrapped(out, lines, size);
    }
}

static int columns_in(const char *string) {
    int count = 0;
    while (utf8_next(&string))
        count++;
    return count;
}

static void append_keys(const fit_result *result, text *out) {
    text value = {0};
    text_append(out, "\nFitted values, with one standard error\n");
    for (const fitted_key *each = result->keys; each < result->keys + result->key_count; each++) {
        char name[KEY_NAME_SIZE];
        text_clear(&value);
        append_value(each, &value);
        text_printf(out, "  %-17s %s%*s  from %.6g", key_name(each->key, name), text_string(&value),
                    (int)fmax(0, 34 - columns_in(text_string(&value))), "", each->guess);
        if (each->group)
            text_printf(out, "; %.4g is one value that fits", each->value);
        else if (each->at_limit)
            text_append(out, "; at the end of its range");
        text_append(out, "\n");
    }
    text_free(&value);
}

/* Keeps a minus sign off a zero. */
static double shown(double value, double last_digit) {
    return fabs(value) < last_digit / 2 ? 0 : value;
}

static void append_start(const recording *data, const fit_result *result, text *out) {
    text_printf(out, "\nStart state, at %.6g s in the file%s\n", data->origin + result->delay,
                result->delay > 0 ? ", the drive's first crest" : "");
    for (int link = 0; link < scene_int(result->scene, KEY_CHAIN_LINKS); link++)
        text_printf(out, "  link %d  %8.2f°  %8.3f rad/s\n", link + 1,
                    shown(scene_item(result->scene, KEY_CHAIN_ANGLE, link) / DEGREE, 0.01),
                    shown(scene_item(result->scene, KEY_CHAIN_RATE, link), 0.001));
}

void fit_report_text(const char *path, const recording *data, const fit_result *result, text *out) {
    size_t start = out->size;
    text_printf(out, "Read %s\n", path);
    append_lines(out, text_string(&data->account));
    if (result->key_count > 0)
        append_keys(result, out);
    append_start(data, result, out);
    text_append(out, "\nRMS residual ");
    fit_report_residual(result, out);
    text_append(out, "\n");
    for (int i = 0; i < data->channel_count && (data->channel_count > 1 || data->unsure_zero); i++) {
        const channel *measured = &data->channels[i];
        const char *unit = measured->is_rate ? "rad/s" : "rad";
        text_printf(out, "  %s%d  %.3g %s", measured->is_rate ? "rate" : "angle", measured->link + 1,
                    result->channels[i].rms, unit);
        if (data->unsure_zero)
            text_printf(out, ", with its zero moved by %.3g %s", result->channels[i].offset, unit);
        text_append(out, "\n");
    }
    if (result->warnings.size > 0) {
        text_append(out, "\nWarnings\n");
        append_lines(out, text_string(&result->warnings));
    }
    if (!out->failed)
        utf8_clean(out->data + start);
}

static void json_lines(json *out, const char *name, const char *lines) {
    json_open(out, name, '[');
    for (size_t size; *lines; lines += size + 1) {
        char line[1024];
        size = strcspn(lines, "\n");
        snprintf(line, sizeof line, "%.*s", (int)size, lines);
        json_string(out, NULL, line);
    }
    json_close(out, ']');
}

static void json_keys(const fit_result *result, json *out) {
    static const char *const fields[] = {"values", "errors", "spreads"};
    char name[KEY_NAME_SIZE];
    for (int field = 0; field < COUNT_OF(fields); field++) {
        json_open(out, fields[field], '{');
        for (const fitted_key *each = result->keys; each < result->keys + result->key_count; each++) {
            const double numbers[] = {each->value, each->error, each->spread};
            json_number(out, key_name(each->key, name), numbers[field]);
        }
        json_close(out, '}');
    }
    json_open(out, "undetermined", '[');
    for (int group = 1; group <= result->group_count; group++) {
        json_open(out, NULL, '[');
        for (const fitted_key *each = result->keys; each < result->keys + result->key_count; each++)
            if (each->group == group)
                json_string(out, NULL, key_name(each->key, name));
        json_close(out, ']');
    }
    json_close(out, ']');
}

static void json_start(const recording *data, const fit_result *result, json *out) {
    json_open(out, "start", '{');
    json_number(out, "t", data->origin + result->delay);
    for (int part = 0; part < 2; part++) {
        json_open(out, part ? "rate" : "angle", '[');
        for (int link = 0; link < scene_int(result->scene, KEY_CHAIN_LINKS); link++)
            json_number(out, NULL, scene_item(result->scene, part ? KEY_CHAIN_RATE : KEY_CHAIN_ANGLE, link));
        json_close(out, ']');
    }
    json_close(out, '}');
}

void fit_report_json(const recording *data, const fit_result *result, json *out) {
    json_open(out, NULL, '{');
    json_keys(result, out);
    json_number(out, "rms", result->rms);
    json_string(out, "rms_unit", result->rms_of_rates ? "rad/s" : "rad");
    json_number(out, "window", result->window);
    json_number(out, "windows", (double)result->window_count);
    json_start(data, result, out);
    json_number(out, "rows", (double)data->rows);
    json_lines(out, "read", text_string(&data->account));
    json_lines(out, "warnings", text_string(&result->warnings));
    json_close(out, '}');
}
