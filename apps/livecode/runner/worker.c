#include "livecode/runner/worker.h"

#include "analysis/measure/balance.h"
#include "livecode/runner/program.h"
#include "scene/formats.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define STACK_BYTES ((rlim_t)8 << 20)

static struct {
    int socket;
    const char *name;
    worker_signs *signs;
    uintptr_t stack_top;
    controller_facts plant;
} worker;

/* A fault a little below the stack's limit is an overflow. Returning repeats it, now with the default action. */
static void note_fault(int signal, siginfo_t *about, void *context) {
    (void)context;
    uintptr_t depth = worker.stack_top - (uintptr_t)about->si_addr;
    worker.signs->overflowed = about->si_code > 0 && depth < 128 * STACK_BYTES;
    raise(signal);
}

/* Runs before the handlers that this program's libraries have for a real exit. */
static void leave_at_once(void) {
    fflush(NULL);
    _exit(0);
}

static void prepare_for_failures(void) {
    static char spare_stack[1 << 16];
    worker.stack_top = (uintptr_t)__builtin_frame_address(0);
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur > STACK_BYTES)
        setrlimit(RLIMIT_STACK, &(struct rlimit){STACK_BYTES, stack.rlim_max});
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND},
              NULL);
    signal(SIGFPE, SIG_DFL);
    signal(SIGBUS, SIG_DFL);
    atexit(leave_at_once);
}

static pnd_status decide(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)self;
    worker.signs->t = reading->t;
    worker.signs->calls++;
    *u = program_call(&worker.plant, reading);
    worker.signs->calls++;
    if (isfinite(*u))
        return PND_OK;
    const char *value = isnan(*u) ? "NaN" : *u > 0 ? "inf" : "-inf";
    return FAIL(error, PND_LAW_FAILED, "%s gave a u that is not finite (%s) at t = %.9g s", worker.name, value,
                reading->t);
}

static pnd_status retune(law *self, const pnd_scene *scene, pnd_error *error) {
    (void)self;
    (void)error;
    worker.plant = controller_facts_of(scene);
    return PND_OK;
}

static void reset(law *self) {
    (void)self;
    program_refresh();
}

static void answer(pnd_status status, double value, const pnd_error *error, bool is_last) {
    fflush(NULL); /* also files that the controller writes: it gets no chance to close them */
    worker.signs->answering = !is_last;
    if (!(status == PND_OK ? wire_send(worker.socket, WIRE_VALUE, &value, sizeof value)
                           : wire_send(worker.socket, WIRE_FAILED, error->text, strlen(error->text))))
        _exit(0);
}

static void serve_call(const text *request) {
    const wire_call *call = (const wire_call *)request->data;
    worker.plant = call->plant;
    if (call->fresh)
        program_refresh();
    law_reading reading = {.t = call->t, .state = (const double *)(call + 1), .previous = call->previous};
    pnd_error error;
    double u;
    pnd_status status = decide(NULL, &reading, &u, &error);
    answer(status, u, &error, true);
}

static pnd_status measure_pixel(const key_ref *keys, const double *xy, double time, pnd_scene *scene, bool *balanced,
                                pnd_error *error) {
    static law controller = {.decide = decide, .retune = retune, .reset = reset};
    static balance_judge judge = {.outside = &controller};
    TRY(scene_set_number(scene, keys[0], xy[0], error));
    TRY(scene_set_number(scene, keys[1], xy[1], error));
    return balance_measure(&judge, scene, time, NULL, balanced, error);
}

static void serve_pixels(const text *request) {
    const wire_pixels *pixels = (const wire_pixels *)request->data;
    const double *xy = (const double *)(pixels + 1);
    worker.signs->mapping = true;
    pnd_scene *scene = NULL;
    pnd_error error;
    pnd_status opened = scene_read_link((const char *)(xy + 2 * pixels->count), &scene, &error);
    key_ref keys[2];
    for (int axis = 0; axis < 2 && opened == PND_OK; axis++)
        opened = key_find(axis ? pixels->y : pixels->x, &keys[axis], &error);
    if (opened == PND_OK)
        scene_trust_law(scene);
    for (int i = 0; i < pixels->count; i++) {
        bool balanced = false;
        pnd_status status =
            opened == PND_OK ? measure_pixel(keys, xy + 2 * i, pixels->time, scene, &balanced, &error) : opened;
        answer(status, balanced, &error, i + 1 == pixels->count);
    }
    pnd_scene_free(scene);
}

void worker_serve(int socket, const char *name, worker_signs *signs) {
    worker.socket = socket;
    worker.name = name;
    worker.signs = signs;
    prepare_for_failures();
    setvbuf(stdout, NULL, _IOLBF, 0);
    text request = {0};
    wire_kind kind;
    while (wire_receive(socket, &kind, &request)) {
        signs->answering = true;
        if (kind == WIRE_DECIDE)
            serve_call(&request);
        else
            serve_pixels(&request);
    }
    _exit(0);
}
