/* Vertices from the one straight-edged shape of an SVG drawing. A user unit is a metre, and y is flipped. */
#include "base/number.h"
#include "base/text.h"
#include "numeric/elementary.h"
#include "scene/points_list.h"

#define MAX_DEPTH 64

/* x' = a·x + c·y + e and y' = b·x + d·y + f, as SVG names them. */
typedef struct {
    double a, b, c, d, e, f;
} transform;

typedef struct {
    const char *name;       /* after any prefix, and not terminated */
    const char *attributes; /* straight after the name */
    transform to_room;
    bool hidden;
} element;

typedef struct {
    const char *at; /* where a failure lies */
    element shape;
    point_list *list;
    pnd_error *error;
} reader;

static bool starts_word(const char *at, const char *word) {
    size_t size = strlen(word);
    return strncmp(at, word, size) == 0 && !is_letter(at[size]) && !is_digit(at[size]) && !is_among(at[size], "-_:");
}

/* Moves past the next attribute and gives its value, which ends at its quote. NULL at the end of the tag. */
static const char *next_attribute(const char **cursor, const char **name) {
    *name = after_blanks(*cursor);
    *cursor = *name + strcspn(*name, "\"'>");
    const char *quote = *cursor, *end = is_among(*quote, "\"'") ? strchr(quote + 1, *quote) : NULL;
    if (!end)
        return NULL;
    *cursor = end + 1;
    return quote + 1;
}

static const char *attribute(const element *of, const char *wanted) {
    const char *cursor = of->attributes, *name, *value;
    while ((value = next_attribute(&cursor, &name)))
        if (starts_word(name, wanted))
            return value;
    return NULL;
}

static bool at_value_end(const char *at) {
    return !*at || *at == '"' || *at == '\'';
}

/* Skips blanks, commas, and line ends written as &#10;. */
static const char *after_gap(const char *at) {
    for (;; at++) {
        if (at[0] == '&' && at[1] == '#')
            at += 1 + strspn(at + 2, "0123456789xaAdD");
        else if (!is_blank(*at) && *at != ',' && *at != ';')
            return at;
    }
}

/* Reads up to `most` numbers, and returns how many there were. */
static int read_numbers(const char **cursor, double *values, int most) {
    int count = 0;
    for (const char *end; count < most && (end = number_parse(after_gap(*cursor), &values[count])); count++)
        *cursor = end;
    *cursor = after_gap(*cursor);
    return count;
}

static double number_attribute(const element *of, const char *name) {
    const char *value = attribute(of, name);
    double number = 0;
    return value && read_numbers(&value, &number, 1) == 1 && *value != '%' ? number : 0;
}

static transform compose(transform outer, transform inner) {
    return (transform){
        outer.a * inner.a + outer.c * inner.b,           outer.b * inner.a + outer.d * inner.b,
        outer.a * inner.c + outer.c * inner.d,           outer.b * inner.c + outer.d * inner.d,
        outer.a * inner.e + outer.c * inner.f + outer.e, outer.b * inner.e + outer.d * inner.f + outer.f};
}

static bool named_transform(const char *name, const double *v, int count, transform *result) {
    double sine, cosine;
    own_sincos(v[0] * DEGREE, &sine, &cosine);
    if (v[0] == 90 || v[0] == -90 || v[0] == 270)
        cosine = 0;
    else if (v[0] == 180 || v[0] == -180)
        sine = 0;
    if (starts_word(name, "matrix") && count == 6)
        *result = (transform){v[0], v[1], v[2], v[3], v[4], v[5]};
    else if (starts_word(name, "translate"))
        *result = (transform){1, 0, 0, 1, v[0], v[1]};
    else if (starts_word(name, "scale"))
        *result = (transform){v[0], 0, 0, v[count > 1], 0, 0};
    else if (starts_word(name, "rotate"))
        *result = compose((transform){cosine, sine, -sine, cosine, v[1], v[2]}, (transform){1, 0, 0, 1, -v[1], -v[2]});
    else if (starts_word(name, "skewX"))
        *result = (transform){1, 0, sine / cosine, 1, 0, 0};
    else if (starts_word(name, "skewY"))
        *result = (transform){1, sine / cosine, 0, 1, 0, 0};
    else
        return false;
    return count > 0;
}

