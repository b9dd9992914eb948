#include "systems/mechanism/keys.h"

#include "numeric/elementary.h"
#include "scene/key_rows.h"
#include "systems/mechanism/mechanism.h"
#include "systems/mechanism/tokens.h"

#include <string.h>

static bool is_listed(const pnd_scene *scene, key_id list, const char *name) {
    size_t length = strlen(name);
    token at = list_item(scene_text(scene, list));
    while (at.kind && !((size_t)(at.end - at.start) == length && memcmp(at.start, name, length) == 0))
        at = list_item(at.end);
    return at.kind;
}

static bool is_angle(const pnd_scene *scene, const char *name) {
    return is_listed(scene, KEY_MECHANISM_ANGLES, name);
}

static int state_size(const pnd_scene *scene) {
    int count = 0;
    token at = list_item(scene_text(scene, KEY_MECHANISM_COORDINATES));
    for (; at.kind && count < MAX_COORDINATES; at = list_item(at.end))
        count++;
    return 2 * (count ? count : 1);
}

static bool implies(const pnd_scene *scene, key_id id) {
    return (id->pattern == KEY_START || id->pattern == KEY_RATE || id->pattern == KEY_GOAL) &&
           is_listed(scene, KEY_MECHANISM_COORDINATES, id->given_name);
}

static pnd_status check(const pnd_scene *scene, pnd_error *error) {
    compiled_mechanism *compiled;
    TRY(mechanism_compile(scene, (mechanism_variant){0}, &compiled, error));
    pnd_status status = parts_check_keys(scene, &compiled->parts, error);
    if (status == PND_OK && compiled->input_at < 0 && scene_int(scene, KEY_CONTROL_LAW) != LAW_NONE)
        status =
            refuse_key(scene, KEY_CONTROL_LAW, NULL, error, "has nothing to push; put u in a force, as in force.%s = u",
                       compiled->parts.coordinates[0].name);
    mechanism_release(compiled);
    return status;
}

static const key_group GROUP_PARAMETERS = {"Parameters", 10};

/* Numbers in a mechanism may be in any units, such as an orbit's. */
#define HUGE_VALUE 1e100

