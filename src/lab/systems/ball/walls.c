#include "lab/systems/ball/walls.h"

#include "numeric/curve.h"

#define STRAY 0.1        /* device pixels, from a curve to the chords that draw it */
#define FILL_SHARE 0.16F /* of the wall's ink, in a disc */

/* Two half circles. */
static bool is_circle(const plane_outline *of) {
    if (of->count != 2 || of->edges[0].kind != EDGE_ARC || of->edges[1].kind != EDGE_ARC)
        return false;
    double radius = curve_of_edge(of, 0).radius, across = planar_distance(of->edges[0].start, of->edges[1].start);
    return fabs(radius - curve_of_edge(of, 1).radius) + fabs(2 * fabs(radius) - across) < 1e-9 * across;
}

/* The line round a small disc is thinner, or it would hide how near the ball comes. */
void draw_wall_disc(const stage *on, planar at, double metres, colour ink) {
    point centre = stage_point(on, at);
    float radius = (float)clamp(metres * on->scale, 0.5, 1e5);
    float thickness = fminf(wall_thickness(on), fmaxf(radius / 3, 1));
    if (!on->coarse && radius > thickness)
        shapes_disc(on->list, centre, radius, 0, colour_mix(on->theme->background, ink, FILL_SHARE), SHAPE_DECOR);
    shapes_disc(on->list, centre, radius + (on->coarse ? 0 : thickness / 2), radius > thickness ? thickness : 0, ink,
                0);
}

void draw_wall_outline(const stage *on, const plane_outline *of, bool is_obstacle, colour ink) {
    planar start = of->edges[0].start, across = planar_minus(outline_edge_end(of, 0), start);
    if (is_obstacle && is_circle(of))
        draw_wall_disc(on, planar_moved(start, 0.5, across), planar_length(across) / 2, ink);
    else
        draw_wall_edges(on, of, 0, of->count, wall_thickness(on), ink);
}

void draw_wall_edges(const stage *on, const plane_outline *of, int first, int count, float thickness, colour ink) {
    shapes_path(on->list, on->coarse ? 1 : thickness, ink, 0);
    point last = stage_point(on, of->edges[first].start);
    shapes_point(on->list, last);
    for (int i = first; i < first + count; i++) {
        bool is_line = of->edges[i].kind == EDGE_LINE;
        plane_curve curve = is_line ? (plane_curve){0} : curve_of_edge(of, i);
        int steps = is_line ? 1 : curve_steps(&curve, STRAY / (on->scale * on->density));
        for (int step = 1; step <= steps; step++) {
            point at = stage_point(on, is_line ? outline_edge_end(of, i) : curve_at(&curve, (double)step / steps).at);
            bool is_last = i + 1 == first + count && step == steps;
            if (!is_last && (fabsf(at.x - last.x) + fabsf(at.y - last.y)) * on->density < 1)
                continue;
            shapes_point(on->list, at);
            last = at;
        }
    }
}
