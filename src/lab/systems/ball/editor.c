#include "lab/systems/ball/editor.h"

#include "systems/ball/keys.h"
#include "systems/ball/room.h"

#include <stdlib.h>

#define CHECKED_WHILE_DRAGGED 2000 /* vertices; a larger room is checked when it is dropped */

framing editor_bounds(const pnd_scene *scene) {
    int count = 0;
    const double *xy = scene_vertices(scene, &count);
    planar low = planar_at(xy, 0), high = low;
    for (int i = 1; i < count; i++) {
        planar at = planar_at(xy, i);
        low = (planar){fmin(low.x, at.x), fmin(low.y, at.y)};
        high = (planar){fmax(high.x, at.x), fmax(high.y, at.y)};
    }
    planar half = planar_times(planar_minus(high, low), 0.5);
    return (framing){planar_moved(low, 1, half), half};
}

void editor_adopt(lab *self, const pnd_scene *before) {
    room_editor *editor = &self->editor;
    if (before && scene_same_value(before, self->scene, KEY_ROOM_VERTICES))
        return;
    editor->frame = editor_bounds(self->scene);
    double margin = 0.12 * fmax(editor->frame.half.x, editor->frame.half.y);
    editor->frame.half = planar_moved(editor->frame.half, margin, (planar){1, 1});
    editor->tool = TOOL_NONE;
    editor->no_room = false;
    editor->no_ball &= before != NULL;
}

const char *editor_obstacle(const lab *self) {
    const room_editor *editor = &self->editor;
    return editor->tool != TOOL_NONE ? ""
           : editor->no_room         ? "There is no room. Press p to draw one."
           : editor->no_ball         ? "There is no ball. Press b to make one."
                                     : NULL;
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
static bool commit_outline(lab *self) {
    room_editor *editor = &self->editor;
    framing view = editor->frame;
    pnd_error cause;
    pnd_scene *draft = lab_draft(self);
    pnd_status status = draft ? scene_set_vertices(draft, editor->xy, editor->count, &cause) : PND_NO_MEMORY;
    if (lab_commit(self, draft, CHANGE_START, status, &cause) != PND_OK)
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

static bool close_outline(lab *self) {
    const room_editor *editor = &self->editor;
    if (editor->count < 3)
        lab_say(self, LAB_WARNING, "A room needs at least three vertices.");
    else if (outline_blocking_wall(editor->xy, editor->count, planar_at(editor->xy, 0)) >= 0)
        lab_say(self, LAB_WARNING, "The closing wall would cross another.");
    else
        return commit_outline(self);
    return false;
}

static bool points_at(const lab *self, int vertex, double share_of_reach) {
    return planar_distance(self->pointer.place, planar_at(self->editor.xy, vertex)) <
           share_of_reach * stage_reach(&self->stage);
}

int editor_blocking_wall(const lab *self, bool *closes) {
    const room_editor *editor = &self->editor;
    *closes = editor->count >= 3 && points_at(self, 0, 0.6);
    if (editor->count == 0 || points_at(self, editor->count - 1, 0.15))
        return -1;
    return outline_blocking_wall(editor->xy, editor->count, *closes ? planar_at(editor->xy, 0) : self->pointer.place);
}

static void click_outline(lab *self, bool last) {
    room_editor *editor = &self->editor;
    bool closes = false;
    if (editor_blocking_wall(self, &closes) >= 0) {
        lab_say(self, LAB_WARNING, "That wall would cross another.");
        return;
    }
    int count = editor->count;
    if (!closes && count < MAX_VERTICES && (count == 0 || !points_at(self, count - 1, 0.15)))
        add_vertex(editor, self->pointer.place);
    if ((closes || last) && !close_outline(self) && editor->count >= 3)
        editor->count = count;
}

/* ---- Commands ---- */

void editor_put_down(lab *self) {
    if (self->editor.tool == TOOL_POLYGON && self->editor.count >= 3)
        close_outline(self);
    self->editor.tool = TOOL_NONE;
}

void editor_obey(lab *self, editor_command command) {
    static const key_value at_rest[] = {{KEY_BALL_VX, 0}, {KEY_BALL_VY, 0}};
    room_editor *editor = &self->editor;
    switch (command) {
    case EDIT_POLYGON:
        lab_restart(self);
        editor->tool = TOOL_POLYGON;
        editor->no_room = true;
        editor->count = 0;
        break;
    case EDIT_BALL:
        editor_put_down(self);
        lab_restart(self);
        editor->tool = TOOL_BALL;
        editor->no_ball = true;
        break;
    case EDIT_ANIMATE:
        editor_put_down(self);
        lab_change(self, CHANGE_START, at_rest, COUNT_OF(at_rest));
        break;
    case EDIT_STOP:
        editor_put_down(self);
        break;
    case EDIT_CLOSE:
        close_outline(self);
        break;
    case EDIT_UNDO:
        editor->count -= editor->count > 0;
        break;
    case EDIT_CANCEL:
        *(editor->tool == TOOL_POLYGON ? &editor->no_room : &editor->no_ball) = false;
        editor->tool = TOOL_NONE;
        break;
    }
    self->paused = command != EDIT_ANIMATE;
}

const char *editor_add_hints(lab *self) {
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
    room_tool tool = self->editor.tool;
    lab_add_hints(self, tool == TOOL_POLYGON ? polygon : tool == TOOL_BALL ? ball : self->paused ? stopped : moving);
    return tool == TOOL_POLYGON ? "Drawing a room" : tool == TOOL_BALL ? "Making a ball" : NULL;
}

/* ---- The pointer ---- */

static ball_start present_ball(const lab *self) {
    const pnd_scene *scene = self->scene;
    planar start = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y)};
    pnd_sim *sim = self->run.main.sim;
    return (ball_start){sim ? planar_at(sim_state(sim), 0) : start, {0, 0}, scene_number(scene, KEY_BALL_RADIUS)};
}

