/* A model: one system with a scene's values, compiled. It never changes, so any number of motions and threads share
 * it. Its layout says what each number of a state and each column of a row is. */
#pragma once

#include "scene/scene.h"

#include <stdatomic.h>

#define COLUMN_NAME_SIZE 32
#define MOST_NOT_LINEAR 4

typedef struct {
    char name[COLUMN_NAME_SIZE];
    const char *unit;
    int coordinate; /* the state variable that is the position of the part it describes, or -1 */
} column_info;

typedef struct {
    int column;    /* of the model's */
    int rate;      /* for a coordinate, the variable that is its time derivative; -1 for a rate */
    key_ref start; /* the key that gives it at t = 0 */
    bool periodic; /* an angle, the same modulo 2π */
    double scale;  /* a typical size, in its own unit */
    double rest;   /* its value in the stable equilibrium: hanging */
    double goal;   /* and in the one that laws hold: upright, unless control.about is down */
} state_variable;

/* Tuning in these units carries over from one model to another. */
typedef struct {
    double length; /* m */
    double time;   /* s, for the phase of a small oscillation to advance by 1 rad */
    double input;  /* a u that matters about as much as the system's own forces */
} natural_units;

/* Extrapolation magnifies rounding, so the implicit method takes a tighter tolerance as this. */
#define IMPLICIT_LEAST_TOLERANCE 1e-9

typedef struct {
    method_id method;
    double step, tolerance;
} solver_settings;

/* What acts where u does, and is no part of it: a blow at one time, and a steady push from then on. */
typedef struct {
    bool acts;
    double impulse, force; /* in u's unit times s, and in u's unit */
    double time;           /* s */
} disturbance;

disturbance disturbance_of(const pnd_scene *scene);
bool disturbance_has_key(key_id id);

typedef struct {
    double plant_error;        /* masses and lengths are 1 + this times the scene's */
    bool with_rest;            /* `rest` is wanted even where it takes a search, as it is in an undriven model */
    bool undriven;             /* leave out whatever depends on time */
    bool without_dry_friction; /* which hides every small motion from a linear model or a planner */
    double tolerance;          /* unless 0, the Taylor method at this tolerance replaces the scene's solver */
    bool disturbed;            /* by the scene's disturbance */
} model_options;

typedef struct system_info system_info;
typedef struct smooth_ops smooth_ops;

typedef struct system_model {
    const system_info *system;
    const smooth_ops *smooth; /* the system's, unless `compile` has chosen others for this model */
    void *constants;          /* the system's own */
    solver_settings solver;

    int size; /* of a state */
    /* An augmented state is a state followed by what the system carries along with it, such as sines and cosines. */
    int augmented_size;
    state_variable *variables;
    int column_count; /* without t and u */
    column_info *columns;
    int point_count;
    int guard_count;  /* of a smooth system: see integrate/recurrence.h */
    int switch_count; /* the first so many guards change its mode, and the rest are impacts */

    natural_units units;
    int cost;                           /* the work of a step, in links of a chain */
    const char *input_unit;             /* of u; NULL if the system takes none */
    char input_name[COLUMN_NAME_SIZE];  /* "a force on the cart" */
    bool conservative;                  /* it keeps its energy while u is zero */
    bool driven;                        /* a force or a constraint follows cos(drive_frequency·t) */
    bool drive_left_out;                /* the scene has one, but this model is undriven */
    key_id not_linear[MOST_NOT_LINEAR]; /* the scene's forces that have no linear part at rest; then NULL */
    double drive_frequency;             /* rad/s, or 0 */
    /* The state begins with a cart's position and velocity. No force depends on that position, control.target is its
     * goal, and it should stay within ±track. Other coordinates are the ones that balance. */
    bool cart;
    double track; /* m; infinite without a cart */

    bool goal_is_rest; /* under control.about = down */
    disturbance
        disturbance; /* which motion_step applies. A kernel of a system's own must decline a model that has one */

    atomic_int references;
} system_model;

typedef struct {
    double kinetic, potential; /* J; their sum is the energy */
    double imposed;            /* J of kinetic energy that it leaves out, where t itself moves a body */
} energy_parts;

/* The scene must have passed scene_check. With NULL options, this is the model that laws are told. */
pnd_status model_create(const pnd_scene *scene, const model_options *options, system_model **model, pnd_error *error);

/* The one that really moves, which has control.plant_error and the disturbance. */
model_options plant_options(const pnd_scene *scene);
pnd_status model_create_plant(const pnd_scene *scene, system_model **model, pnd_error *error);
pnd_status model_create_with_rest(const pnd_scene *scene, system_model **plant, pnd_error *error);

/* Takes another reference, and drops one. The last frees the model. NULL is fine. */
system_model *model_share(system_model *model);
void model_release(system_model *model);

solver_settings solver_of(const pnd_scene *scene, const model_options *options);

/* For a system's `compile`: makes room for the layout, and then describes it. `auxiliary` counts the numbers that the
 * system itself adds to an augmented state. */
pnd_status model_reserve(system_model *model, int size, int auxiliary, int column_count, pnd_error *error);
/* `number` is appended to the name unless it is 0. */
void model_name_column(system_model *model, int index, const char *stem, int number, const char *unit, int coordinate);

/* Describes a coordinate and its rate, whose columns have their names. Their scales follow from the model's units. */
void model_add_coordinate(system_model *model, state_variable position, int index, int rate_column, key_ref rate_start);

static inline double variable_start(const state_variable *variable, const pnd_scene *scene) {
    return scene_item(scene, variable->start.id, variable->start.item == KEY_ALL ? 0 : variable->start.item);
}
void model_start_state(const system_model *model, const pnd_scene *scene, double *state);

/* Fills an augmented state from a state, which may be its own beginning. Its mode, if any, is only a guess. */
void model_augment(const system_model *model, const double *state, double *augmented);

static inline const column_info *model_variable_column(const system_model *model, int variable) {
    return &model->columns[model->variables[variable].column];
}

/* The variable that a column of the model's shows, or -1. */
int model_column_variable(const system_model *model, int index);

/* The first coordinate that is not a cart's. */
static inline int model_first_coordinate(const system_model *model) {
    return model->cart ? 2 : 0;
}

int model_angle_count(const system_model *model);

/* "upright" or "hanging", for messages. */
const char *model_goal_name(const system_model *model);

/* value - goal, the short way round for an angle. */
double variable_offset(const state_variable *variable, double value);

/* The largest offset from its goal of a coordinate that is not a cart's, over its scale: for a chain, in rad. */
double model_lean(const system_model *model, const double *state);

/* The largest rate from variable `first` on, over its scale. */
double model_speed(const system_model *model, const double *state, int first);
