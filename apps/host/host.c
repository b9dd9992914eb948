#include "host/host.h"

#include "base/file.h"
#include "host/scene_file.h"
#include "io/process.h"
#include "picture/picture.h"
#include "scene/formats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_SIZE = 128 };

struct host {
    lab *lab;
    livecode *controller;
    livecode *retired; /* the one before, which the lab may use until it has taken up the new one */
    scene_file file;
    bool file_was_shown;
    unsigned loads;
    bool controller_is_new, wrote_starter, was_idle;
    double last_frame; /* s; negative before the first */
};

static double read_clock(void *context) {
    (void)context;
    return process_now();
}

static void retire_controller(host *self) {
    livecode_close(self->retired);
    self->retired = self->controller;
    self->controller = NULL;
}

static pnd_status open_controller(void *context, const pnd_scene *scene, law **given, pnd_error *error) {
    host *self = context;
    retire_controller(self);
    self->controller_is_new = true;
    self->loads = 1;
    if (!scene_has_law_file(scene))
        return FAIL(error, PND_UNSUPPORTED, "A script runs only in the page. Here, choose a built-in law or a C file.");
    if (!scene_law_is_trusted(scene))
        return FAIL(error, PND_UNTRUSTED, "The scene's controller runs only with --trust.");
    TRY(livecode_write_starter(scene, &self->wrote_starter, error));
    TRY(livecode_open(scene, &self->controller, error));
    *given = livecode_law(self->controller);
    return PND_OK;
}

