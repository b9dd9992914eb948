/* Outlines from the shapes of an SVG drawing. A user unit is a metre, and y is flipped. */
#include "formats/svg_reader.h"
#include "scene/points.h"
#include "scene/points_list.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *contents;
    const char *at; /* where a failure lies */
    svg_reader *drawing;
    point_list *list;
    int rank, shapes; /* of the elements that make the room, and how many they are */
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

typedef pnd_status element_visitor(outline_reader *in, const svg_element *tag, void *context);

static pnd_status visit_elements(outline_reader *in, element_visitor *visit, void *context) {
    pnd_status status = svg_begin(in->drawing, in->contents, in->error);
    for (const svg_element *tag; status == PND_OK && (status = svg_next_element(in->drawing, &tag)) == PND_OK && tag;)
        TRY(visit(in, tag, context));
    in->at = in->drawing->at;
    return status;
}

typedef struct {
    const char *first;
    int count;
} loose_lines;

static pnd_status rank_element(outline_reader *in, const svg_element *tag, void *context) {
    loose_lines *lines = context;
    int rank = rank_as_room(tag);
    if (rank >= in->rank) {
        in->shapes = rank == in->rank ? in->shapes + 1 : 1;
        in->rank = rank;
    }
    if (svg_word_is(tag->name, "line") && !tag->hidden && !tag->invisible && lines->count++ == 0)
        lines->first = tag->name;
    return PND_OK;
}

static pnd_status read_polygon(outline_reader *in, const svg_element *shape) {
    const char *points = svg_attribute(shape, "points");
    if (!points)
        return FAIL(in->error, PND_BAD_FILE, "the shape has no points attribute");
    for (in->at = svg_after_gap(points); !svg_value_ends(in->at);) {
        double xy[2];
        if (svg_read_numbers(&in->at, xy, 2) != 2)
            return FAIL(in->error, PND_BAD_FILE, "vertex %d is not a pair of numbers", point_list_size(in->list) + 1);
        TRY(point_list_add(in->list, xy[0], xy[1], in->error));
    }
    return PND_OK;
}

static pnd_status check_lengths(outline_reader *in, double sum, planar size, const char *needs) {
    if (isnan(sum + size.x + size.y))
        return FAIL(in->error, PND_BAD_FILE,
                    "the shape has a length whose unit is not px, in, cm, mm, pt, pc or %% of a known page; give plain "
                    "numbers");
    return size.x > 0 && size.y > 0 ? PND_OK : FAIL(in->error, PND_BAD_FILE, "the %s", needs);
}

/* Either of rx and ry stands for both. */
static planar radii_of(const svg_element *shape) {
    double rx = svg_length(shape, "rx", 0, svg_length(shape, "ry", 1, 0));
    return (planar){rx, svg_length(shape, "ry", 1, rx)};
}

static pnd_status read_rect(outline_reader *in, const svg_element *rect) {
    planar at = {svg_length(rect, "x", 0, 0), svg_length(rect, "y", 1, 0)}, radii = radii_of(rect);
    planar size = {svg_length(rect, "width", 0, 0), svg_length(rect, "height", 1, 0)};
    TRY(check_lengths(in, at.x + at.y + radii.x + radii.y, size, "rect needs a width and a height"));
    radii = (planar){fmin(radii.x, size.x / 2), fmin(radii.y, size.y / 2)};
    bool is_rounded = radii.x > 0 && radii.y > 0;
    planar heading = {0, 1}; /* into the corner at the bottom left of the page */
    for (int i = 0; i < 4; i++, heading = planar_right(heading)) {
        planar corner = {i == 1 || i == 2 ? at.x + size.x : at.x, i < 2 ? at.y + size.y : at.y};
        planar onward = planar_right(heading);
        if (is_rounded) {
            TRY(point_list_add(in->list, corner.x - heading.x * radii.x, corner.y - heading.y * radii.y, in->error));
            plane_outline *drawn = &in->list->outlines.at[in->list->outlines.count - 1];
            drawn->edges[drawn->count - 1].kind = EDGE_ARC;
            drawn->edges[drawn->count - 1].radii = radii;
            corner = (planar){corner.x + onward.x * radii.x, corner.y + onward.y * radii.y};
        }
        if (!is_rounded || (i % 2 ? radii.y < size.y / 2 : radii.x < size.x / 2))
            TRY(point_list_add(in->list, corner.x, corner.y, in->error));
    }
    return PND_OK;
}

static pnd_status read_ellipse(outline_reader *in, const svg_element *shape) {
    planar centre = {svg_length(shape, "cx", 0, 0), svg_length(shape, "cy", 1, 0)}, radii = radii_of(shape);
    if (svg_word_is(shape->name, "circle"))
        radii.x = radii.y = svg_length(shape, "r", 2, 0);
    TRY(check_lengths(in, centre.x + centre.y, radii, "shape needs a radius"));
    return point_list_add_ellipse(in->list, centre, radii, in->error);
}

static pnd_status refuse_rival(outline_reader *in) {
    return FAIL(in->error, PND_BAD_FILE,
                "there is a second shape here, which is no obstacle inside the room; delete it, or give the room "
                "id=\"room\"");
}

/* Among several shapes, one that is not closed is an arrow or the like. */
static pnd_status read_path(outline_reader *in, const svg_element *shape) {
    svg_path_reader path = {.at = svg_attribute(shape, "d"), .rounded = true, .error = in->error};
    if (!path.at)
        return FAIL(in->error, PND_BAD_FILE, "the path has no d attribute");
    pnd_status status = point_list_add_path(in->list, &path);
    in->at = status == PND_OK ? shape->name : path.at;
    return status == PND_OK && path.left_open && in->shapes > 1 ? refuse_rival(in) : status;
}

