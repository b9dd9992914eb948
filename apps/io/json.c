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

/* NOLINTBEGIN(misc-no-recursion): results are a few levels deep */
static const double *append_array(text *out, const double *values, int rank, const size_t *sizes) {
    if (rank == 0) {
        if (isfinite(*values))
            text_append_number(out, *values);
        else
            text_append(out, "null");
        return values + 1;
    }
    text_append(out, "[");
    for (size_t i = 0; i < sizes[0]; i++) {
        text_append(out, i ? ", " : "");
        values = append_array(out, values, rank - 1, sizes + 1);
    }
    text_append(out, "]");
    return values;
}

static void append_items(text *out, const pnd_result *result, bool named) {
    const char *separator = "";
    text_append(out, named ? "{" : "[");
    for (int i = 0; i < pnd_result_count(result); i++) {
        const pnd_result *item = pnd_result_item(result, i);
        if (result_is_extra(item))
            continue;
        text_append(out, separator);
        separator = ", ";
        if (named) {
            append_quoted(out, pnd_result_name(item));
            text_append(out, ": ");
        }
        json_write(item, out);
    }
    text_append(out, named ? "}" : "]");
}

void json_write(const pnd_result *result, text *out) {
    pnd_kind kind = pnd_result_kind(result);
    if (kind == PND_NUMBERS) {
        int rank;
        const size_t *sizes = pnd_result_shape(result, NULL, &rank);
        append_array(out, pnd_result_numbers(result, NULL, NULL), rank, sizes);
    } else if (kind == PND_BOOLEAN) {
        text_append(out, pnd_result_number(result, NULL) != 0 ? "true" : "false");
    } else if (kind == PND_TEXT) {
        size_t start = out->size;
        append_quoted(out, pnd_result_text(result, NULL));
        if (!out->failed)
            process_show_flags(out->data + start);
    } else {
        append_items(out, result, kind == PND_RECORD);
    }
}
/* NOLINTEND(misc-no-recursion) */
