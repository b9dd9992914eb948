/* The descriptor: all that the rest of Pendula knows of a system. What it leaves NULL is refused with a reason, or
 * done in a general way where the comment says so. docs/architecture.md says how to add one. */
#pragma once

#include "numeric/random.h"
#include "scene/schema.h"
#include "system/lanes.h"
#include "system/motion.h"

#define MACHINE_NAME_SIZE 48

/* The axes and the time of a map that shows a scene well. */
typedef struct {
    key_ref keys[2];
    double low[2], high[2];
    double time;   /* s */
    int cost;      /* as a model's */
    bool declined; /* by `flip_times` */
} map_suggestion;

/* Impacts, where the state jumps. */
typedef struct {
    const column_info *columns; /* that describe one; the first two are the axes of its section */
    int column_count;
    void (*read)(const system_motion *jumped, double *values);
} impact_ops;

/* One rigid pendulum, on a pivot or a cart. */
typedef struct {
    double gravity;
    double mass, moment, inertia;    /* kg; kg m and kg m² about its pivot */
    double damping, drag;            /* N m s/rad, at the pivot and from the air */
    double friction, quadratic_drag; /* N m, dry; N m s²/rad², from the air */
    double cart_mass, cart_damping, cart_friction;
} simple_pendulum;

typedef struct {
    double mass, x, v; /* kg, m, m/s: of all that moves */
    double reach;      /* m: the furthest that it can be from the cart */
} mass_centre;

/* What the built-in laws need beyond the equations of motion. */
typedef struct {
    /* Refuses a model that no feedback can hold for a reason that shows in its build. */
    pnd_status (*check_reach)(const system_model *model, pnd_error *error);
    /* Appends what to try when u has no hold on a motion; and when no swing-up is found. */
    void (*advise_on_reach)(const system_model *model, text *advice);
    void (*advise_on_swing)(const system_model *model, text *advice);
    /* The first link, and the cart under it. Without these two, a swing-up is always planned. */
    simple_pendulum (*pendulum)(const system_model *model);
    mass_centre (*centre)(const system_model *model, const double *state);
    /* The velocity that u works against, so that its power is u times this. It is linear in the state. */
    double (*input_velocity)(const system_model *model, const double *state);
} actuator_ops;

/* What fitting can use beyond the equations of motion. Any member may be NULL. */
typedef struct {
    /* The size at which a key's value begins to matter, in a motion that changes much in `time` s. Else it is taken
     * from the key's slider. */
    double (*key_scale)(const system_model *model, key_ref key, double time);
    key_id drive_frequency;
    const key_id *drive_amplitudes; /* all the factors of cos(drive_frequency·t), and then NULL */
    /* Where each angle's part swings about the end of the one before, tracked positions give the angles: this is that
     * of a part whose end is at (x, y) from its joint. */
    double (*part_angle)(double x, double y);
    /* The key of those parts' lengths, and whether a point that is tracked on a part must be that far from its joint.
     */
    key_id part_length;
    bool (*is_tracked_at_end)(const system_model *model, int part);
    const key_id *friction_laws; /* the factor of each way to lose energy, the plainest first, and then NULL */
} fitting_ops;

struct system_info {
    const scene_schema *schema; /* its name and its keys */

    /* Fills in a model whose `system` and `solver` are set. It is released whatever the result. */
    pnd_status (*compile)(const pnd_scene *scene, const model_options *options, system_model *model, pnd_error *error);
    void (*release)(void *constants);

    /* These read an augmented state. A row has the model's columns, and a point is x, y (m) of something to draw. */
    void (*row)(const system_model *model, double t, const double *augmented, double *row);
    energy_parts (*energy)(const system_model *model, double t, const double *augmented);
    void (*points)(const system_model *model, double t, const double *augmented, double *points);

    /* For a system inside walls: writes x, y of points round the room (index 0) or an obstacle, unless `xy` is NULL,
     * and the length of all the walls (m). Returns how many points there are, which is 0 past the last obstacle. */
    int (*outline)(const system_model *model, int index, double *xy, double *perimeter);

    /* A smooth system gives its Taylor recurrence, and takes its motion, methods and events from src/integrate. Its
     * state is each coordinate and then that coordinate's rate. Any other gives a motion of its own. */
    const smooth_ops *smooth; /* `compile` may give a model another */
    const motion_ops *motion;

    const impact_ops *impacts;
    const actuator_ops *actuator;
    const fitting_ops *fitting;

    /* Without these, copies and pixels are taken one at a time. */
    const lane_ops *lanes;
    const struct run_lane_makers *run_lanes; /* see run_lanes.h */
    /* Writes a time for each start, with u = 0: INFINITY if nothing flips in time, and NaN if it is impossible or its
     * run fails, or FLIP_DECLINED. Fails only when cancelled or out of memory. */
    pnd_status (*flip_times)(const flip_request *request, double *times, pnd_error *error);

    /* Appends its Lagrangian and its equations of motion, as text or as LaTeX. */
    pnd_status (*write_equations)(const pnd_scene *scene, bool latex, text *out, pnd_error *error);

    /* For a system whose poses are not known beforehand. The first sets each variable's `rest`, in a model with no
     * drive and no dry friction. The second refuses a goal, or a rest pose, that is no equilibrium. */
    pnd_status (*find_rest)(const pnd_scene *scene, system_model *model, pnd_error *error);
    pnd_status (*check_pose)(const system_model *model, bool goal, pnd_error *error);

    /* The rest have general forms. */

    /* What a title calls the machine: "Double pendulum". */
    void (*name_machine)(const pnd_scene *scene, char name[MACHINE_NAME_SIZE]);
    /* The keys that change sign when the world is seen in a mirror, if that is a symmetry. */
    const key_id *odd_keys;
    int odd_key_count;
    void (*suggest_map)(const pnd_scene *scene, bool about_goal, map_suggestion *suggestion);
    /* Moves a state, and any of the scene's values, by about their rounding, to `side` (±1). */
    pnd_status (*perturb)(const system_motion *motion, double side, random_stream *random, double *state,
                          pnd_scene *scene, pnd_error *error);
    /* Draws a state that has this energy (J). */
    pnd_status (*draw_state)(const system_model *model, double energy, random_stream *random, double *state,
                             pnd_error *error);
    /* A motion that is too fast to follow shows it within this time (s) and this many segments. */
    double stall_time;
    long stall_segments;
};

const system_info *system_of(const pnd_scene *scene);

/* Refuses a scene whose system takes no input u. `purpose` is for the message. */
pnd_status system_require_input(const pnd_scene *scene, const char *purpose, pnd_error *error);
