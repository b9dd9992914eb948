/* A message for the user. */
#pragma once

#include "lab/lab.h"

/* All zero is none. */
typedef struct {
    char text[640];
    lab_severity severity;
    double seconds_left; /* if it is one that passes */
    bool is_new;
} notice;

void notice_set(notice *to, lab_severity severity, const char *format, ...) PRINTF_LIKE(3, 4);
/* Dismisses it once it has been up for a few seconds. */
void notice_age(notice *passing, double elapsed);

static inline void notice_dismiss(notice *shown) {
    shown->text[0] = '\0';
}
