/* The lab is its parts put together. Only the files beside this one, which carry out lab.h, see the whole. */
#pragma once

#include "lab/core/playback.h"
#include "lab/core/pointer.h"
#include "lab/core/readouts.h"
#include "lab/core/settings.h"
#include "lab/core/undo.h"
#include "lab/instruments/explorer_panel.h"
#include "lab/instruments/ghosts.h"
#include "lab/instruments/spectrum_panel.h"
#include "lab/instruments/sweep_panel.h"
#include "lab/instruments/tabs.h"

#define MAX_ACTIONS 48
#define MAX_REQUESTS 8

/* A drag that turns the camera, and where it began. */
typedef struct {
    bool dragging, moved;
    point from;
    double azimuth, elevation;
} orbit;

struct lab {
    char name[LAB_NAME_SIZE];
    pnd_scene *original, *saved; /* as it was opened; as it was last saved, or NULL */
    undo_list changes;
    experiment experiment;
    playback playback;
    stage stage;
    orbit orbit;

    explorer_panel explorer;
    bool lends_explorer;
    spectrum_panel spectrum;
    sweep_panel sweep;
    tabs tabs;
    replay replay;
    glow ensemble_light;
    trail_exposure exposures[MOST_TRAILS];

    /* What the front end is given. */
    shapes list;
    text link, words;
    readouts readouts;
    settings settings;
    lab_action actions[MAX_ACTIONS];
    lab_pair hints[LAB_MOST_PAIRS], help[LAB_MOST_PAIRS];
    lab_status status;
    notice pinned, shown;
    lab_action_id requests[MAX_REQUESTS];
    int request_count;
};

/* work.c */
/* Call it after anything that may have changed the work. Successive changes with the same `run`, unless its id is NULL,
 * become one. */
void work_note(lab *self, key_ref run);
/* Replaces all of the work. The parts are copied, and may be the lab's own. */
pnd_status work_open(lab *self, const pnd_scene *scene, const pnd_scene *original, const char *name, const char *draft,
                     manuscript *written, pnd_error *error);
/* Undoes for -1, and redoes for 1. */
void work_travel(lab *self, int way);
void work_revert(lab *self);
/* Gives `scene` the theme that has been chosen, or none. */
pnd_status work_keep_theme(const lab *self, pnd_scene *scene, pnd_error *error);

/* open.c */
/* The text that has been typed over another, which may be NULL. */
manuscript *open_typed_text(manuscript *before, const char *words);

/* orbit.c */
void orbit_turn(lab *self, double azimuth, double elevation); /* by so many rad */
void orbit_zoom(lab *self, double factor);
void orbit_home(lab *self);
/* A press that took hold of nothing; and the pointer's events while it drags. */
void orbit_press(lab *self);
void orbit_follow(lab *self, lab_pointer_kind kind);

#define ONE_CHANGE ((key_ref){0})

/* Ends any drag, as a change of its own. It must come before any other change. */
static inline void work_let_go(lab *self) {
    if (self->orbit.dragging)
        orbit_follow(self, LAB_POINTER_LEAVE);
    if (!self->experiment.held)
        return;
    pointer_let_go(&self->stage, &self->experiment);
    work_note(self, ONE_CHANGE);
}
