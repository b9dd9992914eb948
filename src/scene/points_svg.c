/* Vertices from the one straight-edged shape of an SVG drawing. A user unit is a metre, and y is flipped. */
#include "formats/svg_reader.h"
#include "scene/points_list.h"

typedef struct {
    const char *at; /* where a failure lies */
    svg_element shape;
    point_list *list;
    pnd_error *error;
} outline_reader;

/* How likely the element is to be the room: a rectangle may be a background, and a circle the ball. */
static int rank_as_room(const svg_element *tag) {
    static const char *const shapes[] = {"circle", "ellipse", "rect", "polygon", "polyline", "path"};
    static const int ranks[] = {1, 1, 2, 3, 3, 3};
    for (int i = 0; i < COUNT_OF(shapes) && !tag->hidden; i++) {
        if (!svg_word_is(tag->name, shapes[i]))
            continue;
        const char *id = svg_attribute(tag, "id"), *label = svg_attribute(tag, "inkscape:label");
        bool named = (id && text_starts_fold(id, "room") && svg_value_ends(id + 4)) ||
                     (label && text_starts_fold(label, "room") && svg_value_ends(label + 4));
        return named ? 4 : ranks[i];
    }
    return 0;
}

static pnd_status find_shape(outline_reader *in) {
    svg_reader drawing = svg_begin(in->at, in->error);
    const char *start = in->at, *rival = NULL;
    int best = 0;
    for (const svg_element *tag;;) {
        pnd_status status = svg_next_element(&drawing, &tag);
        in->at = drawing.at;
        TRY(status);
        if (!tag)
            break;
        int rank = rank_as_room(tag);
        if (rank > best) {
            best = rank;
            in->shape = *tag;
            rival = NULL;
        } else if (rank == best && !rival) {
            rival = tag->name;
        }
    }
    in->at = best == 0 ? start : rival ? rival : in->shape.name;
    if (best == 0)
        return FAIL(in->error, PND_BAD_FILE, "the drawing has no polygon, polyline, rect or path");
    if (rival)
        return FAIL(in->error, PND_BAD_FILE, "there is a second shape here; delete it, or give the room id=\"room\"");
    return PND_OK;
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
    if (svg_number_attribute(rect, svg_attribute(rect, "rx") ? "rx" : "ry") > 0 &&
        svg_number_attribute(rect, svg_attribute(rect, "ry") ? "ry" : "rx") > 0)
        return refuse_curve(in, "a rect's rounded corner");
    double x = svg_number_attribute(rect, "x"), width = svg_number_attribute(rect, "width");
    double y = svg_number_attribute(rect, "y"), height = svg_number_attribute(rect, "height");
    if (width <= 0 || height <= 0)
        return FAIL(in->error, PND_BAD_FILE, "the rect needs a width and a height, as plain numbers");
    TRY(add_point(in, x, y + height));
    TRY(add_point(in, x + width, y + height));
    TRY(add_point(in, x + width, y));
    return add_point(in, x, y);
}

static pnd_status check_command(outline_reader *in, char command, bool closed) {
    if (is_among(command, "CcSs"))
        return refuse_curve(in, is_among(command, "Cc") ? "C, a cubic Bézier" : "S, a smooth cubic Bézier");
    if (is_among(command, "QqTt"))
        return refuse_curve(in, is_among(command, "Qq") ? "Q, a quadratic Bézier" : "T, a smooth quadratic Bézier");
    if (is_among(command, "Aa"))
        return refuse_curve(in, "A, an elliptical arc");
    if (!is_among(command, "MmLlHhVvZz"))
        return FAIL(in->error, PND_BAD_FILE, "the path cannot be read at vertex %d", in->list->count + 1);
    if (closed || (is_among(command, "Mm") && in->list->count > 0))
        return FAIL(in->error, PND_BAD_FILE, "the path has a second part; a room is one outline, without holes");
    return PND_OK;
}

static pnd_status read_path(outline_reader *in) {
    const char *data = svg_attribute(&in->shape, "d");
    if (!data)
        return FAIL(in->error, PND_BAD_FILE, "the path has no d attribute");
    double pen[2] = {0, 0};
    char command = '\0';
    bool closed = false;
    for (in->at = svg_after_gap(data); !svg_value_ends(in->at); in->at = svg_after_gap(in->at)) {
        if (is_letter(*in->at))
            command = *in->at++;
        TRY(check_command(in, command, closed));
        closed = is_among(command, "Zz");
        if (closed)
            continue;
        int first = is_among(command, "Vv"), count = is_among(command, "HhVv") ? 1 : 2;
        double values[2];
        if (svg_read_numbers(&in->at, values, count) != count)
            return FAIL(in->error, PND_BAD_FILE, "vertex %d of the path lacks a number", in->list->count + 1);
        for (int i = 0; i < count; i++)
            pen[first + i] = values[i] + (command >= 'a' ? pen[first + i] : 0);
        TRY(add_point(in, pen[0], pen[1]));
        if (is_among(command, "Mm")) /* further pairs are lines */
            command = command == 'M' ? 'L' : 'l';
    }
    return PND_OK;
}

static pnd_status read_drawing(outline_reader *in) {
    TRY(find_shape(in));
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
