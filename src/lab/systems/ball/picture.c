/* The room and the ball on the stage, with the editor's handles and what it is in the middle of. */
#include "lab/systems/ball/editor.h"
#include "lab/systems/ball/walls.h"
#include "numeric/curve.h"

#include <stdio.h>
#include <string.h>

#define MOST_HANDLES 100 /* vertices; more than these are not marked */
#define MOST_RINGS 24    /* walls; more than these are marked only while the ball is stopped */

/* Words above a place, kept on the stage. */
static void draw_label(const stage *on, point at, colour ink, const char *words) {
    text_metrics font = on->metrics;
    float half = font.advance * (float)strlen(words) / 2 + 2, lift = on->pointer.finger ? 44 : 1.4F * font.line;
    at.x = fmaxf(fminf(at.x, on->area.x + on->area.width - half), on->area.x + half);
    at.y = at.y - lift < on->area.y + font.line / 2 ? fmaxf(at.y, on->area.y) + lift : at.y - lift;
    at.y = fminf(at.y, on->area.y + on->area.height - font.line / 2);
    shapes_text(on->list, at, font.size, ink, SHAPE_CENTRED, "%s", words);
}

static void draw_radius(const stage *on, point at, double radius) {
    char words[32];
    snprintf(words, sizeof words, "r = %.3g m", radius);
    draw_label(on, at, on->theme->text, words);
}

static void begin_vertices(const stage *on, unsigned flags) {
    shapes_dots(on->list, on->coarse ? 2 : 7 * on->pen, on->theme->rod, flags);
}

static void draw_wall(const stage *on, const room_layout *layout, layout_wall wall, float thickness, colour ink) {
    if (layout_is_disc(layout, wall.outline)) {
        layout_disc disc = layout_get_disc(layout, wall.outline);
        draw_wall_disc(on, disc.centre, disc.radius, ink);
    } else if (wall.edge < 0) {
        draw_wall_outline(on, &layout->outlines.at[wall.outline], wall.outline > 0, ink);
    } else {
        draw_wall_edges(on, &layout->outlines.at[wall.outline], wall.edge, 1, thickness, ink);
    }
}

static void draw_in_the_way(const stage *on, const room_layout *layout, layout_wall wall) {
    if (wall.outline >= 0)
        draw_wall(on, layout, wall, 1.5F * wall_thickness(on), on->theme->error);
}

/* Round an obstacle that has left it, the room itself is not at fault. */
static void draw_clash(const stage *on, const room_editor *editor) {
    for (int i = 0; i < 2; i++)
        if (i == 0 || editor->clash.outline[i] > 0 || editor->clash.edge[i] >= 0)
            draw_in_the_way(on, &editor->edited, (layout_wall){editor->clash.outline[i], editor->clash.edge[i]});
}

/* A dot at each vertex, and a ring at the middle of each wall. */
static void draw_handles(const stage *on, const plane_outline *of, bool with_rings) {
    begin_vertices(on, SHAPE_DECOR);
    for (int i = 0; i < of->count; i++)
        shapes_point(on->list, stage_point(on, of->edges[i].start));
    float radius = on->coarse ? 2 : fmaxf(4.5F * on->pen, 4.5F);
    planar middle;
    for (int i = 0; with_rings && i < of->count; i++)
        if (handle_of_wall(of, i, on, &middle))
            shapes_disc(on->list, stage_point(on, middle), radius, on->coarse ? 1 : fmaxf(1.5F * on->pen, 1.5F),
                        on->theme->accent, 0);
}

static void draw_all_handles(const stage *on, const room_layout *layout, int selected, bool stopped) {
    int marked = 0;
    for (int outline = 0; outline < layout->outlines.count; outline++) {
        const plane_outline *of = &layout->outlines.at[outline];
        bool has_turn = marked + of->count <= MOST_HANDLES || (outline == selected && of->count <= MOST_HANDLES);
        if (!has_turn || (outline > 0 && handle_is_whole(layout_bounds(layout, outline), on)))
            continue;
        marked += of->count;
        draw_handles(on, of, stopped || marked <= MOST_RINGS || (outline > 0 && outline == selected));
    }
}

