/* The lab's life, and the one way in which its scene changes. */
#include "lab/parts.h"
#include "scene/formats.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"

#include <stdio.h>
#include <stdlib.h>

static const lab_system *lab_system_of(const pnd_scene *scene) {
    const scene_schema *schema = scene_schema_of(scene);
    return schema == &ball_schema ? &ball_in_lab : schema == &cart_schema ? &cart_in_lab : &chain_in_lab;
}

change_kind lab_change_for(key_id id) {
    if (id == KEY_WORLD_SYSTEM || id == KEY_CHAIN_LINKS || id == KEY_ROOM_VERTICES || id == KEY_ROOM_FILE ||
        id == KEY_VIEW_COMPARE || id == KEY_VIEW_COMPARE_STEP || id->roles & (ROLE_START | ROLE_ENSEMBLE))
        return CHANGE_START;
    return id->roles == ROLE_VIEW ? CHANGE_QUIETLY : CHANGE_MODEL;
}

/* A plotted column that the run lacks is refused if it has just been named, and otherwise gives way to the usual. */
static pnd_status check_columns(const run *of, pnd_scene *scene, const pnd_scene *before, pnd_error *error) {
    for (int axis = 0; axis < 2 && of->main.sim; axis++) {
        key_id id = axis ? KEY_VIEW_PLOT_X : KEY_VIEW_PLOT_Y;
        const char *name = scene_text(scene, id);
        if (!*name || pnd_sim_column(of->main.sim, name) >= 0)
            continue;
        if (!before || !scene_same_value(scene, before, id))
            return FAIL(error, PND_BAD_VALUE, "%s is '%.40s', but this scene has no such column; it has t, %s, energy…",
                        key_about(id)->name, name, pnd_sim_column_name(of->main.sim, 1));
        scene_unset(scene, id);
    }
    return PND_OK;
}

static pnd_status start_run(lab *self, pnd_scene *scene, const pnd_scene *before, law *outside, pnd_error *error) {
    const lab_system *system = lab_system_of(scene);
    run fresh;
    pnd_status status = run_start(&fresh, system, scene, outside, &self->host, error);
    if (status_blames_input(status) && system->may_wait && system->may_wait(scene, error)) {
        fresh.main.failure = *error;
        status = PND_OK;
    }
    if (status == PND_OK)
        status = check_columns(&fresh, scene, before, error);
    if (status != PND_OK) {
        run_free(&fresh);
        return status;
    }
    run_free(&self->run);
    self->run = fresh;
    self->pace = (pacer){.throttle = 1, .share = 1, .resting = self->pace.resting};
    return PND_OK;
}

static pnd_status change_run(lab *self, pnd_scene *scene, const pnd_scene *before, change_kind kind, pnd_error *error) {
    law *outside = guard_is_needed(scene) ? &self->guard.base : NULL;
    if (kind == CHANGE_QUIETLY || (kind == CHANGE_MODEL && track_moves(&self->run.main) &&
                                   run_retune(&self->run, scene, outside, NULL) == PND_OK))
        return check_columns(&self->run, scene, before, error);
    return start_run(self, scene, before, outside, error);
}

static void follow_view(lab *self) {
    const pnd_scene *scene = self->scene;
    double fade = scene_number(scene, KEY_VIEW_FADE);
    self->run.main.memory = scene_int(scene, KEY_VIEW_TRAIL) == TRAIL_STAY ? INFINITY : fade;
    self->run.ghost.memory = fade;

    bool wanted = lab_shows(self, KEY_VIEW_EXPLORER) && explorer_suits(scene);
    if (wanted && !self->explorer)
        self->explorer = explorer_create(self->host.threads);
    if (self->explorer && (!wanted || explorer_set_scene(self->explorer, scene, NULL) != PND_OK)) {
        explorer_free(self->explorer);
        self->explorer = NULL;
        self->explorer_area = (box){0};
    }
}

