#include "lab/instruments/ensemble_view.h"

#define FEW_COPIES 40
#define MOST_DOTS 4000    /* copies whose tips are discs; more are only light */
#define SHADES 128        /* in the sweep */
#define LIVE_STROKE 2.5e6 /* pixels that the rods may cover in a frame; past it, only some copies show theirs */
#define FILM_STROKE 2e8
#define LIVE_TIPS 200000

typedef struct {
    ensemble *copies;
    int count, last; /* the copies, and the index of a copy's last point */
    double *points;
    colour shades[SHADES];
} ensemble_view;

static const double *points_of(const ensemble_view *all, int copy) {
    ensemble_points(all->copies, copy, 1, all->points);
    return all->points;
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
        shapes_path(on->list, on->coarse ? 1 : 2 * on->pen, colour_fade(shade_of(all, copy), 0.7), 0);
        for (int k = 0; k <= all->last; k++)
            shapes_point(on->list, stage_point(on, planar_at(points, k)));
    }
}

static void draw_tips(const ensemble_view *all, const stage *on, float diameter, double opacity) {
    int shown = at_most(all, MOST_DOTS);
    colour begun = 0;
    for (int i = 0; i < shown; i++) {
        int copy = spread(all, i, shown);
        if (shade_of(all, copy) != begun)
            shapes_dots(on->list, diameter, colour_fade(begun = shade_of(all, copy), opacity), 0);
        shapes_point(on->list, stage_point(on, planar_at(points_of(all, copy), all->last)));
    }
}

/* The weights give about the same brightness whatever the number of copies and the size of the picture. */
static void draw_light(const experiment *of, const ensemble_view *all, const stage *on, glow *image) {
    framing view = of->system->frame(of, on);
    point corner = stage_point(on, (planar){view.centre.x - view.half.x, view.centre.y + view.half.y});
    box used = {corner.x, corner.y, (float)(2 * view.half.x * on->scale), (float)(2 * view.half.y * on->scale)};
    if (!glow_begin(image, of->system->stays_in_frame ? stage_overlap(on, used) : on->area, on->density, on->film))
        return;
    double length = of->trial.main.size * on->scale * image->density; /* of the scene, in the image's pixels */

    int shown = all->last ? at_most(all, (on->film ? FILM_STROKE : LIVE_STROKE) / (length + 20 * all->last)) : 0;
    float weight = (float)fmin(2.6 * length / fmax(shown, 1), 0.8);
    for (int i = 0; i < shown; i++) {
        int copy = spread(all, i, shown);
        const double *points = points_of(all, copy);
        for (int k = 0; k < all->last; k++) {
            /* Inner links share a smaller space, so each is fainter. */
            glow_light light = glow_light_of(shade_of(all, copy), weight * (float)(k + 1) / (float)all->last);
            glow_line(image, stage_point(on, planar_at(points, k)), stage_point(on, planar_at(points, k + 1)), light);
        }
    }
    shown = all->count > MOST_DOTS ? at_most(all, on->film ? MAX_COPIES : LIVE_TIPS) : 0;
    weight = (float)fmin((all->last ? 0.6 : 0.3) * length * length / fmax(shown, 1), 6);
    for (int i = 0; i < shown; i++) {
        int copy = spread(all, i, shown);
        glow_dot(image, stage_point(on, planar_at(points_of(all, copy), all->last)),
                 glow_light_of(shade_of(all, copy), weight));
    }
    glow_end(image, on->theme->dark ? GLOW_BURNING : GLOW_SOFT, false, on->list);
}

/* While the copies are together they look like one body, which dissolves as they part. */
static double togetherness(const trajectory *main, const ensemble_view *all) {
    planar own = trajectory_tip(main);
    double apart = 0;
    int asked = at_most(all, 16);
    for (int i = 0; i < asked; i++)
        apart += planar_distance(own, planar_at(points_of(all, spread(all, i, asked)), all->last)) / asked;
    return clamp(1.2 - apart / (0.04 * main->size), 0, 1);
}

double ensemble_view_draw(const experiment *of, const stage *on, glow *light) {
    ensemble *copies = of->trial.copies;
    ensemble_view all = {copies, ensemble_count(copies), ensemble_points_per_copy(copies) - 1, of->trial.main.xy, {0}};
    for (int i = 0; i < SHADES; i++)
        all.shades[i] = stage_colour(on, i / (SHADES - 1.0));

    bool lines = on->coarse || all.count <= FEW_COPIES, dots = on->coarse || all.count <= MOST_DOTS;
    if (lines && all.last)
        draw_rods(&all, on);
    if (!dots || (!lines && all.last))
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
