#include "systems/chain/keys.h"

#include "numeric/elementary.h"
#include "scene/key_rows.h"

static bool has_cart(const pnd_scene *scene) {
    return scene_schema_of(scene) == &cart_schema;
}

static int link_count(const pnd_scene *scene) {
    return scene_int(scene, KEY_CHAIN_LINKS);
}

static int state_size(const pnd_scene *scene) {
    return 2 * (link_count(scene) + has_cart(scene));
}

static double resolve_com(const pnd_scene *scene, int link, double given) {
    return isnan(given) ? scene_item(scene, KEY_CHAIN_LENGTH, link) : given;
}

/* The nearest joint that there is. The cart is joint 0. */
static double resolve_joint(const pnd_scene *scene, int item, double given) {
    (void)item;
    double first = !has_cart(scene);
    return given > first ? fmin(given, link_count(scene)) : first;
}

static pnd_status check_joint(const pnd_scene *scene, pnd_error *error) {
    double given = scene_given_number(scene, KEY_CONTROL_JOINT);
    if (isnan(given) || given == resolve_joint(scene, 0, given) || scene_gives_way(scene, KEY_CONTROL_JOINT))
        return PND_OK;
    error_set(error, PND_BAD_SCENE, "control.joint is %d; this scene has joints 1 to %d, and %s", (int)given,
              link_count(scene), has_cart(scene) ? "0 for the cart" : "no cart to push");
    scene_locate(scene, KEY_CONTROL_JOINT, error);
    return PND_BAD_SCENE;
}

static void tell_controller(const pnd_scene *scene, controller_facts *facts) {
    facts->length = scene_item(scene, KEY_CHAIN_LENGTH, 0);
    facts->mass = scene_item(scene, KEY_CHAIN_MASS, 0);
    facts->cart_mass = facts->has_cart ? scene_number(scene, KEY_CART_MASS) : 0;
    facts->cart_damping = facts->has_cart ? scene_number(scene, KEY_CART_DAMPING) : 0;
    facts->joint = scene_int(scene, KEY_CONTROL_JOINT);
}

static const key_group GROUP_LINKS = {"Links", 10}, GROUP_CART = {"Cart", 40}, GROUP_DRIVE = {"Drive", 45},
                       GROUP_SHAPE = {"Shape of the links", 100};

/* clang-format off */
const key_info KEY_CHAIN_LINKS[] = {{"chain.links", "Links", "", "how many rigid links, from 1 to 1,000",
    &GROUP_LINKS, ROLE_PLANT, OF(INTEGER), RANGE(LOG, 2, 1, MAX_LINKS, 1, 100)}};
const key_info KEY_CHAIN_LENGTH[] = {{"chain.length", "Length", "m", "the distance from a link's joint to the next",
    &GROUP_LINKS, ROLE_PLANT, PER_PART(LENGTH), RANGE(POSITIVE | LOG, 1, 0, BIG, 0.05, 5)}};
const key_info KEY_CHAIN_MASS[] = {{"chain.mass", "Mass", "kg", "the mass of a link",
    &GROUP_LINKS, ROLE_PLANT, PER_PART(MASS), RANGE(POSITIVE | LOG, 1, 0, BIG, 0.05, 20)}};
const key_info KEY_CHAIN_COM[] = {{"chain.com", "Centre of mass", "m", "distance from the link's joint; auto is the link's length",
    &GROUP_SHAPE, ROLE_PLANT, PER_PART(LENGTH), RANGE(AUTO, NAN, -BIG, BIG, 0.01, 2), .resolve = resolve_com}};
const key_info KEY_CHAIN_INERTIA[] = {{"chain.inertia", "Inertia", "kg m²", "the moment of inertia about the centre of mass; a uniform rod has mass·length²/12",
    &GROUP_SHAPE, ROLE_PLANT, PER_PART(PLAIN), RANGE(0, 0, 0, BIG, 0, 1)}};
const key_info KEY_CHAIN_DAMPING[] = {{"chain.damping", "Damping", "N m s/rad", "viscous friction in the link's joint, on its rate relative to the link before",
    &GROUP_LINKS, ROLE_PLANT, PER_PART(PLAIN), RANGE(0, 0, 0, BIG, 0, 2)}};
const key_info KEY_CHAIN_DRAG[] = {{"chain.drag", "Air drag", "N s/m", "a force against the velocity of the centre of mass",
    &GROUP_LINKS, ROLE_PLANT, PER_PART(PLAIN), RANGE(0, 0, 0, BIG, 0, 2)}};
const key_info KEY_CHAIN_FRICTION[] = {{"chain.friction", "Dry friction", "N m", "a torque of this size against the joint's turning; a joint at rest sticks until it needs more",
    &GROUP_LINKS, ROLE_PLANT, PER_PART(PLAIN), RANGE(0, 0, 0, BIG, 0, 2)}};
const key_info KEY_CHAIN_QUADRATIC_DRAG[] = {{"chain.quadratic_drag", "Quadratic drag", "kg/m", "a force of this times the speed squared, against the velocity of the centre of mass",
    &GROUP_LINKS, ROLE_PLANT, PER_PART(PLAIN), RANGE(0, 0, 0, BIG, 0, 1)}};
const key_info KEY_CHAIN_ANGLE[] = {{"chain.angle", "Start angle", "rad", "0 hangs and positive is toward +x; needs a unit, as in 120deg, 2.1rad or pi/2",
    &GROUP_START, ROLE_START, PER_PART(ANGLE), RANGE(0, 0, -BIG, BIG, -PI, PI)}};
