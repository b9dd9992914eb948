/* Everything that a key or a button does, in one table. */
#include "lab/systems/ball/editor.h"
#include "lab/systems/chain/pendulum.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <string.h>

#define SLOWEST (1.0 / 256)
#define FASTEST 256

/* When an action is offered. */
typedef enum { ALWAYS, LINKED, CART, BALL, DRAWING, TOOL, EXPLORABLE, EXPLORING } occasion;

typedef struct {
    unsigned key;
    const char *key_name, *label, *help;
    void (*act)(lab *self, int argument);
    short argument;
    uint8_t occasion, group, id, flags; /* an `id` of 0 is made from the row */
} action;

static void put_tools_down(lab *self) {
    if (self->system == &ball_in_lab)
        editor_put_down(self);
}

static void pause(lab *self, int unused) {
    (void)unused;
    put_tools_down(self);
    self->paused = !self->paused;
    self->pace.target = self->pace.step_to = 0;
}

static void reset(lab *self, int unused) {
    (void)unused;
    put_tools_down(self);
    lab_restart(self);
    self->paused = false;
}

static void step(lab *self, int unused) {
    (void)unused;
    put_tools_down(self);
    lab_single_step(self);
}

static void change_speed(lab *self, int doublings) {
    double before = scene_number(self->scene, KEY_VIEW_SPEED);
    double speed = clamp(ldexp(before, doublings), fmin(SLOWEST, before), fmax(FASTEST, before));
    lab_change(self, CHANGE_QUIETLY, &(key_value){KEY_VIEW_SPEED, speed}, 1);
    lab_say(self, LAB_INFO, "Speed %.3g×", speed);
}

enum { SHOW_TRAIL, SHOW_COLOURS, SHOW_THEME, SHOW_PLOTS, SHOW_SECTION, SHOW_COMPARE, SHOW_EXPLORER };
static const key_id VIEW_KEYS[] = {KEY_VIEW_TRAIL,   KEY_VIEW_COLOURS, KEY_VIEW_THEME,   KEY_VIEW_PLOTS,
                                   KEY_VIEW_SECTION, KEY_VIEW_COMPARE, KEY_VIEW_EXPLORER};

static void cycle(lab *self, int id) {
    const key_info *about = key_about(VIEW_KEYS[id]);
    int next = (scene_int(self->scene, VIEW_KEYS[id]) + 1) % ((int)about->high + 1);
    if (lab_change(self, lab_change_for(VIEW_KEYS[id]), &(key_value){VIEW_KEYS[id], next}, 1) == PND_OK &&
        about->high > 1)
        lab_say(self, LAB_INFO, "%s: %s", about->label, about->choices[next]);
}

/* The ghost is Euler's, or the exact one if the scene's own method is not. */
static void compare(lab *self, int id) {
    method_id other = scene_int(self->scene, KEY_SOLVER_METHOD) == METHOD_TAYLOR ? METHOD_EULER : METHOD_TAYLOR;
    lab_change(self, CHANGE_START, &(key_value){VIEW_KEYS[id], lab_shows(self, VIEW_KEYS[id]) ? 0 : 1 + other}, 1);
}

static void nudge(lab *self, int rate) {
    pose_nudge(self, rate);
}

static void choose_start(lab *self, int degrees) {
    double x = degrees == 30 ? -1.5 : 0;
    const key_value start[] = {
        {KEY_CART_X, x}, {KEY_CART_V, 0}, {KEY_CHAIN_ANGLE, degrees * DEGREE}, {KEY_CHAIN_RATE, 0}};
    if (lab_change(self, CHANGE_QUIETLY, start, COUNT_OF(start)) == PND_OK)
        lab_say(self, LAB_INFO, "Next start: x = %g m, %d°. Enter or r restarts.", x, degrees);
}

static void edit(lab *self, int command) {
    editor_obey(self, (editor_command)command);
}

static void zoom(lab *self, int doublings) {
    if (doublings)
        explorer_zoom(self->explorer, (point){-1, -1}, ldexp(1, doublings));
    else
        explorer_home(self->explorer);
}

static void request(lab *self, int id) {
    if (self->request_count < MAX_REQUESTS)
        self->requests[self->request_count++] = (lab_action_id)id;
}

