#include "lab/core/undo.h"

#include <string.h>

static bool same_scene(const pnd_scene *a, const pnd_scene *b) {
    return !scene_differs(a, b, ~0U) && scene_is_set(a, KEY_VIEW_THEME) == scene_is_set(b, KEY_VIEW_THEME);
}

bool snapshot_same_origin(const snapshot *a, const snapshot *b) {
    return strcmp(a->name, b->name) == 0 && !scene_differs(a->original, b->original, ~0U);
}

static bool same_snapshot(const snapshot *a, const snapshot *b) {
    return a && same_scene(a->scene, b->scene) && strcmp(text_string(&a->draft), text_string(&b->draft)) == 0 &&
           snapshot_same_origin(a, b) &&
           (a->written == b->written || strcmp(manuscript_words(a->written), manuscript_words(b->written)) == 0);
}

static void free_snapshot(snapshot *old) {
    pnd_scene_free(old->scene);
    pnd_scene_free(old->original);
    text_free(&old->draft);
    manuscript_release(old->written);
}

/* Drops the steps from `first` up to `end`. */
static void drop(undo_list *list, int first, int end) {
    for (int i = first; i < end; i++)
        free_snapshot(&list->steps[i]);
    memmove(list->steps + first, list->steps + end, (size_t)(list->count - end) * sizeof *list->steps);
    list->count -= end - first;
}

void undo_record(undo_list *list, const snapshot *now, key_ref run) {
    if (same_snapshot(undo_step(list, 0), now))
        return;
    list->revision++;
    snapshot copy = *now;
    copy.scene = scene_clone(now->scene);
    copy.original = scene_clone(now->original);
    manuscript_share(copy.written);
    copy.draft = (text){0};
    text_append(&copy.draft, text_string(&now->draft));
    if (!copy.scene || !copy.original || copy.draft.failed) {
        free_snapshot(&copy);
        return;
    }
    bool joins = run.id && run.id == list->run.id && run.item == list->run.item;
    if (list->count > 0)
        drop(list, list->present + !joins, list->count);
    if (list->count == COUNT_OF(list->steps))
        drop(list, 0, 1);
    list->present = list->count;
    if (joins && same_snapshot(undo_step(list, -1), now)) { /* a slide that is back where it began */
        free_snapshot(&copy);
        undo_move(list, -1);
        return;
    }
    list->steps[list->count++] = copy;
    list->run = run;
}

const snapshot *undo_step(const undo_list *list, int offset) {
    int index = list->present + offset;
    return index >= 0 && index < list->count ? &list->steps[index] : NULL;
}

void undo_move(undo_list *list, int offset) {
    list->present += offset;
    list->run.id = NULL;
    list->revision++;
}

void undo_amend(undo_list *list, manuscript *written) {
    if (list->count == 0)
        return;
    manuscript_release(list->steps[list->present].written);
    list->steps[list->present].written = manuscript_share(written);
    list->revision++;
}

void undo_forget(undo_list *list) {
    if (list->count > 0)
        drop(list, list->present + 1, list->count);
    drop(list, 0, list->present);
    list->present = 0;
    list->run.id = NULL;
}

void undo_free(undo_list *list) {
    drop(list, 0, list->count);
}