pnd_status host_open(const pnd_scene *scene, const char *name, int threads, host **made, pnd_error *error) {
    host *self = *made = calloc(1, sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    self->last_frame = -1;
    pnd_status status =
        lab_create(scene, name, &(lab_host){self, read_clock, threads, open_controller}, &self->lab, error);
    if (status != PND_OK) {
        host_close(self);
        *made = NULL;
    }
    return status;
}

void host_close(host *self) {
    if (!self)
        return;
    if (self->lab)
        lab_free(self->lab);
    livecode_close(self->controller);
    livecode_close(self->retired);
    scene_file_close(&self->file);
    free(self);
}

lab *host_lab(const host *self) {
    return self->lab;
}

livecode *host_controller(const host *self) {
    return self->controller;
}

void host_follow_file(host *self, const char *path, bool trusted) {
    text contents = {0};
    scene_file_follow(&self->file, self->lab, path, trusted);
    if (host_follows_file(self) && file_read_text(path, MAX_SCENE_BYTES, &contents, NULL) == PND_OK)
        lab_know_text(self->lab, text_string(&contents), false);
    text_free(&contents);
}

bool host_follows_file(const host *self) {
    return scene_file_is_shown(&self->file, self->lab);
}

static void announce(host *self) {
    livecode_status status = self->controller ? livecode_state(self->controller) : (livecode_status){"", "", 0};
    bool bad_save = host_follows_file(self) && self->file.problem.status != PND_OK;
    lab_pin_notice(self->lab, LAB_ERROR, bad_save ? self->file.problem.text : status.problem);
    char message[320];
    if (self->wrote_starter) {
        snprintf(message, sizeof message, "Wrote a starter controller to %s. Edit it and save.", status.name);
        lab_notify(self->lab, LAB_INFO, message);
    } else if (status.loads > self->loads) {
        snprintf(message, sizeof message, "Reloaded %s", status.name);
        lab_notify(self->lab, LAB_INFO, message);
    }
    self->loads = status.loads;
    self->wrote_starter = self->controller_is_new = false;
}

static bool tend_controller(host *self) {
    if (self->controller && !scene_has_law_file(lab_scene(self->lab))) {
        retire_controller(self);
        self->controller_is_new = true;
    }
    livecode_close(self->retired);
    self->retired = NULL;
    return (self->controller && livecode_poll(self->controller)) || self->controller_is_new;
}

static bool tend_file(host *self) {
    bool news = scene_file_poll(&self->file, self->lab) || self->file_was_shown != host_follows_file(self);
    self->file_was_shown = host_follows_file(self);
    return news;
}

bool host_frame(host *self) {
    bool news = tend_file(self);
    news |= tend_controller(self);
    if (news)
        announce(self);
    double now = process_now();
    /* Time spent asleep is not owed to the simulation. */
    lab_tick(self->lab, self->last_frame < 0 || self->was_idle ? 0 : now - self->last_frame);
    self->last_frame = now;
    self->was_idle = lab_is_idle(self->lab);
    return news;
}

void host_open_file(host *self, const char *path) {
    text contents = {0};
    pnd_error error;
    if (file_read_text(path, MAX_SCENE_BYTES, &contents, &error) != PND_OK)
        lab_notify(self->lab, LAB_ERROR, error.text);
    else if (lab_open_text(self->lab, contents.data, contents.size, path, NULL) == PND_OK && lab_has_text(self->lab))
        scene_file_follow(&self->file, self->lab, path, false);
    text_free(&contents);
}

/* "double-1.ini", or the first such name that is free. */
static void choose_path(const host *self, const char *ending, char path[PATH_SIZE]) {
    const char *name = lab_scene_name(self->lab), *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    int length = (int)strcspn(name, ".");
    if (length == 0 || length > PATH_SIZE / 2 || *name == '-') {
        name = "pendula";
        length = (int)strlen(name);
    }
    int number = 0;
    do
        snprintf(path, PATH_SIZE, "%.*s-%d.%s", length, name, ++number, ending);
    while (access(path, F_OK) == 0);
}

static pnd_status save_scene(const host *self, const char *path, pnd_error *error) {
    text contents = {0};
    /* A controller's path must be written anew for the new file's folder. */
    if (lab_saves_text(self->lab) && !scene_has_law_file(lab_scene(self->lab)))
        text_append(&contents, lab_text(self->lab));
    else
        scene_write(lab_scene(self->lab), path, &contents);
    pnd_status status =
        contents.failed ? FAIL_NO_MEMORY(error) : output_save(path, contents.data, contents.size, error);
    text_free(&contents);
    if (status == PND_OK)
        lab_mark_saved(self->lab);
    return status;
}

static pnd_status save_picture(const host *self, const lab_viewport *view, const char *path, pnd_error *error) {
    lab_viewport film = view ? *view : (lab_viewport){.width = 1280, .height = 720};
    film.flags = LAB_FILM;
    film.pixel_ratio = fmaxf(film.pixel_ratio, 1);
    TRY(picture_check_support(error));
    output out;
    TRY(output_open(&out, path, error));
    pnd_status status = picture_write(&out, lab_draw(self->lab, &film), (int)lroundf(film.width * film.pixel_ratio),
                                      (int)lroundf(film.height * film.pixel_ratio), film.pixel_ratio, error);
    return output_close(&out, status, error);
}

static void save(const host *self, lab_action_id request, const lab_viewport *view) {
    char path[PATH_SIZE], message[PATH_SIZE + 64];
    pnd_error error;
    choose_path(self, request == LAB_SAVE_SCENE ? "ini" : "png", path);
    pnd_status status =
        request == LAB_SAVE_SCENE ? save_scene(self, path, &error) : save_picture(self, view, path, &error);
    snprintf(message, sizeof message, "Saved %s in the working folder", path);
    lab_notify(self->lab, status == PND_OK ? LAB_INFO : LAB_ERROR, status == PND_OK ? message : error.text);
}

/* The answer is a second request while the question still shows. */
static bool may_quit(const host *self) {
    static const char question[] = "The room is not saved. Press w to save it, or q again to quit without it.";
    if (!lab_has_unsaved_room(self->lab) || strcmp(lab_state(self->lab)->notice, question) == 0)
        return true;
    lab_notify(self->lab, LAB_WARNING, question);
    return false;
}

lab_action_id host_take_request(host *self, const lab_viewport *view) {
    for (;;) {
        lab_action_id request = lab_take_request(self->lab);
        if (request == LAB_SAVE_SCENE || request == LAB_SCREENSHOT)
            save(self, request, view);
        else if (request != LAB_QUIT || may_quit(self))
            return request;
    }
}
