#include "io/process.h"

#include "base/text.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static atomic_int stop_signal;
static atomic_llong stop_second;

double process_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void end_by(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

/* Some senders signal both a process and its group, so only a later signal counts as a second one. */
static void on_stop(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (atomic_exchange(&stop_signal, number) == 0)
        stop_second = now.tv_sec;
    else if (now.tv_sec > stop_second + 1)
        end_by(number);
}

void process_catch_signals(void) {
    static const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(stoppers); i++) {
        struct sigaction action = {.sa_handler = on_stop}, before;
        sigaction(stoppers[i], NULL, &before);
        if (stoppers[i] != SIGHUP || before.sa_handler != SIG_IGN) /* nohup */
            sigaction(stoppers[i], &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int process_stop_signal(void) {
    return stop_signal;
}

static bool (*knows_flag)(const void *context, const char *flag);
static const void *flag_context;

void process_know_flags(bool (*is_flag)(const void *context, const char *flag), const void *context) {
    knows_flag = is_flag;
    flag_context = context;
}

void process_show_flags(char *message) {
    for (char *at = message; knows_flag && (at = strchr(at, '`')); at++) {
        size_t length = strcspn(at + 1, "`");
        char flag[32];
        if (at[1 + length] && snprintf(flag, sizeof flag, "--%.*s", (int)length, at + 1) < (int)sizeof flag &&
            knows_flag(flag_context, flag))
            memcpy(at, flag, length + 2);
    }
}

void process_say(const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    utf8_clean(message);
    process_show_flags(message);
    fprintf(stderr, "pendula: %s\n", message);
}

int process_finish(pnd_status status, const pnd_error *error) {
    if (status != PND_OK && error->text[0])
        process_say("%s", error->text);
    fflush(stdout);
    if (stop_signal)
        end_by(stop_signal);
    /* A reader that closes the pipe, as head does, has had all that it wanted. */
    if (status == PND_OK || (status == PND_CANCELLED && !error->text[0]))
        return 0;
    return status_blames_input(status) ? 2 : 1;
}
