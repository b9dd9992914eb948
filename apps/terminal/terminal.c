#include "terminal/terminal.h"

#include "host/host.h"
#include "io/process.h"
#include "terminal/screen.h"
#include "terminal/view.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define FRAME (1.0 / 30)  /* s */
#define LOOK_FOR_SAVE 0.1 /* s between looks at the scene's file */
#define SEQUENCE_GAP 0.05 /* s of silence after which a lone ESC is the Escape key */
#define CONTROL_L 12

typedef struct {
    host *host;
    view view;
    unsigned char bytes[4096]; /* typed, and not yet understood */
    size_t byte_count;
    double typed_at, next_frame; /* s */
    bool stale;                  /* the screen lags behind the lab */
    bool quitting;
} session;

static void serve_requests(session *self) {
    for (lab_action_id request; (request = host_take_request(self->host, NULL)) != LAB_NOTHING;) {
        self->view.code = host_controller(self->host);
        if (request == LAB_QUIT)
            self->quitting = true;
        else if (request == LAB_SHOW_SCENES)
            view_toggle(&self->view, PANEL_SCENES);
        else if (request == LAB_SHOW_SETTINGS)
            view_toggle(&self->view, PANEL_SETTINGS);
        else if (request == LAB_SHOW_HELP)
            view_toggle(&self->view, PANEL_HELP);
    }
}

static void read_typed(session *self) {
    if (self->byte_count >= sizeof self->bytes)
        return; /* reading nothing would look like a hang-up */
    ssize_t got = read(STDIN_FILENO, self->bytes + self->byte_count, sizeof self->bytes - self->byte_count);
    if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) {
        /* The terminal has gone. Its hang-up signal may come later, and the ending should not depend on when. */
        self->quitting = true;
        raise(SIGHUP);
    }
    self->byte_count += got > 0 ? (size_t)got : 0;
    self->typed_at = process_now();
}

static void take_typed(session *self) {
    bool more_may_come = process_now() < self->typed_at + SEQUENCE_GAP;
    size_t done = 0, taken;
    input_event event;
    while (!self->quitting &&
           (taken = input_decode(self->bytes + done, self->byte_count - done, more_may_come, &event))) {
        done += taken;
        if (event.key == CONTROL_L)
            screen_forget();
        else
            view_input(&self->view, &event);
        serve_requests(self);
        self->stale = true;
    }
    self->byte_count -= done;
    memmove(self->bytes, self->bytes + done, self->byte_count);
}

/* Frames that the line has no time for are left out, so that the picture never lags behind the keys. */
static pnd_status draw_if_due(session *self, pnd_error *error) {
    double now = process_now();
    if (!self->stale || now < self->next_frame)
        return PND_OK;
    self->next_frame = fmax(self->next_frame + FRAME, now + FRAME / 2);
    if (!screen_is_ready())
        return PND_OK;
    if (!screen_fit(&self->view.page))
        return FAIL_NO_MEMORY(error);
    self->view.code = host_controller(self->host);
    view_draw(&self->view);
    screen_show(&self->view.page);
    self->stale = false;
    return PND_OK;
}

static void wait_and_act(session *self) {
    bool moving = !lab_is_idle(self->view.lab);
    double until = moving || self->stale ? self->next_frame : INFINITY;
    if (self->byte_count)
        until = fmin(until, self->typed_at + SEQUENCE_GAP);
    if (host_follows_file(self->host))
        until = fmin(until, process_now() + LOOK_FOR_SAVE);
    const livecode *code = host_controller(self->host);
    screen_news news = screen_wait(until - process_now(), code ? livecode_wake_descriptor(code) : -1);
    self->quitting = news.ended;
    self->stale |= host_frame(self->host) || moving || news.changed;
    if (news.typed)
        read_typed(self);
    take_typed(self);
}

pnd_status terminal_run(host *shared, pnd_error *error) {
    TRY(screen_open(error));
    session self = {.host = shared, .view = {.lab = host_lab(shared)}, .stale = true};
    host_frame(shared);
    pnd_status status = PND_OK;
    while (!self.quitting && (status = draw_if_due(&self, error)) == PND_OK)
        wait_and_act(&self);
    screen_close();
    grid_free(&self.view.page);
    return status;
}
