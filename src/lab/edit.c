/* Editing the scene as text while it runs: in a box, or in a file that is saved again and again. */
#include "lab/parts.h"
#include "scene/formats.h"

#include <string.h>

#define TYPING ((key_ref){KEY_WORLD_SYSTEM, 0}) /* stands for the whole text */

/* Takes the scene. The motion goes on unless the change calls for a new start. */
static pnd_status go_on_with(lab *self, pnd_scene *scene, pnd_status status, pnd_error *cause) {
    experiment *of = &self->experiment;
    if (status == PND_OK && !scene_is_set(scene, KEY_VIEW_THEME))
        status = work_keep_theme(self, scene, cause);
    if (status != PND_OK) {
        pnd_scene_free(scene);
        return status;
    }
    status = experiment_commit(of, scene, change_between(of->scene, scene), PND_OK, cause);
    notice_dismiss(&of->notice); /* the problem is a lasting one */
    return status;
}

static pnd_status refuse_blank(const char *words, const char *name, pnd_error *error) {
    return words[strspn(words, " \t\n")] ? PND_OK : FAIL(error, PND_BAD_FILE, "%s is empty", name);
}

pnd_status lab_type_text(lab *self, const char *words, pnd_error *error) {
    work_let_go(self);
    manuscript *typed = open_typed_text(self->experiment.written, words);
    if (!typed) {
        notice_set(&self->experiment.notice, LAB_ERROR, "The text is too long to edit here. Open it as a file.");
        return FAIL(error, PND_TOO_LARGE, "%s", self->experiment.notice.text);
    }
    pnd_scene *scene = NULL;
    pnd_error cause = {0};
    pnd_status status = refuse_blank(words, "the text", &cause);
    if (status == PND_OK)
        status = scene_read(words, TYPED_NAME, &scene, &cause);
    experiment_take_text(&self->experiment, typed);
    status = go_on_with(self, scene, status, &cause);
    if (status != PND_OK)
        typed->problem = cause;
    work_note(self, TYPING);
    return status == PND_OK ? PND_OK : FAIL(error, status, "%s", cause.text);
}

/* Gives `to` each value that `from` has changed since `before`, and that `to` has not. */
static void carry_changes(const pnd_scene *before, const pnd_scene *from, pnd_scene *to) {
    text value = {0};
    for (key_walk key = scene_keys(from); key_next(&key);) {
        key_id id = key.id;
        if (id->fills || !scene_uses(to, id) || scene_same_value(before, from, id) ||
            !scene_same_value(before, to, id) || (id == KEY_CONTROL_LAW && !scene_law_is_trusted(from)))
            continue;
        text_clear(&value);
        scene_write_value(from, (key_ref){id, KEY_ALL}, &value);
        if (scene_is_set(from, id))
            pnd_scene_set(to, id->name, text_string(&value), NULL);
        else
            scene_unset(to, id);
    }
    text_free(&value);
}

/* The saved scene with the changes that `changed` has made to the one before, or without them if they no longer fit. */
static pnd_scene *merge(const pnd_scene *before, const pnd_scene *changed, const pnd_scene *saved) {
    pnd_scene *merged = scene_clone(saved);
    if (!merged || !before || scene_schema_of(before) != scene_schema_of(saved))
        return merged;
    carry_changes(before, changed, merged);
    if (scene_check(merged, NULL) != PND_OK)
        scene_copy_over(merged, saved, NULL);
    if (scene_law_is_trusted(changed) && scene_same_value(changed, merged, KEY_CONTROL_LAW))
        scene_trust_law(merged);
    return merged;
}

pnd_status lab_reload(lab *self, const char *words, const char *path, bool trusted, pnd_error *error) {
    work_let_go(self);
    pnd_error spare, *cause = error ? error : &spare;
    pnd_scene *saved = NULL, *before = NULL;
    TRY(refuse_blank(words, path, cause));
    TRY(scene_read(words, path, &saved, cause));
    if (trusted)
        scene_trust_law(saved);
    if (self->experiment.written)
        scene_read(self->experiment.written->words, path, &before, NULL);
    pnd_scene *original = merge(before, self->original, saved), *scene = merge(before, lab_scene(self), saved);
    pnd_status status = go_on_with(self, scene, original && scene ? PND_OK : FAIL_NO_MEMORY(cause), cause);
    pnd_scene_free(saved);
    pnd_scene_free(before);
    pnd_scene_free(status == PND_OK ? self->original : original);
    TRY(status);
    self->original = original;
    scene_unset(original, KEY_VIEW_THEME);
    experiment_take_text(&self->experiment, manuscript_create(words));
    work_note(self, ONE_CHANGE);
    return PND_OK;
}

void lab_know_text(lab *self, const char *words, bool own) {
    manuscript *written = manuscript_create(words);
    if (written)
        written->own = own;
    experiment_take_text(&self->experiment, written);
    undo_amend(&self->changes, written);
}
