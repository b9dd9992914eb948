/* What belongs to the whole process: the clock, signals and messages. */
#pragma once

#include "base/error.h"

/* Seconds on a steady clock. */
double process_now(void);

/* After this, SIGINT, SIGTERM and SIGHUP ask the work to stop. If it has not within a quarter of a second, the cleanups
 * run and the process ends by that signal. SIGPIPE and SIGXFSZ become write errors. */
void process_catch_signals(void);
/* The signal that asked to stop, or 0. */
int process_stop_signal(void);

/* The library's messages put an option's name in backticks. process_show_flags turns `time` into --time, in place, for
 * each name that `is_flag` knows. process_say does so too. */
void process_know_flags(bool (*is_flag)(const void *context, const char *flag), const void *context);
void process_show_flags(char *message);

/* What must be undone if the process is ended in the middle of its work. It runs on another thread while the work goes
 * on, the latest first. The struct must stay in place until it is removed; removing it twice is harmless. */
typedef struct process_cleanup {
    void (*run)(void *context);
    void *context;
    struct process_cleanup *next;
} process_cleanup;

void process_add_cleanup(process_cleanup *added, void (*run)(void *context), void *context);
void process_remove_cleanup(process_cleanup *removed);

/* Prints "pendula: …" and a newline on standard error, with control characters removed. */
void process_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Reports a failure, and gives the exit status: 0, 2 for bad input, 1 for a failed run. After a signal it ends the
 * process by that signal instead. */
int process_finish(pnd_status status, const pnd_error *error);
