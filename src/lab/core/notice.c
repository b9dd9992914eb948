#include "lab/core/notice.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NOTICE_SECONDS 4 /* twice as long for a warning or an error */

static const char *skip_letters(const char *at, size_t count) {
    while (count-- > 0 && *at != '\n')
        utf8_next(&at);
    return at;
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* A message may end with a formula over a caret. A notice is wrapped as prose, so it marks the place »thus«. */
static void fold_carets(notice *to) {
    char whole[sizeof to->text];
    memcpy(whole, to->text, sizeof whole);
    const char *marks = strrchr(whole, '\n'), *quoted = marks;
    size_t gap = marks ? strspn(marks + 1, " ") : 0, width = marks ? strspn(marks + 1 + gap, "^~") : 0;
    while (width && quoted > whole && quoted[-1] != '\n')
        quoted--;
    if (!width || marks[1 + gap + width] || quoted == whole)
        return;
    const char *start = quoted + strspn(quoted, " "), *from = skip_letters(quoted, gap),
               *end = skip_letters(from, width);
    while (from < marks && is_in_word(*from) && is_in_word(*end))
        end++;
    start = start < from ? start : from;
    snprintf(to->text, sizeof to->text, "%.*s — %.*s»%.*s«%.*s", (int)(quoted - 1 - whole), whole, (int)(from - start),
             start, (int)(end - from), from, (int)(marks - end), end);
}

void notice_set(notice *to, lab_severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text, sizeof to->text, format, arguments);
    va_end(arguments);
    fold_carets(to);
    utf8_clean(to->text);
    to->severity = severity;
    to->seconds_left = NOTICE_SECONDS * (severity == LAB_INFO ? 1 : 2);
    to->is_new = true;
}

void notice_age(notice *passing, double elapsed) {
    passing->seconds_left -= passing->is_new ? 0 : elapsed; /* the time before it was posted does not count */
    passing->is_new = false;
    if (passing->seconds_left <= 0)
        notice_dismiss(passing);
}
