/* Keys, buttons and the pointer. The actions here are those of every system, which adds a table of its own. */
#include "lab/parts.h"
#include "numeric/elementary.h"

#include <string.h>

#define SLOWEST (1.0 / 256)
#define FASTEST 256
#define ZOOM_A_NOTCH 0.3 /* e-foldings */
#define CAMERA_NOTCH 0.2
#define CAMERA_TURN (10 * DEGREE) /* for a key */

/* ---- What the actions do. Their owner is the lab ---- */

static void transport(void *owner, const action *row) {
    lab *self = owner;
    experiment *of = &self->experiment;
    if (of->system->end_edit && !of->system->end_edit(of))
        return;
    if (row->id == LAB_PAUSE) {
        playback_toggle_pause(&self->playback, of);
    } else if (row->id == LAB_RESET) {
        experiment_restart(of);
        of->paused = false;
    } else {
        playback_step(&self->playback, of);
        lab_tick(self, 0);
    }
}

static void change_speed(void *owner, const action *row) {
    lab *self = owner;
    double before = scene_number(lab_scene(self), KEY_VIEW_SPEED);
    double speed = clamp(ldexp(before, row->argument), fmin(SLOWEST, before), fmax(FASTEST, before));
    experiment_change(&self->experiment, CHANGE_QUIETLY, &(key_value){KEY_VIEW_SPEED, speed}, 1);
    notice_set(&self->experiment.notice, LAB_INFO, "Speed %.3g×", speed);
}

static void cycle(void *owner, const action *row) {
    lab *self = owner;
    key_id id = row->setting;
    int next = (experiment_choice(&self->experiment, id) + 1) % ((int)id->high + 1);
    if (experiment_change(&self->experiment, CHANGE_QUIETLY, &(key_value){id, next}, 1) == PND_OK && id->high > 1)
        notice_set(&self->experiment.notice, LAB_INFO, "%s: %s", id->label, id->choices[next]);
}

/* The ghost is Euler's, or the exact one if the scene's own method is not. */
static void compare(void *owner, const action *row) {
    experiment *of = &((lab *)owner)->experiment;
    method_id other = scene_int(of->scene, KEY_SOLVER_METHOD) == METHOD_TAYLOR ? METHOD_EULER : METHOD_TAYLOR;
    experiment_change(of, CHANGE_START, &(key_value){row->setting, experiment_shows(of, row->setting) ? 0 : 1 + other},
                      1);
}

static action_state switch_state(const void *owner, const action *row) {
    const lab *self = owner;
    if (row->setting == KEY_VIEW_EXPLORER ? !explorer_is_offered(&self->experiment, &self->stage)
                                          : !scene_uses(lab_scene(self), row->setting))
        return ACTION_HIDDEN;
    return experiment_shows(&self->experiment, row->setting) ? ACTION_ACTIVE : ACTION_OFFERED;
}

static void zoom(void *owner, const action *row) {
    explorer *map = ((lab *)owner)->explorer.map;
    if (row->argument)
        explorer_zoom(map, (point){-1, -1}, ldexp(1, row->argument));
    else
        explorer_home(map);
}

static action_state zoom_state(const void *owner, const action *row) {
    (void)row;
    const lab *self = owner;
    return self->explorer.map && !self->stage.coarse ? ACTION_OFFERED : ACTION_HIDDEN;
}

static void zoom_camera(void *owner, const action *row) {
    if (row->argument)
        orbit_zoom(owner, row->argument > 0 ? 1.25 : 0.8);
    else
        orbit_home(owner);
}

/* The explorer has the same keys. */
static action_state zoom_camera_state(const void *owner, const action *row) {
    const lab *self = owner;
    return self->experiment.system->camera && zoom_state(owner, row) == ACTION_HIDDEN ? ACTION_OFFERED : ACTION_HIDDEN;
}

static void turn(void *owner, const action *row) {
    double angle = row->argument * CAMERA_TURN;
    orbit_turn(owner, row->setting == KEY_CAMERA_AZIMUTH ? angle : 0, row->setting == KEY_CAMERA_AZIMUTH ? 0 : angle);
}

static action_state turn_state(const void *owner, const action *row) {
    (void)row;
    return experiment_has_depth(&((const lab *)owner)->experiment) ? ACTION_OFFERED : ACTION_HIDDEN;
}

static void go_back(void *owner, const action *row) {
    if (row->id == LAB_REVERT)
        work_revert(owner);
    else
        work_travel(owner, row->argument);
}

static action_state go_back_state(const void *owner, const action *row) {
    const lab *self = owner;
    bool possible = row->id == LAB_REVERT ? lab_is_edited(self) : undo_step(&self->changes, row->argument) != NULL;
    return possible ? ACTION_OFFERED : ACTION_DISABLED;
}

static void request(void *owner, const action *row) {
    lab *self = owner;
    if (row->id == LAB_SAVE_SCENE && !lab_finish_edit(self))
        return;
    if (self->request_count < MAX_REQUESTS)
        self->requests[self->request_count++] = (lab_action_id)row->id;
}

