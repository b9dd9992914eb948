#include "lab/core/trail.h"

#include <stdlib.h>
#include <string.h>

#define TOLERANCE 2e-4      /* of the scene's size: a tenth of a pixel on a large screen */
#define LIVE_THINNINGS 1    /* a longer trail would slow each frame */
#define FADING_BANDS 64     /* runs of one colour */
#define MOST_BANDS 2000     /* of a trail that stays */
#define COARSE_OPACITY 0.65 /* a terminal has one width of line, so a trail is dimmer than the rods */
#define FAINTEST 0.05       /* the least opacity of a stroke */
#define LIVE_STROKES 6000   /* points that are still drawn as strokes */
#define FILM_STROKES 30000
#define GROWTH (1 / 128.0)  /* of a trail, after which its colours and strength are out of date */
#define GRID 128            /* cells a side, for measuring how a trail covers the stage */
#define SHORTEST_BAND 0.125 /* s */

static spatial place_of(trail_sample sample) {
    return (spatial){sample.x, sample.y, sample.z};
}

static double distance_to_chord(spatial at, spatial from, spatial to) {
    spatial along = spatial_minus(to, from);
    double square = spatial_dot(along, along);
    double share = square > 0 ? clamp(spatial_dot(spatial_minus(at, from), along) / square, 0, 1) : 0;
    return spatial_distance(at, spatial_moved(from, share, along));
}

/* Appends, or moves the last point on if the path to it is straight enough. */
static void append(trail *path, trail_sample next, double size) {
    trail_sample *points = path->points;
    int count = path->count;
    if (count >= 2 && size > 0) {
        path->strayed += distance_to_chord(place_of(points[count - 1]), place_of(points[count - 2]), place_of(next));
        if (path->strayed < ldexp(TOLERANCE * size, path->thinnings)) {
            points[count - 1] = next;
            return;
        }
    }
    path->strayed = 0;
    points[path->count++] = next;
}

static void drop_oldest(trail *path, int dropped) {
    path->count -= dropped;
    memmove(path->points, path->points + dropped, (size_t)path->count * sizeof *path->points);
}

static void thin(trail *path, double size) {
    int count = path->count;
    path->thinnings++;
    path->count = 0;
    for (int i = 0; i < count; i++)
        append(path, path->points[i], size);
}

static bool make_room(trail *path, double size) {
    if (!path->points)
        path->points = malloc((size_t)path->most * sizeof *path->points);
    if (!path->points || path->count < path->most)
        return path->points != NULL;
    int wanted = path->most - path->most / 16;
    while (size > 0 && path->count > wanted && path->thinnings < (path->whole ? 16 : LIVE_THINNINGS))
        thin(path, size);
    if (path->count > wanted)
        drop_oldest(path, path->count - wanted);
    return true;
}

static trail_sample sample_of(double t, spatial at) {
    return (trail_sample){t, (float)clamp(at.x, -1e30, 1e30), (float)clamp(at.y, -1e30, 1e30),
                          (float)clamp(at.z, -1e30, 1e30)};
}

void trail_add_in_depth(trail *path, double t, spatial at, double size) {
    if (make_room(path, size))
        append(path, sample_of(t, at), size);
}

void trail_add(trail *path, double t, planar at, double size) {
    trail_add_in_depth(path, t, (spatial){at.x, at.y, 0}, size);
}

void trail_forget(trail *path, double t) {
    int half = path->count / 2;
    if (half > 64 && path->points[half].t < t)
        drop_oldest(path, half);
}

void trail_clear(trail *path) {
    path->count = path->thinnings = 0;
}

void trail_free(trail *path) {
    free(path->points);
    *path = (trail){0};
}

/* Walks along a trail, and on to its head. */
typedef struct {
    const trail *path;
    trail_sample head;
    int next; /* the first point after the time reached */
} walker;

static trail_sample sample_at(const walker *walk, int index) {
    return index < walk->path->count ? walk->path->points[index] : walk->head;
}

/* Goes on to time t and gives the place there. With a stage, adds the points on the way to its latest path. */
static spatial walk_to(walker *walk, double t, const stage *on) {
    for (; walk->next < walk->path->count && sample_at(walk, walk->next).t <= t; walk->next++)
        if (on)
            shapes_point(on->list, stage_project(on, place_of(sample_at(walk, walk->next))));
    trail_sample before = sample_at(walk, walk->next - 1), after = sample_at(walk, walk->next);
    double share = after.t > before.t ? clamp((t - before.t) / (after.t - before.t), 0, 1) : 1;
    return spatial_between(place_of(before), place_of(after), share);
}

static void draw_band(walker *walk, const stage *on, double from, double to, float thickness, colour ink,
                      unsigned flags) {
    spatial start = walk_to(walk, from, NULL);
    shapes_path(on->list, on->coarse ? 1 : thickness, ink, flags | SHAPE_FLAT_ENDS);
    shapes_point(on->list, stage_project(on, start));
    shapes_point(on->list, stage_project(on, walk_to(walk, to, on)));
}

