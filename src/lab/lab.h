/* The live lab behind the window, the terminal, the page and films: events in, shapes and lists out. It does no I/O
 * and has no clock of its own. A front end forwards input, calls lab_tick and lab_draw each frame, shows the lists,
 * and carries out requests.
 *
 * The fields of the lists' structs are four bytes wide or pointers, so that the page can read them from memory.
 * Their strings are UTF-8 and never NULL. A list belongs to the lab. It holds until the same list is asked for again
 * or the lab is changed (by a tick, input or a setting). */
#pragma once

#include "base/watcher.h"
#include "control/law.h"
#include "draw/shapes.h"
#include "draw/theme.h"

typedef struct lab lab;

/* ---- Life and scenes ---- */

typedef struct {
    void *context;
    /* Seconds from any origin, used only to bound the work of a tick. NULL leaves it unbounded, for films and tests. */
    double (*clock)(void *context);
    int threads; /* for ensembles and the explorer; below 1 means 1 */
    /* Gives the law for a scene whose control.law is a C file or `script`, whenever such a scene is opened or that key
     * changes. The host keeps the law alive until the next call or lab_free. If this fails or is NULL, and whenever
     * the law's `decide` fails, u is 0 and the message is shown; `decide` is asked again at each control tick. */
    pnd_status (*outside_law)(void *context, const pnd_scene *scene, law **given, pnd_error *error);
} lab_host;

/* The scene, the name and the host (which may be NULL) are copied. The lab starts running. A ball outside its room is
 * no error here: it stays still and the notice says why. */
pnd_status lab_create(const pnd_scene *scene, const char *name, const lab_host *host, lab **made, pnd_error *error);
void lab_free(lab *self);

/* These replace the scene and run it, as one change that can be undone. A failure changes nothing but the notice.
 * `index` is for builtin_scene_at; a built-in scene keeps a theme that has been chosen. */
pnd_status lab_open(lab *self, const pnd_scene *scene, const char *name, pnd_error *error);
pnd_status lab_open_builtin(lab *self, int index, pnd_error *error);
/* The scene to begin from when writing a mechanism. */
pnd_status lab_open_starter(lab *self, pnd_error *error);
/* Opens whatever a user has dropped, pasted or picked: a scene file, a room file, a link or a whole address, in any
 * usual encoding. `name` is the file's name or path, or "" for text that is not from a file. */
pnd_status lab_open_text(lab *self, const char *bytes, size_t size, const char *name, pnd_error *error);

/* For a front end with a box for the text: opens an .ini file that has a mistake as if it had been typed, while the
 * present scene goes on. Gives whether it did. */
bool lab_open_to_mend(lab *self, const char *bytes, size_t size, const char *name);

/* The present scene, for saving and links: the sliders' values, a posed start, a drawn room. */
const pnd_scene *lab_scene(const lab *self);
enum { LAB_NAME_SIZE = 128 };
const char *lab_scene_name(const lab *self);
/* A sentence on what to try in the present built-in scene; or "", as once its system has been changed. */
const char *lab_scene_suggestion(const lab *self);

/* The theme of a scene that sets none. It is no part of the scene, so no link carries it. */
void lab_prefer_theme(lab *self, theme_id preferred);

/* Sets any key as pnd_scene_set does, acting at once. A failure changes nothing but the notice. Successive changes to
 * one text, such as control.script, are one change to undo, until lab_end_change. */
pnd_status lab_set(lab *self, const char *key, const char *value, pnd_error *error);

/* Plays a recording as a ghost until another scene is opened, with times[0] at t = 0. `angles` has `links` values
 * (rad, NaN for a lost frame) for each of the `count` ascending times (s). Both are copied. */
pnd_status lab_show_recording(lab *self, const double *times, const double *angles, int count, int links,
                              pnd_error *error);

/* ---- The scene as text ---- */

/* The text as it was written, with the present values put in; or just as it was typed, if that has a mistake. It holds
 * until the next call. */
