#include "cli/fit_report.h"

#include "api/result.h"
#include "figures/wording.h"
#include "io/process.h"
#include "numeric/elementary.h"

#include <string.h>

#define WIDTH 100 /* of a warning's lines */

static double of_key(const pnd_result *result, const char *field, const char *key) {
    return pnd_result_number(pnd_result_field(result, field), key);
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

static void append_lines(text *out, const pnd_result *result, const char *name) {
    size_t start = out->size;
    const char *line;
    for (int i = 0; (line = result_text_at(result, name, i)); i++) {
        text_append(out, "  ");
        append_wrapped(out, line, strlen(line));
    }
    if (!out->failed)
        process_show_flags(out->data + start);
}

static void append_keys(const pnd_result *result, text *out) {
    const pnd_result *values = pnd_result_field(result, "values");
    text shown = {0};
    int width = 17;
    for (int i = 0; i < pnd_result_count(values); i++)
        width = (int)fmax(width, (double)strlen(pnd_result_name(pnd_result_item(values, i))) + 1);
    for (int i = 0; i < pnd_result_count(values); i++) {
        const char *key = pnd_result_name(pnd_result_item(values, i));
        double value = pnd_result_number(values, key);
        bool determined = fit_is_determined(result, key);
        text_clear(&shown);
        if (determined)
            fit_append_value(value, of_key(result, "errors", key),
                             pnd_result_text(pnd_result_field(result, "units"), key), &shown);
        else
            text_append(&shown, "not determined");
        text_append(out, i == 0 ? "\nFitted values, with one standard error\n" : "");
        text_printf(out, "  %-*s %s%*s  from %.6g", width, key, text_string(&shown),
                    (int)fmax(0, 34 - utf8_length(text_string(&shown))), "", of_key(result, "guesses", key));
        if (!determined)
            text_printf(out, "; %.4g is one value that fits", value);
        else if (result_lists(result, "at_limit", key))
            text_append(out, "; at the end of its range");
        text_append(out, "\n");
    }
    text_free(&shown);
}

/* Keeps a minus sign off a zero. */
static double shown(double value, double last_digit) {
    return fabs(value) < last_digit / 2 ? 0 : value;
}

static void append_start(const pnd_result *result, text *out) {
    const pnd_result *start = pnd_result_field(result, "start");
    size_t links;
    const double *angles = pnd_result_numbers(start, "angle", &links), *rates = pnd_result_numbers(start, "rate", NULL);
    double t = pnd_result_number(start, "t");
    text_printf(out, "\nStart state, at %.6g s in the file%s\n", t,
                t > *pnd_result_numbers(result, "times", NULL) ? ", the drive's first crest" : "");
    if (pnd_result_field(start, "v"))
        text_printf(out, "  cart    %8.3f m %7.3f m/s\n", shown(pnd_result_number(start, "x"), 0.001),
                    shown(pnd_result_number(start, "v"), 0.001));
    for (int i = 0; i < pnd_result_count(start); i++) {
        const char *key = pnd_result_name(pnd_result_item(start, i));
        if (strchr(key, '.'))
            text_printf(out, "  %-16s %10.4f\n", key, shown(pnd_result_number(start, key), 0.0001));
    }
    for (size_t link = 0; link < links; link++)
        text_printf(out, "  link %zu  %8.2f°  %8.3f rad/s\n", link + 1, shown(angles[link] / DEGREE, 0.01),
                    shown(rates[link], 0.001));
}

static void append_channels(const pnd_result *channels, text *out) {
    for (int i = 0; i < pnd_result_count(channels) && pnd_result_count(channels) > 1; i++) {
        const pnd_result *channel = pnd_result_item(channels, i);
        text_printf(out, "  %s  %.3g %s\n", pnd_result_text(channel, "name"), pnd_result_number(channel, "rms"),
                    pnd_result_text(channel, "unit"));
    }
}

void fit_report(const cli_call *call, const pnd_result *result, text *out) {
    text_printf(out, "Read %s\n", cli_text(call, "--data"));
    if (!out->failed)
        utf8_clean(out->data);
    append_lines(out, result, "read");
    append_keys(result, out);
    append_start(result, out);
    text_append(out, "\nRMS residual ");
    fit_append_residual(result, out);
    text_append(out, "\n");
    append_channels(pnd_result_field(result, "channels"), out);
    if (result_text_at(result, "warnings", 0)) {
        text_append(out, "\nWarnings\n");
        append_lines(out, result, "warnings");
    }
}
