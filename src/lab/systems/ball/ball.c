/* A ball in a room, as a system of the lab. */
#include "lab/core/readouts.h"
#include "lab/systems/ball/editor.h"
#include "lab/systems/ball/walls.h"
#include "lab/systems/list.h"
#include "systems/ball/system.h"

#include <float.h>

#define MOST_HANDLES 100 /* vertices; more than these are not marked */
#define BLUR 0.02        /* s: a ball that crosses the room in less is a blur */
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

/* Leaves out vertices that fall within a pixel of the one before. */
static void draw_walls(const stage *on, const double *xy, int count, bool closed, colour ink) {
    shapes_path(on->list, wall_thickness(on), ink, 0);
    point last = {0, 0};
    for (int i = 0; i < count + closed; i++) {
        point at = stage_point(on, planar_at(xy, i % count));
        if (i > 0 && i < count - 1 && (fabsf(at.x - last.x) + fabsf(at.y - last.y)) * on->density < 1)
            continue;
        shapes_point(on->list, at);
        last = at;
    }
    if (on->film || count > MOST_HANDLES)
        return;
    shapes_dots(on->list, on->coarse ? 2 : 7 * on->pen, ink, closed ? SHAPE_DECOR : 0);
    for (int i = 0; i < count; i++)
        shapes_point(on->list, stage_point(on, planar_at(xy, i)));
}

/* The outline so far, a rubber band to the pointer, and the wall that would close it. */
static void draw_outline(const room_editor *editor, const stage *on) {
    if (editor->count == 0) {
        metrics_draw(on->list, on->metrics, stage_point(on, on->centre), on->area.width, on->theme->muted,
                     SHAPE_CENTRED,
                     on->pointer.finger ? "Tap to place the first vertex" : "Click to place the first vertex");
        return;
    }
    draw_walls(on, editor->xy, editor->count, false, on->theme->rod);
    if (!on->pointer.present)
        return;
    bool closes = false;
    int blocking = editor_blocking_wall(editor, on, &closes);
    planar first = planar_at(editor->xy, 0), to = closes ? first : on->pointer.place;
    if (editor->count >= 2)
        stage_line(on, to, first, on->pen, on->theme->border, SHAPE_DECOR);
    stage_line(on, planar_at(editor->xy, editor->count - 1), to, wall_thickness(on),
               blocking >= 0 ? on->theme->error : on->theme->accent, 0);
    if (blocking >= 0)
        stage_line(on, planar_at(editor->xy, blocking), planar_at(editor->xy, blocking + 1), 1.5F * wall_thickness(on),
                   on->theme->error, 0);
    else if (closes)
        stage_handle(on, stage_point(on, first), 3 * on->pen);
}

static void draw_behind(const experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    int count = editor->count, part = on->pointer.part;
    bool dragged = of->held && part >= 0;
    const double *xy = dragged ? editor->xy : scene_vertices(of->scene, &count);
    bool is_polygon = !scene_is_set(of->scene, KEY_ROOM_PATH);
    stage_scale_bar(on);
    if (editor->tool == TOOL_POLYGON)
        draw_outline(editor, on);
    if (editor->no_room)
        return;
    ball_room *room = NULL;
    if (room_of_scene(of->scene, &room, NULL) == PND_OK)
        for (int i = is_polygon; i < room_outlines(room)->count; i++)
            draw_wall_outline(on, &room_outlines(room)->at[i], i > 0, on->theme->rod);
    room_release(room);
    if (is_polygon)
        draw_walls(on, xy, count, true, dragged && editor->crossed ? on->theme->error : on->theme->rod);
    if (part >= 0 && part < count)
        stage_handle(on, stage_point(on, planar_at(xy, part)), 3 * on->pen);
}

static void draw_body(const experiment *of, const stage *on, double presence) {
    const room_editor *editor = of->own;
    ball_start ball;
    bool held = editor_held_ball(of, on, &ball);
    if ((editor->no_ball && !held) || editor->tool == TOOL_POLYGON)
        return;
    point centre = stage_point(on, ball.centre);
    float radius = (float)clamp(ball.radius * on->scale, on->coarse ? 2.2 : 3.5 * on->pen, 1e5);
    colour ink = held || of->trial.main.sim ? stage_colour(on, 0.8) : on->theme->error;
    if (presence > 0)
        stage_bob(on, centre, radius * (float)presence, ink);
    if (on->pointer.part == PART_BALL)
        stage_handle(on, centre, radius);
    double speed = planar_length(ball.velocity);
    if (!held || !on->pointer.moved || on->pointer.part == PART_BALL)
        return;
    point pointer = stage_point(on, on->pointer.place);
    if (speed > 0)
        stage_arrow(on, centre, pointer, on->theme->accent);
    point label = speed > 0 ? pointer : (point){centre.x, centre.y - radius};
    shapes_text(on->list, (point){label.x, fmaxf(label.y - 1.2F * on->metrics.line, on->area.y + on->metrics.line / 2)},
                on->metrics.size, on->theme->text, SHAPE_CENTRED, speed > 0 ? "%.3g m/s" : "r = %.3g m",
                speed > 0 ? speed : ball.radius);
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
    .gestures = (const lab_pair[]){{"Click", "While it runs, drop the ball there; while drawing, add a vertex"},
                                   {"Right click", "Add the last vertex"},
                                   {"Middle click", "Delete the latest vertex"},
                                   {"Drag", "Move a vertex; throw the ball, or move it while stopped"},
                                   {0}},
    .touches = (const lab_pair[]){{"Tap", "While it runs, drop the ball there; while drawing, add a vertex"},
                                  {"Drag", "Move a vertex; throw the ball, or move it while stopped"},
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
    .draw_behind = draw_behind,
    .draw_body = draw_body,
    .mode = editor_mode,
    .end_edit = editor_put_down,
    .write_draft = editor_write_draft,
    .read_draft = editor_read_draft,
    .pick = editor_pick,
    .press = editor_press,
    .drag = editor_drag,
    .drop = editor_drop,
};