const char *lab_text(lab *self);
/* Why the typed text is not in effect, as in "line:12: …"; or "". */
const char *lab_text_problem(const lab *self);
/* Whether the scene's system is one that users write; whether the scene came from a text at all; whether that is the
 * user's own, which links carry; and whether a saved file should be lab_text rather than a list of all the keys. */
bool lab_is_written(const lab *self);
bool lab_has_text(const lab *self);
bool lab_text_is_own(const lab *self);
bool lab_saves_text(const lab *self);
/* Takes the text for the scene, as an edit: the motion goes on unless the change calls for a new start. Text that is
 * refused is kept, and the scene stays as it was. Successive calls are one change to undo, until lab_end_change. */
pnd_status lab_type_text(lab *self, const char *words, pnd_error *error);
/* Gives the text of a scene that has just been opened. It is `own` if it came in a link. */
void lab_know_text(lab *self, const char *words, bool own);
/* Takes up the scene's file again after a save, likewise. A key that the save has not changed keeps any value that the
 * command line or the lab has given it. `trusted` is as --trust. A failure changes nothing. */
pnd_status lab_reload(lab *self, const char *words, const char *path, bool trusted, pnd_error *error);

/* ---- Keeping the work: the scene, its name, its text and any unfinished outline ---- */

/* Changes whenever the work does, by any input, Undo included. */
uint32_t lab_revision(const lab *self);
/* The whole work as "#v=2&…", which lab_open_text brings back. It holds until the next call; "" when out of memory. */
const char *lab_link(lab *self);
/* Whether the work differs from the scene as it was opened, in more than its theme. LAB_REVERT goes back to that. */
bool lab_is_edited(const lab *self);
/* Call it before handing the scene to the user, as a link, a file or rows. It closes an unfinished outline. If the
 * scene is still not what the picture shows, it gives false and the notice says what to do. */
bool lab_finish_edit(lab *self);
/* Ends a slide or a run of typing, so that the next is a change of its own. Any other change does so too. */
void lab_end_change(lab *self);
/* Leaves nothing to undo or redo, as after opening the address that a page starts at. */
void lab_forget_changes(lab *self);
/* Whether quitting would lose a room that was drawn or changed here, and has not been marked as saved since. */
bool lab_has_unsaved_room(const lab *self);
void lab_mark_saved(lab *self);

/* ---- Time ---- */

/* Call it once a frame with the wall-clock seconds since the last call. A long gap causes no jump. */
void lab_tick(lab *self, double elapsed);

/* For a host whose threads share no memory. While the explorer's work is lent, lab_tick does none of it. The host gets
 * shares until there is none for now, has them sampled (instruments/explorer_work.h), and gives them back. */
struct explorer_share;
void lab_lend_explorer(lab *self, bool lends);
bool lab_explorer_share(lab *self, struct explorer_share *share);
void lab_explorer_take(lab *self, const struct explorer_share *share);

/* For films: goes to simulated time t exactly, however long that takes, and reports any failure of the run or the
 * law. `progress` may be NULL. */
pnd_status lab_advance(lab *self, double t, const watcher *progress, pnd_error *error);
/* Forgets the trails so far. */
void lab_clear_trails(lab *self);
double lab_time(const lab *self);
/* True while nothing will change without input, not even a notice: after drawing once more, a front end may sleep
 * until some comes. */
bool lab_is_idle(const lab *self);

/* ---- Drawing ---- */

enum {
    LAB_COARSE = 1, /* a terminal: a pixel is a braille dot, and text sits in cells of 2 by 4 */
    LAB_FILM = 2,   /* leave out handles and other interactive decoration */
    LAB_MOVING = 4  /* one of a film's frames, which may build on the one before */
};

