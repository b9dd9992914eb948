#include "scene/shared_keys.h"

#include "numeric/elementary.h"
#include "scene/instrument_keys.h"
#include "scene/key_rows.h"

const key_group GROUP_WORLD = {"World", 0}, GROUP_SOLVER = {"Solver", 57}, GROUP_START = {"Start", 30},
                GROUP_CONTROL = {"Control", 50}, GROUP_VIEW = {"View", 60}, GROUP_INSTRUMENTS = {"Instruments", 70},
                GROUP_DISTURBANCE = {"Disturbance", 85}, GROUP_ENSEMBLE = {"Ensemble", 90};

/* clang-format off */
key_info KEY_WORLD_SYSTEM[] = {{"world.system", "System", "", "a chain on a pivot, a cart that carries one, a ball in a room, or a mechanism of your own",
    &GROUP_WORLD, ROLE_PLANT, OF(CHOICE) /* the choices are the names of the schemas */}};
const key_info KEY_WORLD_GRAVITY[] = {{"world.gravity", "Gravity", "m/s²", "the downward acceleration; zero is allowed",
    &GROUP_WORLD, ROLE_PLANT, NUMBER(PLAIN), RANGE(0, 9.81, 0, BIG, 0, 30)}};
const key_id world_keys[] = {KEY_WORLD_SYSTEM, KEY_WORLD_GRAVITY, NULL};

const key_info KEY_CONTROL_LAW[] = {{"control.law", "Law", "", "a built-in law, the path of a C file, or script for the page's JavaScript",
    &GROUP_CONTROL, ROLE_LOOP, OF(LAW), ONE_OF("none", "pid", "lqr", "swingup", "script", "gains")}};
const key_info KEY_CONTROL_ABOUT[] = {{"control.about", "Pose to hold", "", "the built-in laws hold the upright pose or goal, or the hanging one as on a crane",
    &GROUP_CONTROL, ROLE_LOOP | ROLE_DESIGN, OF(CHOICE), ONE_OF("up", "down")}};
const key_info KEY_CONTROL_PERIOD[] = {{"control.period", "Period", "s", "the law is asked this often, and u is held between",
    &GROUP_CONTROL, ROLE_LOOP | ROLE_DESIGN, NUMBER(TIME), RANGE(LOG, 0.01, 1e-6, 1e6, 0.001, 0.2)}};
const key_info KEY_CONTROL_LIMIT[] = {{"control.limit", "Limit on u", "", "u is clipped to ±limit, in N on a cart or N m at a joint",
    &GROUP_CONTROL, ROLE_LOOP | ROLE_DESIGN, NUMBER(PLAIN), RANGE(INF | LOG, INFINITY, 0, BIG, 1, 500)}};
const key_info KEY_CONTROL_Q[] = {{"control.q", "State weight Q", "", "LQR's weight on each state variable, or one for all",
    &GROUP_CONTROL, ROLE_DESIGN, OF(PER_STATE), RANGE(LOG, 1, 0, BIG, 0.01, 1000)}};
const key_info KEY_CONTROL_R[] = {{"control.r", "Effort weight R", "", "LQR's weight on u",
    &GROUP_CONTROL, ROLE_DESIGN, NUMBER(PLAIN), RANGE(POSITIVE | LOG, 1, 0, BIG, 1e-4, 10)}};
const key_info KEY_CONTROL_GAINS[] = {{"control.gains", "Gains K", "", "the gains law's K, one for each state variable; auto is the lqr law's",
    &GROUP_CONTROL, ROLE_LOOP, OF(PER_STATE), RANGE(AUTO, NAN, -1e18, 1e18, 0, 0)}};
const key_info KEY_CONTROL_KP[] = {{"control.kp", "Lean gain kp", "", "pid's gain on the lean from upright; auto finds one for the rig",
    &GROUP_CONTROL, ROLE_LOOP, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 1000)}};
const key_info KEY_CONTROL_KI[] = {{"control.ki", "Integral gain ki", "", "pid's gain on the integral of the lean",
    &GROUP_CONTROL, ROLE_LOOP, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 500)}};
const key_info KEY_CONTROL_KD[] = {{"control.kd", "Rate gain kd", "", "pid's gain on the pole's rate",
    &GROUP_CONTROL, ROLE_LOOP, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 500)}};