static void draw_selection(const stage *on, const room_layout *layout, int outline) {
    framing around = handle_box(layout, outline, on);
    point corner = stage_point(on, planar_moved(around.centre, 1, around.half));
    point other = stage_point(on, planar_moved(around.centre, -1, around.half));
    float half = on->coarse ? 1.5F : on->pointer.finger ? 7 : 5;
    shapes_box(on->list, (box){other.x, corner.y, corner.x - other.x, other.y - corner.y}, 0, 1,
               colour_fade(on->theme->accent, 0.5), SHAPE_DECOR);
    shapes_box(on->list, (box){corner.x - half, corner.y - half, 2 * half, 2 * half}, half / 4, 0, on->theme->accent,
               0);
}

/* The handle that the pointer holds or could take, and what it does. */
static void draw_active_handle(const stage *on, const room_editor *editor, const room_layout *layout,
                               room_handle active, bool dragged) {
    static const char *const bends[] = {
        "", [BEND_STRAIGHT] = "straight", [BEND_HALF_CIRCLE] = "half circle", [BEND_TANGENT] = "tangent"};
    if (active.kind == HANDLE_VERTEX) {
        stage_handle(on, stage_point(on, layout->outlines.at[active.outline].edges[active.edge].start), 3 * on->pen);
    } else if (active.kind == HANDLE_MIDDLE) {
        plane_curve curve = curve_of_edge(&layout->outlines.at[active.outline], active.edge);
        point middle = stage_point(on, curve_at(&curve, 0.5).at);
        stage_handle(on, middle, 3 * on->pen);
        if (!dragged || editor->bend != BEND_FREE)
            draw_label(on, middle, on->theme->text, dragged ? bends[editor->bend] : "drag to bend");
        else if (curve.radius != 0)
            draw_radius(on, middle, fabs(curve.radius));
    } else if (active.kind == HANDLE_SIZE && !dragged) {
        draw_label(on, on->pointer.at, on->theme->text, "drag to resize");
    } else if (active.kind == HANDLE_SIZE && layout_is_disc(layout, active.outline)) {
        draw_radius(on, on->pointer.at, layout_get_disc(layout, active.outline).radius);
    }
}

/* It keeps to the top edge while there is a room in the middle. */
static void draw_prompt(const room_editor *editor, const stage *on, const char *object) {
    point at = stage_point(on, on->centre);
    if (!editor->no_room)
        at.y = on->area.y + (on->coarse ? 0.5F : 0.9F) * on->metrics.line;
    char words[64];
    snprintf(words, sizeof words, "%s to place %s", on->pointer.finger ? "Tap" : "Click", object);
    metrics_draw(on->list, on->metrics, at, on->area.width, on->theme->muted, SHAPE_CENTRED, words);
}

/* The outline so far, a rubber band to the pointer, and the wall that would close it. */
static void draw_sketch(const room_editor *editor, const stage *on) {
    if (editor->count == 0) {
        draw_prompt(editor, on, "the first vertex");
        return;
    }
    shapes_path(on->list, wall_thickness(on), on->theme->rod, 0);
    for (int i = 0; i < editor->count; i++)
        shapes_point(on->list, stage_point(on, planar_at(editor->xy, i)));
    begin_vertices(on, 0);
    for (int i = 0; i < editor->count && i < MOST_HANDLES; i++)
        shapes_point(on->list, stage_point(on, planar_at(editor->xy, i)));
    if (!on->pointer.present)
        return;
    sketch_step step = sketch_next_step(editor, on);
    bool blocked = step.own_wall >= 0 || step.other.outline >= 0;
    planar first = planar_at(editor->xy, 0), to = step.closes ? first : on->pointer.place;
    if (editor->count >= 2)
        stage_line(on, to, first, on->pen, on->theme->border, SHAPE_DECOR);
    stage_line(on, planar_at(editor->xy, editor->count - 1), to, wall_thickness(on),
               blocked ? on->theme->error : on->theme->accent, 0);
    draw_in_the_way(on, &editor->layout, step.other);
    if (step.own_wall >= 0)
        stage_line(on, planar_at(editor->xy, step.own_wall), planar_at(editor->xy, step.own_wall + 1),
                   1.5F * wall_thickness(on), on->theme->error, 0);
    if (step.closes && !blocked)
        stage_handle(on, stage_point(on, first), 3 * on->pen);
}

