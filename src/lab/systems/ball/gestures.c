/* What the pointer does to the room and the ball. */
#include "lab/systems/ball/editor.h"

#define CHECKED_WHILE_DRAGGED 8000 /* walls; a larger room is checked when it is dropped */
#define SNAP 0.45                  /* of the pointer's reach */
#define SMALLEST 2                 /* pixels: half the width of an obstacle that is made or resized */

static planar tidy(const stage *on, planar value) {
    return (planar){stage_tidy_length(on, value.x), stage_tidy_length(on, value.y)};
}

static planar pull_of(const stage *on) {
    return planar_minus(on->pointer.place, on->pointer.pressed_place);
}

/* ---- The ball ---- */

static ball_start starting_ball(const pnd_scene *scene) {
    planar start = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y)};
    return (ball_start){start, {0, 0}, scene_number(scene, KEY_BALL_RADIUS)};
}

static ball_start present_ball(const experiment *of) {
    ball_start ball = starting_ball(of->scene);
    if (of->trial.main.sim)
        ball.centre = planar_at(sim_state(of->trial.main.sim), 0);
    return ball;
}

/* While the room is changed, the ball shows where it will start again, so that the walls can be kept off it. */
bool editor_held_ball(const experiment *of, const stage *on, ball_start *ball) {
    const room_editor *editor = of->own;
    const pointer_state *pointer = &on->pointer;
    *ball = of->held && pointer->moved && pointer->part == PART_ROOM ? starting_ball(of->scene) : present_ball(of);
    if (!of->held || (editor->tool != TOOL_NONE && editor->tool != TOOL_BALL) || pointer->part == PART_ROOM ||
        (pointer->part == PART_BALL && !pointer->moved))
        return false;
    ball->centre = pointer->pressed_place;
    /* A pull of a third of the room throws the ball about as high as the room. */
    double size = 2 * fmax(editor->frame.half.x, editor->frame.half.y);
    double gain = fmax(3.5 * sqrt(fabs(scene_number(of->scene, KEY_WORLD_GRAVITY)) / size), 2);
    if (pointer->part == PART_BALL)
        ball->centre = tidy(on, planar_moved(pointer->place, 1, pointer->offset));
    else if (pointer->moved && editor->tool == TOOL_BALL)
        ball->radius = stage_tidy_length(on, planar_length(pull_of(on)));
    else if (pointer->moved)
        ball->velocity = tidy(on, planar_times(pull_of(on), gain));
    return true;
}

static bool fits(const pnd_scene *scene, planar centre, double radius) {
    ball_room *room = NULL;
    bool inside = room_of_scene(scene, &room, NULL) == PND_OK && room_check_disc(room, centre, radius, NULL) == PND_OK;
    room_release(room);
    return inside;
}

static void drop_ball(experiment *of, ball_start ball) {
    room_editor *editor = of->own;
    if (editor->tool == TOOL_NONE && !fits(of->scene, ball.centre, ball.radius)) {
        notice_set(&of->notice, LAB_INFO, "The ball would not be wholly inside the room there.");
        return;
    }
    const key_value start[] = {{KEY_BALL_X, ball.centre.x},
                               {KEY_BALL_Y, ball.centre.y},
                               {KEY_BALL_VX, ball.velocity.x},
                               {KEY_BALL_VY, ball.velocity.y},
                               {KEY_BALL_RADIUS, ball.radius}};
    if (experiment_change(of, CHANGE_START, start, COUNT_OF(start)) == PND_OK) {
        editor->tool = TOOL_NONE;
        editor->no_ball = false;
    }
}

/* ---- The room ---- */

/* A click makes a disc like the last one, or a smaller one if that would not fit. */
static layout_disc new_disc(const experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    const room_layout *layout = &editor->layout;
    planar centre = on->pointer.pressed_place;
    double least = SMALLEST / on->scale;
    if (on->pointer.moved)
        return (layout_disc){centre, stage_tidy_length(on, fmax(planar_length(pull_of(on)), least))};
    double usual = layout->disc_count > 0 ? layout_get_disc(layout, layout_size(layout) - 1).radius
                                          : round_step_above(fmax(editor->frame.half.x, editor->frame.half.y) / 15);
    double radius = usual;
    while (radius > least && !fits(of->scene, centre, 1.05 * radius))
        radius /= 2;
    return (layout_disc){centre, radius > least ? radius : usual};
}

/* The obstacle's edge moves out as far as the pointer does. */
static double size_factor(framing bounds, bool is_disc, const stage *on) {
    double half = is_disc ? bounds.half.x : planar_length(bounds.half);
    double growth =
        planar_distance(on->pointer.place, bounds.centre) - planar_distance(on->pointer.pressed_place, bounds.centre);
    if (planar_dot(planar_minus(on->pointer.place, bounds.centre),
                   planar_minus(on->pointer.pressed_place, bounds.centre)) < 0)
        growth = -half;
    return fmax(half + growth, SMALLEST / on->scale) / half;
}

static void place_obstacle(room_layout *layout, room_handle held, const stage *on) {
    framing bounds = layout_bounds(layout, held.outline);
    bool is_disc = layout_is_disc(layout, held.outline), moves = held.kind == HANDLE_BODY;
    double factor = moves ? 1 : size_factor(bounds, is_disc, on);
    planar shift = moves ? tidy(on, pull_of(on)) : (planar){0, 0};
    if (!is_disc)
        reshape_place(&layout->outlines.at[held.outline], bounds.centre, round_to_power(factor, 1e-3), shift,
                      power_of_ten_below(1e-6 / on->scale));
    else if (moves)
        layout_set_disc(layout, held.outline,
                        (layout_disc){tidy(on, planar_moved(bounds.centre, 1, shift)), bounds.half.x});
    else
        layout_set_disc(layout, held.outline,
                        (layout_disc){bounds.centre, stage_tidy_length(on, factor * bounds.half.x)});
}