const key_info KEY_CONTROL_DELAY[] = {{"control.delay", "Delay", "periods", "the wait before each u acts; 0 acts until the first one does",
    &GROUP_CONTROL, ROLE_LOOP, OF(INTEGER), RANGE(0, 0, 0, 10000, 0, 30)}};
const key_info KEY_CONTROL_SENSORS[] = {{"control.sensors", "Sensors", "", "the state variables that are measured, as in cart_x, angle1; all if empty",
    &GROUP_CONTROL, ROLE_LOOP, OF(TEXT)}};
const key_info KEY_CONTROL_NOISE[] = {{"control.noise", "Noise", "", "standard deviation added to each sensor's reading, or one for all",
    &GROUP_CONTROL, ROLE_LOOP, OF(PER_SENSOR), .quantity = QUANTITY_ANY, RANGE(0, 0, 0, BIG, 0, 0.2)}};
const key_info KEY_CONTROL_RESOLUTION[] = {{"control.resolution", "Resolution", "", "each sensor's reading is rounded to a multiple of its own, or of one for all",
    &GROUP_CONTROL, ROLE_LOOP, OF(PER_SENSOR), .quantity = QUANTITY_ANY, RANGE(0, 0, 0, BIG, 0, 0.1)}};
const key_info KEY_CONTROL_SEED[] = {{"control.seed", "Seed", "", "chooses the sequence of the noise",
    &GROUP_CONTROL, ROLE_LOOP, OF(INTEGER), RANGE(0, 1, 0, 2147483647, 0, 0)}};
const key_info KEY_CONTROL_PLANT_ERROR[] = {{"control.plant_error", "Plant error", "", "the real masses and lengths are 1 + this times those that the law is told",
    &GROUP_CONTROL, ROLE_LOOP, NUMBER(PLAIN), RANGE(POSITIVE, 0, -1, 1000, -0.5, 0.5)}};
const key_info KEY_CONTROL_SCRIPT[] = {{"control.script", "Script", "", "the JavaScript that the page runs when control.law is script",
    NULL, ROLE_LOOP, OF(TEXT)}};
const key_info KEY_DISTURBANCE_IMPULSE[] = {{"disturbance.impulse", "Impulse", "", "a blow at disturbance.time where u acts, in N s on a cart or N m s at a joint",
    &GROUP_DISTURBANCE, ROLE_LOOP, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, -10, 10)}};
const key_info KEY_DISTURBANCE_FORCE[] = {{"disturbance.force", "Steady push", "", "acts where u does from disturbance.time on, and is no part of u",
    &GROUP_DISTURBANCE, ROLE_LOOP, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, -20, 20)}};
const key_info KEY_DISTURBANCE_TIME[] = {{"disturbance.time", "Time of onset", "s", "when the impulse comes and the steady push begins",
    &GROUP_DISTURBANCE, ROLE_LOOP, NUMBER(TIME), RANGE(0, 0, 0, BIG, 0, 20)}};
const key_id control_keys[] = {KEY_CONTROL_LAW, KEY_CONTROL_ABOUT, KEY_CONTROL_PERIOD, KEY_CONTROL_LIMIT, KEY_CONTROL_Q,
    KEY_CONTROL_R, KEY_CONTROL_GAINS, KEY_CONTROL_KP, KEY_CONTROL_KI, KEY_CONTROL_KD, KEY_CONTROL_DELAY,
    KEY_CONTROL_SENSORS, KEY_CONTROL_NOISE, KEY_CONTROL_RESOLUTION, KEY_CONTROL_SEED, KEY_CONTROL_PLANT_ERROR,
    KEY_CONTROL_SCRIPT, KEY_DISTURBANCE_IMPULSE, KEY_DISTURBANCE_FORCE, KEY_DISTURBANCE_TIME, NULL};

const key_info KEY_CONTROL_TARGET[] = {{"control.target", "Target", "m", "where the built-in laws park the cart; sys.target for a controller",
    &GROUP_CONTROL, ROLE_LOOP, NUMBER(LENGTH), RANGE(0, 0, -BIG, BIG, -5, 5), .after = KEY_CONTROL_R}};
const key_info KEY_CONTROL_KX[] = {{"control.kx", "Position gain kx", "", "pid's gain on the cart's distance from the target",
    &GROUP_CONTROL, ROLE_LOOP, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 100), .after = KEY_CONTROL_KD}};
