#include "lab/instruments/ensemble_view.h"

#define FEW_COPIES 40
#define MOST_DOTS 4000    /* copies whose tips are discs; more are only light */
#define SHADES 128        /* in the sweep */
#define LIVE_STROKE 2.5e6 /* pixels that the rods may cover in a frame; past it, only some copies show theirs */
#define FILM_STROKE 2e8
#define LIVE_TIPS 200000

typedef struct {
    ensemble *copies;
    const trajectory *like;
    int count, lines; /* the copies, and the rods of each */
    colour shades[SHADES];
} ensemble_view;

static const double *points_of(const ensemble_view *all, int copy) {
    return copy_points(all->copies, all->like, copy);
}

static point pixel_of(const ensemble_view *all, const stage *on, const double *points, int index) {
    return stage_project(on, trajectory_point(all->like, points, index));
}

/* The point at one end (0 or 1) of a rod. */
static int end_of(const ensemble_view *all, int line, int end) {
    return all->like->joins ? all->like->joins[line][end] : line + end;
}

static colour shade_of(const ensemble_view *all, int copy) {
    return all->shades[(int64_t)copy * SHADES / all->count];
}

/* Copy `index` of `shown`, spread evenly. */
static int spread(const ensemble_view *all, int index, int shown) {
    return (int)((int64_t)index * all->count / shown);
}

static int at_most(const ensemble_view *all, double limit) {
    return (int)clamp(limit, 1, all->count);
}

static void draw_rods(const ensemble_view *all, const stage *on) {
    int shown = at_most(all, on->coarse ? 12 : FEW_COPIES);
    for (int i = 0; i < shown; i++) {
        int copy = spread(all, i, shown);
        const double *points = points_of(all, copy);
        for (int k = 0; k < all->lines; k++) {
            if (k == 0 || end_of(all, k, 0) != end_of(all, k - 1, 1)) {
                shapes_path(on->list, on->coarse ? 1 : 2 * on->pen, colour_fade(shade_of(all, copy), 0.7), 0);
                shapes_point(on->list, pixel_of(all, on, points, end_of(all, k, 0)));
            }
            shapes_point(on->list, pixel_of(all, on, points, end_of(all, k, 1)));
        }
    }
}

static void draw_tips(const ensemble_view *all, const stage *on, float diameter, double opacity) {
    int shown = at_most(all, MOST_DOTS);
    colour begun = 0;
    for (int i = 0; i < shown; i++) {
        int copy = spread(all, i, shown);
        if (shade_of(all, copy) != begun)
            shapes_dots(on->list, diameter, colour_fade(begun = shade_of(all, copy), opacity), 0);
        const double *points = points_of(all, copy);
        for (int k = 0; k < all->like->traced_count; k++)
            shapes_point(on->list, pixel_of(all, on, points, all->like->traced[k]));
    }
}

static void draw_trails(const experiment *of, const ensemble_view *all, const stage *on) {
    trail_id kind = (trail_id)scene_int(of->scene, KEY_VIEW_TRAIL);
    const copy_trails *trails = &of->trial.copy_paths;
    trail_look look = {ensemble_time(all->copies),
                       .fade = kind == TRAIL_FADE ? scene_number(of->scene, KEY_VIEW_FADE) : 0};
    for (int copy = 0; kind != TRAIL_NONE && copy < trails->count; copy++) {
        look.head = copy_tip(all->copies, all->like, copy);
        look.ink = shade_of(all, copy);
        trail_draw(&trails->paths[copy], on, look);
    }
}

framing ensemble_view_frame(const experiment *of, const stage *on) {
    framing view = of->system->frame(of, on);
    if (of->trial.copies && of->system->stays_in_frame)
        view.half = planar_times(view.half, of->trial.copies_size);
    return view;
}

/* The weights give about the same brightness whatever the number of copies and the size of the picture. */
static void draw_light(const experiment *of, const ensemble_view *all, const stage *on, glow *image) {
    framing view = ensemble_view_frame(of, on);
    point corner = stage_point(on, (planar){view.centre.x - view.half.x, view.centre.y + view.half.y});
    box used = {corner.x, corner.y, (float)(2 * view.half.x * on->scale), (float)(2 * view.half.y * on->scale)};
    if (!glow_begin(image, of->system->stays_in_frame ? stage_overlap(on, used) : on->area, on->density, on->film))
        return;
    double length = of->trial.main.size * on->scale * image->density; /* of the scene, in the image's pixels */

    int shown = all->lines ? at_most(all, (on->film ? FILM_STROKE : LIVE_STROKE) / (length + 20 * all->lines)) : 0;
    float weight = (float)fmin(2.6 * length / fmax(shown, 1), 0.8);
    for (int i = 0; i < shown; i++) {
        int copy = spread(all, i, shown);
        const double *points = points_of(all, copy);
        for (int k = 0; k < all->lines; k++) {
            /* Inner links share a smaller space, so each is fainter. */
            glow_light light = glow_light_of(shade_of(all, copy), weight * (float)(k + 1) / (float)all->lines);
            glow_line(image, pixel_of(all, on, points, end_of(all, k, 0)), pixel_of(all, on, points, end_of(all, k, 1)),
                      light);
        }
    }
    shown = all->count > MOST_DOTS ? at_most(all, on->film ? MAX_COPIES : LIVE_TIPS) : 0;
    weight = (float)fmin((all->lines ? 0.6 : 0.3) * length * length / fmax(shown, 1), 6);
    for (int i = 0; i < shown; i++) {
        int copy = spread(all, i, shown);
        glow_dot(image, pixel_of(all, on, points_of(all, copy), all->like->traced[0]),
                 glow_light_of(shade_of(all, copy), weight));
    }
    glow_end(image, on->theme->dark ? GLOW_BURNING : GLOW_SOFT, false, on->list);
}

/* While the copies are together they look like one body, which dissolves as they part. */
static double togetherness(const trajectory *main, const ensemble_view *all) {
    spatial own = trajectory_head(main, 0);
    double apart = 0;
    int asked = at_most(all, 16);
    for (int i = 0; i < asked; i++)
        apart += spatial_distance(own, trajectory_point(main, points_of(all, spread(all, i, asked)), main->traced[0])) /
                 asked;
    return clamp(1.2 - apart / (0.04 * main->size), 0, 1);
}

double ensemble_view_draw(const experiment *of, const stage *on, glow *light) {
    ensemble *copies = of->trial.copies;
    const trajectory *main = &of->trial.main;
    ensemble_view all = {
        copies, main, ensemble_count(copies), main->joins ? main->join_count : main->point_count - 1, {0}};
    for (int i = 0; i < SHADES; i++)
        all.shades[i] = stage_colour(on, i / (SHADES - 1.0));

    draw_trails(of, &all, on);
    bool lines = on->coarse || all.count <= FEW_COPIES, dots = on->coarse || all.count <= MOST_DOTS;
    if (lines && all.lines)
        draw_rods(&all, on);
    if (!dots || (!lines && all.lines))
        draw_light(of, &all, on, light);
    if (dots) {
        double diameter = on->coarse ? 1 : on->pen * clamp(90 / sqrt(all.count), 3.2, 14);
        double own = of->system->radius ? fmin(2 * of->system->radius(of->scene) * on->scale, 1e5) : 0;
        /* Round bodies have their true size, unless together they would bury the stage. */
        bool true_size = own > diameter && all.count * own * own < on->area.width * on->area.height;
        draw_tips(&all, on, (float)(true_size ? own : diameter), true_size ? 0.7 : 1);
    }
    return togetherness(&of->trial.main, &all);
}