/* Takes `scene` on success. `before` is the scene that it is a change of, or NULL for another altogether. */
static pnd_status adopt(lab *self, pnd_scene *scene, const pnd_scene *before, change_kind kind, pnd_error *error) {
    TRY(scene_check(scene, error));
    if (before && scene_schema_of(before) != scene_schema_of(scene)) {
        scene_unset(scene, KEY_VIEW_PLOT_X);
        scene_unset(scene, KEY_VIEW_PLOT_Y);
        before = NULL;
    }
    /* The host is asked for another law only once the scene is known to run, since it then drops the present one. */
    bool same_law = before && scene_same_value(before, scene, KEY_CONTROL_LAW);
    law_guard old_guard = self->guard;
    if (!same_law)
        guard_init(&self->guard);
    pnd_status status = change_run(self, scene, before, kind, error);
    if (!same_law && status != PND_OK)
        self->guard = old_guard;
    TRY(status);

    pnd_scene *old = self->scene;
    self->scene = scene;
    self->system = lab_system_of(scene);
    if (!same_law)
        guard_connect(&self->guard, &self->host, scene);
    if (self->system->adopt)
        self->system->adopt(self, before);
    pnd_scene_free(old);
    follow_view(self);
    self->passing.text[0] = '\0';
    if (kind == CHANGE_START)
        self->pointer.part = NO_PART;
    return PND_OK;
}

static pnd_status settle(lab *self, pnd_scene *draft, const pnd_scene *before, change_kind kind, pnd_status status,
                         pnd_error *cause) {
    if (!draft)
        status = FAIL_NO_MEMORY(cause);
    if (status == PND_OK)
        status = adopt(self, draft, before, kind, cause);
    if (status != PND_OK) {
        pnd_scene_free(draft);
        lab_say(self, LAB_ERROR, "%s", cause->text);
    }
    return status;
}

pnd_scene *lab_draft(lab *self) {
    lab_let_go(self);
    pnd_scene *draft = scene_clone(self->scene);
    if (draft)
        scene_rebase(draft);
    return draft;
}

pnd_status lab_commit(lab *self, pnd_scene *draft, change_kind kind, pnd_status status, pnd_error *cause) {
    return settle(self, draft, self->scene, kind, status, cause);
}

pnd_status lab_change(lab *self, change_kind kind, const key_value *values, int count) {
    pnd_error cause;
    pnd_scene *draft = lab_draft(self);
    pnd_status status = PND_OK;
    for (int i = 0; i < count && draft && status == PND_OK; i++)
        status = scene_set_number(draft, (key_ref){values[i].id, KEY_ALL}, values[i].value, &cause);
    return lab_commit(self, draft, kind, status, &cause);
}

void lab_restart(lab *self) {
    lab_change(self, CHANGE_START, NULL, 0);
}

pnd_status lab_set(lab *self, const char *key, const char *value, pnd_error *error) {
    pnd_error spare, *cause = error ? error : &spare;
    key_ref found = {0};
    pnd_scene *draft = lab_draft(self);
    pnd_status status = key_find(key, &found, cause);
    if (draft && status == PND_OK)
        status = pnd_scene_set(draft, key, value, cause);
    return lab_commit(self, draft, lab_change_for(found.id), status, cause);
}

pnd_status lab_open(lab *self, const pnd_scene *scene, const char *name, pnd_error *error) {
    pnd_error spare;
    char copied[sizeof self->name]; /* `name` and `scene` may be the lab's own */
    snprintf(copied, sizeof copied, "%s", name ? name : "scene");
    pnd_scene *draft = scene_clone(scene);
    lab_let_go(self);
    TRY(settle(self, draft, NULL, CHANGE_START, PND_OK, error ? error : &spare));
    snprintf(self->name, sizeof self->name, "%s", copied);
    utf8_clean(self->name);
    free(self->recording.times);
    self->recording = (recording){0};
    self->paused = false;
    return PND_OK;
}

pnd_status lab_open_builtin(lab *self, int index, pnd_error *error) {
    if (index < 0 || index >= builtin_scene_count())
        return FAIL(error, PND_BAD_ARGUMENT, "there is no built-in scene number %d", index);
    const builtin_scene *chosen = builtin_scene_at(index);
    pnd_scene *scene = NULL;
    TRY(scene_read(chosen->contents, chosen->name, &scene, error));
    pnd_status status =
        scene_set_number(scene, (key_ref){KEY_VIEW_THEME, KEY_ALL}, scene_int(self->scene, KEY_VIEW_THEME), error);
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
    if (host)
        self->host = *host;
    if (self->host.threads < 1)
        self->host.threads = 1;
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
    run_free(&self->run);
    if (self->explorer)
        explorer_free(self->explorer);
    pnd_scene_free(self->scene);
    shapes_free(&self->list);
    glow_free(&self->crowd_light);
    glow_free(&self->exposure.sheet);
    free(self->editor.xy);
    free(self->recording.times);
    free(self);
}

const pnd_scene *lab_scene(const lab *self) {
    return self->scene;
}

const char *lab_scene_name(const lab *self) {
    return self->name;
}
