#include "scene/keys.h"

#include "base/text.h"
#include "numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHAIN = 1 << SYSTEM_CHAIN, CART = 1 << SYSTEM_CART, BALL = 1 << SYSTEM_BALL };
enum { LINKED = CHAIN | CART, EVERY = LINKED | BALL };
enum { POSITIVE = KEY_ABOVE_LOW, LOG = KEY_LOG_SLIDER, START = KEY_IS_START };
enum { INF = KEY_MAY_BE_INF, AUTO = KEY_MAY_BE_AUTO };

/* Beyond any rig, and small enough that products of a few values stay finite. */
#define BIG 1e12

#define NUMBER(quantity) FORM_NUMBER, QUANTITY_##quantity
#define PER_LINK(quantity) FORM_PER_LINK, QUANTITY_##quantity
#define OF(form) FORM_##form, QUANTITY_PLAIN
#define RANGE(flags, preset, low, high, slider_low, slider_high) flags, preset, low, high, slider_low, slider_high, NULL
#define NO_RANGE RANGE(0, 0, 0, 0, 0, 0)
#define ONE_OF(...)                                                                       \
    0, 0, 0, COUNT_OF(((const char *[]){__VA_ARGS__})) - 1, 0, 0, (const char *const[]) { \
        __VA_ARGS__, NULL                                                                 \
    }