typedef struct {
    float width, height; /* logical pixels, of the area given to the lab; its top left is (0, 0) */
    float pixel_ratio;   /* device pixels to a logical one; 0 means 1 */
    float text_size;     /* of labels, in logical pixels; 0 chooses by the area. Ignored if coarse */
    uint32_t flags;
} lab_viewport;

/* The scene, plots and explorer. Readouts, hints, notices, buttons and sliders are the front end's to draw. */
const shapes *lab_draw(lab *self, const lab_viewport *viewport);

/* ---- Input ---- */

/* A key is a Unicode code point as typed (' ', 'r', '?'), or one of these. Tab is the front end's, and so is Escape
 * while it has a panel open. */
enum {
    LAB_KEY_BACKSPACE = 8,
    LAB_KEY_ENTER = 13,
    LAB_KEY_ESCAPE = 27,
    LAB_KEY_LEFT = 0x110000,
    LAB_KEY_RIGHT,
    LAB_KEY_UP,
    LAB_KEY_DOWN
};

/* Returns whether the key means anything now. */
bool lab_key(lab *self, unsigned key);

typedef enum {
    LAB_POINTER_MOVE,
    LAB_POINTER_DOWN,
    LAB_POINTER_UP,
    LAB_POINTER_LEAVE, /* ends a drag as a release does */
    LAB_POINTER_CANCEL /* takes back a press that turned out to be a pinch or a scroll */
} lab_pointer_kind;
typedef enum { LAB_BUTTON_LEFT, LAB_BUTTON_MIDDLE, LAB_BUTTON_RIGHT } lab_button;

/* Positions are in the last viewport drawn, and may lie outside it during a drag. `button` matters only to DOWN and
 * UP. A touch is the left button. */
void lab_pointer(lab *self, lab_pointer_kind kind, lab_button button, float x, float y);
/* While the pointer is a finger, targets are larger, and the hints, help and notices name no keys. */
void lab_use_finger(lab *self, bool finger);
/* `notches` is positive away from the user, to zoom in on the explorer or the stage; a pinch is the same.
 * Returns whether the lab used it. */
bool lab_wheel(lab *self, float notches, float x, float y);

/* ---- Actions and requests ---- */

/* The ids that a front end may want by name. There are others, which it takes from lab_actions. */
typedef enum {
    LAB_NOTHING,
    LAB_PAUSE, /* or resume */
    LAB_RESET,
    /* These come back as requests, for the front end or its host to carry out. */
    LAB_SHOW_SCENES,
    LAB_SHOW_SETTINGS,
    LAB_SHOW_HELP,
    LAB_SAVE_SCENE,
    LAB_SCREENSHOT,
    LAB_QUIT,
    /* The lab does these itself. Their keys are plain letters, so a front end adds Ctrl-Z and the like. */
    LAB_UNDO,
    LAB_REDO,
    LAB_REVERT,
    LAB_FIRST_UNNAMED
} lab_action_id;

enum {
    LAB_ACTION_MAIN = 1,    /* deserves a button that is always in view */
    LAB_ACTION_ACTIVE = 2,  /* a tool that is chosen, or a switch that is on */
    LAB_ACTION_REQUEST = 4, /* comes back from lab_take_request */
    LAB_ACTION_DISABLED = 8 /* has nothing to do just now, but keeps its place */
};

typedef struct {
    uint32_t id; /* the same for as long as the lab lives */
    uint32_t flags;
    const char *group; /* "Run", "Room", "View"…; a group's actions are adjacent */
    const char *label; /* "Pause", then "Resume" */
    const char *key;   /* "Space"; ASCII */
    const char *help;
} lab_action;

/* What can be done in the present system and mode: all that keys do. */
const lab_action *lab_actions(lab *self, int *count);
void lab_act(lab *self, unsigned id);
/* The oldest request not yet taken, or LAB_NOTHING. Ask after each input until there is none. */
lab_action_id lab_take_request(lab *self);

/* ---- Settings ---- */

typedef enum {
    LAB_SLIDER, /* has a position, and takes typed text too */
    LAB_CHOICE, /* has choices */
    LAB_FIELD   /* takes only typed text */
} lab_setting_kind;

