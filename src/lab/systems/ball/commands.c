/* The editor's keys and buttons, and the hints of each mode. */
#include "lab/systems/ball/editor.h"

#include <string.h>

bool editor_put_down(experiment *of) {
    room_editor *editor = of->own;
    if (editor_is_sketching(editor) && editor->count > 0 && !sketch_close(of)) {
        notice why = of->notice;
        size_t length = strlen(why.text);
        notice_set(&of->notice, LAB_WARNING, "%s%s Finish the %s first, or cancel it.", why.text,
                   length > 0 && why.text[length - 1] != '.' ? "." : "",
                   editor->tool == TOOL_ROOM ? "room" : "obstacle");
        return false;
    }
    editor->tool = TOOL_NONE;
    editor->selected = 0;
    return true;
}

/* A new room or ball stops the run. An obstacle only holds it up, until it is in place. */
static void take_tool(void *owner, const action *row) {
    experiment *of = owner;
    room_editor *editor = of->own;
    room_tool tool = (room_tool)row->argument, before = editor->tool;
    bool adds_obstacle = tool == TOOL_DISC || tool == TOOL_POLYGON;
    if ((tool != TOOL_ROOM && !editor_put_down(of)) || (adds_obstacle && (tool == before || editor->no_room)))
        return;
    experiment_restart(of);
    editor_forget_edit(editor);
    editor->tool = tool;
    editor->count = editor->selected = 0;
    editor->no_room |= tool == TOOL_ROOM;
    editor->no_ball |= tool == TOOL_BALL;
    of->paused |= !adds_obstacle;
}

static action_state tool_state(const void *owner, const action *row) {
    const room_editor *editor = ((const experiment *)owner)->own;
    bool lacks_room = editor->no_room && (row->argument == TOOL_DISC || row->argument == TOOL_POLYGON);
    return (int)editor->tool == row->argument ? ACTION_ACTIVE : lacks_room ? ACTION_DISABLED : ACTION_OFFERED;
}

static void animate(void *owner, const action *row) {
    experiment *of = owner;
    if (!editor_put_down(of))
        return;
    if (row->argument)
        experiment_restart(of);
    of->paused = !row->argument;
}

static void finish(void *owner, const action *row) {
    (void)row;
    sketch_close(owner);
}

static void undo_vertex(void *owner, const action *row) {
    (void)row;
    room_editor *editor = ((experiment *)owner)->own;
    editor->count -= editor->count > 0;
    editor_forget_edit(editor);
}

static void cancel(void *owner, const action *row) {
    (void)row;
    room_editor *editor = ((experiment *)owner)->own;
    editor->no_room &= editor->tool != TOOL_ROOM;
    editor->no_ball &= editor->tool != TOOL_BALL;
    editor->tool = TOOL_NONE;
    editor_forget_edit(editor);
}

/* The argument has a bit for each tool that it goes with. */
static action_state with_tools(const void *owner, const action *row) {
    const room_editor *editor = ((const experiment *)owner)->own;
    return row->argument >> editor->tool & 1 ? ACTION_OFFERED : ACTION_HIDDEN;
}

static void delete_selected(void *owner, const action *row) {
    (void)row;
    experiment *of = owner;
    const room_editor *editor = of->own;
    if (editor->selected > 0)
        editor_delete(of, editor->selected);
    else if (layout_size(&editor->layout) > 1)
        notice_set(&of->notice, LAB_INFO, "%s an obstacle first, to select it.", of->finger ? "Tap" : "Click");
}

static action_state delete_state(const void *owner, const action *row) {
    (void)row;
    const room_editor *editor = ((const experiment *)owner)->own;
    if (editor->tool != TOOL_NONE)
        return ACTION_HIDDEN;
    return layout_size(&editor->layout) > 1 && !editor->no_room ? ACTION_OFFERED : ACTION_DISABLED;
}

#define TOOL(tool) take_tool, tool_state, .argument = tool
#define WITH(tools) with_tools, .argument = (tools)