const key_info KEY_CONTROL_KV[] = {{"control.kv", "Velocity gain kv", "", "pid's gain on the cart's velocity",
    &GROUP_CONTROL, ROLE_LOOP, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 200), .after = KEY_CONTROL_KX}};
const key_id position_control_keys[] = {KEY_CONTROL_TARGET, KEY_CONTROL_KX, KEY_CONTROL_KV, NULL};

const key_info KEY_ENSEMBLE_COUNT[] = {{"ensemble.count", "Copies", "", "how many copies run side by side, without touching",
    &GROUP_ENSEMBLE, ROLE_ENSEMBLE, OF(INTEGER), RANGE(LOG, 1, 1, MAX_COPIES, 1, 10000)}};
const key_info KEY_ENSEMBLE_SPREAD[] = {{"ensemble.spread", "Spread", "", "the copies' values of ensemble.key lie across this width, about the scene's",
    &GROUP_ENSEMBLE, ROLE_ENSEMBLE, NUMBER(SPREAD), RANGE(LOG, 1e-6, 0, BIG, 1e-12, 1)}};
const key_info KEY_ENSEMBLE_KEY[] = {{"ensemble.key", "Varied key", "", "the numeric key in which the copies differ; if empty, the first angle (rad) or ball.x (m)",
    &GROUP_ENSEMBLE, ROLE_ENSEMBLE, OF(TEXT)}};
const key_info KEY_ENSEMBLE_SPACING[] = {{"ensemble.spacing", "Spacing", "", "frequency spaces 1/√value evenly, as the lengths of a pendulum wave are; starts are always even",
    &GROUP_ENSEMBLE, ROLE_ENSEMBLE, OF(CHOICE), ONE_OF("even", "frequency")}};
const key_id ensemble_keys[] = {KEY_ENSEMBLE_COUNT, KEY_ENSEMBLE_SPREAD, KEY_ENSEMBLE_KEY, KEY_ENSEMBLE_SPACING, NULL};

const key_info KEY_SOLVER_METHOD[] = {{"solver.method", "Method", "", "taylor is exact to the tolerance, implicit suits stiff damping, and the others take fixed steps",
    &GROUP_SOLVER, ROLE_SOLVER, OF(CHOICE), ONE_OF("taylor", "rk4", "semi-euler", "euler", "implicit")}};
const key_info KEY_SOLVER_STEP[] = {{"solver.step", "Step", "s", "the step of rk4, semi-euler and euler",
    &GROUP_SOLVER, ROLE_SOLVER, NUMBER(TIME), RANGE(LOG, 0.002, 1e-7, 1e6, 1e-4, 0.1)}};
const key_info KEY_SOLVER_TOLERANCE[] = {{"solver.tolerance", "Tolerance", "", "the error that taylor and implicit allow in a step",
    &GROUP_SOLVER, ROLE_SOLVER, NUMBER(PLAIN), RANGE(LOG, 2.2e-16, 1e-20, 0.1, 2.2e-16, 1e-2)}};
const key_id solver_keys[] = {KEY_SOLVER_METHOD, KEY_SOLVER_STEP, KEY_SOLVER_TOLERANCE, NULL};

const key_info KEY_VIEW_THEME[] = {{"view.theme", "Theme", "", "the look of the lab and of pictures",
    &GROUP_VIEW, ROLE_VIEW, OF(CHOICE), ONE_OF("dark", "light")}};
const key_info KEY_VIEW_COLOURS[] = {{"view.colours", "Colours", "", "the colour scale of trails, ensembles and maps",
    &GROUP_VIEW, ROLE_VIEW, OF(CHOICE), ONE_OF("fire", "ocean", "rainbow", "ink")}};
const key_info KEY_VIEW_TRAIL[] = {{"view.trail", "Trail", "", "what becomes of the path of the last bob or the ball",
    &GROUP_VIEW, ROLE_VIEW, OF(CHOICE), ONE_OF("fade", "stay", "none")}};
const key_info KEY_VIEW_FADE[] = {{"view.fade", "Fade time", "s", "how long a fading trail lasts",
    &GROUP_VIEW, ROLE_VIEW, NUMBER(TIME), RANGE(POSITIVE | LOG, 4, 0, 1e6, 0.2, 60)}};
const key_info KEY_VIEW_SPEED[] = {{"view.speed", "Speed", "", "simulated seconds a second, in the lab and in films",
    &GROUP_VIEW, ROLE_VIEW, NUMBER(PLAIN), RANGE(LOG, 1, 1e-6, 1e6, 1.0 / 16, 16)}};