typedef struct {
    uint32_t kind;
    const char *group; /* "Links"; a group's rows are adjacent */
    const char *label; /* "Mass 2" */
    const char *key;   /* "chain.mass.2" */
    const char *unit;  /* of `text`: "kg", "°" or ""; "auto" beside a value that has been derived */
    const char *help;
    const char *text; /* the value, without its unit */
    float position;   /* 0 to 1 */
    int32_t choice;   /* the present one, or -1 */
    int32_t choice_count;
    const char *const *choices;
    uint32_t takes_path; /* a choice that may also be typed, as the name of a C file */
} lab_setting;

const lab_setting *lab_settings(lab *self, int *count);
/* A row's text for a field of so many characters: a number with fewer digits, "mixed" for a list, or "…". It is never
 * cut into another number. With 9 characters, any number has at least three digits. It holds until the next call. */
const char *lab_setting_text(lab *self, const lab_setting *row, int characters);
/* Changes when rows or their choices come or go; not when only values change. */
uint32_t lab_settings_revision(lab *self);

/* These act at once on the running state. `row` indexes lab_settings. A failure changes nothing but the notice.
 * Successive slides of one row are one change to undo, until lab_end_change. */
pnd_status lab_setting_slide(lab *self, int row, float position, pnd_error *error);
pnd_status lab_setting_choose(lab *self, int row, int choice, pnd_error *error);
/* For arrow keys: moves a slider by notches, each of which changes the value, or steps through the choices. */
pnd_status lab_setting_step(lab *self, int row, int notches, pnd_error *error);
/* A bare number is in the row's unit. */
pnd_status lab_setting_type(lab *self, int row, const char *typed, pnd_error *error);

/* ---- Words to show ---- */

typedef struct {
    const char *label;
    const char *text;
} lab_pair;

enum {
    LAB_READOUT_BESIDE = 1, /* in two columns, it goes beside the one before; any other starts a row */
    LAB_READOUT_STATUS = 2, /* its text makes sense without its label, as in a title bar */
    LAB_READOUT_PHRASE = 4  /* up to 60 characters, where others have about 16 */
};

typedef struct {
    const char *label; /* "Angle 1" */
    const char *text;  /* "120.0°" */
    uint32_t flags;
} lab_readout;

/* Where room is short, cut from the end, but keep any phrase, which is the last. */
const lab_readout *lab_readouts(lab *self, int *count);
/* The keys and gestures of the present mode, most important first, in ASCII: {"Space", "pause"}. The last
 * LAB_STANDING_HINTS are the same in every mode, and end with help and quit. A finger has only gestures. */
enum { LAB_STANDING_HINTS = 4, LAB_MOST_PAIRS = 64 };
const lab_pair *lab_hints(lab *self, int *count);
/* All keys and gestures of the present system, in ASCII: {"Space", "Pause or resume"}. */
const lab_pair *lab_help(lab *self, int *count);

typedef enum { LAB_INFO, LAB_WARNING, LAB_ERROR } lab_severity;
typedef enum { LAB_CURSOR_ARROW, LAB_CURSOR_HAND, LAB_CURSOR_CROSS } lab_cursor;

typedef struct {
    const char *mode;   /* "Running", "Paused", "Drawing a room" */
    const char *notice; /* a sentence or two, or "" */
    uint32_t severity;  /* of the notice */
    uint32_t cursor;
    uint32_t paused;
    uint32_t theme; /* a theme_id */
} lab_status;

const lab_status *lab_state(lab *self);

/* Shows a passing notice, such as "Saved double.ini", for a few seconds of ticks. */
void lab_notify(lab *self, lab_severity severity, const char *message);
/* Shows a lasting one, such as a compile error, until the next call; NULL or "" takes it down. */
void lab_pin_notice(lab *self, lab_severity severity, const char *message);