/* clang-format off */
const key_info KEY_MECHANISM_COORDINATES[] = {{"mechanism.coordinates", "Coordinates", "", "their names, in the state's order; at most 64",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_MECHANISM_ANGLES[] = {{"mechanism.angles", "Angles", "", "the coordinates that are angles",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_MECHANISM_KINETIC[] = {{"mechanism.kinetic", "Kinetic energy", "J", "a formula, beyond the bodies' own",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_MECHANISM_POTENTIAL[] = {{"mechanism.potential", "Potential energy", "J", "a formula, beyond the bodies' weight",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_MECHANISM_DISSIPATION[] = {{"mechanism.dissipation", "Dissipation", "W", "Rayleigh's function, such as c/2 * a'^2",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_PARAM[] = {{"param.NAME", "NAME", "", "a number that formulas use by name, with any unit",
    &GROUP_PARAMETERS, ROLE_PLANT, NUMBER(ANY), RANGE(KEY_DECLARED, 0, -HUGE_VALUE, HUGE_VALUE, 0, 0)}};
const key_info KEY_LET[] = {{"let.NAME", "NAME", "", "a formula that others use by name",
    NULL, ROLE_PLANT, OF(TEXT)}};

static const key_info ANGLE_START[] = {{"start.NAME", "Start NAME", "rad", "the angle at t = 0; needs a unit, as in 40deg or 0.7rad",
    &GROUP_START, ROLE_START, NUMBER(ANGLE), RANGE(0, 0, -BIG, BIG, -PI, PI)}};
const key_info KEY_START[] = {{"start.NAME", "Start NAME", "m", "a coordinate at t = 0; an angle needs a unit, as in 40deg",
    &GROUP_START, ROLE_START, NUMBER(ANY), RANGE(0, 0, -HUGE_VALUE, HUGE_VALUE, -2, 2), .as_angle = ANGLE_START}};
static const key_info ANGLE_RATE[] = {{"rate.NAME", "Rate of NAME", "rad/s", "the angular velocity at t = 0",
    &GROUP_START, ROLE_START, NUMBER(RATE), RANGE(0, 0, -BIG, BIG, -10, 10)}};
const key_info KEY_RATE[] = {{"rate.NAME", "Rate of NAME", "m/s", "a coordinate's rate at t = 0",
    &GROUP_START, ROLE_START, NUMBER(ANY), RANGE(0, 0, -BIG, BIG, -5, 5), .as_angle = ANGLE_RATE}};
static const key_info ANGLE_GOAL[] = {{"goal.NAME", "Goal of NAME", "rad", "the angle in the pose that laws hold",
    &GROUP_CONTROL, ROLE_PLANT, NUMBER(ANGLE), RANGE(0, 0, -BIG, BIG, -PI, PI)}};
const key_info KEY_GOAL[] = {{"goal.NAME", "Goal of NAME", "m", "a coordinate in the pose that laws hold",
    &GROUP_CONTROL, ROLE_PLANT, NUMBER(ANY), RANGE(0, 0, -HUGE_VALUE, HUGE_VALUE, -2, 2), .as_angle = ANGLE_GOAL}};

const key_info KEY_BODY_MASS[] = {{"body.NAME.mass", "Mass of NAME", "kg", "a formula of parameters; a body without mass is a point to draw from",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_BODY_X[] = {{"body.NAME.x", "x of NAME", "m", "to the right: a formula of coordinates and t",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_BODY_Y[] = {{"body.NAME.y", "y of NAME", "m", "upward: a formula of coordinates and t",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_BODY_Z[] = {{"body.NAME.z", "z of NAME", "m", "toward the viewer: a formula of coordinates and t",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_FORCE[] = {{"force.NAME", "Force on NAME", "", "the generalised force on a coordinate: a formula, which may use u",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_FRICTION[] = {{"friction.NAME", "Dry friction on NAME", "", "a formula: a force of this size against the coordinate's rate; at rest it sticks until it needs more",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_DRAW_RODS[] = {{"draw.rods", "Rods", "", "pairs of bodies to join in the picture, as in origin elbow, elbow tip",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_DRAW_SPRINGS[] = {{"draw.springs", "Springs", "", "pairs of bodies to draw a spring between",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_DRAW_WHEELS[] = {{"draw.wheels", "Wheels", "", "pairs of a hub and a body on its rim; the axle is a rod at the hub, or else z",
    NULL, ROLE_PLANT, OF(TEXT)}};
const key_info KEY_DRAW_TRAILS[] = {{"draw.trails", "Trails", "", "the bodies that leave a trail, if not the usual ones",
    NULL, ROLE_PLANT, OF(TEXT)}};

static const key_id mechanism_keys[] = {KEY_MECHANISM_COORDINATES, KEY_MECHANISM_ANGLES, KEY_MECHANISM_KINETIC,
    KEY_MECHANISM_POTENTIAL, KEY_MECHANISM_DISSIPATION, KEY_PARAM, KEY_LET, KEY_START, KEY_RATE, KEY_GOAL, KEY_BODY_MASS,
    KEY_BODY_X, KEY_BODY_Y, KEY_BODY_Z, KEY_FORCE, KEY_FRICTION, KEY_DRAW_RODS, KEY_DRAW_SPRINGS, KEY_DRAW_WHEELS,
    KEY_DRAW_TRAILS, NULL};
/* clang-format on */

const scene_schema mechanism_schema = {
    .name = "mechanism",
    .tables = {world_keys, mechanism_keys, control_keys, ensemble_keys, solver_keys, view_keys, camera_keys,
               smooth_view_keys},
    .size_key = KEY_MECHANISM_COORDINATES,
    .state_size = state_size,
    .implies = implies,
    .is_angle = is_angle,
    .check = check,
};