static void draw_room(const experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    bool dragged = of->held && editor->held.kind != HANDLE_NONE && editor->edited.outlines.count > 0;
    const room_layout *layout = dragged ? &editor->edited : &editor->layout;
    room_handle active = {0};
    if (dragged || (of->held && on->pointer.part == PART_ROOM))
        active = editor->held;
    else if (on->pointer.part == PART_ROOM)
        active = handle_under_pointer(layout, editor->selected, on);
    int selected = on->film ? 0 : editor->selected, lit = active.kind >= HANDLE_BODY ? active.outline : 0;
    for (int outline = 0; outline < layout_size(layout); outline++)
        draw_wall(on, layout, (layout_wall){outline, -1}, 0,
                  outline > 0 && (outline == selected || outline == lit) ? on->theme->accent : on->theme->rod);
    if (on->film)
        return;
    if (editor->tool == TOOL_NONE)
        draw_all_handles(on, layout, selected, of->paused);
    if (selected > 0)
        draw_selection(on, layout, selected);
    draw_active_handle(on, editor, layout, active, dragged);
}

/* A room that has been refused shows its clash for as long as the notice does. */
void editor_draw_room(const experiment *of, const stage *on) {
    const room_editor *editor = of->own;
    stage_scale_bar(on);
    bins_draw(of, on);
    if (!editor->no_room)
        draw_room(of, on);
    if (editor_is_sketching(editor))
        draw_sketch(editor, on);
    else if (editor->tool == TOOL_DISC && !of->held)
        draw_prompt(editor, on, "a disc, or drag out its radius");
    bool refused = editor->held.kind == HANDLE_NONE && of->notice.text[0] && of->notice.severity != LAB_INFO;
    if (editor->clashes && !on->film && (of->held || refused))
        draw_clash(on, editor);
}

void editor_draw_ball(const experiment *of, const stage *on, double presence) {
    const room_editor *editor = of->own;
    ball_start ball;
    bool held = editor_held_ball(of, on, &ball);
    if ((editor->no_ball && !held) || editor->tool == TOOL_ROOM)
        return;
    point centre = stage_point(on, ball.centre);
    float radius = (float)clamp(ball.radius * on->scale, on->coarse ? 2.2 : 3.5 * on->pen, 1e5);
    if (!held && !of->trial.main.sim) { /* the walls that are in its way show through it */
        shapes_disc(on->list, centre, radius, 0, colour_fade(on->theme->error, 0.3), SHAPE_DECOR);
        shapes_disc(on->list, centre, radius, 2 * on->pen, on->theme->error, 0);
    } else if (presence > 0) {
        stage_bob(on, centre, radius * (float)presence, stage_colour(on, 0.8));
    }
    if (on->pointer.part == PART_BALL)
        stage_handle(on, centre, radius);
    if (!held || !on->pointer.moved || on->pointer.part == PART_BALL)
        return;
    double speed = planar_length(ball.velocity);
    if (speed == 0) {
        draw_radius(on, (point){centre.x, centre.y - radius}, ball.radius);
        return;
    }
    char words[32];
    snprintf(words, sizeof words, "%.3g m/s", speed);
    stage_arrow(on, centre, stage_point(on, on->pointer.place), on->theme->accent);
    draw_label(on, stage_point(on, on->pointer.place), on->theme->text, words);
}