enum { RUN, SHOVE, STARTS, ROOM, VIEW, INSTRUMENTS, SCENE };
static const char *const GROUPS[] = {"Run", "Nudge", "Next start", "Room", "View", "Instruments", "Scene"};

enum { MAIN = LAB_ACTION_MAIN };
#define REQUEST(id, flags) request, id, ALWAYS, SCENE, id, LAB_ACTION_REQUEST | (flags)

/* clang-format off */
static const action ACTIONS[] = {
    {' ', "Space", "Pause", "Pause or resume", pause, 0, ALWAYS, RUN, LAB_PAUSE, MAIN},
    {'r', "r", "Reset", "Start again (also Enter)", reset, 0, ALWAYS, RUN, LAB_RESET, MAIN},
    {'.', ".", "Step", "Pause, and go on by one frame", step, 0, ALWAYS, RUN, 0, 0},
    {'-', "-", "Slower", "Halve the speed", change_speed, -1, ALWAYS, RUN, 0, 0},
    {'+', "+", "Faster", "Double the speed", change_speed, 1, ALWAYS, RUN, 0, 0},

    {LAB_KEY_LEFT, "Left", "−1 rad/s", "Add -1 rad/s to link 1", nudge, -1, LINKED, SHOVE, 0, 0},
    {LAB_KEY_RIGHT, "Right", "+1 rad/s", "Add +1 rad/s to link 1", nudge, 1, LINKED, SHOVE, 0, 0},
    {LAB_KEY_UP, "Up", "160°", "Next start: x = 0, 160 degrees", choose_start, 160, CART, STARTS, 0, 0},
    {LAB_KEY_DOWN, "Down", "30°", "Next start: x = -1.5, 30 degrees", choose_start, 30, CART, STARTS, 0, 0},
    {'d', "d", "Hanging", "Next start: x = 0, hanging", choose_start, 0, CART, STARTS, 0, 0},
    {'u', "u", "Upright", "Next start: x = 0, upright", choose_start, 180, CART, STARTS, 0, 0},

    {'p', "p", "New room", "Delete the room and draw another", edit, EDIT_POLYGON, BALL, ROOM, 0, MAIN},
    {'b', "b", "New ball", "Delete the ball and make another", edit, EDIT_BALL, BALL, ROOM, 0, MAIN},
    {'a', "a", "Animate", "Let the ball fall from its start", edit, EDIT_ANIMATE, BALL, ROOM, 0, MAIN},
    {'s', "s", "Stop", "Stop the ball", edit, EDIT_STOP, BALL, ROOM, 0, MAIN},
    {LAB_KEY_ENTER, "Enter", "Finish room", "Close the room", edit, EDIT_CLOSE, DRAWING, ROOM, 0, 0},
    {LAB_KEY_BACKSPACE, "Backspace", "Undo vertex", "Delete the latest vertex", edit, EDIT_UNDO, DRAWING, ROOM, 0, 0},
    {LAB_KEY_ESCAPE, "Esc", "Cancel", "Bring the old one back", edit, EDIT_CANCEL, TOOL, ROOM, 0, 0},

    {'t', "t", "Trail", "A trail that fades, stays, or none", cycle, SHOW_TRAIL, ALWAYS, VIEW, 0, 0},
    {'k', "k", "Colours", "The next colour scheme", cycle, SHOW_COLOURS, ALWAYS, VIEW, 0, 0},
    {'l', "l", "Theme", "Light or dark", cycle, SHOW_THEME, ALWAYS, VIEW, 0, 0},

    {'g', "g", "Plots", "Plots and the energy bar", cycle, SHOW_PLOTS, ALWAYS, INSTRUMENTS, 0, 0},
    {'v', "v", "Section", "A Poincare section that builds up", cycle, SHOW_SECTION, ALWAYS, INSTRUMENTS, 0, 0},
    {'c', "c", "Compare", "Restart beside a ghost under another method", compare, SHOW_COMPARE, LINKED, INSTRUMENTS, 0, 0},
    {'x', "x", "Explorer", "The flip fractal: click to start, drag to pan", cycle, SHOW_EXPLORER, EXPLORABLE, INSTRUMENTS, 0, 0},
    {']', "]", "Zoom in", "Zoom in on the marked start (also the wheel)", zoom, 1, EXPLORING, INSTRUMENTS, 0, 0},
    {'[', "[", "Zoom out", "Zoom out of the fractal", zoom, -1, EXPLORING, INSTRUMENTS, 0, 0},
    {'0', "0", "Whole fractal", "Show the whole fractal", zoom, 0, EXPLORING, INSTRUMENTS, 0, 0},

    {'o', "o", "Scenes", "Open a built-in scene", REQUEST(LAB_SHOW_SCENES, MAIN)},
    {'e', "e", "Settings", "Edit the settings", REQUEST(LAB_SHOW_SETTINGS, 0)},
    {'w', "w", "Save", "Write the scene to a file", REQUEST(LAB_SAVE_SCENE, 0)},
    {'i', "i", "Screenshot", "Save an image", REQUEST(LAB_SCREENSHOT, 0)},
    {'?', "?", "Help", "These keys", REQUEST(LAB_SHOW_HELP, MAIN)},
    {'q', "q", "Quit", "Quit", REQUEST(LAB_QUIT, 0)},
};
/* clang-format on */

