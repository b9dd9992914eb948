/* The lab's life, its scenes and its time. */
#include "lab/parts.h"
#include "lab/systems/list.h"
#include "scene/formats.h"

#include <stdio.h>
#include <stdlib.h>

static void follow_change(void *context, bool restarted) {
    lab *self = context;
    explorer_panel_follow(&self->explorer, &self->experiment);
    if (restarted) {
        playback_restart(&self->playback);
        self->stage.pointer.part = NO_PART;
    }
}

pnd_status lab_set(lab *self, const char *key, const char *value, pnd_error *error) {
    pnd_error spare, *cause = error ? error : &spare;
    key_ref found = {0};
    pointer_let_go(&self->stage, &self->experiment);
    pnd_scene *edited = experiment_copy_scene(&self->experiment);
    pnd_status status = key_find(key, &found, cause);
    if (edited && status == PND_OK)
        status = pnd_scene_set(edited, key, value, cause);
    return experiment_commit(&self->experiment, edited,
                             found.id ? change_for_key(lab_scene(self), found.id) : CHANGE_QUIETLY, status, cause);
}

pnd_status lab_open(lab *self, const pnd_scene *scene, const char *name, pnd_error *error) {
    pnd_error spare;
    char copied[sizeof self->name]; /* `name` and `scene` may be the lab's own */
    snprintf(copied, sizeof copied, "%s", name ? name : "scene");
    pnd_scene *edited = scene_clone(scene);
    pointer_let_go(&self->stage, &self->experiment);
    TRY(experiment_commit(&self->experiment, edited, CHANGE_SCENE, PND_OK, error ? error : &spare));
    snprintf(self->name, sizeof self->name, "%s", copied);
    utf8_clean(self->name);
    replay_free(&self->replay);
    self->experiment.paused = false;
    return PND_OK;
}

pnd_status lab_open_builtin(lab *self, int index, pnd_error *error) {
    if (index < 0 || index >= builtin_scene_count())
        return FAIL(error, PND_BAD_ARGUMENT, "there is no built-in scene number %d", index);
    const builtin_scene *chosen = builtin_scene_at(index);
    pnd_scene *scene = NULL;
    TRY(scene_read(chosen->contents, chosen->name, &scene, error));
    pnd_status status = scene_set_number(scene, (key_ref){KEY_VIEW_THEME, KEY_ALL},
                                         scene_int(self->experiment.scene, KEY_VIEW_THEME), error);
    if (status == PND_OK)
        status = lab_open(self, scene, chosen->name, error);
    pnd_scene_free(scene);
    return status;
}

pnd_status lab_create(const pnd_scene *scene, const char *name, const lab_host *host, lab **made, pnd_error *error) {
    *made = NULL;
    lab *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL_NO_MEMORY(error);
    self->experiment = (experiment){
        .host = host ? *host : (lab_host){0}, .systems = LAB_SYSTEMS, .changed = follow_change, .context = self};
    if (self->experiment.host.threads < 1)
        self->experiment.host.threads = 1;
    pnd_status status = lab_open(self, scene, name, error);
    if (status == PND_OK)
        *made = self;
    else
        lab_free(self);
    return status;
}

void lab_free(lab *self) {
    if (!self)
        return;
    experiment_free(&self->experiment);
    explorer_free(self->explorer.map);
    shapes_free(&self->list);
    glow_free(&self->ensemble_light);
    glow_free(&self->exposure.image);
    replay_free(&self->replay);
    free(self);
}

const pnd_scene *lab_scene(const lab *self) {
    return self->experiment.scene;
}

const char *lab_scene_name(const lab *self) {
    return self->name;
}

const char *lab_scene_suggestion(const lab *self) {
    const builtin_scene *builtin = builtin_scene_find(self->name);
    return builtin ? builtin->suggestion : "";
}

pnd_status lab_show_recording(lab *self, const double *times, const double *angles, int count, int links,
                              pnd_error *error) {
    if (!self->experiment.system->draw_ghost)
        return FAIL(error, PND_UNSUPPORTED, "a recording of angles cannot be shown beside this system");
    return replay_load(&self->replay, times, angles, count, links, error);
}

void lab_tick(lab *self, double elapsed) {
    elapsed = clamp(elapsed, 0, 1e6);
    notice_age(&self->experiment.notice, elapsed);
    deadline limit = playback_tick(&self->playback, &self->experiment, elapsed);
    /* With no clock to stop it, one slice a tick lets the picture fill in all the same. */
    while (explorer_panel_is_busy(&self->explorer)) {
        explorer_work(self->explorer.map);
        if (!limit.host->clock || deadline_passed(limit))
            break;
    }
}

pnd_status lab_advance(lab *self, double t, const watcher *progress, pnd_error *error) {
    return playback_advance(&self->experiment, t, progress, error);
}

double lab_time(const lab *self) {
    return trial_time(&self->experiment.trial);
}

bool lab_is_idle(const lab *self) {
    return playback_is_idle(&self->playback, &self->experiment) && !explorer_panel_is_busy(&self->explorer);
}
