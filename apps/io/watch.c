#include "io/watch.h"

#include "io/process.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* All in seconds. */
#define SETTLE 0.01 /* of quiet after a save */
#define HALF_SAVED                                                                                    \
    0.75 /* of quiet while the file is empty, missing or still open, which is usually about to change \
          */
#define LOOK_AGAIN 0.5

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static uint64_t stir(uint64_t sum, uint64_t more) {
    return (sum ^ (sum >> 29) ^ more) * 0x9E3779B97F4A7C15;
}

static uint64_t key_of(const char *name) {
    uint64_t sum = 1;
    while (*name)
        sum = stir(sum, (unsigned char)*name++);
    return sum;
}

static uint64_t stamp_of(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0)
        return 0;
    uint64_t file = stir(stir(stir(1, about.st_ino), (uint64_t)about.st_size), about.st_mode);
    return stir(stir(file, (uint64_t)about.st_mtim.tv_sec), (uint64_t)about.st_mtim.tv_nsec);
}

static void watch_folder(watch *self, int entry, const char *path) {
    const char *name = base_name(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    self->entries[entry].folder = inotify_add_watch(
        self->events, folder, IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_ATTRIB);
    self->entries[entry].key = key_of(name);
}

/* A symbolic link may be saved through, or replaced. */
static void watch_file(watch *self, int index, const char *path) {
    char target[PATH_MAX];
    watch_folder(self, 2 * index, path);
    watch_folder(self, 2 * index + 1, realpath(path, target) ? target : path);
}

static const char *next_path(const char *path) {
    return path + strlen(path) + 1;
}

static void add_path(watch *self, const char *path) {
    const char *known = self->paths.data;
    for (int i = 0; i < self->count; i++, known = next_path(known))
        if (strcmp(known, path) == 0)
            return;
    if (self->count == WATCH_MAX_FILES)
        return;
    text_append_bytes(&self->paths, path, strlen(path) + 1);
    if (self->paths.failed)
        return;
    watch_file(self, self->count, path);
    self->stamps[self->count++] = stamp_of(path);
}

void watch_add(watch *self, const char *name) {
    const char *main_path = self->paths.data;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(base_name(main_path) - main_path), main_path, name);
    add_path(self, path);
}

static void wake_in(watch *self, double seconds) {
    struct itimerspec when = {.it_value = {.tv_nsec = (long)(seconds * 1e9) + 1}};
    timerfd_settime(self->timer, 0, &when, NULL);
}

pnd_status watch_open(watch *self, const char *path, pnd_error *error) {
    *self = (watch){.events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC), .changed = NAN};
    self->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (self->timer < 0)
        return FAIL(error, PND_LAW_FAILED, "cannot watch %s: %s", path, strerror(errno));
    add_path(self, path);
    wake_in(self, LOOK_AGAIN);
    return self->paths.failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

void watch_close(watch *self) {
    if (self->events >= 0)
        close(self->events);
    if (self->timer >= 0)
        close(self->timer);
    text_free(&self->paths);
}

static bool concerns_us(const watch *self, const struct inotify_event *event) {
    uint64_t key = event->len ? key_of(event->name) : 0;
    for (int i = 0; i < 2 * self->count; i++)
        if (self->entries[i].folder == event->wd && self->entries[i].key == key)
            return true;
    return false;
}

static bool take_events(watch *self) {
    _Alignas(struct inotify_event) char buffer[4096];
    bool any = false;
    ssize_t size;
    for (int round = 0; round < 64 && (size = read(self->events, buffer, sizeof buffer)) > 0; round++) {
        const struct inotify_event *event;
        for (char *at = buffer; at < buffer + size; at += sizeof *event + event->len) {
            event = (const struct inotify_event *)at;
            if (!concerns_us(self, event))
                continue;
            any = true;
            if (!(event->mask & IN_ATTRIB))
                self->writing = event->mask & IN_MODIFY;
        }
    }
    return any;
}

static bool take_stamps(watch *self) {
    bool any = false;
    const char *path = self->paths.data;
    for (int i = 0; i < self->count; i++, path = next_path(path)) {
        uint64_t stamp = stamp_of(path);
        if (stamp == self->stamps[i])
            continue;
        self->stamps[i] = stamp;
        watch_file(self, i, path); /* its folder may be a new one */
        any = true;
    }
    return any;
}

static double quiet_needed(const watch *self) {
    struct stat about;
    return self->writing || stat(self->paths.data, &about) != 0 || about.st_size == 0 ? HALF_SAVED : SETTLE;
}

bool watch_saved(watch *self) {
    double now = process_now();
    bool touched = take_events(self);
    if (take_stamps(self) || touched)
        self->changed = now;
    double left = isnan(self->changed) ? LOOK_AGAIN : self->changed + quiet_needed(self) - now;
    wake_in(self, left > 0 ? left : LOOK_AGAIN);
    if (left > 0)
        return false;
    self->changed = NAN;
    self->writing = false;
    return true;
}
