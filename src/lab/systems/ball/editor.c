#include "lab/systems/ball/editor.h"

#include "base/number.h"
#include "systems/ball/room.h"

#include <stdlib.h>
#include <string.h>

#define CHECKED_WHILE_DRAGGED 2000 /* vertices; a larger room is checked when it is dropped */

framing editor_bounds(const pnd_scene *scene) {
    planar low, high;
    scene_room_bounds(scene, &low, &high);
    planar half = planar_times(planar_minus(high, low), 0.5);
    return (framing){planar_moved(low, 1, half), half};
}

void editor_adopt(experiment *of, const pnd_scene *before) {
    room_editor *editor = of->own;
    if (before && scene_same_value(before, of->scene, KEY_ROOM_VERTICES) &&
        scene_same_value(before, of->scene, KEY_ROOM_PATH))
        return;
    editor->frame = editor_bounds(of->scene);
    double margin = 0.12 * fmax(editor->frame.half.x, editor->frame.half.y);
    editor->frame.half = planar_moved(editor->frame.half, margin, (planar){1, 1});
    editor->tool = TOOL_NONE;
    editor->no_room = false;
}

void editor_release(void *own) {
    free(((room_editor *)own)->xy);
}

/* ---- The outline ---- */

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

/* Makes the outline the scene's room. The view stays as it is, but will keep the new room in sight if it is resized. */
static bool commit_outline(experiment *of) {
    room_editor *editor = of->own;
    framing view = editor->frame;
    pnd_error cause;
    pnd_scene *edited = experiment_copy_scene(of);
    pnd_status status = edited ? scene_set_vertices(edited, editor->xy, editor->count, &cause) : PND_NO_MEMORY;
    if (experiment_commit(of, edited, CHANGE_START, status, &cause) != PND_OK)
        return false;
    for (int i = 0; i < editor->count; i++) {
        planar out = planar_minus(planar_at(editor->xy, i), view.centre);
        view.half = (planar){fmax(view.half.x, fabs(out.x)), fmax(view.half.y, fabs(out.y))};
    }
    editor->frame = view;
    editor->tool = TOOL_NONE;
    editor->no_room = false;
    return true;
}

static bool close_outline(experiment *of) {
    const room_editor *editor = of->own;
    if (editor->count < 3)
        notice_set(&of->notice, LAB_WARNING, "A room needs at least three vertices.");
    else if (outline_blocking_wall(editor->xy, editor->count, planar_at(editor->xy, 0)) >= 0)
        notice_set(&of->notice, LAB_WARNING, "The closing wall would cross another.");
    else
        return commit_outline(of);
    return false;
}

static bool points_at(const room_editor *editor, const stage *on, int vertex, double share_of_reach) {
    return planar_distance(on->pointer.place, planar_at(editor->xy, vertex)) < share_of_reach * stage_reach(on);
}

int editor_blocking_wall(const room_editor *editor, const stage *on, bool *closes) {
    *closes = editor->count >= 3 && points_at(editor, on, 0, 0.6);
    if (editor->count == 0 || points_at(editor, on, editor->count - 1, 0.15))
        return -1;
    return outline_blocking_wall(editor->xy, editor->count, *closes ? planar_at(editor->xy, 0) : on->pointer.place);
}

static void click_outline(experiment *of, const stage *on, bool last) {
    room_editor *editor = of->own;
    bool closes = false;
    if (editor_blocking_wall(editor, on, &closes) >= 0) {
        notice_set(&of->notice, LAB_WARNING, "That wall would cross another.");
        return;
    }
    int count = editor->count;
    if (!closes && count < MAX_VERTICES && (count == 0 || !points_at(editor, on, count - 1, 0.15)))
        add_vertex(editor, on->pointer.place);
    if ((closes || last) && !close_outline(of) && editor->count >= 3)
        editor->count = count;
}

/* ---- The draft, such as "no-room,outline,0,0,4,0.5" ---- */

