#include "lab/core/notice.h"

#include <stdarg.h>
#include <stdio.h>

#define NOTICE_SECONDS 4 /* twice as long for a warning or an error */

void notice_set(notice *to, lab_severity severity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text, sizeof to->text, format, arguments);
    va_end(arguments);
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
