#include "window/window.h"

#include "io/process.h"
#include "window/renderer.h"
#include "window/ui.h"
#include "window/wayland.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct window {
    GLFWwindow *handle;
    GLFWcursor *cursors[3]; /* by lab_cursor */
    lab_cursor cursor;
    renderer *painter;
    ui controls;
    point pointer;
    float logical_per_screen_unit;
    int frames_owed; /* hovering and scrolling take effect a frame after they are laid out */
    int last_key;    /* GLFW names a key by the character that it has on a US keyboard */
    bool minimised;
    wayland_pacer wayland;
    char title[160];
};

/* The window of an event, which now needs drawing. */
static window *stirred(GLFWwindow *handle) {
    window *self = glfwGetWindowUserPointer(handle);
    self->frames_owed = 2;
    return self;
}

static void on_refresh(GLFWwindow *handle) {
    stirred(handle);
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)width, (void)height;
    stirred(handle);
}

static void on_minimise(GLFWwindow *handle, int minimised) {
    stirred(handle)->minimised = minimised;
}

/* A layout in another script has no Latin letters, so outside a field its keys count by their place. */
static void on_character(GLFWwindow *handle, unsigned code) {
    enum { END_OF_LATIN = 0x370 };
    window *self = stirred(handle);
    int key = self->last_key;
    bool by_place = code >= END_OF_LATIN && self->controls.typing < 0;
    if (by_place && key >= GLFW_KEY_A && key <= GLFW_KEY_Z)
        code = (unsigned)(key - GLFW_KEY_A + 'a');
    else if (by_place && key == GLFW_KEY_PERIOD)
        code = '.';
    ui_key(&self->controls, code);
}

/* A key with Control or Command counts by its Latin letter, or else by its place. */
static void take_shortcut(window *self, int key, bool shifted) {
    bool is_character = key >= GLFW_KEY_APOSTROPHE && key <= GLFW_KEY_GRAVE_ACCENT;
    const char *name = is_character ? glfwGetKeyName(key, 0) : NULL;
    int letter = name && name[0] && !name[1] ? name[0] : is_character ? key - GLFW_KEY_A + 'a' : 0;
    if (letter == 'z' || letter == 'y') {
        ui_act(&self->controls, letter == 'y' || shifted ? LAB_REDO : LAB_UNDO);
    } else if (letter == 'v') {
        const char *pasted = glfwGetClipboardString(self->handle);
        ui_paste(&self->controls, pasted ? pasted : "");
    }
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    static const int named[][2] = {{GLFW_KEY_ENTER, LAB_KEY_ENTER},
                                   {GLFW_KEY_KP_ENTER, LAB_KEY_ENTER},
                                   {GLFW_KEY_ESCAPE, LAB_KEY_ESCAPE},
                                   {GLFW_KEY_BACKSPACE, LAB_KEY_BACKSPACE},
                                   {GLFW_KEY_DELETE, LAB_KEY_BACKSPACE},
                                   {GLFW_KEY_TAB, UI_KEY_TAB},
                                   {GLFW_KEY_LEFT, LAB_KEY_LEFT},
                                   {GLFW_KEY_RIGHT, LAB_KEY_RIGHT},
                                   {GLFW_KEY_UP, LAB_KEY_UP},
                                   {GLFW_KEY_DOWN, LAB_KEY_DOWN}};
    (void)scancode;
    window *self = glfwGetWindowUserPointer(handle);
    if (action != GLFW_RELEASE)
        self->last_key = key;
    if (action != GLFW_RELEASE && modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER) && !(modifiers & GLFW_MOD_ALT))
        take_shortcut(stirred(handle), key, modifiers & GLFW_MOD_SHIFT);
    for (int i = 0; i < COUNT_OF(named); i++)
        if (named[i][0] == key && action != GLFW_RELEASE && !(modifiers & GLFW_MOD_ALT))
            ui_key(&stirred(handle)->controls, (unsigned)named[i][1]);
}

