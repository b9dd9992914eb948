/* Vertices from the one straight-edged shape of an SVG drawing. A user unit is a metre, and y is flipped. */
#include "formats/svg_reader.h"
#include "scene/points_list.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *at; /* where a failure lies */
    svg_element shape;
    point_list *list;
    pnd_error *error;
} outline_reader;

enum { RANK_ROUND = 1, RANK_RECT, RANK_OUTLINE, RANK_NAMED };

static bool is_named_room(const svg_element *tag) {
    const char *id = svg_attribute(tag, "id"), *label = svg_attribute(tag, "inkscape:label");
    return (id && text_starts_fold(id, "room") && svg_value_ends(id + 4)) ||
           (label && text_starts_fold(label, "room") && svg_value_ends(label + 4));
}

/* Text is often saved as a use of each letter's outline. */
static bool is_letter_use(const svg_element *tag) {
    const char *target = svg_attribute(tag, "xlink:href");
    target = target ? target : svg_attribute(tag, "href");
    return svg_word_is(tag->name, "use") && target && text_starts_fold(target, "#glyph");
}

/* How likely the element is to be the room: a rectangle may be a background, and a circle the ball. */
static int rank_as_room(const svg_element *tag) {
    static const char *const shapes[] = {"circle", "ellipse", "rect", "polygon", "polyline", "path", "use"};
    static const int ranks[] = {RANK_ROUND,   RANK_ROUND,   RANK_RECT,   RANK_OUTLINE,
                                RANK_OUTLINE, RANK_OUTLINE, RANK_OUTLINE};
    for (int i = 0; i < COUNT_OF(shapes) && !tag->hidden && !tag->invisible && !is_letter_use(tag); i++)
        if (svg_word_is(tag->name, shapes[i]))
            return is_named_room(tag) ? RANK_NAMED : ranks[i];
    return 0;
}

static pnd_status find_shape(outline_reader *in, svg_reader *drawing) {
    const char *start = in->at, *rival = NULL, *line = NULL;
    int best = 0, lines = 0;
    pnd_status status = svg_begin(drawing, start, in->error);
    for (const svg_element *tag; status == PND_OK && (status = svg_next_element(drawing, &tag)) == PND_OK && tag;) {
        int rank = rank_as_room(tag);
        if (rank > best) {
            best = rank;
            in->shape = *tag;
            rival = NULL;
        } else if (rank == best && !rival) {
            rival = tag->name;
        }
        if (svg_word_is(tag->name, "line") && !tag->hidden && !tag->invisible && lines++ == 0)
            line = tag->name;
    }
    in->at = drawing->at;
    TRY(status);
    bool has_loose_walls = lines >= 3 && best < RANK_OUTLINE;
    in->at = has_loose_walls ? line : best == 0 ? start : rival ? rival : in->shape.name;
    if (has_loose_walls)
        return FAIL(
            in->error, PND_BAD_FILE,
            "separate line elements are not read as walls; join them into one path, or give the room id=\"room\"");
    if (best == 0)
        return FAIL(in->error, PND_BAD_FILE, "the drawing has no polygon, polyline, rect or path");
    if (rival)
        return FAIL(in->error, PND_BAD_FILE, "there is a second shape here; delete it, or give the room id=\"room\"");
    if (svg_word_is(in->shape.name, "use"))
        return FAIL(in->error, PND_BAD_FILE, "the shape is a use of another, which is not followed; unlink the clone");
    if (!in->shape.doubt)
        return PND_OK;
    in->at = in->shape.doubt_at;
    return FAIL(in->error, PND_BAD_FILE, "the room depends on %s; remove that, or save the drawing as plain SVG",
                in->shape.doubt);
}

static pnd_status add_point(outline_reader *in, double x, double y) {
    const svg_transform *m = &in->shape.to_page;
    return point_list_add(in->list, m->a * x + m->c * y + m->e, m->b * x + m->d * y + m->f, in->error);
}

static pnd_status refuse_curve(outline_reader *in, const char *curve) {
    return FAIL(in->error, PND_BAD_FILE,
                "the shape has a curve (%s), but a room's walls are straight; turn it into lines", curve);
}

static pnd_status read_polygon(outline_reader *in) {
    const char *points = svg_attribute(&in->shape, "points");
    if (!points)
        return FAIL(in->error, PND_BAD_FILE, "the shape has no points attribute");
    for (in->at = svg_after_gap(points); !svg_value_ends(in->at);) {
        double xy[2];
        if (svg_read_numbers(&in->at, xy, 2) != 2)
            return FAIL(in->error, PND_BAD_FILE, "vertex %d is not a pair of numbers", in->list->count + 1);
        TRY(add_point(in, xy[0], xy[1]));
    }
    return PND_OK;
}

