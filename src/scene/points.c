#include "scene/points.h"

#include "base/file.h"
#include "base/number.h"
#include "formats/cells.h"
#include "scene/points_list.h"
#include "scene/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_ROOM_BYTES ((size_t)16 << 20)

static pnd_status refuse_size(pnd_error *error) {
    return FAIL(error, PND_TOO_LARGE, "a room may have at most %d vertices", MAX_VERTICES);
}

pnd_status point_list_add(point_list *list, double x, double y, pnd_error *error) {
    outline_list *outlines = &list->outlines;
    planar vertex = {x + 0.0, y + 0.0}; /* adding zero turns -0, which a flipped axis makes, into 0 */
    if (!isfinite(x) || !isfinite(y))
        return FAIL(error, PND_BAD_VALUE, "vertex %d is not a pair of finite numbers", point_list_size(list) + 1);
    if (list->count == MAX_VERTICES) {
        bool closes = list->is_open && planar_equal(vertex, outlines->at[outlines->count - 1].edges[0].start);
        return closes ? PND_OK : refuse_size(error);
    }
    if (!list->is_open)
        outlines_begin(outlines);
    outlines_add_edge(outlines, (outline_edge){.start = vertex});
    list->is_open = !outlines->failed;
    list->count++;
    return outlines->failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

pnd_status point_list_add_ellipse(point_list *list, planar centre, planar radii, pnd_error *error) {
    if (list->count + 2 > MAX_VERTICES)
        return refuse_size(error);
    outlines_add_ellipse(&list->outlines, centre, radii);
    list->count += 2;
    list->is_open = false;
    return list->outlines.failed ? FAIL_NO_MEMORY(error) : PND_OK;
}

pnd_status point_list_add_path(point_list *list, svg_path_reader *path) {
    path->most_edges = MAX_VERTICES - list->count;
    pnd_status status = svg_path_read(path, &list->outlines);
    list->count = MAX_VERTICES - path->most_edges;
    list->is_open = false;
    return status == PND_TOO_LARGE ? refuse_size(path->error) : status;
}

/* What stands between two numbers of a value, weakest first. */
typedef enum { GAP_SPACE, GAP_COMMA, GAP_BREAK, GAP_LINE, GAP_UNSEEN } gap_kind;

#define GAP_BYTES " \t\r\n,;()[]"

static gap_kind read_gap(const char **cursor) {
    gap_kind kind = GAP_SPACE;
    for (; is_among(**cursor, GAP_BYTES); ++*cursor) {
        char c = **cursor;
        gap_kind found = c == '\n' ? GAP_LINE : is_blank(c) ? GAP_SPACE : c == ',' ? GAP_COMMA : GAP_BREAK;
        kind = found > kind ? found : kind;
    }
    return kind;
}

/* A coordinate runs to the next gap, but takes in the spaces before a unit and around a fraction's stroke. */
static const char *coordinate_end(const char *at) {
    for (;;) {
        at += strcspn(at, GAP_BYTES);
        const char *next = at + strspn(at, " \t");
        bool unit_follows = is_letter(*next) && !text_starts_fold(next, "pi");
        if (next == at || !(unit_follows || *next == '/' || at[-1] == '/'))
            return at;
        at = next;
    }
}

static pnd_status read_coordinate(const char **cursor, const char *name, double *value, pnd_error *error) {
    const char *start = *cursor;
    *cursor = coordinate_end(start);
    if (number_parse(start, value) == *cursor)
        return PND_OK;
    char word[128] = "";
    size_t size = *cursor - start;
    if (size >= sizeof word)
        return FAIL(error, PND_BAD_VALUE, "%s has a coordinate that is too long to be a number", name);
    memcpy(word, start, size);
    return value_parse(word, QUANTITY_LENGTH, name, value, error);
}

/* Pairs may be written "0 0, 4 0", "0,0 4,0" or "(0, 0), (4, 0)", but one way throughout: a mixture means a missing
 * number or a decimal comma, and reading on would shift every later coordinate. */
static bool keeps_to(gap_kind *style, gap_kind found) {
    if (*style == GAP_UNSEEN)
        *style = found;
    return *style == found;
}

static pnd_status read_pairs(const char *at, const char *name, point_list *list, pnd_error *error) {
    gap_kind within = GAP_UNSEEN, between = GAP_UNSEEN;
    read_gap(&at);
    while (*at) {
        double x = 0, y = 0;
        TRY(read_coordinate(&at, name, &x, error));
        gap_kind gap = read_gap(&at);
        bool paired = *at && gap <= GAP_COMMA && keeps_to(&within, gap);
        if (paired) {
            TRY(read_coordinate(&at, name, &y, error));
            gap = read_gap(&at);
            paired =
                !*at || within == GAP_SPACE || (gap == GAP_LINE && between != GAP_SPACE) || keeps_to(&between, gap);
        }
        if (!paired)
            return FAIL(error, PND_BAD_VALUE,
                        "%s: vertex %d is not an x y pair; write pairs with decimal points, as in "
                        "0 0, 4.5 0, 4.5 3",
                        name, list->count + 1);
        pnd_status status = point_list_add(list, x, y, error);
        if (status != PND_OK) {
            error_prefix(error, "%s: ", name);
            return status;
        }
    }
    return PND_OK;
}

/* A copy of a value to read from, with a space in front and plain signs. */
static pnd_status copy_plainly(const char *value, text *plain, pnd_error *error) {
    text_append(plain, " ");
    text_append(plain, value);
    if (plain->failed)
        return FAIL_NO_MEMORY(error);
    text_plain_signs(plain->data);
    return PND_OK;
}

pnd_status points_of_polygon(const plane_outline *polygon, double **xy, pnd_error *error) {
    *xy = malloc(2 * (size_t)polygon->count * sizeof **xy);
    if (!*xy)
        return FAIL_NO_MEMORY(error);
    for (int i = 0; i < polygon->count; i++) {
        (*xy)[2 * i] = polygon->edges[i].start.x;
        (*xy)[2 * i + 1] = polygon->edges[i].start.y;
    }
    return PND_OK;
}

pnd_status points_parse(const char *value, const char *name, double **xy, int *count, pnd_error *error) {
    text plain = {0};
    point_list list = {0};
    pnd_status status = copy_plainly(value, &plain, error);
    if (status == PND_OK)
        status = read_pairs(plain.data, name, &list, error);
    if (status == PND_OK && list.count < 3)
        status = FAIL(error, PND_BAD_VALUE, "%s needs at least 3 x y pairs, as in 0 0, 4 0, 4 3; it has %d", name,
                      list.count);
    if (status == PND_OK)
        status = points_of_polygon(list.outlines.at, xy, error);
    *count = list.count;
    text_free(&plain);
    outlines_free(&list.outlines);
    return status;
}

/* As with pairs, the gaps within a disc are all alike, and no stronger than those between discs. */
static pnd_status read_disc(const char **cursor, const char *name, int number, gap_kind *within, double disc[3],
                            pnd_error *error) {
    for (int i = 0; i < 3; i++) {
        TRY(read_coordinate(cursor, name, &disc[i], error));
        gap_kind gap = read_gap(cursor);
        if (i < 2 ? !**cursor || gap > GAP_COMMA || !keeps_to(within, gap) : !isfinite(disc[0] + disc[1] + disc[2]))
            return FAIL(error, PND_BAD_VALUE,
                        "%s: disc %d is not x, y and a radius; write them with decimal points, as in 1 2 0.5, 3 2 0.25",
                        name, number);
        disc[i] += 0.0;
    }
    if (disc[2] <= 0)
        return FAIL(error, PND_BAD_VALUE, "%s: the radius of disc %d is %g m; it must be above zero%s", name, number,
                    disc[2], disc[2] == 0 ? ", and fractions take decimal points" : "");
    return PND_OK;
}

pnd_status points_parse_discs(const char *value, const char *name, double **xy, int *count, pnd_error *error) {
    text plain = {0}, discs = {0};
    pnd_status status = copy_plainly(value, &plain, error);
    const char *at = text_equal_fold(value, "none") ? "" : text_string(&plain);
    gap_kind within = GAP_UNSEEN;
    read_gap(&at);
    for (*count = 0; status == PND_OK && *at; ++*count) {
        double disc[3] = {0};
        status = *count == MAX_DISCS ? FAIL(error, PND_TOO_LARGE, "%s may have at most %d discs", name, MAX_DISCS)
                                     : read_disc(&at, name, *count + 1, &within, disc, error);
        text_append_bytes(&discs, disc, sizeof disc);
    }
    if (status == PND_OK && discs.failed)
        status = FAIL_NO_MEMORY(error);
    if (status != PND_OK)
        text_free(&discs);
    *xy = (void *)discs.data;
    text_free(&plain);
    return status;
}

static pnd_status read_path(const char *value, const char *name, point_list *list, pnd_error *error) {
    svg_path_reader path = {.at = after_blanks(value), .error = error};
    if (!*path.at)
        return PND_OK;
    if (!is_among(*path.at, "Mm"))
        return FAIL(error, PND_BAD_VALUE, "%s must start with M, as in M 0 0 H 2 A 1 1 0 0 1 0 0 Z", name);
    pnd_status status = point_list_add_path(list, &path);
    if (status == PND_OK && *path.at)
        status = FAIL(error, PND_BAD_VALUE, "a path has no quotes inside it");
    if (status == PND_OK && list->count == 0)
        status = FAIL(error, PND_BAD_VALUE, "it draws nothing");
    if (status == PND_OK)
        return PND_OK;
    char words[32];
    snprintf(words, sizeof words, "%s", path.at - value > 20 ? path.at - 20 : value + 1);
    utf8_clean(words);
    error_prefix(error, "%s, at character %d ('%s'): ", name, (int)(path.at - value), words);
    return status;
}

pnd_status points_parse_path(const char *value, const char *name, outline_list *list, pnd_error *error) {
    text plain = {0};
    point_list read = {0};
    pnd_status status = copy_plainly(value, &plain, error);
    if (status == PND_OK)
        status = read_path(plain.data, name, &read, error);
    *list = read.outlines;
    text_free(&plain);
    return status;
}

/* The contents decide the format, since people rename files; the ending settles what is left. */
static pnd_status read_contents(text *contents, const char *name, point_list *list, pnd_error *error) {
    char first = *after_blanks(text_string(contents));
    if (!first)
        return FAIL(error, PND_BAD_FILE, "%s is empty", name);
    cells_plain_text(contents->data);
    if (first == '<' || text_ends_fold(name, ".svg"))
        return points_from_svg(contents->data, name, list, error);
    if (text_ends_fold(name, ".json") || (is_among(first, "[{") && !text_ends_fold(name, ".csv")))
        return points_from_json(contents->data, name, list, error);
    return points_from_csv(contents->data, name, list, error);
}

static int widest_of(const outline_list *list) {
    int widest = 0;
    double most = 0;
    for (int i = 0; i < list->count && list->count > 1; i++) {
        planar low, high;
        outline_bounds(&list->at[i], &low, &high);
        widest = high.x - low.x + high.y - low.y > most ? i : widest;
        most = fmax(most, high.x - low.x + high.y - low.y);
    }
    return widest;
}

static bool polygon_holds(const plane_outline *polygon, planar point) {
    bool inside = false;
    for (int i = 0; i < polygon->count; i++) {
        planar a = polygon->edges[i].start, b = outline_edge_end(polygon, i);
        if (planar_segments_meet(a, b, point, point))
            return false;
        inside ^= (a.y > point.y) != (b.y > point.y) && (planar_side(a, b, point) > 0) == (b.y > a.y);
    }
    return inside;
}

bool outlines_nest(const outline_list *polygons) {
    int widest = widest_of(polygons), tries = 100;
    for (int i = 0; i < polygons->count; i++) {
        const plane_outline *of = &polygons->at[i];
        if (of->count < 3)
            return false;
        for (int k = 0; i != widest && k < of->count && tries > 0; k += 1 + of->count / 8, tries--)
            if (!polygon_holds(&polygons->at[widest], of->edges[k].start))
                return false;
    }
    return true;
}

/* Files give their outlines in any order, and often repeat the first vertex of each. */
static pnd_status put_room_first(outline_list *list, const char *name, pnd_error *error) {
    for (int i = 0; i < list->count; i++) {
        plane_outline *of = &list->at[i];
        const outline_edge *last = &of->edges[of->count - 1];
        if (!outline_is_within(of, 1e100))
            return FAIL(error, PND_BAD_VALUE, "%s has a coordinate that is far too large, or not finite", name);
        if (of->count < 3 && outline_is_straight(of))
            return FAIL(error, PND_BAD_FILE, "%s: %s needs at least 3 vertices; found %d", name,
                        list->count == 1 ? "a room" : "each outline", of->count);
        if (list->count > 1 && last->kind == EDGE_LINE && planar_equal(last->start, of->edges[0].start))
            of->count--;
    }
    int room = widest_of(list);
    plane_outline outer = list->at[room];
    memmove(list->at + 1, list->at, (size_t)room * sizeof outer);
    list->at[0] = outer;
    return PND_OK;
}

pnd_status points_read_text(text *contents, const char *name, outline_list *list, pnd_error *error) {
    point_list read = {0};
    pnd_status status = read_contents(contents, name, &read, error);
    *list = read.outlines;
    TRY(status);
    if (list->count == 0)
        return FAIL(error, PND_BAD_FILE, "%s: a room needs at least 3 vertices; found 0", name);
    return put_room_first(list, name, error);
}

pnd_status points_read_file(const char *path, outline_list *list, pnd_error *error) {
    text contents = {0};
    pnd_status status = file_read_text(path, MAX_ROOM_BYTES, &contents, error);
    if (status == PND_OK)
        status = points_read_text(&contents, path, list, error);
    text_free(&contents);
    return status;
}
