/* Opening the lab, and its scene as text. */
#include "glue.h"

#include "control/starter.h"
#include "lab/lab.h"
#include "scene/formats.h"

#include <stddef.h>
#include <stdlib.h>

/* engine.js and painter.js read these structs by their sizes in words. */
_Static_assert(sizeof(lab_action) == 6 * sizeof(int) && sizeof(lab_setting) == 12 * sizeof(int) &&
                   sizeof(lab_readout) == 3 * sizeof(int) && sizeof(lab_status) == 6 * sizeof(int) &&
                   sizeof(lab_viewport) == 5 * sizeof(int),
               "engine.js must follow lab.h");
_Static_assert(sizeof(shape) == 11 * sizeof(int) && offsetof(shapes, strings) == 6 * sizeof(int) &&
                   offsetof(shapes, images) == 10 * sizeof(int) && offsetof(shapes, background) == 35 * sizeof(int),
               "painter.js must follow shapes.h");

pnd_error page_failure;
text page_reply;

double IMPORTED(clock_seconds)(void *context);
lab *page_open(lab *present, const char *link, const char *name);
pnd_status page_open_text(lab *self, const char *bytes, size_t size, const char *name);
lab *page_open_picture(int index);
const char *page_failure_text(void);
const char *page_scene(const lab *self);
const char *page_starter(const lab *self);
const char *page_value(const lab *self, const char *name);

static pnd_status give_script(void *context, const pnd_scene *scene, law **given, pnd_error *error) {
    if (scene_has_law_file(scene))
        return FAIL(error, PND_UNSUPPORTED,
                    "A C file cannot run in a page. Choose a law, or type one in the controller box.");
    *given = context;
    return PND_OK;
}

static pnd_status create_lab(const pnd_scene *scene, const char *name, lab **made) {
    script_law *script = script_law_create(0);
    pnd_status status =
        script ? lab_create(scene, name, &(lab_host){script, clock_seconds, 1, give_script}, made, &page_failure)
               : FAIL_NO_MEMORY(&page_failure);
    if (status != PND_OK)
        free(script);
    return status; /* NOLINT(clang-analyzer-unix.Malloc): the lab keeps the script for as long as the page lives */
}

/* Opens a link in the present lab, or in a new one if that is NULL. Gives the lab, or NULL on failure. */
lab *EXPORTED(page_open)(lab *present, const char *link, const char *name) {
    pnd_scene *scene;
    link_notes notes = {0};
    pnd_status status = scene_read_noted_link(link, &scene, &notes, &page_failure);
    if (status == PND_OK)
        status = scene_check(scene, &page_failure);
    if (status == PND_OK)
        status = present ? lab_open(present, scene, name, &page_failure) : create_lab(scene, name, &present);
    if (status == PND_OK && notes.words.size)
        lab_know_text(present, notes.words.data, true);
    link_notes_free(&notes);
    pnd_scene_free(scene);
    return status == PND_OK ? present : NULL;
}

pnd_status EXPORTED(page_open_text)(lab *self, const char *bytes, size_t size, const char *name) {
    pnd_status status = lab_open_text(self, bytes, size, name, &page_failure);
    return status_blames_input(status) && lab_open_to_mend(self, bytes, size, name) ? PND_OK : status;
}

/* A lab of its own for a built-in scene's picture, or NULL. Free it with lab_free. */
lab *EXPORTED(page_open_picture)(int index) {
    const builtin_scene *chosen = builtin_scene_at(index);
    pnd_scene *scene = NULL;
    lab *made = NULL;
    if (scene_read(chosen->contents, chosen->name, &scene, &page_failure) == PND_OK)
        lab_create(scene, chosen->name, &(lab_host){.clock = clock_seconds}, &made, &page_failure);
    pnd_scene_free(scene);
    return made;
}

const char *EXPORTED(page_failure_text)(void) {
    return page_failure.text;
}

const char *EXPORTED(page_scene)(const lab *self) {
    text_clear(&page_reply);
    scene_write(lab_scene(self), NULL, &page_reply);
    return text_string(&page_reply);
}

const char *EXPORTED(page_starter)(const lab *self) {
    text_clear(&page_reply);
    starter_write(lab_scene(self), STARTER_IN_JAVASCRIPT, &page_reply);
    return text_string(&page_reply);
}

/* A key's value as it would be typed; empty if the system does not use the key. */
const char *EXPORTED(page_value)(const lab *self, const char *name) {
    key_ref key;
    text_clear(&page_reply);
    if (key_find(name, &key, NULL) == PND_OK && scene_uses(lab_scene(self), key.id))
        scene_write_value(lab_scene(self), key, &page_reply);
    return text_string(&page_reply);
}