#define SWITCH(act, key) act, switch_state, .setting = key
#define REQUEST(named, more) request, .flags = LAB_ACTION_REQUEST | (more), .id = named

/* clang-format off */
static const action FIRST_ACTIONS[] = {
    {' ', "Space", "Run", "Pause", "Pause or resume", transport, .flags = LAB_ACTION_MAIN, .id = LAB_PAUSE},
    {'r', "r", "Run", "Reset", "Start again", transport, .flags = LAB_ACTION_MAIN, .id = LAB_RESET},
    {'.', ".", "Run", "Step", "Pause, and go on by one frame", .act = transport},
    {'-', "-", "Run", "Slower", "Halve the speed", change_speed, .argument = -1},
    {'+', "+", "Run", "Faster", "Double the speed", change_speed, .argument = 1},
    {0},
};

static const action LAST_ACTIONS[] = {
    {'z', "z", "Edit", "Undo", "Undo the last change", go_back, go_back_state, -1, .id = LAB_UNDO},
    {'y', "y", "Edit", "Redo", "Redo what was undone", go_back, go_back_state, 1, .id = LAB_REDO},
    {'<', "<", "Edit", "Revert", "Go back to the scene as it was opened", go_back, go_back_state, .id = LAB_REVERT},

    {LAB_KEY_LEFT, "Left", "Camera", "←", "Orbit to the left", turn, turn_state, -1, .setting = KEY_CAMERA_AZIMUTH},
    {LAB_KEY_RIGHT, "Right", "Camera", "→", "Orbit to the right", turn, turn_state, 1, .setting = KEY_CAMERA_AZIMUTH},
    {LAB_KEY_UP, "Up", "Camera", "↑", "Look from higher up", turn, turn_state, 1, .setting = KEY_CAMERA_ELEVATION},
    {LAB_KEY_DOWN, "Down", "Camera", "↓", "Look from lower down", turn, turn_state, -1, .setting = KEY_CAMERA_ELEVATION},
    {']', "]", "Camera", "Zoom in", "Zoom in (also the wheel or a pinch)", zoom_camera, zoom_camera_state, .argument = 1},
    {'[', "[", "Camera", "Zoom out", "Zoom out", zoom_camera, zoom_camera_state, .argument = -1},
    {'0', "0", "Camera", "Home", "Put the camera back", zoom_camera, zoom_camera_state, .argument = 0},

    {'t', "t", "View", "Trail", "A trail that fades, stays, or none", cycle, .setting = KEY_VIEW_TRAIL},
    {'k', "k", "View", "Colours", "The next colour scheme", cycle, .setting = KEY_VIEW_COLOURS},
    {'l', "l", "View", "Theme", "Light or dark", cycle, .setting = KEY_VIEW_THEME},

    {'g', "g", "Instruments", "Plots", "Plots and the energy bar", SWITCH(cycle, KEY_VIEW_PLOTS)},
    {'v', "v", "Instruments", "Section", "A Poincare section that builds up", SWITCH(cycle, KEY_VIEW_SECTION)},
    {'f', "f", "Instruments", "Spectrum", "The frequencies in the plotted column", SWITCH(cycle, KEY_VIEW_SPECTRUM)},
    {'h', "h", "Instruments", "Sweep", "A measure against one setting: press the curve to set it", SWITCH(cycle, KEY_VIEW_SWEEP)},
    {'c', "c", "Instruments", "Compare", "Restart beside a ghost under another method", SWITCH(compare, KEY_VIEW_COMPARE)},
    {'x', "x", "Instruments", "Explorer", "A map of what each start does: press to start, drag to pan", SWITCH(cycle, KEY_VIEW_EXPLORER)},
    {']', "]", "Instruments", "Zoom in", "Zoom in on the marked start (also the wheel)", zoom, zoom_state, .argument = 1},
    {'[', "[", "Instruments", "Zoom out", "Zoom out of the map", zoom, zoom_state, .argument = -1},
    {'0', "0", "Instruments", "Whole map", "Show the whole map", zoom, zoom_state, .argument = 0},

    {'o', "o", "Scene", "Scenes", "Open a built-in scene", REQUEST(LAB_SHOW_SCENES, LAB_ACTION_MAIN)},
    {'e', "e", "Scene", "Settings", "Edit the settings", REQUEST(LAB_SHOW_SETTINGS, LAB_ACTION_MAIN)},
    {'w', "w", "Scene", "Save", "Write the scene to a file", REQUEST(LAB_SAVE_SCENE, 0)},
    {'i', "i", "Scene", "Screenshot", "Save an image", REQUEST(LAB_SCREENSHOT, 0)},
    {'?', "?", "Scene", "Help", "These keys", REQUEST(LAB_SHOW_HELP, LAB_ACTION_MAIN)},
    {'q', "q", "Scene", "Quit", "Quit", REQUEST(LAB_QUIT, 0)},
    {0},
};
/* clang-format on */

