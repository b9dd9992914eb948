#include "lab/core/notices.h"

#include <stdarg.h>
#include <stdio.h>

#define NOTICE_SECONDS 4 /* twice as long for a warning or an error */

static void write_notice(notice *to, lab_severity severity, const char *format, va_list arguments) PRINTF_LIKE(3, 0);
static void write_notice(notice *to, lab_severity severity, const char *format, va_list arguments) {
    vsnprintf(to->text, sizeof to->text, format, arguments);
    utf8_clean(to->text);
    to->severity = severity;
}

void notice_set(notice *to, lab_severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_notice(to, severity, format, arguments);
    va_end(arguments);
}

void notices_post(notices *all, lab_severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_notice(&all->passing, severity, format, arguments);
    va_end(arguments);
    all->seconds_left = NOTICE_SECONDS * (severity == LAB_INFO ? 1 : 2);
    all->is_new = true;
}

void notices_age(notices *all, double elapsed) {
    if (all->is_new) /* the time before it was posted does not count */
        all->is_new = false;
    else if ((all->seconds_left -= elapsed) <= 0)
        notices_dismiss(all);
}