static void draw_fading(walker walk, const stage *on, trail_look look, bool halo) {
    double first = walk.path->points[0].t, band = look.fade / FADING_BANDS;
    for (int i = halo ? FADING_BANDS / 2 : on->coarse ? FADING_BANDS / 3 : 0; i < FADING_BANDS; i++) {
        double to = look.now - (FADING_BANDS - 1 - i) * band, youth = (i + 1.0) / FADING_BANDS;
        if (to <= first)
            continue;
        colour ink = look.ink ? look.ink : stage_colour(on, 0.9 * youth * youth * youth);
        float thickness = on->pen * (float)(look.ink ? 1.5 : 1 + 2.2 * youth * youth);
        if (halo)
            draw_band(&walk, on, fmax(to - band, first), to, 3.2F * thickness, colour_fade(ink, 0.24 * (youth - 0.5)),
                      SHAPE_DECOR | SHAPE_ADDITIVE);
        else
            draw_band(&walk, on, fmax(to - band, first), to, thickness,
                      colour_fade(ink, on->coarse ? COARSE_OPACITY * youth : youth * (2 - youth) * sqrt(youth)), 0);
    }
}

/* The cells of a coarse grid over the stage that a trail has entered. */
typedef struct {
    bool entered[GRID][GRID];
    int count, left, right, top, bottom;
} footprint;

static void enter(footprint *marks, float x, float y) {
    if (!(x >= 0 && x < GRID && y >= 0 && y < GRID) || marks->entered[(int)y][(int)x])
        return;
    int column = (int)x, row = (int)y;
    marks->entered[row][column] = true;
    marks->count++;
    marks->left = column < marks->left ? column : marks->left;
    marks->right = column > marks->right ? column : marks->right;
    marks->top = row < marks->top ? row : marks->top;
    marks->bottom = row > marks->bottom ? row : marks->bottom;
}

/* About how many times over a trail of thin lines covers its own ground, and the part of the stage that it lies in. */
static double measure_cover(const walker *walk, const stage *on, box *used) {
    footprint marks = {.left = GRID, .top = GRID};
    box area = on->area;
    float cell = fmaxf(fmaxf(area.width, area.height), 1) / GRID;
    double length = 0; /* in cells */
    point last = {0, 0};
    for (int i = 0; i <= walk->path->count; i++) {
        point at = stage_project(on, place_of(sample_at(walk, i)));
        at = (point){(at.x - area.x) / cell, (at.y - area.y) / cell};
        float dx = i ? last.x - at.x : 0, dy = i ? last.y - at.y : 0, span = sqrtf(dx * dx + dy * dy);
        for (int step = 0; step < GRID && (float)step < span; step++)
            enter(&marks, at.x + dx * (float)step / span, at.y + dy * (float)step / span);
        length += box_holds((box){0, 0, GRID, GRID}, at) ? span : 0;
        last = at;
    }
    *used = stage_overlap(on, (box){area.x + cell * (float)(marks.left - 2), area.y + cell * (float)(marks.top - 2),
                                    cell * (float)(marks.right - marks.left + 5),
                                    cell * (float)(marks.bottom - marks.top + 5)});
    return fmax(length / (marks.count + 1) - 1, 0) * on->pen / cell;
}

/* The colours run through the scheme from the oldest part to the newest. */
static double age_share(double age, double span) {
    return 1 - age / fmax(span, 8);
}

/* A long exposure: the longer the trail, the thinner and fainter each pass, so that where it lingers stands out. */
static float thickness_for(const stage *on, double cover) {
    return on->pen * (float)(0.7 + 0.9 / (1 + 2 * cover));
}

static double opacity_for(const stage *on, double cover) {
    return on->coarse ? COARSE_OPACITY : 0.85 / (1 + (on->theme->dark ? 2.2 : 1) * cover);
}

static void draw_strokes(walker walk, const stage *on, double cover, double from, double band) {
    double now = walk.head.t, span = now - sample_at(&walk, 0).t;
    for (int i = 0; i * band < now - from; i++)
        draw_band(&walk, on, from + i * band, fmin(from + (i + 1) * band, now), thickness_for(on, cover),
                  colour_fade(stage_colour(on, age_share(now - from - i * band, span)),
                              fmax(opacity_for(on, cover), FAINTEST)),
                  on->theme->dark && !on->coarse ? SHAPE_ADDITIVE : 0);
}

/* Adds the lines up to point `last` to the image. */
static void expose(trail_exposure *of, const walker *walk, const stage *on, int last) {
    double opacity = opacity_for(on, of->cover), span = walk->head.t - sample_at(walk, 0).t, coloured = -INFINITY;
    double stroke = fmax(opacity, FAINTEST);
    float weight = (float)(of->as_light      ? opacity * (2.6 + 8 * opacity)
                           : on->theme->dark ? stroke
                                             : stroke * (1 + stroke / 2));
    float width = thickness_for(on, of->cover) * of->image.density;
    glow_light light = {0};
    point from = stage_project(on, place_of(sample_at(walk, of->reached)));
    for (; of->reached < last; of->lines++) {
        trail_sample next = sample_at(walk, ++of->reached);
        if (next.t > coloured + span / 256) {
            coloured = next.t;
            light = glow_light_of(stage_colour(on, age_share(walk->head.t - next.t, span)), weight);
        }
        point to = stage_project(on, place_of(next));
        if (of->as_light)
            glow_line(&of->image, from, to, light * width);
        else
            glow_stroke(&of->image, from, to, width, light);
        from = to;
    }
    of->reached_time = sample_at(walk, last).t;
}

