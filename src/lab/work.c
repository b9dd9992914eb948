/* Keeping the user's work: noting each change, going back and forth among them, and giving it out whole. */
#include "lab/parts.h"
#include "scene/formats.h"

#include <stdio.h>
#include <string.h>

/* The scenes are the lab's own, and the draft is the caller's to free. */
static snapshot present_work(const lab *self) {
    const experiment *of = &self->experiment;
    snapshot now = {.scene = of->scene, .original = self->original, .written = of->written};
    memcpy(now.name, self->name, sizeof now.name);
    if (of->system->write_draft)
        of->system->write_draft(of, &now.draft);
    return now;
}

void work_note(lab *self, key_ref run) {
    snapshot now = present_work(self);
    undo_record(&self->changes, &now, run);
    text_free(&now.draft);
}

/* A failure changes nothing but the notice. */
static pnd_status take_up(lab *self, const pnd_scene *scene, const pnd_scene *original, const char *name,
                          const char *draft, manuscript *written, change_kind kind, pnd_error *cause) {
    experiment *of = &self->experiment;
    char copied[sizeof self->name];
    snprintf(copied, sizeof copied, "%s", name);
    utf8_clean(copied);
    pnd_scene *kept = scene_clone(original);
    pnd_status status = experiment_commit(of, kept ? scene_clone(scene) : NULL, kind, PND_OK, cause);
    pnd_scene_free(status == PND_OK ? self->original : kept);
    TRY(status);
    self->original = kept;
    experiment_take_text(of, manuscript_share(written));
    scene_unset(kept, KEY_VIEW_THEME); /* a choice of theme is no edit */
    memcpy(self->name, copied, sizeof copied);
    if (of->system->read_draft)
        of->system->read_draft(of, draft);
    return PND_OK;
}

pnd_status work_open(lab *self, const pnd_scene *scene, const pnd_scene *original, const char *name, const char *draft,
                     manuscript *written, pnd_error *error) {
    pnd_error spare;
    TRY(take_up(self, scene, original, name, draft, written, CHANGE_SCENE, error ? error : &spare));
    replay_free(&self->replay);
    self->experiment.paused = *draft != '\0';
    work_note(self, ONE_CHANGE);
    return PND_OK;
}

/* A step that can no longer be taken up is passed over, so that it does not bar the way to the others. */
void work_travel(lab *self, int way) {
    pnd_error cause;
    const snapshot *step = undo_step(&self->changes, way);
    if (!step)
        notice_set(&self->experiment.notice, LAB_INFO, "There is nothing to %s.", way < 0 ? "undo" : "redo");
    for (int offset = way; step; step = undo_step(&self->changes, offset += way)) {
        bool same_origin = snapshot_same_origin(step, undo_step(&self->changes, 0));
        change_kind kind = same_origin ? change_between(self->experiment.scene, step->scene) : CHANGE_SCENE;
        if (take_up(self, step->scene, step->original, step->name, text_string(&step->draft), step->written, kind,
                    &cause) != PND_OK)
            continue;
        if (!same_origin)
            replay_free(&self->replay);
        undo_move(&self->changes, offset);
        return;
    }
}

pnd_status work_keep_theme(const lab *self, pnd_scene *scene, pnd_error *error) {
    if (!scene_is_set(self->experiment.scene, KEY_VIEW_THEME))
        return PND_OK;
    return scene_set_number(scene, (key_ref){KEY_VIEW_THEME, KEY_ALL}, experiment_theme(&self->experiment), error);
}

void work_revert(lab *self) {
    pnd_error cause;
    pnd_scene *scene = lab_is_edited(self) ? scene_clone(self->original) : NULL;
    if (scene && work_keep_theme(self, scene, &cause) == PND_OK &&
        take_up(self, scene, self->original, self->name, "", manuscript_as_opened(self->experiment.written),
                CHANGE_SCENE, &cause) == PND_OK)
        notice_set(&self->experiment.notice, LAB_INFO, "Reverted. Undo brings your changes back.");
    pnd_scene_free(scene);
}

uint32_t lab_revision(const lab *self) {
    return self->changes.revision;
}

const char *lab_text(lab *self) {
    const manuscript *written = self->experiment.written;
    text_free(&self->words);
    if (manuscript_is_refused(written))
        return written->words;
    scene_rewrite(manuscript_words(written), self->experiment.scene, &self->words);
    return text_string(&self->words);
}

const char *lab_text_problem(const lab *self) {
    return manuscript_is_refused(self->experiment.written) ? self->experiment.written->problem.text : "";
}

bool lab_text_is_own(const lab *self) {
    const manuscript *written = self->experiment.written;
    return written && (written->own || (self->experiment.system->starter && !written->builtin));
}

bool lab_is_written(const lab *self) {
    return self->experiment.system->starter != NULL;
}

bool lab_has_text(const lab *self) {
    return self->experiment.written != NULL;
}

bool lab_saves_text(const lab *self) {
    return lab_has_text(self) && (lab_is_written(self) || lab_text_is_own(self));
}

const char *lab_link(lab *self) {
    snapshot now = present_work(self);
    const char *slash = strrchr(now.name, '/'); /* the user's folders are not for sharing */
    text_free(&self->link);
    text_append(&self->link, "#");
    scene_write_noted_link(now.scene, slash ? slash + 1 : now.name, text_string(&now.draft),
                           lab_text_is_own(self) ? lab_text(self) : "", &self->link);
    bool failed = self->link.failed || now.draft.failed;
    text_free(&now.draft);
    return failed ? "" : text_string(&self->link);
}

bool lab_is_edited(const lab *self) {
    const experiment *of = &self->experiment;
    bool edited = of->system->mode(of).obstacle || scene_schema_of(of->scene) != scene_schema_of(self->original);
    if (of->written && of->written->typed && of->written->opened)
        edited |= strcmp(of->written->words, of->written->opened->words) != 0;
    edited |= manuscript_is_refused(of->written) || scene_differs(of->scene, self->original, ROLE_MODEL | ROLE_START);
    for (key_walk key = scene_keys(of->scene); !edited && key_next(&key);)
        edited = key.id != KEY_VIEW_THEME && !key.id->fills && !scene_same_value(of->scene, self->original, key.id);
    return edited;
}

bool lab_finish_edit(lab *self) {
    experiment *of = &self->experiment;
    work_let_go(self);
    if (of->system->mode(of).sketching && !of->system->end_edit(of))
        return false;
    work_note(self, ONE_CHANGE);
    const char *obstacle = of->system->mode(of).obstacle;
    if (obstacle)
        notice_set(&of->notice, LAB_WARNING, "The scene is not finished. %s",
                   *obstacle ? obstacle : "Finish what you are drawing, or cancel it.");
    return !obstacle;
}

void lab_end_change(lab *self) {
    self->changes.run.id = NULL;
}

void lab_forget_changes(lab *self) {
    undo_forget(&self->changes);
}

bool lab_has_unsaved_room(const lab *self) {
    const experiment *of = &self->experiment;
    bool unsaved = of->system->mode(of).sketching;
    for (key_walk key = scene_keys(of->scene); key_next(&key);)
        unsaved |= key_is_shape(key.id) && !scene_same_value(of->scene, self->original, key.id) &&
                   !(self->saved && scene_same_value(of->scene, self->saved, key.id));
    return unsaved;
}

void lab_mark_saved(lab *self) {
    pnd_scene_free(self->saved);
    self->saved = scene_clone(self->experiment.scene);
}