/* A click takes its position from here: by the time that it is handled, the pointer itself may have moved on. */
static void on_move(GLFWwindow *handle, double x, double y) {
    window *self = stirred(handle);
    float ratio = self->logical_per_screen_unit;
    self->pointer = (point){(float)x * ratio, (float)y * ratio};
    ui_pointer(&self->controls, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, self->pointer);
}

static void on_enter(GLFWwindow *handle, int entered) {
    window *self = stirred(handle);
    if (!entered)
        ui_pointer(&self->controls, LAB_POINTER_LEAVE, LAB_BUTTON_LEFT, self->pointer);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    static const lab_button buttons[] = {[GLFW_MOUSE_BUTTON_LEFT] = LAB_BUTTON_LEFT,
                                         [GLFW_MOUSE_BUTTON_RIGHT] = LAB_BUTTON_RIGHT,
                                         [GLFW_MOUSE_BUTTON_MIDDLE] = LAB_BUTTON_MIDDLE};
    (void)modifiers;
    window *self = stirred(handle);
    if (button >= 0 && button < COUNT_OF(buttons))
        ui_pointer(&self->controls, action == GLFW_PRESS ? LAB_POINTER_DOWN : LAB_POINTER_UP, buttons[button],
                   self->pointer);
}

static void on_wheel(GLFWwindow *handle, double sideways, double notches) {
    (void)sideways;
    if (notches != 0)
        ui_wheel(&stirred(handle)->controls, (float)notches);
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    if (count > 0)
        ui_drop(&stirred(handle)->controls, paths[0]);
}

static void on_close(GLFWwindow *handle) {
    window *self = stirred(handle);
    ui_act(&self->controls, LAB_QUIT);
    if (self->minimised && !self->controls.quit) /* to show the question */
        glfwRestoreWindow(handle);
}

static pnd_status refuse(pnd_error *error) {
    const char *reason = NULL;
    glfwGetError(&reason);
    return FAIL(error, PND_UNSUPPORTED, "cannot open a window with OpenGL 3.3 (%s)",
                reason ? reason : "no reason given");
}

static void listen_to_input(window *self) {
    glfwSetWindowUserPointer(self->handle, self);
    glfwSetWindowRefreshCallback(self->handle, on_refresh);
    glfwSetFramebufferSizeCallback(self->handle, on_resize);
    glfwSetWindowIconifyCallback(self->handle, on_minimise);
    glfwSetCharCallback(self->handle, on_character);
    glfwSetKeyCallback(self->handle, on_key);
    glfwSetCursorPosCallback(self->handle, on_move);
    glfwSetCursorEnterCallback(self->handle, on_enter);
    glfwSetMouseButtonCallback(self->handle, on_button);
    glfwSetScrollCallback(self->handle, on_wheel);
    glfwSetDropCallback(self->handle, on_drop);
    glfwSetWindowCloseCallback(self->handle, on_close);
}