/* In a film the last point, which may yet move, is kept off the image, and the trail ends in a stroke. */
static void draw_exposure(trail_exposure *of, walker walk, const stage *on) {
    bool dark = on->theme->dark;
    expose(of, &walk, on, walk.path->count - (on->moving ? 2 : 0));
    glow_end(&of->image, of->as_light ? (dark ? GLOW_BURNING : GLOW_SOFT) : (dark ? GLOW_ADDED : GLOW_LAID), on->moving,
             on->list);
    walk.next = of->reached + 1;
    if (on->moving)
        draw_strokes(walk, on, of->cover, of->reached_time, walk.head.t - of->reached_time);
}

static bool looks_the_same(const stage *a, const stage *b) {
    return a->theme == b->theme && a->colours == b->colours && a->density == b->density && a->scale == b->scale &&
           planar_equal(a->centre, b->centre) && a->area.x == b->area.x && a->area.y == b->area.y &&
           a->area.width == b->area.width && a->area.height == b->area.height &&
           a->camera.distance == b->camera.distance && spatial_distance(a->camera.target, b->camera.target) == 0 &&
           spatial_distance(a->camera.back, b->camera.back) == 0;
}

/* Whether the image of an earlier frame will do for this one. As it is begun anew only when the trail has grown by a
 * fixed share, a whole film draws each line about 1 / GROWTH times, however long it is. */
static bool can_go_on(const trail_exposure *of, const walker *walk, const stage *on) {
    const trail *path = walk->path;
    if (!on->moving || !of->image.kept || !looks_the_same(&of->on, on) || of->reached > path->count - 2 ||
        path->points[of->reached].t != of->reached_time || walk->head.t - path->points[0].t > (1 + GROWTH) * of->span)
        return false;
    box all = of->image.area;
    float rim = 2 / of->image.density + on->pen;
    box inner = {all.x + rim, all.y + rim, all.width - 2 * rim, all.height - 2 * rim};
    for (int i = of->reached + 1; i < path->count; i++)
        if (!box_holds(inner, stage_project(on, place_of(path->points[i]))))
            return false;
    return true;
}

/* Once the passes are too faint for eight bits, or too many to stroke for every frame, they are added up. */
static void draw_staying(walker walk, const stage *on, trail_exposure *exposure) {
    if (can_go_on(exposure, &walk, on)) {
        draw_exposure(exposure, walk, on);
        return;
    }
    box used;
    double cover = measure_cover(&walk, on, &used), first = sample_at(&walk, 0).t, span = walk.head.t - first;
    bool many = walk.path->count > LIVE_STROKES;
    bool as_light = walk.path->whole ? opacity_for(on, cover) < FAINTEST && walk.path->count > FILM_STROKES : many;
    if ((as_light || (on->moving && (many || cover > 1))) && !on->coarse &&
        glow_begin(&exposure->image, used, on->density, on->film)) {
        *exposure = (trail_exposure){exposure->image, *on, span, cover, as_light, .lines = exposure->lines};
        draw_exposure(exposure, walk, on);
        return;
    }
    double band = SHORTEST_BAND;
    while (span / band > MOST_BANDS)
        band *= 2;
    draw_strokes(walk, on, cover, first, band);
}

void trail_draw(const trail *path, const stage *on, trail_look look) {
    if (path->count == 0)
        return;
    walker walk = {path, sample_of(look.now, look.head), 1};
    if (look.fade == 0 && look.ink) {
        draw_band(&walk, on, path->points[0].t, look.now, on->pen, colour_fade(look.ink, 0.6), 0);
        return;
    }
    if (look.fade == 0) {
        draw_staying(walk, on, look.exposure);
        return;
    }
    if (on->theme->dark && !on->coarse && !look.ink)
        draw_fading(walk, on, look, true);
    draw_fading(walk, on, look, false);
}

void trail_draw_marks(const trail *path, const stage *on, trail_look look) {
    int shown = 0; /* the opacity of the dots begun last, in sixteenths */
    for (int i = 0; i < path->count; i++) {
        trail_sample mark = path->points[i];
        int level = look.fade > 0 ? (int)ceil(16 * clamp(1 - (look.now - mark.t) / look.fade, 0, 1)) : 16;
        if (level == 0)
            continue;
        if (level != shown)
            shapes_dots(on->list,
                        on->coarse ? 2 : on->pen * (float)(look.fade > 0 ? 6 : clamp(40 / sqrt(path->count), 3.2, 6)),
                        colour_fade(look.ink, level / 16.0), 0);
        shown = level;
        shapes_point(on->list, stage_project(on, place_of(mark)));
    }
}
