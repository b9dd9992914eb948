/* The lab's own state, and the calls between its files. Front ends use lab.h alone. */
#pragma once

#include "lab/core/failsafe.h"
#include "lab/core/glow.h"
#include "lab/core/system.h"
#include "lab/core/trial.h"
#include "lab/instruments/explorer.h"
#include "systems/chain/keys.h"

#define MAX_ACTIONS 40
#define MAX_SETTINGS 96
#define MAX_READOUTS 20
#define MAX_PAIRS 56
#define MAX_REQUESTS 8

typedef struct {
    char text[640];
    lab_severity severity;
} notice;

typedef struct {
    point at, pressed_at;
    planar place, pressed_place; /* m, tidied */
    bool present;                /* over the stage, or dragging */
    bool holding, moved;         /* a part of the scene; moved further than a click does */
    bool dropping;               /* the system is acting on the release */
    bool exploring;              /* a drag that began on the explorer */
    int part;                    /* held, or else under the pointer */
    planar offset;               /* m, from the pointer to the part held */
} pointer_state;

typedef struct {
    double target;           /* s of simulated time that the wall clock has asked for */
    double step_to;          /* s: where a single step ends */
    double throttle;         /* the share of each tick that the copies and the ghost can follow */
    double asked, achieved;  /* s of simulated time, since the speed was last judged */
    double judged_for;       /* s of wall time, likewise */
    double share;            /* of the speed asked for, as last judged */
    double planning;         /* s of wall time for which the law has been busy */
    bool resting, after_gap; /* at the tick before */
} pacer;

typedef enum { TOOL_NONE, TOOL_POLYGON, TOOL_BALL } room_tool;

typedef struct {
    room_tool tool;
    bool no_room, no_ball; /* deleted, and not yet drawn again; the scene still has the old one */
    double *xy;            /* the outline being drawn, or the room while a vertex is dragged */
    int count, capacity;
    bool crossed; /* the dragged room crosses itself */
    framing frame;
} room_editor;

typedef struct {
    double *times; /* from 0, followed by the angles */
    const double *angles;
    int count, links;
} recording;

typedef struct {
    lab_setting rows[MAX_SETTINGS];
    key_ref keys[MAX_SETTINGS];
    struct {
        char label[40], key[KEY_NAME_SIZE], text[120];
    } words[MAX_SETTINGS];
    const char *columns[40];
    int count;
    uint32_t layout, revision; /* a hash of the rows, and how often it has changed */
} settings_list;

struct lab {
    lab_host host;
    pnd_scene *scene;
    char name[128];
    const lab_system *system;
    law_guard guard;
    run run;
    bool paused;
    pacer pace;
    pointer_state pointer;
    room_editor editor;
    recording recording;
    explorer *explorer; /* NULL unless it is on */
    box explorer_area;  /* of no width unless it is drawn */

    bool drawn; /* the stage has a place, so the pointer means something */
    stage stage;
    shapes list;
    glow crowd_light;
    trail_exposure exposure;
    double points[2 * MAX_LINKS + 2], state[2 * MAX_LINKS + 2]; /* working space */

    notice passing, pinned, shown;
    double passing_left; /* s */
    bool passing_is_new;
    lab_status status;
    lab_action_id requests[MAX_REQUESTS];
    int request_count;
    lab_action actions[MAX_ACTIONS];
    settings_list settings;
    lab_readout readouts[MAX_READOUTS];
    lab_pair hints[MAX_PAIRS], help[MAX_PAIRS];
    struct {
        char label[24], text[96];
    } readout_words[MAX_READOUTS];
    int readout_count, hint_count;
};

/* ---- lab.c: changing the scene ---- */

typedef enum {
    CHANGE_QUIETLY, /* the run is not touched */
    CHANGE_MODEL,   /* it goes on from where it is */
    CHANGE_START    /* it starts again */
} change_kind;

/* A change is made on a draft: a copy of the scene, or NULL when out of memory. Committing takes the draft, and either
 * adopts it or, if `status` or anything after it is a failure, shows `cause` and gives the failure. */
pnd_scene *lab_draft(lab *self);
pnd_status lab_commit(lab *self, pnd_scene *draft, change_kind kind, pnd_status status, pnd_error *cause);
change_kind lab_change_for(key_id id);

typedef struct {
    key_id id;
    double value;
} key_value;

/* Sets whole keys to numbers, as one change. */
pnd_status lab_change(lab *self, change_kind kind, const key_value *values, int count);
void lab_restart(lab *self);

static inline bool lab_shows(const lab *self, key_id id) {
    return scene_int(self->scene, id) != 0;
}

/* ---- pace.c ---- */

/* Whether simulated time is moving, or would if the machine and the law allowed. */
bool lab_is_running(const lab *self);
void lab_single_step(lab *self);

/* ---- input.c ---- */

/* Ends any drag, as a release would. */
void lab_let_go(lab *self);
/* Finds what is under a pointer that holds nothing, since the scene moves beneath it. */
void lab_hover(lab *self);

/* ---- words.c ---- */

void lab_say(lab *self, lab_severity severity, const char *format, ...) PRINTF_LIKE(3, 4);
/* `number` follows the label unless it is 0. */
void lab_add_readout(lab *self, const char *label, int number, double value, int decimals, const char *unit);
/* Adds LAB_READOUT flags to the latest readout. */
void lab_flag_readout(lab *self, unsigned flags);
/* The input u, and beside it what the law is doing. Nothing if there is no law. */
void lab_add_law_readouts(lab *self, const char *unit);
/* The list ends with {0}. */
void lab_add_hints(lab *self, const lab_pair *hints);

/* ---- crowd.c ---- */

/* Draws the copies, and gives how much of the scene's own body should show among them, from 0 to 1. */
double crowd_draw(lab *self, const stage *on);

/* ---- plots.c ---- */

/* The column that view.plot_x or view.plot_y means in the present run. */
int plots_column(const lab *self, key_id id);
bool plots_are_on(const lab *self);
void plots_draw(lab *self, box area);