void editor_write_draft(const experiment *of, text *out) {
    const room_editor *editor = of->own;
    text_append(out, editor->no_room ? "no-room," : "");
    text_append(out, editor->no_ball ? "no-ball," : "");
    text_append(out, editor->tool == TOOL_BALL ? "new-ball" : editor->tool == TOOL_POLYGON ? "outline" : "");
    for (int i = 0; editor->tool == TOOL_POLYGON && i < 2 * editor->count; i++) {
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
    const char *outline = strstr(draft, "outline");
    editor->tool = outline ? TOOL_POLYGON : strstr(draft, "new-ball") ? TOOL_BALL : TOOL_NONE;
    editor->no_room = outline || strstr(draft, "no-room");
    editor->no_ball = editor->tool == TOOL_BALL || strstr(draft, "no-ball");
    editor->count = 0;
    planar at = {0, 0};
    for (const char *rest = outline ? outline + strlen("outline") : NULL;
         editor->count < MAX_VERTICES && (rest = read_coordinate(read_coordinate(rest, &at.x), &at.y));)
        add_vertex(editor, at);
    of->paused |= editor->tool != TOOL_NONE;
}

/* ---- Commands ---- */

bool editor_put_down(experiment *of) {
    room_editor *editor = of->own;
    if (editor->tool == TOOL_POLYGON && editor->count > 0 && !close_outline(of)) {
        notice why = of->notice;
        notice_set(&of->notice, LAB_WARNING, "%s Finish the room first, or cancel it.", why.text);
        return false;
    }
    editor->tool = TOOL_NONE;
    return true;
}

enum { EDIT_POLYGON, EDIT_BALL, EDIT_ANIMATE, EDIT_STOP, EDIT_CLOSE, EDIT_UNDO, EDIT_CANCEL };

static void obey(void *owner, const action *row) {
    experiment *of = owner;
    room_editor *editor = of->own;
    int command = row->argument;
    if ((command == EDIT_BALL || command == EDIT_ANIMATE || command == EDIT_STOP) && !editor_put_down(of))
        return;
    if (command == EDIT_POLYGON || command == EDIT_BALL || command == EDIT_ANIMATE)
        experiment_restart(of);
    switch (command) {
    case EDIT_POLYGON:
        editor->tool = TOOL_POLYGON;
        editor->no_room = true;
        editor->count = 0;
        break;
    case EDIT_BALL:
        editor->tool = TOOL_BALL;
        editor->no_ball = true;
        break;
    case EDIT_CLOSE:
        close_outline(of);
        break;
    case EDIT_UNDO:
        editor->count -= editor->count > 0;
        break;
    case EDIT_CANCEL:
        *(editor->tool == TOOL_POLYGON ? &editor->no_room : &editor->no_ball) = false;
        editor->tool = TOOL_NONE;
        break;
    default:
        break;
    }
    of->paused = command != EDIT_ANIMATE;
}

static action_state state_of(const void *owner, const action *row) {
    int command = row->argument;
    room_tool tool = ((const room_editor *)((const experiment *)owner)->own)->tool;
    if (command == EDIT_POLYGON || command == EDIT_BALL)
        return tool == (command == EDIT_BALL ? TOOL_BALL : TOOL_POLYGON) ? ACTION_ACTIVE : ACTION_OFFERED;
    return (command == EDIT_CANCEL ? tool != TOOL_NONE : tool == TOOL_POLYGON) ? ACTION_OFFERED : ACTION_HIDDEN;
}

const action EDITOR_ACTIONS[] = {
    {'p', "p", "Room", "New room", "Delete the room and draw another", obey, state_of, EDIT_POLYGON,
     .flags = LAB_ACTION_MAIN},
    {'b', "b", "Room", "New ball", "Delete the ball and make another", obey, state_of, EDIT_BALL,
     .flags = LAB_ACTION_MAIN},
    {'a', "a", "Room", "Animate", "Let the ball go from its start", obey, NULL, EDIT_ANIMATE, .flags = LAB_ACTION_MAIN},
    {'s', "s", "Room", "Stop", "Stop the ball", obey, NULL, EDIT_STOP, .flags = LAB_ACTION_MAIN},
    {LAB_KEY_ENTER, "Enter", "Room", "Finish room", "Close the room", obey, state_of, .argument = EDIT_CLOSE},
    {LAB_KEY_BACKSPACE, "Backspace", "Room", "Undo vertex", "Delete the latest vertex", obey, state_of,
     .argument = EDIT_UNDO},
    {LAB_KEY_ESCAPE, "Esc", "Room", "Cancel", "Bring the old one back", obey, state_of, .argument = EDIT_CANCEL},
    {0},
};

lab_mode editor_mode(const experiment *of) {
    static const lab_pair polygon[] = {{"click", "add a vertex"},
                                       {"right click/Enter", "finish"},
                                       {"middle click/Backspace", "undo"},
                                       {"Esc", "cancel"},
                                       {0}};
    static const lab_pair ball[] = {
        {"press", "centre"}, {"drag", "radius"}, {"release", "finish"}, {"Esc", "cancel"}, {0}};
    static const lab_pair stopped[] = {{"a", "animate"}, {"p", "new room"}, {"b", "new ball"}, {"drag", "move"}, {0}};
    static const lab_pair moving[] = {{"s", "stop"},
                                      {"click", "drop"},
                                      {"drag", "throw"},
                                      {"p", "new room"},
                                      {"b", "new ball"},
                                      {"a", "animate"},
                                      {0}};
    static const lab_pair touch_polygon[] = {{"tap", "add a vertex"}, {"tap the first", "finish"}, {0}};
    static const lab_pair touch_ball[] = {{"touch", "centre"}, {"drag", "radius"}, {"lift", "finish"}, {0}};
    static const lab_pair touch_stopped[] = {{"drag", "move the ball or a vertex"}, {0}};
    static const lab_pair touch_moving[] = {{"tap", "drop"}, {"drag", "throw"}, {0}};
    const room_editor *editor = of->own;
    const char *no_room =
        of->finger ? "There is no room. Tap New room to draw one." : "There is no room. Press p to draw one.";
    const char *no_ball =
        of->finger ? "There is no ball. Tap New ball to make one." : "There is no ball. Press b to make one.";
    if (editor->tool == TOOL_POLYGON)
        return (lab_mode){.hints = polygon,
                          .touches = touch_polygon,
                          .name = "Drawing a room",
                          .obstacle = "",
                          .sketching = editor->count > 0,
                          .aiming = true};
    if (editor->tool == TOOL_BALL)
        return (lab_mode){
            .hints = ball, .touches = touch_ball, .name = "Making a ball", .obstacle = "", .aiming = true};
    return (lab_mode){.hints = of->paused ? stopped : moving,
                      .touches = of->paused ? touch_stopped : touch_moving,
                      .obstacle = editor->no_room   ? no_room
                                  : editor->no_ball ? no_ball
                                                    : NULL};
}

/* ---- The pointer ---- */

static ball_start present_ball(const experiment *of) {
    const pnd_scene *scene = of->scene;
    planar start = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y)};
    pnd_sim *sim = of->trial.main.sim;
    return (ball_start){sim ? planar_at(sim_state(sim), 0) : start, {0, 0}, scene_number(scene, KEY_BALL_RADIUS)};
}

