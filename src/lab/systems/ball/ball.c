/* A ball in a room, as a system of the lab. */
#include "lab/core/readouts.h"
#include "lab/systems/ball/editor.h"
#include "lab/systems/list.h"
#include "systems/ball/system.h"

#include <float.h>

#define BLUR 0.02 /* s: a ball that crosses the room in less is a blur */
#define BLURRED_CROSSINGS 100

static double size_of(const pnd_scene *scene) {
    framing bounds = editor_bounds(scene);
    return 2 * fmax(bounds.half.x, bounds.half.y);
}

static double least_energy(const trajectory *of) {
    planar low, high;
    const ball_motion *motion = ball_of_motion(sim_motion(of->sim));
    room_bounds(motion->room, &low, &high);
    return motion->gravity * (low.y + motion->radius);
}

/* If the room is sound, it is the ball that is out of place. */
static bool may_wait(const pnd_scene *scene, pnd_error *reason) {
    ball_room *room = NULL;
    pnd_status status = room_of_scene(scene, &room, NULL);
    planar start = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y)};
    if (status == PND_OK)
        room_check_disc(room, start, scene_number(scene, KEY_BALL_RADIUS), reason);
    room_release(room);
    return status == PND_OK;
}

/* A ball that does not fit the new room is moved to a place high in it, and made smaller if need be. */
static pnd_status take_outline(pnd_scene *scene, const outline_list *outlines, pnd_error *error) {
    enum { ACROSS = 31, TRIES = 4 * ACROSS * ACROSS };
    ball_room *room = NULL;
    scene_unset(scene, KEY_ROOM_DISCS);
    TRY(scene_set_room(scene, outlines, error));
    TRY(room_of_scene(scene, &room, error));
    framing bounds = editor_bounds(scene);
    planar at = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y)};
    double radius = scene_number(scene, KEY_BALL_RADIUS), grain = power_of_ten_below(size_of(scene) / 1000);
    for (int i = 0; i < TRIES && room_check_disc(room, at, radius, NULL) != PND_OK; i++) {
        int column = (i + ACROSS / 2) % ACROSS, row = i / ACROSS % ACROSS, shrunk = i / (ACROSS * ACROSS);
        at = (planar){round_to_power(bounds.centre.x + bounds.half.x * ((2.0 * column + 1) / ACROSS - 1), grain),
                      round_to_power(bounds.centre.y - bounds.half.y * ((2.0 * row + 1) / ACROSS - 1), grain)};
        radius = round_to_power(ldexp(size_of(scene) / 40, -2 * shrunk), grain);
    }
    room_release(room);
    TRY(scene_set_number(scene, (key_ref){KEY_BALL_X, KEY_ALL}, at.x, error));
    TRY(scene_set_number(scene, (key_ref){KEY_BALL_Y, KEY_ALL}, at.y, error));
    return scene_set_number(scene, (key_ref){KEY_BALL_RADIUS, KEY_ALL}, radius, error);
}

static double radius_of(const pnd_scene *scene) {
    return scene_number(scene, KEY_BALL_RADIUS);
}

static void fit_slider(const pnd_scene *scene, key_id id, slider *range) {
    if (id != KEY_BALL_X && id != KEY_BALL_Y && id != KEY_BALL_RADIUS)
        return;
    framing room = editor_bounds(scene);
    double middle = id == KEY_BALL_X ? room.centre.x : room.centre.y;
    double half = id == KEY_BALL_X ? room.half.x : room.half.y;
    range->low = id == KEY_BALL_RADIUS ? 0 : middle - half;
    range->high = id == KEY_BALL_RADIUS ? fmin(room.half.x, room.half.y) / 2 : middle + half;
}

/* Flight is smooth between impacts: a sample whenever gravity has bent it by about a ten-thousandth of the room. */
static double sample_interval(const trajectory *of) {
    return clamp(sqrt(8e-4 * of->size / (fabs(ball_of_motion(sim_motion(of->sim))->gravity) + 1e-9)), 1e-3, 0.01);
}

/* The trail gets a corner at the very point of each impact, and the wall a mark. */
static void after_step(trajectory *of) {
    const ball_motion *motion = ball_of_motion(sim_motion(of->sim));
    if (!motion->hit || motion->begin < of->sampled)
        return;
    if (of->marks.count > 0) {
        trail_sample last = of->marks.points[of->marks.count - 1];
        if (last.t == motion->begin && last.x == (float)motion->impact.point.x &&
            last.y == (float)motion->impact.point.y)
            return;
    }
    double state[BALL_STATE_SIZE];
    ball_motion_state(motion, motion->begin, state);
    trail_add(&of->path, motion->begin, planar_at(state, 0), of->size);
    trail_add(&of->marks, motion->begin, motion->impact.point, 0);
    /* Each point of a very fast ball's trail is a stroke across the room, and a live frame cannot draw them all. */
    double transit = of->size / (planar_length(planar_at(state, 1)) + DBL_MIN); /* s */
    if (!of->path.whole && transit < BLUR)
        trail_forget(&of->path, motion->begin - BLURRED_CROSSINGS * transit);
}

static framing frame(const experiment *of, const stage *on) {
    (void)on;
    return ((const room_editor *)of->own)->frame;
}

static void add_readouts(const trajectory *of, readouts *list) {
    const double *state = sim_state(of->sim);
    readouts_add(list, 0, "x", 0, state[0], 3, " m");
    readouts_add(list, LAB_READOUT_BESIDE, "y", 0, state[1], 3, " m");
    readouts_add(list, 0, "Speed", 0, planar_length(planar_at(state, 1)), 2, " m/s");
}

const lab_system ball_in_lab = {
    .schema = &ball_schema,
    .plot_x = "vy",
    .plot_y = "y",
    .gestures = (const lab_pair[]){{"Click", "Drop the ball while it runs; select an obstacle; add a vertex"},
                                   {"Right click", "Add the last vertex"},
                                   {"Middle click", "Delete an obstacle, or the latest vertex"},
                                   {"Drag", "Move a vertex or an obstacle; throw the ball, or move it while stopped"},
                                   {"Drag a ring", "Bend that wall"},
                                   {0}},
    .touches = (const lab_pair[]){{"Tap", "Drop the ball while it runs; select an obstacle; add a vertex"},
                                  {"Drag", "Move a vertex or an obstacle; throw the ball, or move it while stopped"},
                                  {"Drag a ring", "Bend that wall"},
                                  {0}},
    .actions = EDITOR_ACTIONS,
    .own_size = sizeof(room_editor),
    .adopt = editor_adopt,
    .release = editor_release,
    .size = size_of,
    .radius = radius_of,
    .may_wait = may_wait,
    .fit_slider = fit_slider,
    .take_outline = take_outline,
    .sample_interval = sample_interval,
    .after_step = after_step,
    .least_energy = least_energy,
    .add_readouts = add_readouts,
    .frame = frame,
    .draw_behind = editor_draw_room,
    .draw_body = editor_draw_ball,
    .mode = editor_mode,
    .end_edit = editor_put_down,
    .write_draft = editor_write_draft,
    .read_draft = editor_read_draft,
    .pick = editor_pick,
    .press = editor_press,
    .drag = editor_drag,
    .drop = editor_drop,
};
