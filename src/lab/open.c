/* Opening another scene: one at hand, a built-in one, or whatever a user's text turns out to be. */
#include "lab/parts.h"
#include "scene/formats.h"
#include "scene/points.h"
#include "scene/schema.h"

#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define BLANKS " \t\n"

/* ---- Scenes and their texts ---- */

/* The text of the built-in scene of this name, or NULL. */
static manuscript *builtin_text(const char *name) {
    const builtin_scene *builtin = builtin_scene_find(name);
    if (!builtin)
        return NULL;
    /* The second and third lines are for pickers. */
    const char *topic = strchr(builtin->contents, '\n'), *rest = strchr(strchr(topic + 1, '\n') + 1, '\n');
    text words = {0};
    text_printf(&words, "%.*s%s", (int)(topic - builtin->contents), builtin->contents, rest ? rest : "\n");
    manuscript *made = manuscript_create(text_string(&words));
    text_free(&words);
    if (made)
        made->builtin = true;
    return made;
}

manuscript *open_typed_text(manuscript *before, const char *words) {
    manuscript *made = manuscript_create(words);
    if (made) {
        made->typed = made->own = true;
        made->opened = manuscript_share(manuscript_as_opened(before));
    }
    return made;
}

/* A text that has come back in a link, with its problem if it has one. */
static manuscript *linked_text(manuscript *opened, const char *words) {
    manuscript *made = open_typed_text(opened, words);
    pnd_scene *scene = NULL;
    system_model *model = NULL;
    if (made && scene_read(words, TYPED_NAME, &scene, &made->problem) == PND_OK &&
        scene_check(scene, &made->problem) == PND_OK && model_create(scene, NULL, &model, &made->problem) == PND_OK)
        made->problem.status = PND_OK;
    if (made && !opened && !manuscript_is_refused(made))
        made->typed = false; /* it is all that Revert can go back to */
    model_release(model);
    pnd_scene_free(scene);
    return made;
}

/* Takes over the reference to the text. */
static pnd_status open_with_text(lab *self, const pnd_scene *scene, const char *name, manuscript *written,
                                 pnd_error *error) {
    pnd_scene *copy = scene_clone(scene); /* it may be the lab's own, which the end of a drag replaces */
    work_let_go(self);
    pnd_status status = copy ? work_open(self, copy, copy, name, "", written, error) : FAIL_NO_MEMORY(error);
    pnd_error warning;
    if (status == PND_OK && scene_left_out(copy, &warning))
        notice_set(&self->experiment.notice, LAB_WARNING, "%s", warning.text);
    pnd_scene_free(copy);
    manuscript_release(written);
    return status;
}

pnd_status lab_open(lab *self, const pnd_scene *scene, const char *name, pnd_error *error) {
    name = name ? name : "scene";
    return open_with_text(self, scene, name, builtin_text(name), error);
}

/* It keeps a theme that has been chosen. */
static pnd_status open_in_theme(lab *self, const char *contents, const char *name, manuscript *written,
                                pnd_error *error) {
    pnd_scene *scene = NULL;
    pnd_status status = scene_read(contents, name, &scene, error);
    if (status == PND_OK)
        status = work_keep_theme(self, scene, error);
    if (status == PND_OK)
        status = open_with_text(self, scene, name, manuscript_share(written), error);
    pnd_scene_free(scene);
    manuscript_release(written);
    return status;
}

pnd_status lab_open_starter(lab *self, pnd_error *error) {
    const lab_system *system = self->experiment.systems[0];
    for (int i = 1; system && !system->starter; i++)
        system = self->experiment.systems[i];
    if (!system)
        return FAIL(error, PND_UNSUPPORTED, "no system of this lab is written as text");
    return open_in_theme(self, system->starter, system->schema->name, manuscript_create(system->starter), error);
}

pnd_status lab_open_builtin(lab *self, int index, pnd_error *error) {
    if (index < 0 || index >= builtin_scene_count())
        return FAIL(error, PND_BAD_ARGUMENT, "there is no built-in scene number %d", index);
    const builtin_scene *chosen = builtin_scene_at(index);
    return open_in_theme(self, chosen->contents, chosen->name, builtin_text(chosen->name), error);
}

/* ---- Links ---- */

/* Mail may have wrapped it. A scene file may begin with '#' too, as a comment. */
static bool is_link(const char *words) {
    const char *mark = strstr(words, "#v=");
    if (mark && mark < words + strcspn(words, BLANKS))
        return true;
    return !strchr(words, '\n') && *words != '<' && !text_starts_fold(words, "# ") && scene_is_link(words);
}

/* A link that names the present scene or a built-in one is an edit of that. */
static pnd_status open_link(lab *self, char *link, pnd_error *error) {
    char *to = link;
    for (const char *at = link; *at; at++)
        if (*at != '\n')
            *to++ = *at;
    *to = '\0';
    link_notes notes = {0};
    pnd_scene *scene = NULL, *built_in = NULL;
    pnd_status status = scene_read_noted_link(link, &scene, &notes, error);
    const char *name = notes.name.size ? notes.name.data : "link", *slash = strrchr(self->name, '/');
    bool present = notes.name.size && strcmp(name, slash ? slash + 1 : self->name) == 0;
    if (status == PND_OK && !present && builtin_scene_find(name))
        status = pnd_scene_open(name, &built_in, error);
    const pnd_scene *original = present ? self->original : built_in;
    manuscript *opened =
        present ? manuscript_share(manuscript_as_opened(self->experiment.written)) : builtin_text(name);
    manuscript *written = notes.words.size ? linked_text(opened, notes.words.data) : manuscript_share(opened);
    if (status == PND_OK)
        status = work_open(self, scene, original ? original : scene, present ? self->name : name,
                           text_string(&notes.draft), written, error);
    manuscript_release(written);
    manuscript_release(opened);
    pnd_scene_free(scene);
    pnd_scene_free(built_in);
    link_notes_free(&notes);
    return status;
}