int editor_pick(const experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    if (editor->tool != TOOL_NONE)
        return NO_PART;
    int count = 0, part = NO_PART;
    const double *xy = scene_vertices(of->scene, &count);
    double reach = stage_reach(on), nearest = reach;
    for (int i = 0; i < count && !editor->no_room && !scene_is_set(of->scene, KEY_ROOM_PATH); i++) {
        double distance = planar_distance(planar_at(xy, i), on->pointer.place);
        if (distance < nearest) {
            nearest = distance;
            part = i;
        }
    }
    ball_start ball = present_ball(of);
    if (part == NO_PART && of->paused && !editor->no_ball &&
        planar_distance(ball.centre, on->pointer.place) < fmax(ball.radius, reach))
        return PART_BALL;
    return part;
}

/* Copies the room to the outline without repeated vertices, which would come apart, and gives the held one's index. */
static int take_room(experiment *of, int held) {
    room_editor *editor = of->own;
    int count = 0, index = 0;
    const double *xy = scene_vertices(of->scene, &count);
    editor->count = 0;
    editor->crossed = false;
    for (int i = 0; i < count; i++) {
        planar at = planar_at(xy, i);
        if (i == 0 || (planar_distance(at, planar_at(xy, i - 1)) > 0 && planar_distance(at, planar_at(xy, 0)) > 0))
            add_vertex(editor, at);
        if (i == held)
            index = editor->count - 1;
    }
    return index;
}

