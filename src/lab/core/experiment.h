/* The scene on show and the trial that runs from it. Every change to the scene comes through here. */
#pragma once

#include "lab/core/failsafe.h"
#include "lab/core/manuscript.h"
#include "lab/core/notice.h"
#include "lab/core/trial.h"

/* Start from {0} with the first four set, and open a scene. */
struct experiment {
    lab_host host;
    const lab_system *const *systems;               /* those that the lab can show; ends with NULL */
    void (*changed)(void *context, bool restarted); /* called once a scene has been adopted */
    void *context;

    pnd_scene *scene;
    manuscript *written; /* the text that it came from, or NULL */
    const lab_system *system;
    void *own; /* the system's */
    failsafe law;
    trial trial;
    notice notice;     /* on the latest thing that the user did; it passes */
    bool paused, held; /* by the user; by the pointer */
    bool finger;       /* so that words name buttons, and not keys */
    theme_id preferred_theme;
};

typedef enum {
    CHANGE_QUIETLY, /* the trial is not touched */
    CHANGE_MODEL,   /* it goes on from where it is */
    CHANGE_START,   /* it starts again */
    CHANGE_SCENE    /* likewise, and nothing of the old scene is kept */
} change_kind;

change_kind change_for_key(const pnd_scene *scene, key_id id);
/* The least that a trial must do to go from one scene to the other. */
change_kind change_between(const pnd_scene *from, const pnd_scene *to);

/* A change is made on a copy of the scene, which is NULL when out of memory. Committing takes the copy, and either
 * adopts it or, if `status` or anything after it is a failure, posts `cause` as a notice and gives the failure. */
pnd_scene *experiment_copy_scene(const experiment *of);
pnd_status experiment_commit(experiment *of, pnd_scene *edited, change_kind kind, pnd_status status, pnd_error *cause);

typedef struct {
    key_id id;
    double value;
} key_value;

/* Sets whole keys to numbers, as one change. */
pnd_status experiment_change(experiment *of, change_kind kind, const key_value *values, int count);
/* Takes over the reference. */
void experiment_take_text(experiment *of, manuscript *written);
void experiment_free(experiment *of);

/* The column that view.plot_x, view.plot_y or view.sweep_of means now. */
int experiment_plot_column(const experiment *of, key_id id);

static inline void experiment_restart(experiment *of) {
    experiment_change(of, CHANGE_START, NULL, 0);
}

static inline bool experiment_shows(const experiment *of, key_id id) {
    return scene_int(of->scene, id) != 0;
}

static inline bool experiment_has_depth(const experiment *of) {
    return of->system->camera && of->system->camera(of).distance > 0;
}

static inline theme_id experiment_theme(const experiment *of) {
    return scene_is_set(of->scene, KEY_VIEW_THEME) ? (theme_id)scene_int(of->scene, KEY_VIEW_THEME)
                                                   : of->preferred_theme;
}

/* The choice that is in effect. */
static inline int experiment_choice(const experiment *of, key_id id) {
    return id == KEY_VIEW_THEME ? (int)experiment_theme(of) : scene_int(of->scene, id);
}

static inline bool experiment_can_move(const experiment *of) {
    return trajectory_moves(&of->trial.main) && !of->held && !of->system->mode(of).obstacle;
}

/* Whether simulated time is moving, or would if the machine and the law allowed. */
static inline bool experiment_is_running(const experiment *of) {
    return !of->paused && experiment_can_move(of);
}