/* clang-format off */
static const key_info KEYS[KEY_COUNT] = {
    [KEY_WORLD_SYSTEM] = {"world.system", "System", "", "a chain on a pivot, a cart that carries one, or a ball in a room",
        EVERY, OF(CHOICE), ONE_OF("chain", "cart", "ball")},
    [KEY_WORLD_GRAVITY] = {"world.gravity", "Gravity", "m/s²", "the downward acceleration; zero is allowed",
        EVERY, NUMBER(PLAIN), RANGE(0, 9.81, 0, BIG, 0, 30)},

    [KEY_CHAIN_LINKS] = {"chain.links", "Links", "", "how many rigid links, from 1 to 1,000",
        LINKED, OF(INTEGER), RANGE(LOG, 2, 1, MAX_LINKS, 1, 100)},
    [KEY_CHAIN_LENGTH] = {"chain.length", "Length", "m", "the distance from a link's joint to the next",
        LINKED, PER_LINK(LENGTH), RANGE(POSITIVE | LOG, 1, 0, BIG, 0.05, 5)},
    [KEY_CHAIN_MASS] = {"chain.mass", "Mass", "kg", "the mass of a link",
        LINKED, PER_LINK(MASS), RANGE(POSITIVE | LOG, 1, 0, BIG, 0.05, 20)},
    [KEY_CHAIN_COM] = {"chain.com", "Centre of mass", "m", "distance from the link's joint; auto is the link's length",
        LINKED, PER_LINK(LENGTH), RANGE(AUTO, NAN, -BIG, BIG, 0.01, 2)},
    [KEY_CHAIN_INERTIA] = {"chain.inertia", "Inertia", "kg m²", "the moment of inertia about the centre of mass; a uniform rod has mass·length²/12",
        LINKED, PER_LINK(PLAIN), RANGE(0, 0, 0, BIG, 0, 1)},
    [KEY_CHAIN_DAMPING] = {"chain.damping", "Damping", "N m s/rad", "friction in the link's joint, on its rate relative to the link before",
        LINKED, PER_LINK(PLAIN), RANGE(0, 0, 0, BIG, 0, 2)},
    [KEY_CHAIN_DRAG] = {"chain.drag", "Air drag", "N s/m", "a force against the velocity of the centre of mass",
        LINKED, PER_LINK(PLAIN), RANGE(0, 0, 0, BIG, 0, 2)},
    [KEY_CHAIN_ANGLE] = {"chain.angle", "Start angle", "rad", "0 hangs and positive is toward +x; needs a unit, as in 120deg, 2.1rad or pi/2",
        LINKED, PER_LINK(ANGLE), RANGE(START, 0, -BIG, BIG, -PI, PI)},
    [KEY_CHAIN_RATE] = {"chain.rate", "Start rate", "rad/s", "angular velocity at t = 0",
        LINKED, PER_LINK(RATE), RANGE(START, 0, -BIG, BIG, -10, 10)},

    [KEY_DRIVE_OMEGA] = {"drive.omega", "Drive frequency", "rad/s", "the frequency of the torque and of the shaking",
        CHAIN, NUMBER(RATE), RANGE(0, 0, -BIG, BIG, 0, 100)},
    [KEY_DRIVE_TORQUE] = {"drive.torque", "Drive torque", "N m", "joint 1 feels torque·cos(omega t)",
        CHAIN, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, 0, 150)},
    [KEY_DRIVE_X] = {"drive.x", "Shake sideways", "m", "the pivot's x is x·cos(omega t)",
        CHAIN, NUMBER(LENGTH), RANGE(0, 0, -BIG, BIG, 0, 0.5)},
    [KEY_DRIVE_Y] = {"drive.y", "Shake upward", "m", "the pivot's y is y·cos(omega t)",
        CHAIN, NUMBER(LENGTH), RANGE(0, 0, -BIG, BIG, 0, 0.5)},

    [KEY_CART_MASS] = {"cart.mass", "Cart mass", "kg", "the cart's mass, without the links",
        CART, NUMBER(MASS), RANGE(POSITIVE | LOG, 1, 0, BIG, 0.1, 50)},
    [KEY_CART_DAMPING] = {"cart.damping", "Cart damping", "N s/m", "friction on the cart's velocity",
        CART, NUMBER(PLAIN), RANGE(0, 0, 0, BIG, 0, 10)},
    [KEY_CART_X] = {"cart.x", "Start position", "m", "where the cart starts",
        CART, NUMBER(LENGTH), RANGE(START, 0, -BIG, BIG, -5, 5)},
    [KEY_CART_V] = {"cart.v", "Start velocity", "m/s", "the cart's velocity at t = 0",
        CART, NUMBER(PLAIN), RANGE(START, 0, -BIG, BIG, -5, 5)},
    [KEY_CART_TRACK] = {"cart.track", "Track", "m", "room on each side of 0; there is no wall, but leaving it is reported",
        CART, NUMBER(LENGTH), RANGE(POSITIVE | INF | LOG, INFINITY, 0, BIG, 0.5, 20)},

    [KEY_CONTROL_LAW] = {"control.law", "Law", "", "a built-in law, the path of a C file, or script for the page's JavaScript",
        LINKED, OF(LAW), ONE_OF("none", "pid", "lqr", "swingup", "script")},
    [KEY_CONTROL_JOINT] = {"control.joint", "Driven joint", "", "0 pushes the cart and k turns joint k; auto is 0 for a cart, else 1",
        LINKED, OF(INTEGER), RANGE(AUTO, NAN, 0, MAX_LINKS, 0, 3)},
    [KEY_CONTROL_PERIOD] = {"control.period", "Period", "s", "the law is asked this often, and u is held between",
        LINKED, NUMBER(TIME), RANGE(LOG, 0.01, 1e-6, 1e6, 0.001, 0.2)},
    [KEY_CONTROL_LIMIT] = {"control.limit", "Limit on u", "", "u is clipped to ±limit, in N on a cart or N m at a joint",
        LINKED, NUMBER(PLAIN), RANGE(INF | LOG, INFINITY, 0, BIG, 1, 500)},
    [KEY_CONTROL_Q] = {"control.q", "State weight Q", "", "LQR's weight on each state variable, or one for all",
        LINKED, OF(PER_STATE), RANGE(LOG, 1, 0, BIG, 0.01, 1000)},
    [KEY_CONTROL_R] = {"control.r", "Effort weight R", "", "LQR's weight on u",
        LINKED, NUMBER(PLAIN), RANGE(POSITIVE | LOG, 1, 0, BIG, 1e-4, 10)},
    [KEY_CONTROL_TARGET] = {"control.target", "Target", "m", "where the built-in laws park the cart",
        CART, NUMBER(LENGTH), RANGE(0, 0, -BIG, BIG, -5, 5)},
    [KEY_CONTROL_KP] = {"control.kp", "Lean gain kp", "", "pid's gain on the lean from upright; auto finds one for the rig",
        LINKED, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 1000)},
    [KEY_CONTROL_KI] = {"control.ki", "Integral gain ki", "", "pid's gain on the integral of the lean",
        LINKED, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 500)},
    [KEY_CONTROL_KD] = {"control.kd", "Rate gain kd", "", "pid's gain on the pole's rate",
        LINKED, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 500)},
    [KEY_CONTROL_KX] = {"control.kx", "Position gain kx", "", "pid's gain on the cart's distance from the target",
        CART, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 100)},
    [KEY_CONTROL_KV] = {"control.kv", "Velocity gain kv", "", "pid's gain on the cart's velocity",
        CART, NUMBER(PLAIN), RANGE(AUTO, NAN, -BIG, BIG, 0, 200)},
    [KEY_CONTROL_DELAY] = {"control.delay", "Delay", "periods", "the wait before each u acts; 0 acts until the first one does",
        LINKED, OF(INTEGER), RANGE(0, 0, 0, 10000, 0, 30)},
    [KEY_CONTROL_NOISE] = {"control.noise", "Noise", "", "standard deviation added to each value that the law reads",
        LINKED, NUMBER(PLAIN), RANGE(0, 0, 0, BIG, 0, 0.2)},
    [KEY_CONTROL_SEED] = {"control.seed", "Seed", "", "chooses the sequence of the noise",
        LINKED, OF(INTEGER), RANGE(0, 1, 0, 2147483647, 0, 0)},
    [KEY_CONTROL_PLANT_ERROR] = {"control.plant_error", "Plant error", "", "the real masses and lengths are 1 + this times those that the law is told",
        LINKED, NUMBER(PLAIN), RANGE(POSITIVE, 0, -1, 1000, -0.5, 0.5)},
    [KEY_CONTROL_SCRIPT] = {"control.script", "Script", "", "the JavaScript that the page runs when control.law is script",
        LINKED, OF(TEXT), NO_RANGE},

    [KEY_ROOM_VERTICES] = {"room.vertices", "Vertices", "m", "a simple polygon of up to 100,000 points",
        BALL, FORM_POINTS, QUANTITY_LENGTH, NO_RANGE},
    [KEY_ROOM_FILE] = {"room.file", "Room file", "", "the vertices from a CSV, JSON or straight-edged SVG file",
        BALL, OF(PATH), NO_RANGE},

    [KEY_BALL_RADIUS] = {"ball.radius", "Radius", "m", "the ball's radius, which may be zero; its mass is 1 kg",
        BALL, NUMBER(LENGTH), RANGE(0, 0.1, 0, BIG, 0, 1)},
    [KEY_BALL_X] = {"ball.x", "Start x", "m", "where the ball's centre starts",
        BALL, NUMBER(LENGTH), RANGE(START, 2, -BIG, BIG, -5, 5)},
    [KEY_BALL_Y] = {"ball.y", "Start y", "m", "where the ball's centre starts",
        BALL, NUMBER(LENGTH), RANGE(START, 2, -BIG, BIG, -5, 5)},
    [KEY_BALL_VX] = {"ball.vx", "Start vx", "m/s", "velocity at t = 0",
        BALL, NUMBER(PLAIN), RANGE(START, 0, -BIG, BIG, -10, 10)},
    [KEY_BALL_VY] = {"ball.vy", "Start vy", "m/s", "velocity at t = 0",
        BALL, NUMBER(PLAIN), RANGE(START, 0, -BIG, BIG, -10, 10)},
    [KEY_BALL_RESTITUTION] = {"ball.restitution", "Restitution", "", "the share of the normal velocity that an impact gives back",
        BALL, NUMBER(PLAIN), RANGE(0, 1, 0, 1, 0, 1)},

    [KEY_ENSEMBLE_COUNT] = {"ensemble.count", "Copies", "", "how many copies run side by side, without touching",
        EVERY, OF(INTEGER), RANGE(START | LOG, 1, 1, MAX_COPIES, 1, 10000)},
    [KEY_ENSEMBLE_SPREAD] = {"ensemble.spread", "Spread", "", "the copies' first angles (rad) or ball.x (m) lie evenly across this width",
        EVERY, NUMBER(SPREAD), RANGE(START | LOG, 1e-6, 0, BIG, 1e-12, 1)},

    [KEY_SOLVER_METHOD] = {"solver.method", "Method", "", "taylor is adaptive and exact to the tolerance; the others take fixed steps",
        LINKED, OF(CHOICE), ONE_OF("taylor", "rk4", "semi-euler", "euler")},
    [KEY_SOLVER_STEP] = {"solver.step", "Step", "s", "the step of rk4, semi-euler and euler",
        LINKED, NUMBER(TIME), RANGE(LOG, 0.002, 1e-7, 1e6, 1e-4, 0.1)},
    [KEY_SOLVER_TOLERANCE] = {"solver.tolerance", "Tolerance", "", "the error that taylor allows in a step",
        LINKED, NUMBER(PLAIN), RANGE(LOG, 2.2e-16, 1e-20, 0.1, 2.2e-16, 1e-2)},

    [KEY_VIEW_THEME] = {"view.theme", "Theme", "", "the look of the lab and of pictures",
        EVERY, OF(CHOICE), ONE_OF("dark", "light")},
    [KEY_VIEW_COLOURS] = {"view.colours", "Colours", "", "the colour scale of trails, ensembles and maps",
        EVERY, OF(CHOICE), ONE_OF("fire", "ocean", "rainbow", "ink")},
    [KEY_VIEW_TRAIL] = {"view.trail", "Trail", "", "what becomes of the path of the last bob or the ball",
        EVERY, OF(CHOICE), ONE_OF("fade", "stay", "none")},
    [KEY_VIEW_FADE] = {"view.fade", "Fade time", "s", "how long a fading trail lasts",
        EVERY, NUMBER(TIME), RANGE(POSITIVE | LOG, 4, 0, 1e6, 0.2, 60)},
    [KEY_VIEW_SPEED] = {"view.speed", "Speed", "", "simulated seconds a second, in the lab and in films",
        EVERY, NUMBER(PLAIN), RANGE(LOG, 1, 1e-6, 1e6, 1.0 / 16, 16)},
    [KEY_VIEW_PLOTS] = {"view.plots", "Plots", "", "an energy bar and plots beside the scene",
        EVERY, OF(CHOICE), ONE_OF("off", "on")},
    [KEY_VIEW_PLOT_Y] = {"view.plot_y", "Plotted column", "", "the column that is plotted against time, and against view.plot_x",
        EVERY, OF(TEXT), NO_RANGE},
    [KEY_VIEW_PLOT_X] = {"view.plot_x", "Against", "", "the column along the second plot; t leaves that plot out",
        EVERY, OF(TEXT), NO_RANGE},
    [KEY_VIEW_SECTION] = {"view.section", "Section", "", "a Poincaré section that builds up beside the scene",
        EVERY, OF(CHOICE), ONE_OF("off", "on")},
    [KEY_VIEW_EXPLORER] = {"view.explorer", "Explorer", "", "the flip-time fractal beside the scene; a click on it chooses the start",
        LINKED, OF(CHOICE), ONE_OF("off", "on")},
    [KEY_VIEW_COMPARE] = {"view.compare", "Compare with", "", "the method of a ghost that runs from the same start",
        LINKED, OF(CHOICE), ONE_OF("none", "taylor", "rk4", "semi-euler", "euler")},
    [KEY_VIEW_COMPARE_STEP] = {"view.compare_step", "Ghost's step", "s", "the step of the ghost's method; auto is solver.step",
        LINKED, NUMBER(TIME), RANGE(LOG | AUTO, NAN, 1e-7, 1e6, 1e-4, 0.1)},
};
/* clang-format on */

