/* An outline that is drawn vertex by vertex, for a room or an obstacle, and the draft that keeps it. */
#include "base/number.h"
#include "lab/systems/ball/editor.h"

#include <stdlib.h>
#include <string.h>

static void add_vertex(room_editor *editor, planar at) {
    if (editor->count == editor->capacity) {
        int larger = editor->capacity ? 2 * editor->capacity : 64;
        double *moved = realloc(editor->xy, (size_t)larger * 2 * sizeof *moved);
        if (!moved)
            return;
        editor->xy = moved;
        editor->capacity = larger;
    }
    editor->xy[2 * editor->count] = at.x;
    editor->xy[2 * editor->count++ + 1] = at.y;
}

/* A new room has none of the old one's obstacles. */
static bool commit_outline(experiment *of) {
    room_editor *editor = of->own;
    editor_forget_edit(editor);
    if (editor->tool == TOOL_ROOM || editor_begin_edit(editor))
        outlines_add_polygon(&editor->edited.outlines, editor->xy, editor->count);
    return editor_commit(of, editor->edited.outlines.count > 0 ? editor->edited.outlines.count - 1 : 0);
}

bool sketch_close(experiment *of) {
    const room_editor *editor = of->own;
    if (editor->count < 3)
        notice_set(&of->notice, LAB_WARNING, "%s needs at least three vertices.",
                   editor->tool == TOOL_ROOM ? "A room" : "An obstacle");
    else if (outline_blocking_wall(editor->xy, editor->count, planar_at(editor->xy, 0)) >= 0)
        notice_set(&of->notice, LAB_WARNING, "The closing wall would cross another.");
    else
        return commit_outline(of);
    return false;
}

static bool points_at(const room_editor *editor, const stage *on, int vertex, double share_of_reach) {
    return planar_distance(on->pointer.place, planar_at(editor->xy, vertex)) < share_of_reach * stage_reach(on);
}

static bool is_free_space(const room_layout *layout, planar at, double stray) {
    for (int outline = 0; outline < layout_size(layout); outline++)
        if (layout_encloses(layout, outline, at, stray) != (outline == 0))
            return false;
    return true;
}

sketch_step sketch_next_step(const room_editor *editor, const stage *on) {
    sketch_step step = {editor->count >= 3 && points_at(editor, on, 0, 0.6), false, -1, {-1, -1}};
    bool in_room = editor->tool == TOOL_POLYGON;
    double stray = 0.1 / on->scale;
    step.astray = in_room && editor->count == 0 && !is_free_space(&editor->layout, on->pointer.place, stray);
    if (editor->count == 0 || points_at(editor, on, editor->count - 1, 0.15))
        return step;
    planar to = step.closes ? planar_at(editor->xy, 0) : on->pointer.place;
    step.own_wall = outline_blocking_wall(editor->xy, editor->count, to);
    if (in_room && step.own_wall < 0)
        step.other = layout_wall_across(&editor->layout, planar_at(editor->xy, editor->count - 1), to, stray);
    return step;
}

void sketch_click(experiment *of, const stage *on, bool last) {
    room_editor *editor = of->own;
    sketch_step step = sketch_next_step(editor, on);
    if (step.astray || step.own_wall >= 0 || step.other.outline >= 0) {
        notice_set(&of->notice, LAB_WARNING,
                   step.astray ? "An obstacle must lie in the room's free space." : "That wall would cross another.");
        return;
    }
    int count = editor->count;
    if (!step.closes && count < MAX_VERTICES && (count == 0 || !points_at(editor, on, count - 1, 0.15)))
        add_vertex(editor, on->pointer.place);
    if ((step.closes || last) && !sketch_close(of) && editor->count >= 3)
        editor->count = count;
}

/* ---- The draft, such as "no-room,outline,0,0,4,0.5" ---- */

static const char *const TOOL_WORDS[] = {
    "", [TOOL_ROOM] = "outline", [TOOL_BALL] = "new-ball", [TOOL_DISC] = "new-disc", [TOOL_POLYGON] = "obstacle"};

void editor_write_draft(const experiment *of, text *out) {
    const room_editor *editor = of->own;
    text_append(out, editor->no_room ? "no-room," : "");
    text_append(out, editor->no_ball ? "no-ball," : "");
    text_append(out, TOOL_WORDS[editor->tool]);
    for (int i = 0; editor_is_sketching(editor) && i < 2 * editor->count; i++) {
        text_append(out, ",");
        text_append_number(out, editor->xy[i]);
    }
}

/* Moves past a comma and a coordinate, or gives NULL. */
static const char *read_coordinate(const char *at, double *value) {
    at = at && *at == ',' ? number_parse(at + 1, value) : NULL;
    return at && fabs(*value) <= KEY_BALL_X->high ? at : NULL;
}

void editor_read_draft(experiment *of, const char *draft) {
    room_editor *editor = of->own;
    editor->tool = TOOL_NONE;
    for (int tool = COUNT_OF(TOOL_WORDS) - 1; tool > TOOL_NONE; tool--)
        if (strstr(draft, TOOL_WORDS[tool]))
            editor->tool = (room_tool)tool;
    bool needs_room = editor->tool == TOOL_DISC || editor->tool == TOOL_POLYGON;
    editor->no_room = editor->tool == TOOL_ROOM || (!needs_room && strstr(draft, "no-room"));
    editor->no_ball = editor->tool == TOOL_BALL || strstr(draft, "no-ball");
    editor->count = editor->selected = 0;
    editor_forget_edit(editor);
    planar at = {0, 0};
    const char *word = TOOL_WORDS[editor->tool];
    for (const char *rest = editor_is_sketching(editor) ? strstr(draft, word) + strlen(word) : NULL;
         editor->count < MAX_VERTICES && (rest = read_coordinate(read_coordinate(rest, &at.x), &at.y));)
        add_vertex(editor, at);
    of->paused |= editor->tool != TOOL_NONE && !needs_room;
}