const key_info KEY_VIEW_PLOTS[] = {{"view.plots", "Plots", "", "an energy bar and plots beside the scene",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(CHOICE), ONE_OF("off", "on")}};
const key_info KEY_VIEW_PLOT_Y[] = {{"view.plot_y", "Plotted column", "", "the column that is plotted, and whose period and spectrum are shown",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(TEXT)}};
const key_info KEY_VIEW_PLOT_X[] = {{"view.plot_x", "Against", "", "the column along the second plot; t leaves that plot out",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(TEXT)}};
const key_info KEY_VIEW_SECTION[] = {{"view.section", "Section", "", "a Poincaré section that builds up beside the scene",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(CHOICE), ONE_OF("off", "on")}};
const key_id view_keys[] = {KEY_VIEW_THEME, KEY_VIEW_COLOURS, KEY_VIEW_TRAIL, KEY_VIEW_FADE, KEY_VIEW_SPEED,
    KEY_VIEW_PLOTS, KEY_VIEW_PLOT_Y, KEY_VIEW_PLOT_X, KEY_VIEW_SECTION, KEY_VIEW_SPECTRUM, KEY_VIEW_SWEEP, KEY_VIEW_SWEEP_KEY,
    KEY_VIEW_SWEEP_FROM, KEY_VIEW_SWEEP_TO, KEY_VIEW_SWEEP_MEASURE, KEY_VIEW_SWEEP_OF, KEY_VIEW_SWEEP_SKIP, KEY_VIEW_SWEEP_TIME, NULL};

const key_info KEY_VIEW_EXPLORER[] = {{"view.explorer", "Explorer", "", "a map of the starts beside the scene, such as the flip-time fractal; a click on it chooses the start",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(CHOICE), ONE_OF("off", "on")}};
const key_info KEY_VIEW_COMPARE[] = {{"view.compare", "Compare with", "", "the method of a ghost that runs from the same start",
    &GROUP_INSTRUMENTS, ROLE_VIEW, OF(CHOICE), ONE_OF("none", "taylor", "rk4", "semi-euler", "euler", "implicit")}};
const key_info KEY_VIEW_COMPARE_STEP[] = {{"view.compare_step", "Ghost's step", "s", "the step of the ghost's method; auto is solver.step",
    &GROUP_INSTRUMENTS, ROLE_VIEW, NUMBER(TIME), RANGE(LOG | AUTO, NAN, 1e-7, 1e6, 1e-4, 0.1)}};
const key_id smooth_view_keys[] = {KEY_VIEW_EXPLORER, KEY_VIEW_COMPARE, KEY_VIEW_COMPARE_STEP, NULL};

static const key_group GROUP_CAMERA = {"Camera", 55};
const key_info KEY_CAMERA_AZIMUTH[] = {{"camera.azimuth", "Azimuth", "rad", "where the camera stands: 0 on the +z side, and 90deg on the +x side",
    &GROUP_CAMERA, ROLE_VIEW, NUMBER(ANGLE), RANGE(0, 25 * DEGREE, -BIG, BIG, -PI, PI)}};
const key_info KEY_CAMERA_ELEVATION[] = {{"camera.elevation", "Elevation", "rad", "how steeply the camera looks down: 0 is level, and 90deg from above",
    &GROUP_CAMERA, ROLE_VIEW, NUMBER(ANGLE), RANGE(0, 20 * DEGREE, 0, PI / 2, 0, PI / 2)}};
const key_info KEY_CAMERA_ZOOM[] = {{"camera.zoom", "Zoom", "", "1 shows the whole motion, and more closes in on the trail",
    &GROUP_CAMERA, ROLE_VIEW, NUMBER(PLAIN), RANGE(LOG, 1, 0.01, 1000, 0.25, 8)}};
const key_info KEY_CAMERA_SPIN[] = {{"camera.spin", "Spin", "rad/s", "how fast the camera circles, as for a film",
    &GROUP_CAMERA, ROLE_VIEW, NUMBER(RATE), RANGE(0, 0, -1e6, 1e6, -1, 1)}};
const key_id camera_keys[] = {KEY_CAMERA_AZIMUTH, KEY_CAMERA_ELEVATION, KEY_CAMERA_ZOOM, KEY_CAMERA_SPIN, NULL};
/* clang-format on */