const key_info *key_about(key_id id) {
    return &KEYS[id];
}

const char *key_name(key_ref key, char out[KEY_NAME_SIZE]) {
    if (key.item == KEY_ALL)
        snprintf(out, KEY_NAME_SIZE, "%s", KEYS[key.id].name);
    else
        snprintf(out, KEY_NAME_SIZE, "%s.%d", KEYS[key.id].name, key.item + 1);
    return out;
}

/* Near is a slip or two in the word or in the whole name, or the word's start. A right word under a wrong section, or
 * under none, counts too. Gives NULL if no key is near. */
static const char *nearest_key(const char *name) {
    const char *dot = strchr(name, '.'), *word = dot ? dot + 1 : name, *nearest = NULL;
    int best = 1 << 20;
    for (key_id id = 0; id < KEY_COUNT; id++) {
        const char *known = KEYS[id].name, *known_word = strchr(known, '.') + 1;
        int whole = text_distance(name, known), part = text_distance(word, known_word);
        int distance = dot ? whole + 3 * part : part < whole ? part : whole;
        bool near = text_nearer(word, NULL, known_word) || whole <= 1 ||
                    (strlen(word) >= 3 && text_starts_fold(known_word, word));
        if (near && distance < best) {
            best = distance;
            nearest = known;
        }
    }
    return nearest;
}

