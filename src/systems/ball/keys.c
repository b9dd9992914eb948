#include "systems/ball/keys.h"

#include "scene/key_rows.h"
#include "systems/ball/room.h"

static const double DEFAULT_ROOM[] = {0, 0, 4, 0, 4, 3, 0, 3};
static const key_group GROUP_BALL = {"Ball", 10};

#define DEFAULT_START 2 /* m, in x and in y */

void scene_room(const pnd_scene *scene, outline_list *outlines) {
    int count;
    const double *xy = scene_vertices(scene, &count);
    if (scene_is_set(scene, KEY_ROOM_PATH))
        outlines_add_all(outlines, scene_outlines(scene, KEY_ROOM_PATH));
    else
        outlines_add_polygon(outlines, xy, count);
}

void scene_room_bounds(const pnd_scene *scene, planar *low, planar *high) {
    if (scene_is_set(scene, KEY_ROOM_PATH)) {
        outline_bounds(scene_outlines(scene, KEY_ROOM_PATH)->at, low, high);
        return;
    }
    int count;
    const double *xy = scene_vertices(scene, &count);
    *low = *high = (planar){xy[0], xy[1]};
    for (int i = 1; i < count; i++) {
        *low = (planar){fmin(low->x, xy[2 * i]), fmin(low->y, xy[2 * i + 1])};
        *high = (planar){fmax(high->x, xy[2 * i]), fmax(high->y, xy[2 * i + 1])};
    }
}

/* A scene that gives a room but no start begins well inside it, if the ball does not fit at the default. */
static planar unset_start(const pnd_scene *scene) {
    planar start = {DEFAULT_START, DEFAULT_START};
    ball_room *room;
    bool gives_room = scene_is_set(scene, KEY_ROOM_VERTICES) || scene_is_set(scene, KEY_ROOM_PATH) ||
                      scene_is_set(scene, KEY_ROOM_DISCS);
    if (!gives_room || room_of_scene(scene, &room, NULL) != PND_OK)
        return start;
    if (room_check_disc(room, start, scene_number(scene, KEY_BALL_RADIUS), NULL) != PND_OK)
        start = room_inner_point(room);
    room_release(room);
    return start;
}

static bool gives_start(const pnd_scene *scene) {
    return scene_is_set(scene, KEY_BALL_X) || scene_is_set(scene, KEY_BALL_Y);
}

static double resolve_x(const pnd_scene *scene, int item, double given) {
    (void)item;
    return gives_start(scene) ? given : unset_start(scene).x;
}

static double resolve_y(const pnd_scene *scene, int item, double given) {
    (void)item;
    return gives_start(scene) ? given : unset_start(scene).y;
}

/* clang-format off */
const key_info KEY_ROOM_VERTICES[] = {{"room.vertices", "Vertices", "m", "a simple polygon of up to 100,000 points",
    NULL, ROLE_PLANT, .form = FORM_POINTS, .quantity = QUANTITY_LENGTH, .preset_points = DEFAULT_ROOM, .preset_count = COUNT_OF(DEFAULT_ROOM) / 2,
    .rival = KEY_ROOM_PATH}};
const key_info KEY_ROOM_PATH[] = {{"room.path", "Path", "m", "in place of vertices: an SVG path with y up, whose further outlines are obstacles",
    NULL, ROLE_PLANT, OF(OUTLINES), .quantity = QUANTITY_LENGTH, .rival = KEY_ROOM_VERTICES}};
const key_info KEY_ROOM_DISCS[] = {{"room.discs", "Discs", "m", "round obstacles, each as x y radius, with commas between",
    NULL, ROLE_PLANT, OF(DISCS), .quantity = QUANTITY_LENGTH}};
const key_info KEY_ROOM_FILE[] = {{"room.file", "Room file", "", "the room and its obstacles from a CSV, JSON or SVG file",
    NULL, ROLE_PLANT, OF(PATH), .fills = KEY_ROOM_PATH}};
const key_info KEY_BALL_RADIUS[] = {{"ball.radius", "Radius", "m", "the ball's radius, which may be zero; its mass is 1 kg",
    &GROUP_BALL, ROLE_PLANT, NUMBER(LENGTH), RANGE(0, 0.1, 0, BIG, 0, 1)}};
const key_info KEY_BALL_X[] = {{"ball.x", "Start x", "m", "where the ball's centre starts",
    &GROUP_BALL, ROLE_START, NUMBER(LENGTH), RANGE(0, DEFAULT_START, -BIG, BIG, -5, 5), .resolve = resolve_x}};
const key_info KEY_BALL_Y[] = {{"ball.y", "Start y", "m", "where the ball's centre starts",
    &GROUP_BALL, ROLE_START, NUMBER(LENGTH), RANGE(0, DEFAULT_START, -BIG, BIG, -5, 5), .resolve = resolve_y}};
const key_info KEY_BALL_VX[] = {{"ball.vx", "Start vx", "m/s", "velocity at t = 0",
    &GROUP_BALL, ROLE_START, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, -10, 10)}};
const key_info KEY_BALL_VY[] = {{"ball.vy", "Start vy", "m/s", "velocity at t = 0",
    &GROUP_BALL, ROLE_START, NUMBER(PLAIN), RANGE(0, 0, -BIG, BIG, -10, 10)}};
const key_info KEY_BALL_RESTITUTION[] = {{"ball.restitution", "Restitution", "", "the share of the normal velocity that an impact gives back",
    &GROUP_BALL, ROLE_PLANT, NUMBER(PLAIN), RANGE(0, 1, 0, 1, 0, 1)}};
static const key_id ball_keys[] = {KEY_ROOM_VERTICES, KEY_ROOM_PATH, KEY_ROOM_DISCS, KEY_ROOM_FILE, KEY_BALL_RADIUS,
    KEY_BALL_X, KEY_BALL_Y, KEY_BALL_VX, KEY_BALL_VY, KEY_BALL_RESTITUTION, NULL};
/* clang-format on */

/* The room's shape is checked when a ball is made. */
const scene_schema ball_schema = {.name = "ball", .tables = {world_keys, ball_keys, ensemble_keys, view_keys}};
