/* The keys that systems share, table by table. Each is an array of one row, so that its name is its key_id. */
#pragma once

#include "scene/keys.h"

#define MAX_COPIES 1000000

extern const key_id world_keys[];
extern key_info KEY_WORLD_SYSTEM[1]; /* catalogue.c fills in its choices */
extern const key_info KEY_WORLD_GRAVITY[1];

/* For a system with an input u. */
extern const key_id control_keys[];
extern const key_info KEY_CONTROL_LAW[1], KEY_CONTROL_PERIOD[1], KEY_CONTROL_LIMIT[1], KEY_CONTROL_Q[1],
    KEY_CONTROL_R[1], KEY_CONTROL_KP[1], KEY_CONTROL_KI[1], KEY_CONTROL_KD[1], KEY_CONTROL_DELAY[1],
    KEY_CONTROL_NOISE[1], KEY_CONTROL_SEED[1], KEY_CONTROL_PLANT_ERROR[1], KEY_CONTROL_SCRIPT[1], KEY_CONTROL_ABOUT[1],
    KEY_CONTROL_GAINS[1], KEY_CONTROL_SENSORS[1], KEY_CONTROL_RESOLUTION[1], KEY_DISTURBANCE_IMPULSE[1],
    KEY_DISTURBANCE_FORCE[1], KEY_DISTURBANCE_TIME[1];

/* For one whose laws also hold a position along a track. */
extern const key_id position_control_keys[];
extern const key_info KEY_CONTROL_TARGET[1], KEY_CONTROL_KX[1], KEY_CONTROL_KV[1];

extern const key_id ensemble_keys[];
extern const key_info KEY_ENSEMBLE_COUNT[1], KEY_ENSEMBLE_SPREAD[1], KEY_ENSEMBLE_KEY[1], KEY_ENSEMBLE_SPACING[1];

/* For a smooth system, which is integrated. */
extern const key_id solver_keys[];
extern const key_info KEY_SOLVER_METHOD[1], KEY_SOLVER_STEP[1], KEY_SOLVER_TOLERANCE[1];

extern const key_id view_keys[];
extern const key_info KEY_VIEW_THEME[1], KEY_VIEW_COLOURS[1], KEY_VIEW_TRAIL[1], KEY_VIEW_FADE[1], KEY_VIEW_SPEED[1],
    KEY_VIEW_PLOTS[1], KEY_VIEW_PLOT_Y[1], KEY_VIEW_PLOT_X[1], KEY_VIEW_SECTION[1];

/* The instruments that need a smooth system. */
extern const key_id smooth_view_keys[];
extern const key_info KEY_VIEW_EXPLORER[1], KEY_VIEW_COMPARE[1], KEY_VIEW_COMPARE_STEP[1];

/* For a system that the lab frames by its motion, in depth if it leaves the plane. */
extern const key_id camera_keys[];
extern const key_info KEY_CAMERA_AZIMUTH[1], KEY_CAMERA_ELEVATION[1], KEY_CAMERA_ZOOM[1], KEY_CAMERA_SPIN[1];

extern const key_group GROUP_WORLD, GROUP_SOLVER, GROUP_START, GROUP_CONTROL, GROUP_VIEW, GROUP_INSTRUMENTS,
    GROUP_DISTURBANCE, GROUP_ENSEMBLE;

/* The choices of a key, in the order of its `choices`. */
typedef enum { METHOD_TAYLOR, METHOD_RK4, METHOD_SEMI_EULER, METHOD_EULER, METHOD_IMPLICIT } method_id;
/* Such a method follows solver.tolerance, and the others solver.step. */
static inline bool method_is_adaptive(int method) {
    return method == METHOD_TAYLOR || method == METHOD_IMPLICIT;
}

typedef enum { LAW_NONE, LAW_PID, LAW_LQR, LAW_SWINGUP, LAW_SCRIPT, LAW_GAINS, LAW_FILE } law_id;
typedef enum { ABOUT_UP, ABOUT_DOWN } about_id;
typedef enum { THEME_DARK, THEME_LIGHT } theme_id;
typedef enum { COLOURS_FIRE, COLOURS_OCEAN, COLOURS_RAINBOW, COLOURS_INK } colours_id;
typedef enum { SPACING_EVEN, SPACING_FREQUENCY } spacing_id;
typedef enum { TRAIL_FADE, TRAIL_STAY, TRAIL_NONE } trail_id;