/* ---- Files ---- */

/* Whether the first line that is no comment is a [section] or a section.key = value. */
static bool is_scene(const char *words) {
    while (*(words += strspn(words, BLANKS)) == '#' || *words == ';')
        words += strcspn(words, "\n");
    size_t name = strspn(words, LETTERS) ? strspn(words, LETTERS "0123456789._") : 0;
    return *words == '[' ? strspn(words + 1, LETTERS) > 0 : name && words[name + strspn(words + name, " \t")] == '=';
}

static pnd_status open_scene(lab *self, const char *words, const char *name, pnd_error *error) {
    pnd_scene *scene = NULL;
    TRY(scene_read(words, name, &scene, error));
    pnd_status status = open_with_text(self, scene, name, manuscript_create(words), error);
    pnd_scene_free(scene);
    return status;
}

/* The present scene keeps its other values if it has a room. */
static pnd_status open_outline(lab *self, const outline_list *outlines, const char *name, pnd_error *error) {
    const experiment *of = &self->experiment;
    const lab_system *system = of->system;
    for (int i = 0; system && !system->take_outline; i++)
        system = of->systems[i];
    if (!system)
        return FAIL(error, PND_UNSUPPORTED, "no system of this lab has a room");
    pnd_scene *scene = system == of->system ? experiment_copy_scene(of) : scene_create();
    pnd_status status =
        scene ? pnd_scene_set(scene, "world.system", system->schema->name, error) : FAIL_NO_MEMORY(error);
    if (status == PND_OK)
        status = work_keep_theme(self, scene, error);
    if (status == PND_OK)
        status = system->take_outline(scene, outlines, error);
    if (status == PND_OK)
        status = lab_open(self, scene, name, error);
    pnd_scene_free(scene);
    if (status != PND_OK)
        error_prefix(error, "%s, read as a room: ", name);
    return status;
}

static pnd_status open_room(lab *self, text *contents, const char *name, pnd_error *error) {
    outline_list outlines = {0};
    pnd_status status = points_read_text(contents, name, &outlines, error);
    if (status == PND_OK)
        status = open_outline(self, &outlines, name, error);
    else if (text_ends_fold(name, ".csv") || text_ends_fold(name, ".json") || text_ends_fold(name, ".svg"))
        error_prefix(error, "This is not a room file: ");
    else if (status_blames_input(status))
        error_set(error, status, "%s is not a scene file, a link or a room file (CSV, JSON or SVG).", name);
    pnd_error warning;
    if (status == PND_OK && points_left_out(name, outlines.left_out, &warning))
        notice_set(&self->experiment.notice, LAB_WARNING, "%s", warning.text);
    outlines_free(&outlines);
    return status;
}

static pnd_status open_contents(lab *self, text *contents, const char *name, pnd_error *error) {
    TRY(text_decode(contents, name, error));
    if (!contents->data || !contents->data[strspn(contents->data, BLANKS)])
        return FAIL(error, PND_BAD_FILE, "%s is empty.", name);
    char *words = text_trim(contents->data); /* leaves the start in place, so that lines keep their numbers */
    contents->size = strlen(contents->data);
    if (is_link(words))
        return open_link(self, words, error);
    return text_ends_fold(name, ".ini") || is_scene(words) ? open_scene(self, contents->data, name, error)
                                                           : open_room(self, contents, name, error);
}

pnd_status lab_open_text(lab *self, const char *bytes, size_t size, const char *name, pnd_error *error) {
    pnd_error spare, *cause = error ? error : &spare;
    text contents = {0};
    pnd_status status = PND_OK;
    name = *name ? name : "pasted text";
    work_let_go(self);
    if (size > MAX_SCENE_BYTES)
        status = FAIL(cause, PND_TOO_LARGE, "%s is larger than the limit of %zu MiB.", name, MAX_SCENE_BYTES >> 20);
    else
        text_append_bytes(&contents, bytes, size);
    if (status == PND_OK)
        status = contents.failed ? FAIL_NO_MEMORY(cause) : open_contents(self, &contents, name, cause);
    if (status != PND_OK)
        notice_set(&self->experiment.notice, LAB_ERROR, "%s", cause->text);
    text_free(&contents);
    return status;
}

bool lab_open_to_mend(lab *self, const char *bytes, size_t size, const char *name) {
    text contents = {0};
    text_append_bytes(&contents, bytes, size);
    bool is_scene_file = text_ends_fold(name, ".ini") && !contents.failed &&
                         text_decode(&contents, name, NULL) == PND_OK && is_scene(text_string(&contents));
    manuscript *written = is_scene_file ? linked_text(NULL, contents.data) : NULL;
    bool opened = manuscript_is_refused(written) &&
                  open_with_text(self, self->experiment.scene, name, manuscript_share(written), NULL) == PND_OK;
    manuscript_release(written);
    text_free(&contents);
    return opened;
}