static pnd_status apply_transforms(element *to, pnd_error *error) {
    const char *at = attribute(to, "transform");
    for (at = at ? after_gap(at) : ""; !at_value_end(at) && !starts_word(at, "none"); at = after_gap(at + 1)) {
        const char *name = at;
        double values[6] = {0};
        transform step;
        at += strcspn(at, "(\"'");
        at += *at == '(';
        int count = read_numbers(&at, values, 6);
        if (*at != ')' || !named_transform(name, values, count, &step))
            return FAIL(error, PND_BAD_FILE, "this transform cannot be read");
        to->to_room = compose(to->to_room, step);
    }
    return PND_OK;
}

static bool is_hidden(const element *tag) {
    static const char *const unseen[] = {"defs", "clipPath", "mask", "marker", "pattern", "symbol", "metadata"};
    for (int i = 0; i < COUNT_OF(unseen); i++)
        if (starts_word(tag->name, unseen[i]))
            return true;
    const char *display = attribute(tag, "display");
    for (const char *style = attribute(tag, "style"); style && !at_value_end(style); style++)
        if (starts_word(style, "display") || strncmp(style, "display:", 8) == 0)
            display = style + 7 + strspn(style + 7, ": ");
    return display && starts_word(display, "none");
}

/* The page's bottom edge becomes y = 0. A drawing with no page is flipped about its own y = 0. */
static transform flip_page(const element *root) {
    const char *box = attribute(root, "viewBox");
    double page[4];
    double bottom = box && read_numbers(&box, page, 4) == 4 ? page[1] + page[3] : number_attribute(root, "height");
    return (transform){1, 0, 0, -1, 0, bottom};
}

/* How likely the element is to be the room: a rectangle may be a background, and a circle the ball. */
static int rank_as_room(const element *tag) {
    static const char *const shapes[] = {"circle", "ellipse", "rect", "polygon", "polyline", "path"};
    static const int ranks[] = {1, 1, 2, 3, 3, 3};
    for (int i = 0; i < COUNT_OF(shapes) && !tag->hidden; i++) {
        if (!starts_word(tag->name, shapes[i]))
            continue;
        const char *id = attribute(tag, "id"), *label = attribute(tag, "inkscape:label");
        bool named = (id && text_starts_fold(id, "room") && at_value_end(id + 4)) ||
                     (label && text_starts_fold(label, "room") && at_value_end(label + 4));
        return named ? 4 : ranks[i];
    }
    return 0;
}

/* Finds the next '<' that opens or closes an element, past comments, declarations and character data. */
static const char *next_tag(const char *at) {
    while (at && (at = strchr(at, '<')) && is_among(at[1], "!?"))
        at = strstr(at + 2, strncmp(at, "<!--", 4) == 0 ? "-->" : strncmp(at, "<![", 3) == 0 ? "]]>" : ">");
    return at;
}

/* Reads the tag at in->at into a copy of its parent, and moves to its '>'. */
static pnd_status read_tag(reader *in, bool is_root, element *tag) {
    tag->name = in->at + 1;
    tag->attributes = tag->name + strcspn(tag->name, " \t\n/>");
    if (strncmp(tag->name, "svg:", 4) == 0)
        tag->name += 4;
    const char *cursor = tag->attributes, *name;
    while (next_attribute(&cursor, &name))
        continue;
    if (*cursor != '>')
        return FAIL(in->error, PND_BAD_FILE, "this tag is never closed");
    if (is_root && starts_word(tag->name, "svg"))
        tag->to_room = flip_page(tag);
    tag->hidden = tag->hidden || is_hidden(tag);
    if (!tag->hidden)
        TRY(apply_transforms(tag, in->error));
    in->at = cursor;
    return PND_OK;
}

static pnd_status find_shape(reader *in) {
    element open[MAX_DEPTH + 1] = {{.name = "", .attributes = "", .to_room = {1, 0, 0, -1, 0, 0}}};
    const char *start = in->at, *rival = NULL;
    int depth = 0, best = 0;
    for (const char *at = next_tag(start); at; at = next_tag(in->at + 1)) {
        in->at = at;
        if (at[1] == '/') {
            depth -= depth > 0;
            continue;
        }
        if (depth == MAX_DEPTH)
            return FAIL(in->error, PND_TOO_LARGE, "elements are nested more than %d deep", MAX_DEPTH);
        element *tag = &open[depth + 1];
        *tag = open[depth];
        TRY(read_tag(in, depth == 0, tag));
        depth += in->at[-1] != '/';
        int rank = rank_as_room(tag);
        if (rank > best) {
            best = rank;
            in->shape = *tag;
            rival = NULL;
        } else if (rank == best && !rival) {
            rival = at;
        }
    }
    in->at = best == 0 ? start : rival ? rival : in->shape.name;
    if (best == 0)
        return FAIL(in->error, PND_BAD_FILE, "the drawing has no polygon, polyline, rect or path");
    if (rival)
        return FAIL(in->error, PND_BAD_FILE, "there is a second shape here; delete it, or give the room id=\"room\"");
    return PND_OK;
}

