#include "lab/core/stage.h"

#define FARTHEST_PIXEL 1e5 /* beyond any screen, and within what every painter takes */

static float margin_of(const stage *on) {
    return on->coarse ? 2 : 16 * on->pen;
}

void stage_frame(stage *on, box area, framing wanted) {
    on->area = area;
    on->centre = wanted.centre;
    on->pen = on->coarse ? 1 : (float)fmax(fminf(area.width, area.height) / 600, 0.7);
    double across = fmax(area.width / 2 - margin_of(on), 0.5), down = fmax(area.height / 2 - margin_of(on), 0.5);
    on->scale = clamp(fmin(across / wanted.half.x, down / wanted.half.y), 1e-30, 1e30);
}

box stage_overlap(const stage *on, box area) {
    box all = on->area;
    float left = fmaxf(area.x, all.x), top = fmaxf(area.y, all.y);
    return (box){left, top, fmaxf(fminf(area.x + area.width, all.x + all.width) - left, 1),
                 fmaxf(fminf(area.y + area.height, all.y + all.height) - top, 1)};
}

box stage_inset(const stage *on, box area) {
    float gap = on->coarse ? 0 : rintf(0.5F * on->metrics.size);
    return (box){area.x + gap, area.y + gap, area.width - 2 * gap, area.height - 2 * gap};
}

point stage_point(const stage *on, planar at) {
    double right = clamp((at.x - on->centre.x) * on->scale, -FARTHEST_PIXEL, FARTHEST_PIXEL);
    double up = clamp((at.y - on->centre.y) * on->scale, -FARTHEST_PIXEL, FARTHEST_PIXEL);
    return (point){(float)(on->area.x + on->area.width / 2 + right), (float)(on->area.y + on->area.height / 2 - up)};
}

planar stage_place(const stage *on, point at) {
    return (planar){on->centre.x + (at.x - on->area.x - on->area.width / 2) / on->scale,
                    on->centre.y - (at.y - on->area.y - on->area.height / 2) / on->scale};
}

double stage_tidy_length(const stage *on, double metres) {
    return round_to_power(metres, power_of_ten_below(1 / on->scale));
}

planar stage_tidy_place(const stage *on, point at) {
    float margin = margin_of(on) + 1;
    at.x = (float)clamp(at.x, on->area.x + margin, on->area.x + on->area.width - margin);
    at.y = (float)clamp(at.y, on->area.y + margin, on->area.y + on->area.height - margin);
    planar place = stage_place(on, at);
    return (planar){stage_tidy_length(on, place.x), stage_tidy_length(on, place.y)};
}

double stage_reach(const stage *on) {
    return (on->coarse ? 5 : on->pointer.finger ? 24 : 14) / on->scale;
}

colour stage_colour(const stage *on, double share) {
    return palette_sweep(on->colours, on->theme, share);
}

void stage_line(const stage *on, planar from, planar to, float thickness, colour ink, unsigned flags) {
    shapes_line(on->list, stage_point(on, from), stage_point(on, to), on->coarse ? 1 : thickness, ink, flags);
}

void stage_arrow(const stage *on, point from, point to, colour ink) {
    float dx = to.x - from.x, dy = to.y - from.y, length = sqrtf(dx * dx + dy * dy);
    if (length < 1)
        return;
    float thickness = on->coarse ? 1 : 3 * on->pen, head = fminf(on->coarse ? 3 : 9 * on->pen, length) / length;
    shapes_line(on->list, from, to, thickness, ink, 0);
    shapes_path(on->list, thickness, ink, 0);
    shapes_point(on->list, (point){to.x - head * (dx + 0.7F * dy), to.y - head * (dy - 0.7F * dx)});
    shapes_point(on->list, to);
    shapes_point(on->list, (point){to.x - head * (dx - 0.7F * dy), to.y - head * (dy + 0.7F * dx)});
}

void stage_bob(const stage *on, point centre, float radius, colour ink) {
    if (on->coarse || radius < 4) {
        shapes_disc(on->list, centre, radius, 0, ink, 0);
        return;
    }
    /* Ever smaller and lighter discs, toward a light at the top left. */
    int layers = (int)clamp(radius * on->density / 2, 1, 16);
    colour shade = colour_mix(ink, 0x000000FF, 0.22), shine = colour_mix(ink, 0xFFFFFFFF, 0.4);

    for (int i = 0; i < layers; i++) {
        float share = (float)i / (float)layers, shift = 0.36F * share * radius;
        colour tone = share < 0.4F ? colour_mix(shade, ink, share / 0.4) : colour_mix(ink, shine, (share - 0.4) / 0.6);
        shapes_disc(on->list, (point){centre.x - shift, centre.y - shift}, radius * (1 - 0.85F * share), 0, tone,
                    i ? SHAPE_DECOR : 0);
    }
}

void stage_ghost_bob(const stage *on, point centre, float radius, colour ink) {
    radius += on->coarse ? 0 : 4 * on->pen;
    shapes_disc(on->list, centre, radius, 0, colour_fade(ink, 0.22), SHAPE_DECOR);
    shapes_disc(on->list, centre, radius, on->coarse ? 1 : 1.5F * on->pen, ink, 0);
}

void stage_handle(const stage *on, point centre, float radius) {
    if (!on->film)
        shapes_disc(on->list, centre, radius + (on->coarse ? 2 : 5), on->coarse ? 1 : 2, on->theme->accent, 0);
}

void stage_scale_bar(const stage *on) {
    if (on->film)
        return;
    text_metrics font = on->metrics;
    double metres = round_step_above(4 * font.advance / on->scale);
    point left = {on->area.x + font.line, on->area.y + on->area.height - (on->coarse ? 0.5F : 0.8F) * font.line};
    point right = {left.x + (float)(metres * on->scale), left.y};
    float tick = on->coarse ? 1 : 0.25F * font.size;
    const point corners[] = {{left.x, left.y - tick}, left, right, {right.x, right.y - tick}};
    shapes_path(on->list, on->coarse ? 1 : 1.5F * on->pen, on->theme->muted, 0);
    for (int i = 0; i < COUNT_OF(corners); i++)
        shapes_point(on->list, corners[i]);
    bool small = metres < 1 && metres >= 0.01;
    shapes_text(on->list, (point){right.x + (on->coarse ? 1.5F : 1) * font.advance, right.y}, font.size,
                on->theme->muted, 0, "%g %s", small ? 100 * metres : metres, small ? "cm" : "m");
}

double power_of_ten_below(double value) {
    double whole = 1;
    while (value >= 1 ? whole * 10 <= value : whole * value < 1)
        whole *= 10;
    return value >= 1 ? whole : 1 / whole;
}

double round_to_power(double value, double power) {
    if (power >= 1)
        return rint(value / power) * power + 0.0;
    double whole = rint(1 / power);
    return rint(value * whole) / whole + 0.0; /* adding zero turns -0 into 0 */
}

double round_step_above(double value) {
    double power = power_of_ten_below(value);
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

double distance_to_edge(planar p, planar a, planar b) {
    planar along = planar_minus(b, a);
    double square = planar_dot(along, along);
    double share = square > 0 ? clamp(planar_dot(planar_minus(p, a), along) / square, 0, 1) : 0;
    return planar_distance(p, planar_moved(a, share, along));
}