static pnd_status choose_item(key_ref *key, const char *digits, pnd_error *error) {
    const key_info *info = &KEYS[key->id];
    if (info->form != FORM_PER_LINK && info->form != FORM_PER_STATE)
        return FAIL(error, PND_UNKNOWN_KEY, "%s has only one value, so leave out the .%s", info->name, digits);
    long number = strtol(digits, NULL, 10), most = info->form == FORM_PER_LINK ? MAX_LINKS : 2 * MAX_LINKS + 2;
    if (number < 1 || number > most)
        return FAIL(error, PND_UNKNOWN_KEY, "there is no %s.%s; its items count from 1 to at most %ld", info->name,
                    digits, most);
    key->item = (int)number - 1;
    return PND_OK;
}

pnd_status key_find(const char *name, key_ref *key, pnd_error *error) {
    char buffer[2 * KEY_NAME_SIZE];
    snprintf(buffer, sizeof buffer, "%s", name);
    text_plain_signs(buffer);
    char *plain = text_trim(buffer), *dot = strrchr(plain, '.');
    bool numbered = dot && dot[1] && strspn(dot + 1, "0123456789") == strlen(dot + 1);
    if (numbered)
        *dot = '\0';
    *key = (key_ref){0, KEY_ALL};
    for (; key->id < KEY_COUNT; key->id++)
        if (text_equal_fold(plain, KEYS[key->id].name))
            return numbered ? choose_item(key, dot + 1, error) : PND_OK;
    key->id = 0;
    const char *nearest = nearest_key(plain);
    if (!nearest)
        return FAIL(error, PND_UNKNOWN_KEY, "unknown key '%s'; 'pendula keys' lists them all", plain);
    return FAIL(error, PND_UNKNOWN_KEY, "unknown key '%s'; the nearest is %s ('pendula keys' lists them all)", plain,
                nearest);
}
