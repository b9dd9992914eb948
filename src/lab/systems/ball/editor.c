#include "lab/systems/ball/editor.h"

#include <stdlib.h>

#define MARGIN 0.12 /* of half the room's size, left round it in the view */

framing editor_bounds(const pnd_scene *scene) {
    planar low, high;
    scene_room_bounds(scene, &low, &high);
    planar half = planar_times(planar_minus(high, low), 0.5);
    return (framing){planar_moved(low, 1, half), half};
}

framing editor_view(const pnd_scene *scene) {
    framing view = editor_bounds(scene);
    view.half = planar_moved(view.half, MARGIN * fmax(view.half.x, view.half.y), (planar){1, 1});
    return view;
}

static bool same_key(const experiment *of, const pnd_scene *before, key_id id) {
    return before && scene_same_value(before, of->scene, id);
}

void editor_adopt(experiment *of, const pnd_scene *before) {
    room_editor *editor = of->own;
    bool same_outlines = same_key(of, before, KEY_ROOM_VERTICES) && same_key(of, before, KEY_ROOM_PATH);
    if (same_outlines && same_key(of, before, KEY_ROOM_DISCS))
        return;
    layout_read(&editor->layout, of->scene);
    editor_forget_edit(editor);
    editor->selected = 0;
    editor->tool = TOOL_NONE;
    editor->no_room = false;
    if (!same_outlines)
        editor->frame = editor_view(of->scene);
}

void editor_release(void *own) {
    room_editor *editor = own;
    free(editor->xy);
    layout_free(&editor->layout);
    layout_free(&editor->edited);
}

bool editor_begin_edit(room_editor *editor) {
    layout_copy(&editor->edited, &editor->layout);
    editor->clashes = false;
    return editor->edited.outlines.count > 0;
}

void editor_forget_edit(room_editor *editor) {
    layout_free(&editor->edited);
    editor->held.kind = HANDLE_NONE;
    editor->clashes = false;
}

/* The view stays as it is, but will keep the new room in sight if it is resized. */
bool editor_commit(experiment *of, int selected) {
    room_editor *editor = of->own;
    framing view = editor->frame;
    pnd_error cause;
    pnd_scene *edited = experiment_copy_scene(of);
    pnd_status status = edited ? layout_write(&editor->edited, edited, &cause) : PND_NO_MEMORY;
    if (experiment_commit(of, edited, CHANGE_START, status, &cause) != PND_OK) {
        editor->clashes = !layout_is_sound(&editor->edited, &editor->clash);
        return false;
    }
    framing room = editor_bounds(of->scene);
    planar off = planar_minus(room.centre, view.centre);
    view.half = (planar){fmax(view.half.x, fabs(off.x) + room.half.x), fmax(view.half.y, fabs(off.y) + room.half.y)};
    editor_forget_edit(editor);
    editor->frame = view;
    editor->tool = TOOL_NONE;
    editor->no_room = false;
    editor->selected = selected < layout_size(&editor->layout) ? selected : 0;
    return true;
}

void editor_delete(experiment *of, int obstacle) {
    room_editor *editor = of->own;
    if (editor_begin_edit(editor))
        layout_remove(&editor->edited, obstacle);
    editor_commit(of, 0);
}