static pnd_status read_shape(outline_reader *in, const svg_element *shape) {
    in->at = shape->name;
    in->list->is_open = false;
    if (svg_word_is(shape->name, "use"))
        return FAIL(in->error, PND_BAD_FILE, "the shape is a use of another, which is not followed; unlink the clone");
    if (shape->doubt) {
        in->at = shape->doubt_at;
        return FAIL(in->error, PND_BAD_FILE, "the room depends on %s; remove that, or save the drawing as plain SVG",
                    shape->doubt);
    }
    if (svg_word_is(shape->name, "circle") || svg_word_is(shape->name, "ellipse"))
        return read_ellipse(in, shape);
    if (svg_word_is(shape->name, "rect"))
        return read_rect(in, shape);
    return svg_word_is(shape->name, "path") ? read_path(in, shape) : read_polygon(in, shape);
}

/* The box round all the shapes so far, and whether one of them reaches to its four sides. */
typedef struct {
    planar low, high;
    const char *outside; /* a shape that spoils that, or NULL */
    bool fills_page;     /* whether that one does, as a background would */
    const char *second;
    int count;
} shape_nest;

static bool covers_page(const svg_element *shape, double width, double height) {
    return width >= 0.999 * shape->viewport[0] && height >= 0.999 * shape->viewport[1];
}

static void nest_outline(shape_nest *nest, const plane_outline *of, const svg_element *shape) {
    planar low, high;
    outline_bounds(of, &low, &high);
    bool is_first = nest->low.x > nest->high.x;
    if (low.x < nest->low.x && low.y < nest->low.y && high.x > nest->high.x && high.y > nest->high.y) {
        nest->outside = NULL;
        nest->fills_page =
            of->count == 4 && outline_is_straight(of) && covers_page(shape, high.x - low.x, high.y - low.y);
    } else if (!is_first && !nest->outside &&
               !(low.x > nest->low.x && low.y > nest->low.y && high.x < nest->high.x && high.y < nest->high.y)) {
        nest->outside = shape->name;
    }
    nest->low = (planar){fmin(low.x, nest->low.x), fmin(low.y, nest->low.y)};
    nest->high = (planar){fmax(high.x, nest->high.x), fmax(high.y, nest->high.y)};
}

/* Of the rectangles and circles that are skipped, all but a background may have been meant as walls. */
static void note_left_out(outline_reader *in, const svg_element *tag) {
    bool fills_page = covers_page(tag, svg_length(tag, "width", 0, 0), svg_length(tag, "height", 1, 0));
    if (!fills_page && !in->list->outlines.left_out)
        in->list->outlines.left_out = line_number_at(in->contents, tag->name);
}

static pnd_status add_element(outline_reader *in, const svg_element *tag, void *context) {
    shape_nest *nest = context;
    outline_list *outlines = &in->list->outlines;
    int first = outlines->count, rank = rank_as_room(tag);
    if (rank > 0 && rank < in->rank && in->rank != RANK_NAMED)
        note_left_out(in, tag);
    if (rank != in->rank)
        return PND_OK;
    TRY(read_shape(in, tag));
    nest->second = ++nest->count == 2 ? tag->name : nest->second;
    const svg_transform *m = &tag->to_page;
    for (int i = first; i < outlines->count; i++) {
        outline_transform(&outlines->at[i], (planar){m->a, m->b}, (planar){m->c, m->d}, (planar){m->e, m->f});
        if (in->shapes > 1 && outline_is_within(&outlines->at[i], 1e100))
            nest_outline(nest, &outlines->at[i], tag);
    }
    return PND_OK;
}

/* The shapes of the highest rank are read. If there are several, one must lie round the others. */
static pnd_status read_drawing(outline_reader *in) {
    loose_lines lines = {0};
    TRY(visit_elements(in, rank_element, &lines));
    bool has_loose_walls = lines.count >= 3 && in->rank < RANK_OUTLINE;
    in->at = has_loose_walls ? lines.first : in->contents;
    if (has_loose_walls)
        return FAIL(
            in->error, PND_BAD_FILE,
            "separate line elements are not read as walls; join them into one path, or give the room id=\"room\"");
    if (in->rank == 0)
        return FAIL(in->error, PND_BAD_FILE, "the drawing has no polygon, polyline, path, rect, circle or ellipse");
    shape_nest nest = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    TRY(visit_elements(in, add_element, &nest));
    in->at = nest.outside ? nest.outside : nest.second;
    if (!nest.outside && nest.fills_page)
        return FAIL(in->error, PND_BAD_FILE,
                    "there is a second shape here, and one that fills the page may be a background; combine the room "
                    "and its obstacles into one path, and give that id=\"room\"");
    return nest.outside ? refuse_rival(in) : PND_OK;
}

pnd_status points_from_svg(const char *contents, const char *name, point_list *list, pnd_error *error) {
    outline_reader in = {contents, contents, malloc(sizeof(svg_reader)), list, .error = error};
    pnd_status status = in.drawing ? read_drawing(&in) : FAIL_NO_MEMORY(error);
    free(in.drawing);
    if (status != PND_OK)
        error_prefix(error, "%s:%d: ", name, line_number_at(contents, in.at));
    return status;
}

bool points_left_out(const char *name, int line, pnd_error *warning) {
    if (line > 0)
        error_set(warning, PND_BAD_FILE,
                  "%s:%d: a circle or rectangle is left out, since it may be the ball or a background; to make it a "
                  "wall, turn all the shapes into paths",
                  name, line);
    return line > 0;
}
