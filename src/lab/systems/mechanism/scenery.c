/* What lies behind a mechanism. In depth that is a pool of light on the floor, with a grid, and shadows from above. */
#include "lab/systems/mechanism/mechanism.h"

#include "numeric/elementary.h"

#define RINGS 20
#define CORNERS 48
#define EVEN 0.7         /* of the floor's radius: from there out it fades away */
#define SHADOW_SECONDS 3 /* of a trail that stays */

typedef struct {
    spatial centre;
    double radius; /* m */
    colour lit, shaded;
} ground;

static ground ground_of(const experiment *of, const stage *on) {
    const theme *look = on->theme;
    colour lit = colour_mix(look->background, look->text, look->dark ? 0.085 : 0.055);
    /* It fades out before the pane's sides, unless the camera has closed in. */
    double room = 0.47 * on->area.width / on->scale * fmax(scene_number(of->scene, KEY_CAMERA_ZOOM), 1);
    double radius =
        fmin(fmax(1.55 * extent_radius(of), 0.6 * of->trial.main.size), fmin(room, 0.6 * on->camera.distance));
    return (ground){{on->camera.target.x, on->camera.floor, on->camera.target.z},
                    radius,
                    lit,
                    look->dark ? colour_mix(lit, 0x000000FF, 0.6) : colour_mix(lit, look->text, 0.17)};
}

static point on_floor(const stage *on, spatial centre, double x, double z) {
    return stage_project(on, (spatial){centre.x + x, centre.y, centre.z + z});
}

static void trace_circle(const stage *on, spatial centre, double radius) {
    for (int i = 0; i <= CORNERS; i++) {
        double x, z;
        own_sincos(TAU * i / CORNERS, &x, &z);
        shapes_point(on->list, on_floor(on, centre, radius * x, radius * z));
    }
}

/* There is no shape for a filled ellipse, so it is rings that overlap. */
static void draw_pool(const stage *on, const ground *floor) {
    float thickness = (float)fmin(1.9 * floor->radius / RINGS * on->scale, 1e4);
    for (int ring = RINGS - 1; ring >= 0; ring--) {
        double out = (ring + 0.5) / RINGS, fade = clamp((out - EVEN) / (1 - EVEN), 0, 1);
        shapes_path(on->list, thickness, colour_mix(floor->lit, on->theme->background, fade * fade * (3 - 2 * fade)),
                    SHAPE_DECOR);
        trace_circle(on, floor->centre, out * floor->radius);
    }
}

/* Each line is drawn several times, ever shorter, so that the grid fades toward its rim. */
static void draw_grid(const stage *on, const ground *floor) {
    double step = round_step_above(floor->radius / (on->coarse ? 2.5 : 8));
    int layers = on->coarse ? 1 : 5;
    colour ink = on->coarse ? on->theme->border : colour_fade(on->theme->muted, 0.065);
    for (int layer = 0; layer < layers; layer++) {
        double radius = floor->radius * (on->coarse ? 0.8 : 1 - 0.1 * layer);
        for (int line = -(int)(radius / step); line * step < radius; line++) {
            double across = line * step, half = sqrt(fmax(radius * radius - across * across, 0));
            shapes_line(on->list, on_floor(on, floor->centre, across, -half), on_floor(on, floor->centre, across, half),
                        on->pen, ink, SHAPE_FLAT_ENDS);
            shapes_line(on->list, on_floor(on, floor->centre, -half, across), on_floor(on, floor->centre, half, across),
                        on->pen, ink, SHAPE_FLAT_ENDS);
        }
    }
}

/* A disc on the floor. A stroke round a smaller ellipse fills it. */
static void draw_spot(const stage *cast, spatial at, double radius, colour ink) {
    const viewpoint *from = &cast->camera;
    spatial away = {from->right.z, 0, -from->right.x};
    point middle = stage_project(cast, at);
    float wide = (float)fmin(radius * camera_magnification(from, at) * cast->scale, 1e4);
    float tall = fminf(fmaxf(fabsf(stage_project(cast, spatial_moved(at, radius, away)).y - middle.y), 1), wide);
    shapes_path(cast->list, cast->coarse ? 1 : tall, ink, 0);
    for (int i = 0; i <= CORNERS; i += 2) {
        double x, y;
        own_sincos(TAU * i / CORNERS, &x, &y);
        shapes_point(cast->list, (point){middle.x + (wide - tall / 2) * (float)x, middle.y + tall / 2 * (float)y});
    }
}

static void draw_shadows(const experiment *of, const stage *cast, colour ink) {
    const trajectory *main = &of->trial.main;
    const figure *drawn = figure_of(main);
    trail_id kind = (trail_id)scene_int(of->scene, KEY_VIEW_TRAIL);
    double fade = kind == TRAIL_FADE ? scene_number(of->scene, KEY_VIEW_FADE) : SHADOW_SECONDS;
    for (int i = 0; i < main->traced_count && kind != TRAIL_NONE && !cast->coarse && !of->held; i++)
        trail_draw(i ? &main->other_paths[i - 1] : &main->path, cast,
                   (trail_look){sim_time(main->sim), fade, trajectory_head(main, i), ink, NULL});
    const double *xyz = trajectory_points(main);
    for (int i = 0; i < main->join_count; i++)
        shapes_line(cast->list, stage_project(cast, spatial_at(xyz, drawn->joins[i][0])),
                    stage_project(cast, spatial_at(xyz, drawn->joins[i][1])), 3 * cast->pen, ink, SHAPE_DECOR);
    for (int join = drawn->first_wheel; join < main->join_count; join++) {
        shapes_path(cast->list, 7 * cast->pen, ink, SHAPE_DECOR);
        for (int i = 0; i <= CORNERS; i++)
            shapes_point(cast->list, stage_project(cast, figure_rim(main, xyz, join, TAU * i / CORNERS)));
    }
    for (int i = 0; i < main->point_count; i++)
        if (drawn->bodies[i].weight > 0)
            draw_spot(cast, spatial_at(xyz, i), figure_radius(main, i), ink);
}

/* They lie under the trail. */
static void draw_marks(const trajectory *main, const stage *on) {
    const double *xyz = trajectory_points(main);
    for (int i = 0; i < main->point_count; i++) {
        const body_look *body = &figure_of(main)->bodies[i];
        spatial at = spatial_at(xyz, i);
        if (!is_mark(body))
            continue;
        if (on->camera.distance > 0 && at.y == on->camera.floor)
            draw_spot(on, at, 1.6 * figure_radius(main, i), figure_colour(main, on, i));
        else
            shapes_disc(on->list, stage_project(on, at), bodies_pixels(main, on, xyz, i) / 2, 0,
                        figure_colour(main, on, i), 0);
    }
}

void scenery_draw(const experiment *of, const stage *on) {
    if (on->camera.distance == 0) {
        stage_scale_bar(on);
    } else {
        ground floor = ground_of(of, on);
        stage cast = *on;
        cast.camera.shadows = true;
        if (on->coarse)
            draw_grid(on, &floor);
        else
            draw_pool(on, &floor);
        draw_shadows(of, &cast, on->coarse ? on->theme->muted : floor.shaded);
        if (!on->coarse)
            draw_grid(on, &floor);
    }
    draw_marks(&of->trial.main, on);
}