static pnd_status add_point(reader *in, double x, double y) {
    const transform *m = &in->shape.to_room;
    return point_list_add(in->list, m->a * x + m->c * y + m->e, m->b * x + m->d * y + m->f, in->error);
}

static pnd_status refuse_curve(reader *in, const char *curve) {
    return FAIL(in->error, PND_BAD_FILE,
                "the shape has a curve (%s), but a room's walls are straight; turn it into lines", curve);
}

static pnd_status read_polygon(reader *in) {
    const char *points = attribute(&in->shape, "points");
    if (!points)
        return FAIL(in->error, PND_BAD_FILE, "the shape has no points attribute");
    for (in->at = after_gap(points); !at_value_end(in->at);) {
        double xy[2];
        if (read_numbers(&in->at, xy, 2) != 2)
            return FAIL(in->error, PND_BAD_FILE, "vertex %d is not a pair of numbers", in->list->count + 1);
        TRY(add_point(in, xy[0], xy[1]));
    }
    return PND_OK;
}

static pnd_status read_rect(reader *in) {
    const element *rect = &in->shape;
    if (number_attribute(rect, attribute(rect, "rx") ? "rx" : "ry") > 0 &&
        number_attribute(rect, attribute(rect, "ry") ? "ry" : "rx") > 0)
        return refuse_curve(in, "a rect's rounded corner");
    double x = number_attribute(rect, "x"), width = number_attribute(rect, "width");
    double y = number_attribute(rect, "y"), height = number_attribute(rect, "height");
    if (width <= 0 || height <= 0)
        return FAIL(in->error, PND_BAD_FILE, "the rect needs a width and a height, as plain numbers");
    TRY(add_point(in, x, y + height));
    TRY(add_point(in, x + width, y + height));
    TRY(add_point(in, x + width, y));
    return add_point(in, x, y);
}

static pnd_status check_command(reader *in, char command, bool closed) {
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

static pnd_status read_path(reader *in) {
    const char *data = attribute(&in->shape, "d");
    if (!data)
        return FAIL(in->error, PND_BAD_FILE, "the path has no d attribute");
    double pen[2] = {0, 0};
    char command = '\0';
    bool closed = false;
    for (in->at = after_gap(data); !at_value_end(in->at); in->at = after_gap(in->at)) {
        if (is_letter(*in->at))
            command = *in->at++;
        TRY(check_command(in, command, closed));
        closed = is_among(command, "Zz");
        if (closed)
            continue;
        int first = is_among(command, "Vv"), count = is_among(command, "HhVv") ? 1 : 2;
        double values[2];
        if (read_numbers(&in->at, values, count) != count)
            return FAIL(in->error, PND_BAD_FILE, "vertex %d of the path lacks a number", in->list->count + 1);
        for (int i = 0; i < count; i++)
            pen[first + i] = values[i] + (command >= 'a' ? pen[first + i] : 0);
        TRY(add_point(in, pen[0], pen[1]));
        if (is_among(command, "Mm")) /* further pairs are lines */
            command = command == 'M' ? 'L' : 'l';
    }
    return PND_OK;
}

static pnd_status read_drawing(reader *in) {
    TRY(find_shape(in));
    if (starts_word(in->shape.name, "circle") || starts_word(in->shape.name, "ellipse"))
        return refuse_curve(in, *in->shape.name == 'c' ? "a circle" : "an ellipse");
    if (starts_word(in->shape.name, "rect"))
        return read_rect(in);
    return starts_word(in->shape.name, "path") ? read_path(in) : read_polygon(in);
}

pnd_status points_from_svg(const char *contents, const char *name, point_list *list, pnd_error *error) {
    reader in = {.at = contents, .shape = {.name = "", .attributes = ""}, .list = list, .error = error};
    pnd_status status = read_drawing(&in);
    if (status != PND_OK)
        error_prefix(error, "%s:%d: ", name, line_number_at(contents, in.at));
    return status;
}
