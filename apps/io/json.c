#include "io/json.h"

#include "api/result.h"
#include "io/process.h"

#include <math.h>

static void append_quoted(text *out, const char *string) {
    text_append(out, "\"");
    for (unsigned code; (code = utf8_next(&string));) {
        char bytes[4];
        if (code < ' ' || (code >= 0x7f && code < 0xa0))
            text_printf(out, "\\u%04x", code);
        else if (code == '"' || code == '\\')
            text_printf(out, "\\%c", (char)code);
        else
            text_append_bytes(out, bytes, (size_t)utf8_encode(code, bytes));
    }
    text_append(out, "\"");
}

static void begin_value(json *to, const char *name) {
    if (to->needs_comma)
        text_append(&to->out, ", ");
    if (name) {
        append_quoted(&to->out, name);
        text_append(&to->out, ": ");
    }
    to->needs_comma = true;
}

void json_open(json *to, const char *name, char bracket) {
    begin_value(to, name);
    text_append_bytes(&to->out, &bracket, 1);
    to->needs_comma = false;
}

void json_close(json *to, char bracket) {
    text_append_bytes(&to->out, &bracket, 1);
    to->needs_comma = true;
}

void json_number(json *to, const char *name, double value) {
    begin_value(to, name);
    if (isfinite(value))
        text_append_number(&to->out, value);
    else
        text_append(&to->out, "null");
}

void json_numbers(json *to, const char *name, const double *values, int count) {
    json_open(to, name, '[');
    for (int i = 0; i < count; i++)
        json_number(to, NULL, values[i]);
    json_close(to, ']');
}

void json_string(json *to, const char *name, const char *value) {
    begin_value(to, name);
    append_quoted(&to->out, value);
}

void json_bool(json *to, const char *name, bool value) {
    begin_value(to, name);
    text_append(&to->out, value ? "true" : "false");
}

/* NOLINTBEGIN(misc-no-recursion): results are a few levels deep */
static const double *json_array(json *to, const char *name, const double *values, int rank, const size_t *shape) {
    if (rank == 0) {
        json_number(to, name, *values);
        return values + 1;
    }
    json_open(to, name, '[');
    for (size_t i = 0; i < shape[0]; i++)
        values = json_array(to, NULL, values, rank - 1, shape + 1);
    json_close(to, ']');
    return values;
}

void json_result(json *to, const pnd_result *result) {
    const char *name = pnd_result_name(result);
    pnd_kind kind = pnd_result_kind(result);
    if (kind == PND_NUMBERS) {
        int rank;
        const size_t *shape = pnd_result_shape(result, NULL, &rank);
        json_array(to, name, pnd_result_numbers(result, NULL, NULL), rank, shape);
    } else if (kind == PND_BOOLEAN) {
        json_bool(to, name, pnd_result_number(result, NULL) != 0);
    } else if (kind == PND_TEXT) {
        size_t start = to->out.size;
        json_string(to, name, pnd_result_text(result, NULL));
        if (!to->out.failed)
            process_show_flags(to->out.data + start);
    } else {
        json_open(to, name, kind == PND_LIST ? '[' : '{');
        for (int i = 0; i < pnd_result_count(result); i++)
            if (!result_is_extra(pnd_result_item(result, i)))
                json_result(to, pnd_result_item(result, i));
        json_close(to, kind == PND_LIST ? ']' : '}');
    }
}
/* NOLINTEND(misc-no-recursion) */