bool editor_press(experiment *of, stage *on, lab_button button) {
    room_editor *editor = of->own;
    pointer_state *pointer = &on->pointer;
    if (editor->tool == TOOL_POLYGON) {
        if (button == LAB_BUTTON_MIDDLE)
            obey(of, &(action){.argument = EDIT_UNDO});
        else if (button == LAB_BUTTON_RIGHT)
            click_outline(of, on, true);
        return button == LAB_BUTTON_LEFT; /* its vertex waits for the release, since a press may be cancelled */
    }
    if (button != LAB_BUTTON_LEFT)
        return false;
    if (pointer->part >= 0)
        pointer->part = take_room(of, pointer->part);
    pointer->offset = planar_minus(present_ball(of).centre, pointer->place);
    return pointer->part != NO_PART || editor->tool == TOOL_BALL || !of->paused;
}

void editor_drag(experiment *of, const stage *on) {
    room_editor *editor = of->own;
    int vertex = on->pointer.part;
    if (vertex < 0)
        return;
    editor->xy[2 * vertex] = on->pointer.place.x;
    editor->xy[2 * vertex + 1] = on->pointer.place.y;
    ball_room *room = NULL;
    editor->crossed =
        editor->count <= CHECKED_WHILE_DRAGGED && room_create(editor->xy, editor->count, &room, NULL) != PND_OK;
    room_release(room);
}

static planar tidy(const stage *on, planar value) {
    return (planar){stage_tidy_length(on, value.x), stage_tidy_length(on, value.y)};
}

bool editor_held_ball(const experiment *of, const stage *on, ball_start *ball) {
    const room_editor *editor = of->own;
    const pointer_state *pointer = &on->pointer;
    *ball = present_ball(of);
    if (!of->held || editor->tool == TOOL_POLYGON || pointer->part >= 0 ||
        (pointer->part == PART_BALL && !pointer->moved))
        return false;
    ball->centre = pointer->pressed_place;
    planar pull = planar_minus(pointer->place, pointer->pressed_place);
    /* A pull of a third of the room throws the ball about as high as the room. */
    double size = 2 * fmax(editor->frame.half.x, editor->frame.half.y);
    double gain = fmax(3.5 * sqrt(fabs(scene_number(of->scene, KEY_WORLD_GRAVITY)) / size), 2);
    if (pointer->part == PART_BALL)
        ball->centre = tidy(on, planar_moved(pointer->place, 1, pointer->offset));
    else if (pointer->moved && editor->tool == TOOL_BALL)
        ball->radius = stage_tidy_length(on, planar_length(pull));
    else if (pointer->moved)
        ball->velocity = tidy(on, planar_times(pull, gain));
    return true;
}

static bool fits(const pnd_scene *scene, ball_start ball) {
    ball_room *room = NULL;
    bool inside =
        room_of_scene(scene, &room, NULL) == PND_OK && room_check_disc(room, ball.centre, ball.radius, NULL) == PND_OK;
    room_release(room);
    return inside;
}

void editor_drop(experiment *of, const stage *on) {
    room_editor *editor = of->own;
    ball_start ball;
    bool has_ball = editor_held_ball(of, on, &ball);
    if (editor->tool == TOOL_POLYGON)
        click_outline(of, on, false);
    else if (on->pointer.part >= 0 && on->pointer.moved)
        commit_outline(of);
    if (!has_ball)
        return;
    if (editor->tool == TOOL_NONE && !fits(of->scene, ball)) {
        notice_set(&of->notice, LAB_INFO, "The ball would not be wholly inside the room there.");
        return;
    }
    const key_value start[] = {{KEY_BALL_X, ball.centre.x},
                               {KEY_BALL_Y, ball.centre.y},
                               {KEY_BALL_VX, ball.velocity.x},
                               {KEY_BALL_VY, ball.velocity.y},
                               {KEY_BALL_RADIUS, ball.radius}};
    if (experiment_change(of, CHANGE_START, start, COUNT_OF(start)) == PND_OK) {
        editor->tool = TOOL_NONE;
        editor->no_ball = false;
    }
}