/* clang-format off */
const action EDITOR_ACTIONS[] = {
    {'p', "p", "Room", "New room", "Delete the room and draw another", TOOL(TOOL_ROOM), .flags = LAB_ACTION_MAIN},
    {'b', "b", "Room", "New ball", "Delete the ball and make another", TOOL(TOOL_BALL), .flags = LAB_ACTION_MAIN},
    {'a', "a", "Room", "Animate", "Let the ball go from its start", animate, .argument = true, .flags = LAB_ACTION_MAIN},
    {'s', "s", "Room", "Stop", "Stop the ball", animate, .argument = false, .flags = LAB_ACTION_MAIN},
    {LAB_KEY_ENTER, "Enter", "Room", "Finish room", "Close the room", finish, WITH(1 << TOOL_ROOM)},
    {LAB_KEY_BACKSPACE, "Backspace", "Room", "Undo vertex", "Delete the latest vertex", undo_vertex, WITH(1 << TOOL_ROOM)},
    {LAB_KEY_ESCAPE, "Esc", "Room", "Cancel", "Bring the old one back", cancel, WITH(1 << TOOL_ROOM | 1 << TOOL_BALL)},

    {'d', "d", "Obstacles", "Add disc", "Add a round obstacle", TOOL(TOOL_DISC)},
    {'n', "n", "Obstacles", "Add polygon", "Draw an obstacle, vertex by vertex", TOOL(TOOL_POLYGON)},
    {LAB_KEY_BACKSPACE, "Backspace", "Obstacles", "Delete", "Delete the selected obstacle", delete_selected, .state = delete_state},
    {LAB_KEY_ENTER, "Enter", "Obstacles", "Finish", "Close the obstacle", finish, WITH(1 << TOOL_POLYGON)},
    {LAB_KEY_BACKSPACE, "Backspace", "Obstacles", "Undo vertex", "Delete the latest vertex", undo_vertex, WITH(1 << TOOL_POLYGON)},
    {LAB_KEY_ESCAPE, "Esc", "Obstacles", "Cancel", "Add no obstacle", cancel, WITH(1 << TOOL_DISC | 1 << TOOL_POLYGON)},
    {0},
};

static const lab_pair SKETCH_HINTS[] = {{"click", "add a vertex"}, {"right click/Enter", "finish"},
    {"middle click/Backspace", "undo"}, {"Esc", "cancel"}, {0}};
static const lab_pair ROUND_HINTS[] = {{"press", "centre"}, {"drag", "radius"}, {"release", "finish"}, {"Esc", "cancel"}, {0}};
static const lab_pair STOPPED_HINTS[] = {{"a", "animate"}, {"p", "new room"}, {"b", "new ball"}, {"drag", "move or bend"},
    {"d", "add disc"}, {"n", "add polygon"}, {0}};
static const lab_pair MOVING_HINTS[] = {{"s", "stop"}, {"click", "drop"}, {"drag", "throw or bend"}, {"p", "new room"},
    {"b", "new ball"}, {"a", "animate"}, {"d", "add disc"}, {"n", "add polygon"}, {0}};
static const lab_pair SELECTED_HINTS[] = {{"drag", "move"}, {"drag the square", "resize"}, {"Backspace", "delete"},
    {"d", "add disc"}, {"n", "add polygon"}, {0}};

static const lab_pair SKETCH_TOUCHES[] = {{"tap", "add a vertex"}, {"tap the first", "finish"}, {0}};
static const lab_pair ROUND_TOUCHES[] = {{"touch", "centre"}, {"drag", "radius"}, {"lift", "finish"}, {0}};
static const lab_pair STOPPED_TOUCHES[] = {{"drag", "move, or bend at a ring"}, {0}};
static const lab_pair MOVING_TOUCHES[] = {{"tap", "drop"}, {"drag", "throw, or bend at a ring"}, {0}};
static const lab_pair SELECTED_TOUCHES[] = {{"drag", "move"}, {"drag the square", "resize"}, {"Delete", "remove"}, {0}};
/* clang-format on */

lab_mode editor_mode(const experiment *of) {
    static const char *const names[] = {[TOOL_ROOM] = "Drawing a room",
                                        [TOOL_BALL] = "Making a ball",
                                        [TOOL_DISC] = "Adding a disc",
                                        [TOOL_POLYGON] = "Drawing an obstacle"};
    const room_editor *editor = of->own;
    bool sketches = editor_is_sketching(editor), absent = editor->no_room || editor->no_ball;
    if (editor->tool != TOOL_NONE)
        return (lab_mode){.hints = sketches ? SKETCH_HINTS : ROUND_HINTS,
                          .touches = sketches ? SKETCH_TOUCHES : ROUND_TOUCHES,
                          .name = names[editor->tool],
                          .obstacle = "",
                          .sketching = sketches && editor->count > 0,
                          .absent = absent,
                          .aiming = true};
    lab_mode mode = editor->selected > 0 ? (lab_mode){SELECTED_HINTS, .touches = SELECTED_TOUCHES}
                    : of->paused         ? (lab_mode){STOPPED_HINTS, .touches = STOPPED_TOUCHES}
                                         : (lab_mode){MOVING_HINTS, .touches = MOVING_TOUCHES};
    mode.absent = absent;
    if (editor->no_room)
        mode.obstacle =
            of->finger ? "There is no room. Tap New room to draw one." : "There is no room. Press p to draw one.";
    else if (editor->no_ball)
        mode.obstacle =
            of->finger ? "There is no ball. Tap New ball to make one." : "There is no ball. Press b to make one.";
    return mode;
}