const key_info KEY_CHAIN_RATE[] = {{"chain.rate", "Start rate", "rad/s", "angular velocity at t = 0",
    &GROUP_START, ROLE_START, PER_PART(RATE), RANGE(0, 0, -BIG, BIG, -10, 10)}};
static const key_id link_keys[] = {KEY_CHAIN_LINKS, KEY_CHAIN_LENGTH, KEY_CHAIN_MASS, KEY_CHAIN_COM, KEY_CHAIN_INERTIA,
    KEY_CHAIN_DAMPING, KEY_CHAIN_DRAG, KEY_CHAIN_FRICTION, KEY_CHAIN_QUADRATIC_DRAG, KEY_CHAIN_ANGLE, KEY_CHAIN_RATE, NULL};

const key_info KEY_DRIVE_OMEGA[] = {{"drive.omega", "Drive frequency", "rad/s", "the frequency of the torque and of the shaking",
    &GROUP_DRIVE, ROLE_DRIVE, NUMBER(RATE), RANGE(0, 0, -BIG, BIG, 0, 100)}};
const key_info KEY_DRIVE_TORQUE[] = {{"drive.torque", "Drive torque", "N m", "joint 1 feels torque·cos(omega t)",
    &GROUP_DRIVE, ROLE_DRIVE, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, 0, 150)}};
const key_info KEY_DRIVE_X[] = {{"drive.x", "Shake sideways", "m", "the pivot's x is x·cos(omega t)",
    &GROUP_DRIVE, ROLE_DRIVE, NUMBER(LENGTH), RANGE(0, 0, -BIG, BIG, 0, 0.5)}};
const key_info KEY_DRIVE_Y[] = {{"drive.y", "Shake upward", "m", "the pivot's y is y·cos(omega t)",
    &GROUP_DRIVE, ROLE_DRIVE, NUMBER(LENGTH), RANGE(0, 0, -BIG, BIG, 0, 0.5)}};
static const key_id drive_keys[] = {KEY_DRIVE_OMEGA, KEY_DRIVE_TORQUE, KEY_DRIVE_X, KEY_DRIVE_Y, NULL};

const key_info KEY_CART_MASS[] = {{"cart.mass", "Cart mass", "kg", "the cart's mass, without the links",
    &GROUP_CART, ROLE_PLANT, NUMBER(MASS), RANGE(POSITIVE | LOG, 1, 0, BIG, 0.1, 50)}};
const key_info KEY_CART_DAMPING[] = {{"cart.damping", "Cart damping", "N s/m", "viscous friction on the cart's velocity",
    &GROUP_CART, ROLE_PLANT, NUMBER(PLAIN), RANGE(0, 0, 0, BIG, 0, 10)}};
const key_info KEY_CART_FRICTION[] = {{"cart.friction", "Cart friction", "N", "a force of this size against the cart's sliding; at rest it sticks until it needs more",
    &GROUP_CART, ROLE_PLANT, NUMBER(PLAIN), RANGE(0, 0, 0, BIG, 0, 10)}};
const key_info KEY_CART_X[] = {{"cart.x", "Start position", "m", "where the cart starts",
    &GROUP_CART, ROLE_START, NUMBER(LENGTH), RANGE(0, 0, -BIG, BIG, -5, 5)}};
const key_info KEY_CART_V[] = {{"cart.v", "Start velocity", "m/s", "the cart's velocity at t = 0",
    &GROUP_CART, ROLE_START, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, -5, 5)}};
const key_info KEY_CART_TRACK[] = {{"cart.track", "Track", "m", "room on each side of 0; there is no wall, but leaving it is reported",
    &GROUP_CART, ROLE_LOOP | ROLE_DESIGN, NUMBER(LENGTH), RANGE(POSITIVE | INF | LOG, INFINITY, 0, BIG, 0.5, 20)}};
static const key_id cart_keys[] = {KEY_CART_MASS, KEY_CART_DAMPING, KEY_CART_FRICTION, KEY_CART_X, KEY_CART_V, KEY_CART_TRACK, NULL};

const key_info KEY_CONTROL_JOINT[] = {{"control.joint", "Driven joint", "", "0 pushes the cart and k turns joint k; auto is 0 for a cart, else 1",
    &GROUP_CONTROL, ROLE_PLANT, OF(INTEGER), RANGE(AUTO, NAN, 0, MAX_LINKS, 0, 3), .after = KEY_CONTROL_LAW, .resolve = resolve_joint}};
static const key_id joint_keys[] = {KEY_CONTROL_JOINT, NULL};
/* clang-format on */

const scene_schema chain_schema = {
    .name = "chain",
    .tables = {world_keys, link_keys, drive_keys, control_keys, joint_keys, ensemble_keys, solver_keys, view_keys,
               smooth_view_keys},
    .size_key = KEY_CHAIN_LINKS,
    .part_name = "link",
    .part_count = link_count,
    .state_size = state_size,
    .tell_controller = tell_controller,
    .check = check_joint,
};

const scene_schema cart_schema = {
    .name = "cart",
    .tables = {world_keys, link_keys, cart_keys, control_keys, joint_keys, position_control_keys, ensemble_keys,
               solver_keys, view_keys, smooth_view_keys},
    .size_key = KEY_CHAIN_LINKS,
    .part_name = "link",
    .part_count = link_count,
    .state_size = state_size,
    .tell_controller = tell_controller,
    .check = check_joint,
};