/* ---- Offering and performing them ---- */

typedef struct {
    const action *row;
    void *owner;
    unsigned id;
    action_state state;
} offer;

static int gather_offers(lab *self, offer offers[MAX_ACTIONS]) {
    const action *const tables[] = {FIRST_ACTIONS, self->experiment.system->actions, LAST_ACTIONS};
    void *const owners[] = {self, &self->experiment, self};
    int count = 0;
    for (int i = 0; i < COUNT_OF(tables); i++) {
        for (const action *row = tables[i]; row->key && count < MAX_ACTIONS; row++) {
            action_state state = row->state ? row->state(owners[i], row) : ACTION_OFFERED;
            if (state != ACTION_HIDDEN)
                offers[count++] = (offer){row, owners[i], row->id ? row->id : LAB_FIRST_UNNAMED + row->key, state};
        }
    }
    return count;
}

const lab_action *lab_actions(lab *self, int *count) {
    offer offers[MAX_ACTIONS];
    *count = gather_offers(self, offers);
    for (int i = 0; i < *count; i++) {
        const action *row = offers[i].row;
        const char *label = row->id == LAB_PAUSE && self->experiment.paused ? "Resume" : row->label;
        unsigned flags = row->flags | (offers[i].state == ACTION_ACTIVE ? LAB_ACTION_ACTIVE : 0U) |
                         (offers[i].state == ACTION_DISABLED ? LAB_ACTION_DISABLED : 0U);
        self->actions[i] = (lab_action){offers[i].id, flags, row->group, label, row->key_name, row->help};
    }
    return self->actions;
}

/* Does the offered action that has this id, or else this key. */
static bool perform(lab *self, unsigned id, unsigned key) {
    offer offers[MAX_ACTIONS];
    for (int i = 0, count = gather_offers(self, offers); i < count; i++) {
        const action *row = offers[i].row;
        if (offers[i].id != id && row->key != key)
            continue;
        if (row->act != request) {
            work_let_go(self);
            notice_dismiss(&self->experiment.notice);
        }
        row->act(offers[i].owner, row);
        work_note(self, ONE_CHANGE);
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
    if (tabs_key(&self->tabs, key))
        return true;
    if (key == LAB_KEY_ESCAPE)
        notice_dismiss(&self->experiment.notice);
    if (key == 'x')
        notice_set(&self->experiment.notice, LAB_INFO, "The explorer needs %s.",
                   self->stage.coarse ? "the window or the page" : EXPLORER_NEEDS);
    return key == 'x';
}

lab_action_id lab_take_request(lab *self) {
    if (self->request_count == 0)
        return LAB_NOTHING;
    lab_action_id oldest = self->requests[0];
    memmove(self->requests, self->requests + 1, (size_t)--self->request_count * sizeof oldest);
    return oldest;
}

/* ---- The pointer ---- */

void lab_pointer(lab *self, lab_pointer_kind kind, lab_button button, float x, float y) {
    stage *on = &self->stage;
    if (!on->list)
        return;
    if (kind != LAB_POINTER_LEAVE && kind != LAB_POINTER_CANCEL && isfinite(x) && isfinite(y))
        on->pointer.at = (point){(float)clamp(x, -1e5, 1e5), (float)clamp(y, -1e5, 1e5)};
    if (kind == LAB_POINTER_DOWN && !self->experiment.held && tabs_press(&self->tabs, on->pointer.at))
        return;
    if (self->orbit.dragging) {
        orbit_follow(self, kind);
        return;
    }
    if (!self->explorer.dragging &&
        sweep_panel_pointer(&self->sweep, &self->experiment, kind, button, on->pointer.at)) {
        work_note(self, ONE_CHANGE);
        return;
    }
    bool may_change = kind == LAB_POINTER_DOWN || self->experiment.held || self->explorer.dragging;
    if (!explorer_panel_pointer(&self->explorer, &self->experiment, kind, button, on->pointer.at)) {
        pointer_event(on, &self->experiment, kind, button);
        if (kind == LAB_POINTER_DOWN && !self->experiment.held)
            orbit_press(self);
    }
    if (may_change && !self->experiment.held)
        work_note(self, ONE_CHANGE);
}

void lab_use_finger(lab *self, bool finger) {
    self->experiment.finger = self->stage.pointer.finger = finger;
}

bool lab_wheel(lab *self, float notches, float x, float y) {
    point at = {x, y};
    double turned = clamp(isnan(notches) ? 0 : notches, -10, 10);
    if (box_holds(self->explorer.area, at))
        explorer_zoom(self->explorer.map, at, own_exp(ZOOM_A_NOTCH * turned));
    else if (self->experiment.system->camera && box_holds(self->stage.area, at) && !self->experiment.held)
        orbit_zoom(self, own_exp(CAMERA_NOTCH * turned));
    else
        return false;
    return true;
}