int editor_pick(lab *self) {
    const room_editor *editor = &self->editor;
    if (editor->tool != TOOL_NONE)
        return NO_PART;
    int count = 0, part = NO_PART;
    const double *xy = scene_vertices(self->scene, &count);
    double reach = stage_reach(&self->stage), nearest = reach;
    for (int i = 0; i < count && !editor->no_room; i++) {
        double distance = planar_distance(planar_at(xy, i), self->pointer.place);
        if (distance < nearest) {
            nearest = distance;
            part = i;
        }
    }
    ball_start ball = present_ball(self);
    if (part == NO_PART && self->paused && !editor->no_ball &&
        planar_distance(ball.centre, self->pointer.place) < fmax(ball.radius, reach))
        return PART_BALL;
    return part;
}

/* Copies the room to the outline without repeated vertices, which would come apart, and gives the held one's index. */
static int take_room(lab *self, int held) {
    room_editor *editor = &self->editor;
    int count = 0, index = 0;
    const double *xy = scene_vertices(self->scene, &count);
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

bool editor_press(lab *self, lab_button button) {
    pointer_state *pointer = &self->pointer;
    if (self->editor.tool == TOOL_POLYGON) {
        if (button == LAB_BUTTON_MIDDLE)
            editor_obey(self, EDIT_UNDO);
        else
            click_outline(self, button == LAB_BUTTON_RIGHT);
        return false;
    }
    if (button != LAB_BUTTON_LEFT)
        return false;
    if (pointer->part >= 0)
        pointer->part = take_room(self, pointer->part);
    pointer->offset = planar_minus(present_ball(self).centre, pointer->place);
    return pointer->part != NO_PART || self->editor.tool == TOOL_BALL || !self->paused;
}

void editor_drag(lab *self) {
    room_editor *editor = &self->editor;
    int vertex = self->pointer.part;
    if (vertex < 0)
        return;
    editor->xy[2 * vertex] = self->pointer.place.x;
    editor->xy[2 * vertex + 1] = self->pointer.place.y;
    ball_room *room = NULL;
    editor->crossed =
        editor->count <= CHECKED_WHILE_DRAGGED && room_create(editor->xy, editor->count, &room, NULL) != PND_OK;
    room_release(room);
}

static planar tidy(const lab *self, planar value) {
    return (planar){stage_tidy_length(&self->stage, value.x), stage_tidy_length(&self->stage, value.y)};
}

bool editor_held_ball(const lab *self, ball_start *ball) {
    const pointer_state *pointer = &self->pointer;
    *ball = present_ball(self);
    if (!pointer->holding || pointer->part >= 0 || (pointer->part == PART_BALL && !pointer->moved))
        return false;
    ball->centre = pointer->pressed_place;
    planar pull = planar_minus(pointer->place, pointer->pressed_place);
    /* A pull of a third of the room throws the ball about as high as the room. */
    double size = 2 * fmax(self->editor.frame.half.x, self->editor.frame.half.y);
    double gain = fmax(3.5 * sqrt(fabs(scene_number(self->scene, KEY_WORLD_GRAVITY)) / size), 2);
    if (pointer->part == PART_BALL)
        ball->centre = tidy(self, planar_moved(pointer->place, 1, pointer->offset));
    else if (pointer->moved && self->editor.tool == TOOL_BALL)
        ball->radius = stage_tidy_length(&self->stage, planar_length(pull));
    else if (pointer->moved)
        ball->velocity = tidy(self, planar_times(pull, gain));
    return true;
}

void editor_drop(lab *self) {
    ball_start ball;
    bool has_ball = editor_held_ball(self, &ball);
    if (self->pointer.part >= 0 && self->pointer.moved)
        commit_outline(self);
    if (!has_ball)
        return;
    const key_value start[] = {{KEY_BALL_X, ball.centre.x},
                               {KEY_BALL_Y, ball.centre.y},
                               {KEY_BALL_VX, ball.velocity.x},
                               {KEY_BALL_VY, ball.velocity.y},
                               {KEY_BALL_RADIUS, ball.radius}};
    if (lab_change(self, CHANGE_START, start, COUNT_OF(start)) == PND_OK) {
        self->editor.tool = TOOL_NONE;
        self->editor.no_ball = false;
    }
}
