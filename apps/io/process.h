/* What belongs to the whole process: the clock, signals and messages. */
#pragma once

#include "base/error.h"

/* Seconds on a steady clock. */
double process_now(void);

/* After this, SIGINT, SIGTERM and SIGHUP ask the work to stop, and a later one ends the process at once. SIGPIPE and
 * SIGXFSZ become write errors. */
void process_catch_signals(void);
/* The signal that asked to stop, or 0. */
int process_stop_signal(void);

/* The library's messages put an option's name in backticks. process_show_flags turns `time` into --time, in place, for
 * each name that `is_flag` knows. process_say does so too. */
void process_know_flags(bool (*is_flag)(const void *context, const char *flag), const void *context);
void process_show_flags(char *message);

/* Prints "pendula: …" and a newline on standard error, with control characters removed. */
void process_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* Reports a failure, and gives the exit status: 0, 2 for bad input, 1 for a failed run. After a signal it ends the
 * process by that signal instead. */
int process_finish(pnd_status status, const pnd_error *error);