static pnd_status read_rect(outline_reader *in) {
    const svg_element *rect = &in->shape;
    double rx = svg_length(rect, "rx", 0, svg_length(rect, "ry", 1, 0)), ry = svg_length(rect, "ry", 1, rx);
    if (rx != 0 && ry != 0)
        return refuse_curve(in, "a rect's rounded corner");
    double x = svg_length(rect, "x", 0, 0), width = svg_length(rect, "width", 0, 0);
    double y = svg_length(rect, "y", 1, 0), height = svg_length(rect, "height", 1, 0);
    if (isnan(x + y + width + height))
        return FAIL(
            in->error, PND_BAD_FILE,
            "the rect has a length whose unit is not px, in, cm, mm, pt, pc or %% of a known page; give plain numbers");
    if (width <= 0 || height <= 0)
        return FAIL(in->error, PND_BAD_FILE, "the rect needs a width and a height");
    TRY(add_point(in, x, y + height));
    TRY(add_point(in, x + width, y + height));
    TRY(add_point(in, x + width, y));
    return add_point(in, x, y);
}

static pnd_status check_command(outline_reader *in, char command, bool ended) {
    if (is_among(command, "CcSs"))
        return refuse_curve(in, is_among(command, "Cc") ? "C, a cubic Bézier" : "S, a smooth cubic Bézier");
    if (is_among(command, "QqTt"))
        return refuse_curve(in, is_among(command, "Qq") ? "Q, a quadratic Bézier" : "T, a smooth quadratic Bézier");
    if (is_among(command, "Aa"))
        return refuse_curve(in, "A, an elliptical arc");
    if (!is_among(command, "MmLlHhVvZz"))
        return FAIL(in->error, PND_BAD_FILE, "the path cannot be read at vertex %d", in->list->count + 1);
    if (ended && !is_among(command, "MmZz"))
        return FAIL(in->error, PND_BAD_FILE, "the path has a second part; a room is one outline, without holes");
    return PND_OK;
}

static pnd_status read_path(outline_reader *in) {
    const char *data = svg_attribute(&in->shape, "d");
    if (!data)
        return FAIL(in->error, PND_BAD_FILE, "the path has no d attribute");
    double pen[2] = {0, 0};
    char command = '\0';
    bool ended = false;
    for (in->at = svg_after_gap(data); !svg_value_ends(in->at); in->at = svg_after_gap(in->at)) {
        if (is_letter(*in->at))
            command = *in->at++;
        else if (is_among(command, "Zz"))
            command = '\0';
        TRY(check_command(in, command, ended));
        /* A move that nothing is drawn from, such as the one that cairo ends with, is no vertex. */
        if (is_among(command, "MmZz"))
            ended = in->list->count > 0;
        else if (in->list->count == 0)
            TRY(add_point(in, pen[0], pen[1]));
        if (is_among(command, "Zz"))
            continue;
        int first = is_among(command, "Vv"), count = is_among(command, "HhVv") ? 1 : 2;
        double values[2];
        if (svg_read_numbers(&in->at, values, count) != count)
            return FAIL(in->error, PND_BAD_FILE, "vertex %d of the path lacks a number", in->list->count + 1);
        for (int i = 0; i < count; i++)
            pen[first + i] = values[i] + (command >= 'a' ? pen[first + i] : 0);
        if (is_among(command, "Mm")) /* further pairs are lines */
            command = command == 'M' ? 'L' : 'l';
        else
            TRY(add_point(in, pen[0], pen[1]));
    }
    return PND_OK;
}

static pnd_status read_drawing(outline_reader *in) {
    svg_reader *drawing = malloc(sizeof *drawing);
    pnd_status status = drawing ? find_shape(in, drawing) : FAIL_NO_MEMORY(in->error);
    free(drawing);
    TRY(status);
    if (svg_word_is(in->shape.name, "circle") || svg_word_is(in->shape.name, "ellipse"))
        return refuse_curve(in, *in->shape.name == 'c' ? "a circle" : "an ellipse");
    if (svg_word_is(in->shape.name, "rect"))
        return read_rect(in);
    return svg_word_is(in->shape.name, "path") ? read_path(in) : read_polygon(in);
}

pnd_status points_from_svg(const char *contents, const char *name, point_list *list, pnd_error *error) {
    outline_reader in = {.at = contents, .shape = {.name = "", .attributes = ""}, .list = list, .error = error};
    pnd_status status = read_drawing(&in);
    if (status != PND_OK)
        error_prefix(error, "%s:%d: ", name, line_number_at(contents, in.at));
    return status;
}