pnd_status window_open(host *session, int width, int height, window **made, pnd_error *error) {
    enum { LEAST_WIDTH = 480, LEAST_HEIGHT = 320 };
    window *self = *made = calloc(1, sizeof *self);
    glyphs *letters = self ? glyphs_create() : NULL;
    if (!letters)
        return FAIL_NO_MEMORY(error);
    self->controls =
        (ui){.session = session, .lab = host_lab(session), .letters = letters, .typing = -1, .pointer = {-1, -1}};
    if (!glfwInit())
        return refuse(error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Pendula");
    self->handle = glfwCreateWindow(width < LEAST_WIDTH ? LEAST_WIDTH : width,
                                    height < LEAST_HEIGHT ? LEAST_HEIGHT : height, "Pendula", NULL, NULL);
    if (!self->handle)
        return refuse(error);
    glfwSetWindowSizeLimits(self->handle, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(self->handle);
    glfwSwapInterval(wayland_attach(&self->wayland, self->handle) ? 0 : 1);
    self->cursors[LAB_CURSOR_HAND] = glfwCreateStandardCursor(GLFW_HAND_CURSOR);
    self->cursors[LAB_CURSOR_CROSS] = glfwCreateStandardCursor(GLFW_CROSSHAIR_CURSOR);
    listen_to_input(self);
    return renderer_create(letters, &self->painter, error);
}

void window_close(window *self) {
    if (!self)
        return;
    renderer_free(self->painter);
    wayland_release(&self->wayland);
    glfwTerminate();
    glyphs_free(self->controls.letters);
    shapes_free(&self->controls.drawn);
    free(self);
}

static void update_title_and_cursor(window *self) {
    const ui *controls = &self->controls;
    const lab_status *status = lab_state(controls->lab);
    const char *name = lab_scene_name(controls->lab);
    char title[sizeof self->title];
    snprintf(title, sizeof title, "Pendula - %.100s%s%s%s", name, lab_is_edited(controls->lab) ? " (edited)" : "",
             *name ? " - " : "", status->mode);
    utf8_clean(title);
    if (strcmp(title, self->title) != 0)
        glfwSetWindowTitle(self->handle, memcpy(self->title, title, sizeof title));
    lab_cursor cursor = controls->pressed.kind == HIT_STAGE ? (lab_cursor)status->cursor : LAB_CURSOR_ARROW;
    if (cursor != self->cursor)
        glfwSetCursor(self->handle, self->cursors[cursor]);
    self->cursor = cursor;
}

static void draw(window *self) {
    int width, height, width_in_screen_units;
    float scale;
    glfwGetFramebufferSize(self->handle, &width, &height);
    glfwGetWindowSize(self->handle, &width_in_screen_units, NULL);
    glfwGetWindowContentScale(self->handle, &scale, NULL);
    if (width <= 0 || height <= 0 || width_in_screen_units <= 0)
        return;
    scale = fminf(fmaxf(scale, 1), 8);
    self->logical_per_screen_unit = (float)width / (float)width_in_screen_units / scale;
    ui *controls = &self->controls;
    ui_lay_out(controls, (float)width / scale, (float)height / scale, scale);
    lab_viewport view = ui_viewport(controls);
    const shapes *scene = lab_draw(controls->lab, &view);
    renderer_begin(self->painter, width, height, scale, scene->background);
    renderer_draw(self->painter, scene, controls->stage);
    ui_draw(controls);
    renderer_draw(self->painter, &controls->drawn, (box){0, 0, controls->width, controls->height});
    wayland_await_frame(&self->wayland);
    glfwSwapBuffers(self->handle);
    update_title_and_cursor(self);
    self->frames_owed += glyphs_recycle(controls->letters);
}

void window_frame(window *self) {
    bool moving = !lab_is_idle(self->controls.lab);
    if (host_frame(self->controls.session) || moving || !self->title[0])
        self->frames_owed = 2;
    if (self->frames_owed > 0) {
        self->frames_owed--;
        draw(self);
    }
}

/* Vertical sync does not hold every driver back, so frames are also paced by the clock, a little above its rate. */
static double shortest_frame(void) {
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    return 0.9 / fmax(mode ? mode->refreshRate : 0, 60);
}

void window_run(window *self) {
    /* An idle window still wakes to notice a signal, and more often to notice a saved file. */
    const double nap = 0.25, short_nap = 0.03, frame = shortest_frame();
    while (!self->controls.quit && !process_stop_signal()) {
        if (self->minimised || self->wayland.awaited) {
            glfwWaitEventsTimeout(nap);
            continue;
        }
        double next = process_now() + frame;
        window_frame(self);
        glfwPollEvents();
        const host *session = self->controls.session;
        if (!self->frames_owed && lab_is_idle(self->controls.lab))
            glfwWaitEventsTimeout(host_controller(session) || host_follows_file(session) ? short_nap : nap);
        for (double left; (left = next - process_now()) > 0;)
            glfwWaitEventsTimeout(left);
    }
}
