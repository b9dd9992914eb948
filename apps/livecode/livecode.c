/* The live law: one helper answers, while the next compiles what was saved. */
#include "livecode/livecode.h"

#include "io/watch.h"
#include "livecode/log.h"
#include "livecode/remote.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOMENT_MS 4

struct livecode {
    remote running; /* begins with the law */
    helper next;
    watch files;
    int prints[2]; /* a pipe that drops what does not fit, so that a flood holds nothing up */
    int wake;      /* an epoll set */
    print_log *log;
    char *line; /* the last one that was asked for */
    char name[256];
    pnd_error refusal; /* of the last save */
    pnd_error failure; /* of the running law */
    char problem[2 * sizeof(pnd_error) + 128];
    unsigned loads;
    bool changed;
};

static bool has_failed(const livecode *self) {
    return self->failure.status != PND_OK;
}

static void update_problem(livecode *self) {
    char *out = self->problem;
    size_t size = sizeof self->problem;
    if (self->refusal.status != PND_OK && has_failed(self))
        snprintf(out, size, "%s. u is still 0: %s.", self->refusal.text, self->failure.text);
    else if (self->refusal.status != PND_OK)
        snprintf(out, size, "%s. %s", self->refusal.text,
                 self->loads ? "The last good law keeps running." : "u is 0 until it compiles.");
    else if (has_failed(self))
        snprintf(out, size, "%s. u is 0 until you save it or restart.", self->failure.text);
    else
        *out = '\0';
    utf8_clean(out);
    self->changed = true;
}

static pnd_status decide(law *base, const law_reading *reading, double *u, pnd_error *error) {
    (void)error;
    livecode *self = (livecode *)base;
    if (self->loads && !has_failed(self)) {
        pnd_error failure;
        pnd_status status = remote_decide(&self->running, reading, MOMENT_MS, u, &failure);
        if (status == PND_OK || status == PND_BUSY)
            return status;
        self->failure = failure;
        update_problem(self);
    }
    *u = 0;
    return PND_OK;
}

static void reset(law *base) {
    livecode *self = (livecode *)base;
    remote_reset(base);
    self->failure.status = PND_OK;
    update_problem(self);
}

static const char *phase(const law *base) {
    const livecode *self = (const livecode *)base;
    return self->loads && !has_failed(self) ? self->name : "off";
}

static void wake_on(livecode *self, int descriptor) {
    epoll_ctl(self->wake, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){.events = EPOLLIN});
}

static void begin_compiling(livecode *self) {
    const char *path = self->files.paths.data;
    struct stat about;
    pnd_error refusal;
    helper_free(&self->next);
    pnd_status status = stat(path, &about) == 0 && !S_ISREG(about.st_mode)
                            ? FAIL(&refusal, PND_BAD_FILE, "%s is not an ordinary file", path)
                            : helper_load(&self->next, path, self->name, &refusal);
    if (status == PND_OK) {
        wake_on(self, self->next.socket);
        return;
    }
    self->refusal = refusal;
    update_problem(self);
}

static void take_over(livecode *self) {
    epoll_ctl(self->wake, EPOLL_CTL_DEL, self->next.socket, NULL);
    helper old = self->running.helper;
    self->running.helper = self->next;
    self->next = old;
    self->running.asking = false;
    self->refusal.status = self->failure.status = PND_OK;
    self->loads++;
}

static void finish_compiling(livecode *self, int milliseconds) {
    pnd_error refusal;
    pnd_status status = self->next.process ? helper_verdict(&self->next, milliseconds, &refusal) : PND_BUSY;
    if (status == PND_BUSY)
        return;
    const text *answer = &self->next.answer;
    for (size_t at = strlen(text_string(answer)) + 1; at < answer->size; at += strlen(answer->data + at) + 1)
        watch_add(&self->files, answer->data + at);
    if (status == PND_OK)
        take_over(self);
    else
        self->refusal = refusal;
    helper_free(&self->next);
    update_problem(self);
}

static void gather_prints(livecode *self) {
    char bytes[1 << 16];
    ssize_t size = read(self->prints[0], bytes, sizeof bytes);
    if (size <= 0)
        return;
    print_log_add(self->log, bytes, (size_t)size);
    self->changed = true;
}

bool livecode_poll(livecode *self) {
    if (watch_saved(&self->files))
        begin_compiling(self);
    finish_compiling(self, 0);
    gather_prints(self);
    bool changed = self->changed;
    self->changed = false;
    return changed;
}

static pnd_status prepare(livecode *self, const pnd_scene *scene, const char *path, pnd_error *error) {
    self->prints[0] = self->prints[1] = self->wake = -1;
    TRY(watch_open(&self->files, path, error));
    self->log = calloc(1, sizeof *self->log);
    self->line = malloc(LOG_LINE_SIZE);
    if (!self->log || !self->line)
        return FAIL_NO_MEMORY(error);
    self->wake = epoll_create1(EPOLL_CLOEXEC);
    if (self->wake < 0 || pipe2(self->prints, O_NONBLOCK | O_CLOEXEC) != 0)
        return FAIL(error, PND_LAW_FAILED, "cannot run %s: %s", path, strerror(errno));
    wake_on(self, self->files.events);
    wake_on(self, self->files.timer);
    wake_on(self, self->prints[0]);

    snprintf(self->name, sizeof self->name, "%s", helper_base_name(path));
    utf8_clean(self->name);
    self->next.prints = self->prints[1];
    remote_init(&self->running, scene, self->prints[1]);
    self->running.base = (law){.decide = decide, .retune = self->running.base.retune, .reset = reset, .phase = phase};
    begin_compiling(self);
    finish_compiling(self, -1);
    return PND_OK;
}

pnd_status livecode_open(const pnd_scene *scene, livecode **made, pnd_error *error) {
    const char *path;
    TRY(helper_law_path(scene, &path, error));
    livecode *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    pnd_status status = prepare(self, scene, path, error);
    if (status == PND_OK)
        *made = self;
    else
        livecode_close(self);
    return status;
}

void livecode_close(livecode *self) {
    if (!self)
        return;
    remote_free(&self->running);
    helper_free(&self->next);
    watch_close(&self->files);
    int descriptors[] = {self->prints[0], self->prints[1], self->wake};
    for (int i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    free(self->log);
    free(self->line);
    free(self);
}

law *livecode_law(livecode *self) {
    return &self->running.base;
}

int livecode_wake_descriptor(const livecode *self) {
    return self->wake;
}

livecode_status livecode_state(const livecode *self) {
    return (livecode_status){self->name, self->problem, self->loads};
}

int livecode_log_count(const livecode *self) {
    return self->log->count;
}

const char *livecode_log_line(const livecode *self, int index) {
    return print_log_line(self->log, index, self->line);
}