/* Makes the edited room what the press has come to. A wall may be bent beyond the edge of the stage. */
static void follow_press(experiment *of, const stage *on) {
    room_editor *editor = of->own;
    const pointer_state *pointer = &on->pointer;
    room_layout *layout = &editor->edited;
    room_handle held = editor->held;
    if (!editor_begin_edit(editor))
        return;
    planar pull = tidy(on, planar_minus(stage_place(on, pointer->at), stage_place(on, pointer->pressed_at)));
    if (editor->tool == TOOL_DISC)
        layout_set_disc(layout, held.outline, new_disc(of, on));
    else if (held.kind == HANDLE_VERTEX)
        reshape_move_vertex(&layout->outlines.at[held.outline], held.edge, pointer->place);
    else if (held.kind == HANDLE_MIDDLE)
        editor->bend = reshape_bend(&layout->outlines.at[held.outline], held.edge, pull, SNAP * stage_reach(on));
    else
        place_obstacle(layout, held, on);
}

/* A room that has come to the edge of the stage is framed afresh, which leaves space to go on. */
static void keep_in_sight(experiment *of, const stage *on) {
    framing room = editor_bounds(of->scene);
    planar off = planar_minus(room.centre, on->centre);
    double margin = on->coarse ? 4 : 28 * on->pen;
    if ((fabs(off.x) + room.half.x) * on->scale > on->area.width / 2 - margin ||
        (fabs(off.y) + room.half.y) * on->scale > on->area.height / 2 - margin)
        ((room_editor *)of->own)->frame = editor_view(of->scene);
}

/* A click on an obstacle selects it, or lets it go. One beside a handle of the room's still drops the ball. */
static void drop_handle(experiment *of, const stage *on) {
    room_editor *editor = of->own;
    int outline = editor->held.outline;
    if (!on->pointer.moved && editor->tool == TOOL_NONE) {
        editor->selected = editor->selected == outline ? 0 : outline;
        editor_forget_edit(editor);
        ball_start ball = {on->pointer.place, {0, 0}, starting_ball(of->scene).radius};
        if (outline == 0 && !of->paused && fits(of->scene, ball.centre, ball.radius))
            drop_ball(of, ball);
        return;
    }
    follow_press(of, on);
    editor->held.kind = HANDLE_NONE;
    if (editor_commit(of, outline) && outline == 0)
        keep_in_sight(of, on);
}

/* ---- Events ---- */

int editor_pick(const experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    if (editor->tool != TOOL_NONE)
        return NO_PART;
    room_handle near = {.distance = INFINITY};
    if (!editor->no_room)
        near = handle_under_pointer(&editor->layout, editor->selected, on);
    ball_start ball = present_ball(of);
    double reach = fmax(ball.radius, fmin(near.distance, stage_reach(on)));
    if (near.kind != HANDLE_VERTEX && of->paused && !editor->no_ball &&
        planar_distance(ball.centre, on->pointer.place) < reach)
        return PART_BALL;
    return near.kind == HANDLE_NONE ? NO_PART : PART_ROOM;
}

bool editor_press(experiment *of, stage *on, lab_button button) {
    room_editor *editor = of->own;
    pointer_state *pointer = &on->pointer;
    editor_forget_edit(editor);
    if (editor_is_sketching(editor)) {
        if (button == LAB_BUTTON_MIDDLE)
            editor->count -= editor->count > 0;
        else if (button == LAB_BUTTON_RIGHT)
            sketch_click(of, on, true);
        return button == LAB_BUTTON_LEFT; /* its vertex waits for the release, since a press may be cancelled */
    }
    room_handle under = {0};
    if (pointer->part == PART_ROOM)
        under = handle_under_pointer(&editor->layout, editor->selected, on);
    if (button == LAB_BUTTON_MIDDLE && under.outline > 0)
        editor_delete(of, under.outline);
    if (button != LAB_BUTTON_LEFT)
        return false;
    editor->held = under;
    if (under.outline != editor->selected)
        editor->selected = 0;
    if (editor->tool == TOOL_DISC) {
        editor->held = (room_handle){HANDLE_SIZE, layout_size(&editor->layout), .edge = -1};
        follow_press(of, on);
    }
    pointer->offset = planar_minus(present_ball(of).centre, pointer->place);
    return pointer->part != NO_PART || editor->tool != TOOL_NONE || !of->paused;
}

void editor_drag(experiment *of, const stage *on) {
    room_editor *editor = of->own;
    if (editor->held.kind == HANDLE_NONE)
        return;
    follow_press(of, on);
    ball_room *room = NULL;
    if (room_of_scene(of->scene, &room, NULL) == PND_OK && room_wall_count(room) <= CHECKED_WHILE_DRAGGED)
        editor->clashes = !layout_is_sound(&editor->edited, &editor->clash);
    room_release(room);
}

void editor_drop(experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    ball_start ball;
    if (editor_is_sketching(editor))
        sketch_click(of, on, false);
    else if (editor->held.kind != HANDLE_NONE)
        drop_handle(of, on);
    else if (editor_held_ball(of, on, &ball))
        drop_ball(of, ball);
}
