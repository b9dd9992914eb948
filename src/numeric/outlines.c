#include "numeric/outlines.h"

#include "numeric/curve.h"
#include "numeric/elementary.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Gives the array with room for one more item, or NULL. */
static void *with_room(void *items, size_t size, int count, int *capacity, bool *failed) {
    if (*failed || count < *capacity)
        return *failed ? NULL : items;
    void *moved = realloc(items, (2 * (size_t)count + 4) * size);
    *failed = !moved;
    *capacity = moved ? 2 * count + 4 : *capacity;
    return moved;
}

void outlines_begin(outline_list *list) {
    plane_outline *at = with_room(list->at, sizeof *at, list->count, &list->capacity, &list->failed);
    if (!at)
        return;
    list->at = at;
    at[list->count++] = (plane_outline){0};
}

void outlines_add_edge(outline_list *list, outline_edge edge) {
    if (list->failed)
        return;
    plane_outline *last = &list->at[list->count - 1];
    outline_edge *edges = with_room(last->edges, sizeof edge, last->count, &last->capacity, &list->failed);
    if (!edges)
        return;
    last->edges = edges;
    edges[last->count++] = edge;
}

void outlines_add_polygon(outline_list *list, const double *xy, int count) {
    outlines_begin(list);
    for (int i = 0; i < count; i++)
        outlines_add_edge(list, (outline_edge){.start = {xy[2 * i], xy[2 * i + 1]}});
}

void outlines_add_ellipse(outline_list *list, planar centre, planar radii) {
    outlines_begin(list);
    for (int side = 1; side >= -1; side -= 2)
        outlines_add_edge(
            list,
            (outline_edge){{centre.x + side * radii.x, centre.y}, EDGE_ARC, .anticlockwise = true, .radii = radii});
}

void outlines_add_all(outline_list *list, const outline_list *others) {
    list->failed |= others->failed;
    for (int i = 0; i < others->count; i++) {
        outlines_begin(list);
        for (int k = 0; k < others->at[i].count; k++)
            outlines_add_edge(list, others->at[i].edges[k]);
    }
}

void outlines_remove(outline_list *list, int index) {
    free(list->at[index].edges);
    list->count--;
    memmove(list->at + index, list->at + index + 1, (size_t)(list->count - index) * sizeof *list->at);
}

void outlines_free(outline_list *list) {
    for (int i = 0; i < list->count; i++)
        free(list->at[i].edges);
    free(list->at);
    *list = (outline_list){0};
}

static bool edges_equal(const outline_edge *a, const outline_edge *b) {
    bool equal = a->kind == b->kind && planar_equal(a->start, b->start);
    for (int i = 0; i < edge_control_count(a); i++)
        equal &= planar_equal(a->control[i], b->control[i]);
    return equal && (a->kind != EDGE_ARC || (planar_equal(a->radii, b->radii) && a->tilt == b->tilt &&
                                             a->large == b->large && a->anticlockwise == b->anticlockwise));
}

bool outlines_equal(const outline_list *a, const outline_list *b) {
    bool equal = a->count == b->count;
    for (int i = 0; equal && a != b && i < a->count; i++) {
        equal = a->at[i].count == b->at[i].count;
        for (int k = 0; equal && k < a->at[i].count; k++)
            equal = edges_equal(&a->at[i].edges[k], &b->at[i].edges[k]);
    }
    return equal;
}

bool outline_is_straight(const plane_outline *of) {
    for (int i = 0; i < of->count; i++)
        if (of->edges[i].kind != EDGE_LINE)
            return false;
    return true;
}

bool outline_is_within(const plane_outline *of, double limit) {
    for (const outline_edge *edge = of->edges; edge < of->edges + of->count; edge++) {
        const planar pairs[] = {edge->start, edge->radii, {edge->tilt, 0}, edge->control[0], edge->control[1]};
        for (int i = 0; i < (edge->kind == EDGE_LINE ? 1 : 5); i++)
            if (!(fabs(pairs[i].x) <= limit && fabs(pairs[i].y) <= limit))
                return false;
    }
    return true;
}

void outline_bounds(const plane_outline *of, planar *low, planar *high) {
    *low = *high = of->edges[0].start;
    for (int i = 0; i < of->count; i++) {
        planar points[1 + CURVE_MAX_EXTREMES] = {of->edges[i].start};
        int count = 1;
        if (of->edges[i].kind != EDGE_LINE) {
            plane_curve curve = curve_of_edge(of, i);
            count += curve_extremes(&curve, points + 1);
        }
        for (const planar *p = points; p < points + count; p++) {
            *low = (planar){fmin(low->x, p->x), fmin(low->y, p->y)};
            *high = (planar){fmax(high->x, p->x), fmax(high->y, p->y)};
        }
    }
}

static planar mapped(planar p, planar x_axis, planar y_axis) {
    return planar_moved(planar_times(x_axis, p.x), p.y, y_axis);
}

/* A linear map is a turn times a scale, plus a mirror times a scale. The sum and the difference of those scales are
 * the radii of the unit circle's image, whose long axis lies midway between the two turns. */
static void transform_arc(outline_edge *arc, planar x_axis, planar y_axis) {
    planar axis = edge_axis(arc);
    planar u = mapped(planar_times(axis, arc->radii.x), x_axis, y_axis);
    planar v = mapped(planar_times(planar_left(axis), arc->radii.y), x_axis, y_axis);
    planar turned = {(u.x + v.y) / 2, (u.y - v.x) / 2}, mirrored = {(u.x - v.y) / 2, (u.y + v.x) / 2};
    double most = fmax(planar_length(turned), planar_length(mirrored));
    double least = fmin(planar_length(turned), planar_length(mirrored));
    arc->anticlockwise ^= planar_cross(x_axis, y_axis) < 0;
    arc->tilt = 0;
    if (least <= 4 * DBL_EPSILON * most) {
        arc->radii = (planar){most, most};
    } else if (u.y == 0 && v.x == 0) {
        arc->radii = (planar){fabs(u.x), fabs(v.y)};
    } else {
        arc->radii = (planar){most + least, most - least};
        arc->tilt = (own_atan2(turned.y, turned.x) + own_atan2(mirrored.y, mirrored.x)) / 2 / DEGREE;
    }
    if (!(arc->radii.x > 0 && arc->radii.y > 0))
        *arc = (outline_edge){.start = arc->start};
}

void outline_transform(plane_outline *of, planar x_axis, planar y_axis, planar shift) {
    shift = planar_moved(shift, 1, (planar){0, 0}); /* never -0, and so nor is any sum with it */
    for (outline_edge *edge = of->edges; edge < of->edges + of->count; edge++) {
        edge->start = planar_moved(shift, 1, mapped(edge->start, x_axis, y_axis));
        for (int i = 0; i < edge_control_count(edge); i++)
            edge->control[i] = planar_moved(shift, 1, mapped(edge->control[i], x_axis, y_axis));
        if (edge->kind == EDGE_ARC)
            transform_arc(edge, x_axis, y_axis);
    }
}
