/* Messages for the user: one that passes after a few seconds, and one that the front end pins up. */
#pragma once

#include "lab/lab.h"

typedef struct {
    char text[640];
    lab_severity severity;
} notice;

/* Start from {0}. */
typedef struct {
    notice passing, pinned;
    double seconds_left; /* of the passing one */
    bool is_new;
} notices;

void notice_set(notice *to, lab_severity severity, const char *format, ...) PRINTF_LIKE(3, 4);
void notices_post(notices *all, lab_severity severity, const char *format, ...) PRINTF_LIKE(3, 4);
void notices_age(notices *all, double elapsed);

static inline void notices_dismiss(notices *all) {
    all->passing.text[0] = '\0';
}
