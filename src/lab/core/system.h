/* What the lab needs to know of a system. A new one is a descriptor in its own folder, and a row in systems/list.c. */
#pragma once

#include "lab/core/action.h"
#include "lab/core/stage.h"
#include "numeric/outlines.h"

typedef struct experiment experiment;
typedef struct trajectory trajectory;
struct readouts;

/* What the user is doing with the system. */
typedef struct {
    const lab_pair *hints;   /* ends with {0} */
    const lab_pair *touches; /* likewise for a finger, or NULL if they are the same */
    const char *name;        /* NULL for plain running or pausing */
    const char *obstacle;    /* why time must stand still though the trajectory is sound; "" to say nothing; or NULL */
    const char *warning;     /* a lasting notice, or NULL */
    bool sketching;          /* an unfinished outline has a vertex */
    bool absent;             /* what moves has been deleted, or its place has, so there is nothing to read */
    bool aiming;             /* a press would place something */
} lab_mode;

typedef struct {
    double low, high; /* SI; equal if the key has no slider */
    double unit;      /* the SI value of 1 as it is shown */
    bool logarithmic;
    bool one_for_all;             /* the items of a list share it, however few they are */
    bool hidden;                  /* it has no effect on this scene, so it gets no row */
    const char *unit_name, *help; /* in place of the key's own, unless NULL */
} slider;

/* The calls marked "optional" may be NULL. */
typedef struct lab_system {
    const scene_schema *schema;
    const char *plot_x, *plot_y; /* the columns that plots start with; NULL for the first coordinate and its rate */
    const lab_pair *gestures;    /* for the help; ends with {0} */
    const lab_pair *touches;     /* likewise for a finger, or NULL if they are the same */
    const action *actions;       /* their owner is the experiment; ends with {0} */
    bool stays_in_frame;         /* wherever it starts, so that an ensemble's copies do too */
    const char *starter;         /* if its scenes are written as text: one to begin from */

    /* ---- Private state: zeroed bytes at the `own` of the experiment, and of each trajectory ---- */
    size_t own_size, trajectory_own_size;
    /* Takes up a new scene. `before` is the one that it is a change of, or NULL. Optional. */
    void (*adopt)(experiment *of, const pnd_scene *before);
    /* Frees what the experiment's `own` points to. Optional. */
    void (*release)(void *own);

    /* ---- Scenes and their keys ---- */
    double (*size)(const pnd_scene *scene);   /* m, of the whole. Optional with `lay_out` */
    double (*radius)(const pnd_scene *scene); /* m, of a body that is one point. Optional */
    /* Whether a scene that cannot start is still worth showing, so that the user can mend it; if so, it may reword
     * `reason`. Optional. */
    bool (*may_wait)(const pnd_scene *scene, pnd_error *reason);
    /* Fits a slider's range to the scene. Optional. */
    void (*fit_slider)(const pnd_scene *scene, key_id id, slider *range);
    /* The same, with all that the experiment knows. Optional. */
    void (*tune_slider)(const experiment *of, key_id id, slider *range);
    /* After a setting has changed key `id`, changes the keys that go with it. Optional. */
    pnd_status (*follow_key)(pnd_scene *scene, const pnd_scene *before, key_id id, pnd_error *error);
    /* Gives one of its scenes the outlines of a room file. Optional. */
    pnd_status (*take_outline)(pnd_scene *scene, const outline_list *outlines, pnd_error *error);

    /* ---- Trajectories ---- */
    /* For points in depth, in place of the model's own. `lay_out` sets the trajectory's size and layout, after a start
     * or a change. `locate` gives x, y, z of each point, in the trajectory's `own`. Optional. */
    void (*lay_out)(trajectory *of);
    double *(*locate)(const trajectory *of, double t, const double *state);
    double (*sample_interval)(const trajectory *of); /* s until the trail is worth adding to */
    void (*after_step)(trajectory *of);              /* optional */
    void (*at_sample)(trajectory *of);               /* optional */
    double (*least_energy)(const trajectory *of);    /* J, from which the energy bar measures */
    void (*add_readouts)(const trajectory *of, struct readouts *list);

    /* ---- Drawing ---- */
    /* For a system that has the camera keys. Its frame is in the plane that this projects to. Optional. */
    viewpoint (*camera)(const experiment *of);
    framing (*frame)(const experiment *of, const stage *on);
    void (*draw_behind)(const experiment *of, const stage *on); /* under the trail and the copies */
    /* As `presence` falls from 1 to 0, the moving parts shrink away among an ensemble's copies. */
    void (*draw_body)(const experiment *of, const stage *on, double presence);
    /* A ghost through the first `count` of its points. Optional: without it there are no ghosts. */
    void (*draw_ghost)(const trajectory *like, const stage *on, const double *xy, int count, colour ink);
    /* The colour of the fixed mark, such as a magnet, that is nearest to the tip in this state; 0 if none. Optional. */
    colour (*mark_near)(const trajectory *of, const stage *on, const double *state);

    /* ---- Input ---- */
    lab_mode (*mode)(const experiment *of);
    /* Ends an edit in progress, before the user pauses, steps or resets. If that would lose it, this posts a notice
     * instead and gives false. Optional. */
    bool (*end_edit)(experiment *of);
    /* The draft is what an edit in progress has that the scene lacks, as text; "" for none. It may come back from
     * any link. Optional. */
    void (*write_draft)(const experiment *of, text *out);
    void (*read_draft)(experiment *of, const char *draft);
    /* The part under the pointer, in the system's own numbering, or NO_PART. */
    int (*pick)(const experiment *of, const stage *on);
    /* A press on the stage gives whether it takes hold. Then `drag` follows the pointer, until `drop`. */
    bool (*press)(experiment *of, stage *on, lab_button button);
    void (*drag)(experiment *of, const stage *on);
    void (*drop)(experiment *of, const stage *on);
} lab_system;
