#include "io/process.h"

#include "base/text.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* After a signal the work has this long to stop by itself, and the cleanups then have this long to run. */
enum { GRACE_MS = 250, CLEANUP_MS = 200 };
enum { GUARD_STACK_BYTES = 1 << 20 };

static atomic_int stop_signal;
static sem_t stop_came;
static pthread_mutex_t cleanups_lock = PTHREAD_MUTEX_INITIALIZER;
static process_cleanup *cleanups;

double process_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void process_add_cleanup(process_cleanup *added, void (*run)(void *context), void *context) {
    pthread_mutex_lock(&cleanups_lock);
    *added = (process_cleanup){run, context, cleanups};
    cleanups = added;
    pthread_mutex_unlock(&cleanups_lock);
}

void process_remove_cleanup(process_cleanup *removed) {
    pthread_mutex_lock(&cleanups_lock);
    for (process_cleanup **at = &cleanups; *at; at = &(*at)->next)
        if (*at == removed) {
            *at = removed->next;
            break;
        }
    pthread_mutex_unlock(&cleanups_lock);
}

static void unblock(int number) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
}

static void end_by_stop_signal(int cause) {
    (void)cause;
    int number = stop_signal;
    signal(number, SIG_DFL);
    unblock(number);
    raise(number);
}

/* Ends work that does not look for the signal, such as a call into LAPACK or cairo, or a write that is blocked. */
static void *guard(void *unused) {
    while (sem_wait(&stop_came) != 0) {
    }
    nanosleep(&(struct timespec){.tv_nsec = GRACE_MS * 1000000L}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_by_stop_signal}, NULL);
    unblock(SIGALRM);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = CLEANUP_MS * 1000L}, NULL);
    pthread_mutex_lock(&cleanups_lock); /* for good, so that the work can free nothing that a cleanup uses */
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr); /* a progress bar */
    for (const process_cleanup *each = cleanups; each; each = each->next)
        each->run(each->context);
    process_say("interrupted");
    end_by_stop_signal(0);
    return unused;
}

/* The guard blocks every signal, so that each still interrupts the thread that waits for it. */
static bool start_guard(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, GUARD_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t thread;
    bool started = sem_init(&stop_came, 0, 0) == 0 && pthread_create(&thread, &attributes, guard, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void on_stop(int number) {
    int cause = errno;
    stop_signal = number;
    sem_post(&stop_came);
    errno = cause;
}

void process_catch_signals(void) {
    static const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (!start_guard())
        return; /* the signals then end the process at once */
    for (int i = 0; i < COUNT_OF(stoppers); i++) {
        struct sigaction action = {.sa_handler = on_stop}, before;
        sigaction(stoppers[i], NULL, &before);
        if (stoppers[i] != SIGHUP || before.sa_handler != SIG_IGN) /* nohup */
            sigaction(stoppers[i], &action, NULL);
    }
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

static const char *where_to_look(pnd_status status, const char *message) {
    if (status != PND_UNKNOWN_KEY || !strstr(message, "unknown key '"))
        return "";
    return strstr(message, "the nearest is") ? " ('pendula keys' lists them all)" : "; 'pendula keys' lists them all";
}

int process_finish(pnd_status status, const pnd_error *error) {
    if (status != PND_OK && error->text[0])
        process_say("%s%s", error->text, where_to_look(status, error->text));
    fflush(stdout);
    if (stop_signal)
        end_by_stop_signal(0);
    /* A reader that closes the pipe, as head does, has had all that it wanted. */
    if (status == PND_OK || (status == PND_CANCELLED && !error->text[0]))
        return 0;
    return status_blames_input(status) ? 2 : 1;
}