_Static_assert(COUNT_OF(ACTIONS) <= MAX_ACTIONS, "the lab's list has room for every action");

static bool is_offered(const lab *self, const action *row) {
    bool ball = self->system == &ball_in_lab;
    switch ((occasion)row->occasion) {
    case LINKED:
        return !ball;
    case CART:
        return self->system == &cart_in_lab;
    case BALL:
        return ball;
    case DRAWING:
        return ball && self->editor.tool == TOOL_POLYGON;
    case TOOL:
        return ball && self->editor.tool != TOOL_NONE;
    case EXPLORABLE:
        return !self->stage.coarse && explorer_suits(self->scene);
    case EXPLORING:
        return !self->stage.coarse && self->explorer;
    default:
        return true;
    }
}

static bool is_active(const lab *self, const action *row) {
    if (row->act == edit)
        return row->argument == EDIT_POLYGON ? self->editor.tool == TOOL_POLYGON
                                             : row->argument == EDIT_BALL && self->editor.tool == TOOL_BALL;
    return row->group == INSTRUMENTS && row->act != zoom && lab_shows(self, VIEW_KEYS[row->argument]);
}

static unsigned id_of(const action *row) {
    return row->id ? row->id : LAB_FIRST_UNNAMED + (unsigned)(row - ACTIONS);
}

const lab_action *lab_actions(lab *self, int *count) {
    *count = 0;
    for (const action *row = ACTIONS; row < ACTIONS + COUNT_OF(ACTIONS); row++)
        if (is_offered(self, row))
            self->actions[(*count)++] =
                (lab_action){id_of(row),         row->flags | (is_active(self, row) ? LAB_ACTION_ACTIVE : 0U),
                             GROUPS[row->group], row->id == LAB_PAUSE && self->paused ? "Resume" : row->label,
                             row->key_name,      row->help};
    return self->actions;
}

/* Does the offered action that has this id, or else this key. */
static bool perform(lab *self, unsigned id, unsigned key) {
    for (const action *row = ACTIONS; row < ACTIONS + COUNT_OF(ACTIONS); row++) {
        if ((id_of(row) != id && row->key != key) || !is_offered(self, row))
            continue;
        if (row->act != request) {
            lab_let_go(self);
            self->passing.text[0] = '\0';
        }
        row->act(self, row->argument);
        return true;
    }
    return false;
}

void lab_act(lab *self, unsigned id) {
    perform(self, id, 0);
}

bool lab_key(lab *self, unsigned key) {
    key = key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key == '=' ? '+' : key == '\n' ? LAB_KEY_ENTER : key;
    if (perform(self, LAB_NOTHING, key) || (key == LAB_KEY_ENTER && perform(self, LAB_RESET, 0)))
        return true;
    if (key == 'x')
        lab_say(self, LAB_INFO, "The explorer needs %s.",
                self->stage.coarse ? "the window or the page" : "a chain of a few links with no control law");
    return key == 'x';
}

lab_action_id lab_take_request(lab *self) {
    if (self->request_count == 0)
        return LAB_NOTHING;
    lab_action_id oldest = self->requests[0];
    memmove(self->requests, self->requests + 1, (size_t)--self->request_count * sizeof oldest);
    return oldest;
}
