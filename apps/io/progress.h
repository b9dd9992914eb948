/* A progress bar with the time left. It shows on standard error if that is a terminal and the work is long. */
#pragma once

#include "base/watcher.h"

typedef struct {
    watcher watcher; /* pass this to the work; it also stops the work after Ctrl-C */
    const char *label;
    double began, drawn; /* s */
    double first;        /* the fraction first reported, which is above zero for resumed work */
    bool enabled, showing;
} progress;

void progress_begin(progress *bar, const char *label);
/* Erases the bar. Call it before printing anything; the next report draws it again. */
void progress_erase(progress *bar);

/* Shows nothing, and only stops the work after Ctrl-C. */
extern const watcher progress_unseen;
