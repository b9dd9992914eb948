/* Draws a mechanism's bodies, rods, springs and wheels. They are cut into short pieces, and those are drawn from far to
 * near.
 */
#include "lab/systems/mechanism/mechanism.h"

#include "numeric/elementary.h"

#include <stdlib.h>

#define ROD_PIECES 6
#define TURNS 15     /* of a spring; a terminal has room for fewer */
#define HALF_TURN 10 /* points */
#define LEAD 0.07    /* of a spring's length, which is straight at each end */
#define COIL 0.042   /* of the scene's size: a spring's radius */
#define SLANT 0.45   /* a turn leans, as if seen from a little along the axis */
#define SPOKES 6
#define ARCS 18                     /* of a wheel's rim */
#define MOST_PIECES (2 * TURNS + 1) /* of one join */

typedef enum { PIECE_ROD, PIECE_COIL, PIECE_SPOKE, PIECE_ARC, PIECE_BODY } piece_kind;

typedef struct {
    double nearness;
    piece_kind kind;
    int owner, index; /* a join or a body; which piece of it */
} piece;

typedef struct {
    const trajectory *of;
    const stage *on;
    const double *xyz;
    double presence;
    piece *pieces;
    int count;
} drawing;

float bodies_pixels(const trajectory *of, const stage *on, const double *xyz, int body) {
    double radius = figure_radius(of, body) * camera_magnification(&on->camera, spatial_at(xyz, body)) * on->scale;
    return (float)clamp(radius, on->coarse ? (figure_of(of)->bodies[body].weight > 0 ? 2.2 : 1) : 1.5 * on->pen, 1e4);
}

/* A place along a join. It runs between the bodies' surfaces, so that a near rod covers a part of its bob. */
static spatial along(const drawing *all, int join, double share) {
    const int *ends = figure_of(all->of)->joins[join];
    spatial from = spatial_at(all->xyz, ends[0]), to = spatial_at(all->xyz, ends[1]);
    double length = fmax(spatial_distance(from, to), 1e-300), cuts[2];
    for (int end = 0; end < 2; end++)
        cuts[end] = figure_of(all->of)->bodies[ends[end]].weight > 0
                        ? fmin(all->presence * figure_radius(all->of, ends[end]) / length, 0.5)
                        : 0;
    return spatial_between(from, to, cuts[0] + share * (1 - cuts[0] - cuts[1]));
}

static int half_turns(const stage *on) {
    return on->coarse ? TURNS - 3 : 2 * TURNS;
}

static spatial unit(spatial a) {
    return spatial_moved((spatial){0, 0, 0}, 1 / fmax(sqrt(spatial_dot(a, a)), 1e-300), a);
}

/* A place on a spring's wire, after so many half turns. It comes out of the axis, and goes back into it. */
static spatial on_coil(const drawing *all, int join, double turned) {
    const stage *on = all->on;
    spatial from = along(all, join, LEAD), to = along(all, join, 1 - LEAD), axis = unit(spatial_minus(to, from));
    spatial side = unit(spatial_cross(axis, on->camera.distance > 0 ? on->camera.back : (spatial){0, 0, 1}));
    double sine, cosine, last = half_turns(on);
    own_sincos(PI * turned, &sine, &cosine);
    double radius =
        fmax(COIL * all->of->size, on->coarse ? 2.5 / on->scale : 0) * fmin(2 * fmin(turned, last - turned), 1);
    spatial at = spatial_moved(spatial_between(from, to, turned / last), radius * sine, side);
    at = spatial_moved(at, radius * cosine, spatial_cross(side, axis));
    return on->coarse ? at : spatial_moved(at, SLANT * radius * cosine, axis);
}

/* A spring's piece i runs from its one side to the other, about i half turns. */
static double coil_turned(const drawing *all, int index, double share) {
    return clamp(index - 0.5 + share, 0, half_turns(all->on));
}

