/* A ball in a room, as a system of the lab. */
#include "lab/systems/ball/editor.h"
#include "systems/ball/keys.h"
#include "systems/ball/motion.h"

#define MOST_HANDLES 100 /* vertices; more than these are not marked */

static double size_of(const pnd_scene *scene) {
    framing bounds = editor_bounds(scene);
    return 2 * fmax(bounds.half.x, bounds.half.y);
}

static double least_energy(const lab *self) {
    planar low, high;
    const ball_motion *motion = sim_ball(self->run.main.sim);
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

static planar tip(track *of) {
    return planar_at(sim_state(of->sim), 0);
}

/* Flight is smooth between impacts: a sample whenever gravity has bent it by about a ten-thousandth of the room. */
static double pace(track *of) {
    return clamp(sqrt(8e-4 * of->size / (fabs(sim_ball(of->sim)->gravity) + 1e-9)), 1e-3, 0.01);
}

/* The trail gets a corner at the very point of each impact, and the wall a mark. */
static void after_piece(track *of) {
    const ball_motion *motion = sim_ball(of->sim);
    if (!motion->hit || motion->begin < of->sampled)
        return;
    if (of->impacts.count > 0) {
        trail_point last = of->impacts.points[of->impacts.count - 1];
        if (last.t == motion->begin && last.x == (float)motion->impact.point.x &&
            last.y == (float)motion->impact.point.y)
            return;
    }
    double state[BALL_STATE_SIZE];
    ball_motion_state(motion, motion->begin, state);
    trail_add(&of->path, motion->begin, planar_at(state, 0), of->size);
    trail_add(&of->impacts, motion->begin, motion->impact.point, 0);
}

static framing frame(lab *self) {
    return self->editor.frame;
}

static float wall_thickness(const stage *on) {
    return on->coarse ? 1 : 2.5F * on->pen;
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
static void draw_outline(lab *self, const stage *on) {
    const room_editor *editor = &self->editor;
    if (editor->count == 0) {
        metrics_draw(on->list, on->metrics, stage_point(on, on->centre), on->area.width, on->theme->muted,
                     SHAPE_CENTRED, "Click to place the first vertex");
        return;
    }
    draw_walls(on, editor->xy, editor->count, false, on->theme->rod);
    if (!self->pointer.present)
        return;
    bool closes = false;
    int blocking = editor_blocking_wall(self, &closes);
    planar first = planar_at(editor->xy, 0), to = closes ? first : self->pointer.place;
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

/* A bar at the bottom left whose length is a round number of metres. */
static void draw_ruler(const stage *on) {
    double metres = round_step_above(5 * on->metrics.advance / on->scale);
    point left = {on->area.x + on->metrics.line, on->area.y + on->area.height - 0.7F * on->metrics.line};
    point right = {left.x + (float)(metres * on->scale), left.y};
    shapes_line(on->list, left, right, 2 * on->pen, on->theme->border, SHAPE_FLAT_ENDS);
    shapes_text(on->list, (point){right.x + on->metrics.advance, right.y}, on->metrics.size, on->theme->muted, 0,
                "%g m", metres);
}

static void draw_behind(lab *self, const stage *on) {
    const room_editor *editor = &self->editor;
    int count = editor->count, part = self->pointer.part;
    bool dragged = self->pointer.holding && part >= 0;
    const double *xy = dragged ? editor->xy : scene_vertices(self->scene, &count);
    if (!on->film && !on->coarse)
        draw_ruler(on);
    if (editor->tool == TOOL_POLYGON)
        draw_outline(self, on);
    if (editor->no_room)
        return;
    draw_walls(on, xy, count, true, dragged && editor->crossed ? on->theme->error : on->theme->rod);
    if (part >= 0 && part < count)
        stage_handle(on, stage_point(on, planar_at(xy, part)), 3 * on->pen);
}

static void draw_body(lab *self, const stage *on, double presence) {
    ball_start ball;
    bool held = editor_held_ball(self, &ball);
    if ((self->editor.no_ball && !held) || self->editor.tool == TOOL_POLYGON)
        return;
    point centre = stage_point(on, ball.centre);
    float radius = (float)clamp(ball.radius * on->scale, on->coarse ? 2.2 : 3.5 * on->pen, 1e5);
    colour ink = held || self->run.main.sim ? stage_colour(on, 0.8) : on->theme->error;
    if (presence > 0)
        stage_bob(on, centre, radius * (float)presence, ink);
    if (self->pointer.part == PART_BALL)
        stage_handle(on, centre, radius);
    double speed = planar_length(ball.velocity);
    if (!held || !self->pointer.moved || self->pointer.part == PART_BALL)
        return;
    point pointer = stage_point(on, self->pointer.place);
    if (speed > 0)
        stage_arrow(on, centre, pointer, on->theme->accent);
    point label = speed > 0 ? pointer : (point){centre.x, centre.y - radius};
    shapes_text(on->list, (point){label.x, fmaxf(label.y - 1.2F * on->metrics.line, on->area.y + on->metrics.line / 2)},
                on->metrics.size, on->theme->text, SHAPE_CENTRED, speed > 0 ? "%.3g m/s" : "r = %.3g m",
                speed > 0 ? speed : ball.radius);
}

static void add_readouts(lab *self) {
    const double *state = sim_state(self->run.main.sim);
    lab_add_readout(self, "x", 0, state[0], 3, " m");
    lab_add_readout(self, "y", 0, state[1], 3, " m");
    lab_flag_readout(self, LAB_READOUT_BESIDE);
    lab_add_readout(self, "Speed", 0, planar_length(planar_at(state, 1)), 2, " m/s");
}

const lab_system ball_in_lab = {
    .plot_x = "vy",
    .plot_y = "y",
    .gestures = (const lab_pair[]){{"Click", "While it runs, drop the ball there; while drawing, add a vertex"},
                                   {"Right click", "Add the last vertex"},
                                   {"Middle click", "Delete the latest vertex"},
                                   {"Drag", "Move a vertex; throw the ball, or move it while stopped"},
                                   {0}},
    .adopt = editor_adopt,
    .size = size_of,
    .least_energy = least_energy,
    .may_wait = may_wait,
    .obstacle = editor_obstacle,
    .tip = tip,
    .pace = pace,
    .after_piece = after_piece,
    .frame = frame,
    .draw_behind = draw_behind,
    .draw_body = draw_body,
    .add_readouts = add_readouts,
    .add_hints = editor_add_hints,
    .pick = editor_pick,
    .press = editor_press,
    .drag = editor_drag,
    .drop = editor_drop,
};