static void add_piece(drawing *all, piece_kind kind, int owner, int index, spatial middle) {
    bool flat = all->on->camera.distance == 0;
    double layer = kind == PIECE_BODY   ? 2 + (figure_of(all->of)->bodies[owner].weight > 0)
                   : kind == PIECE_COIL ? 1 - index % 2
                                        : 0;
    all->pieces[all->count++] = (piece){flat ? layer : camera_nearness(&all->on->camera, middle), kind, owner, index};
}

static int rod_pieces(const stage *on) {
    return on->camera.distance > 0 ? ROD_PIECES : 1;
}

static spatial on_spoke(const drawing *all, int join, int spoke, double share) {
    spatial hub = spatial_at(all->xyz, figure_of(all->of)->joins[join][0]);
    spatial rim = figure_rim(all->of, all->xyz, join, TAU * spoke / SPOKES);
    double inside = spatial_distance(hub, along(all, join, 0)) / fmax(spatial_distance(hub, rim), 1e-300);
    return spatial_between(hub, rim, inside + share * (1 - inside));
}

static void cut_up(drawing *all) {
    const figure *drawn = figure_of(all->of);
    for (int join = 0; join < all->of->join_count && all->presence > 0; join++) {
        for (int i = 0; join < drawn->rod_count && i < rod_pieces(all->on); i++)
            add_piece(all, PIECE_ROD, join, i, along(all, join, (i + 0.5) / rod_pieces(all->on)));
        for (int i = 0; join >= drawn->first_wheel && i < SPOKES; i++)
            add_piece(all, PIECE_SPOKE, join, i, on_spoke(all, join, i, 0.5));
        for (int i = 0; join >= drawn->first_wheel && i < ARCS; i++)
            add_piece(all, PIECE_ARC, join, i, figure_rim(all->of, all->xyz, join, TAU * (i + 0.5) / ARCS));
        for (int i = 0; join >= drawn->rod_count && join < drawn->first_wheel && i <= half_turns(all->on); i++)
            add_piece(all, PIECE_COIL, join, i, on_coil(all, join, coil_turned(all, i, 0.5)));
    }
    for (int i = 0; i < all->of->point_count; i++) {
        const body_look *body = &drawn->bodies[i];
        spatial at = spatial_at(all->xyz, i);
        if (body->weight == 0) /* a joint covers the ends of its rods */
            at = spatial_moved(at, 0.15 * all->of->size, all->on->camera.back);
        if (body->shown && !is_mark(body) && (all->presence > 0 || body->fixed))
            add_piece(all, PIECE_BODY, i, 0, at);
    }
}

static int far_first(const void *first, const void *second) {
    const piece *a = first, *b = second;
    if (a->nearness != b->nearness)
        return a->nearness < b->nearness ? -1 : 1;
    return a->kind != b->kind     ? (int)a->kind - (int)b->kind
           : a->owner != b->owner ? a->owner - b->owner
                                  : a->index - b->index;
}

/* Far parts are a little thinner and dimmer. */
static void begin_wire(const drawing *all, spatial at, double thickness, double shade) {
    const stage *on = all->on;
    double larger = fmin(camera_magnification(&on->camera, at), 3);
    colour ink = colour_mix(on->theme->rod, on->theme->background, clamp(shade + 1.2 * (1 - larger), 0, 0.7));
    shapes_path(on->list, on->coarse ? 1 : (float)(thickness * larger) * on->pen, colour_fade(ink, all->presence), 0);
}

static void draw_rod(const drawing *all, piece part) {
    double pieces = rod_pieces(all->on);
    begin_wire(all, along(all, part.owner, (part.index + 0.5) / pieces), all->of->join_count > 8 ? 2.4 : 3.5, 0);
    for (int end = 0; end < 2; end++)
        shapes_point(all->on->list, stage_project(all->on, along(all, part.owner, (part.index + end) / pieces)));
}

static void draw_coil(const drawing *all, piece part) {
    const stage *on = all->on;
    begin_wire(all, on_coil(all, part.owner, part.index), 2.2, part.index % 2 && !on->coarse ? 0.45 : 0);
    if (part.index == 0)
        shapes_point(on->list, stage_project(on, along(all, part.owner, 0)));
    for (int i = 0; i <= HALF_TURN; i++)
        shapes_point(on->list,
                     stage_project(on, on_coil(all, part.owner, coil_turned(all, part.index, (double)i / HALF_TURN))));
    if (part.index == half_turns(on))
        shapes_point(on->list, stage_project(on, along(all, part.owner, 1)));
}

static void draw_spoke(const drawing *all, piece part) {
    begin_wire(all, on_spoke(all, part.owner, part.index, 0.5), part.index ? 1.8 : 3, part.index ? 0.3 : 0);
    for (int end = 0; end < 2; end++)
        shapes_point(all->on->list, stage_project(all->on, on_spoke(all, part.owner, part.index, end)));
}

static void draw_arc(const drawing *all, piece part) {
    const stage *on = all->on;
    double larger = fmin(
        camera_magnification(&on->camera, figure_rim(all->of, all->xyz, part.owner, TAU * (part.index + 0.5) / ARCS)),
        3);
    colour ink = colour_mix(stage_colour(on, 0.62), on->theme->background, clamp(0.1 + 1.2 * (1 - larger), 0, 0.7));
    shapes_path(on->list, on->coarse ? 1 : (float)(8 * larger) * on->pen, colour_fade(ink, all->presence), 0);
    for (int i = 0; i <= 4; i++)
        shapes_point(on->list,
                     stage_project(on, figure_rim(all->of, all->xyz, part.owner, TAU * (part.index + i / 4.0) / ARCS)));
}

static void draw_body(const drawing *all, piece part) {
    int body = part.owner;
    const stage *on = all->on;
    const body_look *look = &figure_of(all->of)->bodies[body];
    point at = stage_project(on, spatial_at(all->xyz, body));
    if (look->weight > 0) {
        float presence = look->fixed ? 1 : (float)all->presence;
        stage_bob(on, at, bodies_pixels(all->of, on, all->xyz, body) * presence, figure_colour(all->of, on, body));
    } else if (look->fixed) {
        shapes_disc(on->list, at, on->coarse ? 1.2F : 6 * on->pen, 0, on->theme->rod, 0);
        shapes_disc(on->list, at, 2.6F * on->pen, 0, on->theme->background, SHAPE_DECOR);
    } else {
        shapes_disc(on->list, at, 3.2F * on->pen * (float)all->presence, 0, on->theme->rod, SHAPE_DECOR);
    }
}

void bodies_draw(const experiment *of, const stage *on, double presence) {
    const trajectory *main = &of->trial.main;
    drawing all = {main, on, trajectory_points(main), presence, NULL, 0};
    all.pieces = malloc((size_t)(main->point_count + MOST_PIECES * main->join_count) * sizeof *all.pieces);
    on->list->failed |= !all.pieces;
    if (!all.pieces)
        return;
    cut_up(&all);
    qsort(all.pieces, (size_t)all.count, sizeof *all.pieces, far_first);
    static void (*const draw[])(const drawing *, piece) = {draw_rod, draw_coil, draw_spoke, draw_arc, draw_body};
    for (int i = 0; i < all.count; i++)
        draw[all.pieces[i].kind](&all, all.pieces[i]);
    free(all.pieces);
    int held = on->pointer.part;
    if (held > 0 && held < main->point_count)
        stage_handle(on, stage_project(on, spatial_at(all.xyz, held)), bodies_pixels(main, on, all.xyz, held));
}

void bodies_draw_ghost(const trajectory *like, const stage *on, const double *xyz, int count, colour ink) {
    const figure *drawn = figure_of(like);
    for (int i = 0; i < like->join_count; i++)
        if (drawn->joins[i][0] < count && drawn->joins[i][1] < count)
            shapes_line(on->list, stage_project(on, spatial_at(xyz, drawn->joins[i][0])),
                        stage_project(on, spatial_at(xyz, drawn->joins[i][1])), on->coarse ? 1 : 2 * on->pen, ink, 0);
    for (int i = 0; i < count && i < like->point_count; i++)
        if (drawn->bodies[i].weight > 0)
            stage_ghost_bob(on, stage_project(on, spatial_at(xyz, i)), bodies_pixels(like, on, xyz, i), ink);
}
