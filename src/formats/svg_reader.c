#include "formats/svg_reader.h"

#include "base/number.h"
#include "formats/characters.h"
#include "numeric/elementary.h"

#include <math.h>

bool svg_word_is(const char *at, const char *word) {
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

const char *svg_attribute(const svg_element *of, const char *wanted) {
    const char *cursor = of->attributes, *name, *value;
    while ((value = next_attribute(&cursor, &name)))
        if (svg_word_is(name, wanted))
            return value;
    return NULL;
}

bool svg_value_ends(const char *at) {
    return !*at || *at == '"' || *at == '\'';
}

const char *svg_after_gap(const char *at) {
    for (;; at++) {
        if (at[0] == '&' && at[1] == '#')
            at += 1 + strspn(at + 2, "0123456789xaAdD");
        else if (!is_blank(*at) && *at != ',' && *at != ';')
            return at;
    }
}

int svg_read_numbers(const char **cursor, double *values, int most) {
    int count = 0;
    for (const char *end; count < most && (end = number_parse(svg_after_gap(*cursor), &values[count])); count++)
        *cursor = end;
    *cursor = svg_after_gap(*cursor);
    return count;
}

/* Reads a number and its unit, giving user units (96 to the inch) or degrees. NaN for a unit that is not known. */
static const char *read_measure(const char *at, double whole, double *value) {
    static const struct {
        const char *name;
        double times, over;
    } units[] = {{"px", 1, 1},  {"in", 96, 1}, {"cm", 9600, 254},  {"mm", 960, 254}, {"pt", 96, 72},
                 {"pc", 16, 1}, {"deg", 1, 1}, {"rad", 1, DEGREE}, {"turn", 360, 1}};
    if (!(at = number_parse(at, value)))
        return NULL;
    size_t size = *at == '%';
    while (is_letter(at[size]))
        size++;
    double number = *value;
    *value = size == 0 ? number : *at == '%' ? number * whole / 100 : NAN;
    for (int i = 0; i < COUNT_OF(units); i++)
        if (size == strlen(units[i].name) && text_starts_fold(at, units[i].name))
            *value = number * units[i].times / units[i].over;
    return at + size;
}

double svg_length(const svg_element *of, const char *name, int axis, double absent) {
    const char *at = svg_attribute(of, name);
    double length;
    if (!at || svg_value_ends(at = after_blanks(at)) || svg_word_is(at, "auto"))
        return absent;
    const double *page = of->viewport;
    at = read_measure(at, axis < 2 ? page[axis] : sqrt((page[0] * page[0] + page[1] * page[1]) / 2), &length);
    return at && svg_value_ends(after_blanks(at)) ? length : NAN;
}

static svg_transform compose(svg_transform outer, svg_transform inner) {
    return (svg_transform){
        outer.a * inner.a + outer.c * inner.b,           outer.b * inner.a + outer.d * inner.b,
        outer.a * inner.c + outer.c * inner.d,           outer.b * inner.c + outer.d * inner.d,
        outer.a * inner.e + outer.c * inner.f + outer.e, outer.b * inner.e + outer.d * inner.f + outer.f};
}

static bool named_transform(const char *name, const double *v, int count, svg_transform *result) {
    double sine, cosine;
    own_sincos(v[0] * DEGREE, &sine, &cosine);
    if (v[0] == 90 || v[0] == -90 || v[0] == 270)
        cosine = 0;
    else if (v[0] == 180 || v[0] == -180)
        sine = 0;
    if (svg_word_is(name, "matrix") && count == 6)
        *result = (svg_transform){v[0], v[1], v[2], v[3], v[4], v[5]};
    else if (svg_word_is(name, "translate"))
        *result = (svg_transform){1, 0, 0, 1, v[0], v[1]};
    else if (svg_word_is(name, "translateX") || svg_word_is(name, "translateY"))
        *result = (svg_transform){1, 0, 0, 1, name[9] == 'X' ? v[0] : 0, name[9] == 'Y' ? v[0] : 0};
    else if (svg_word_is(name, "scaleX") || svg_word_is(name, "scaleY"))
        *result = (svg_transform){name[5] == 'X' ? v[0] : 1, 0, 0, name[5] == 'Y' ? v[0] : 1, 0, 0};
    else if (svg_word_is(name, "scale"))
        *result = (svg_transform){v[0], 0, 0, v[count > 1], 0, 0};
    else if (svg_word_is(name, "rotate"))
        *result = compose((svg_transform){cosine, sine, -sine, cosine, v[1], v[2]},
                          (svg_transform){1, 0, 0, 1, -v[1], -v[2]});
    else if (svg_word_is(name, "skewX"))
        *result = (svg_transform){1, 0, sine / cosine, 1, 0, 0};
    else if (svg_word_is(name, "skewY"))
        *result = (svg_transform){1, sine / cosine, 0, 1, 0, 0};
    else
        return false;
    return count > 0;
}

static void doubt(svg_element *tag, const char *at, const char *what) {
    if (tag->doubt)
        return;
    tag->doubt_at = at;
    tag->doubt = what;
}

static bool ends_declaration(const char *at) {
    return svg_value_ends(at) || is_among(*at, ";}!");
}

static const char *after_commas(const char *at) {
    while (is_blank(*at) || *at == ',' || (at[0] == '&' && at[1] == '#'))
        at += *at == '&' ? strcspn(at, ";\"'") + (at[strcspn(at, ";\"'")] == ';') : 1;
    return at;
}

/* Reads up to `most` numbers with their units, and returns how many, or -1 if a unit cannot be followed. */
static int read_measures(const char **cursor, double *values, int most) {
    int count = 0;
    for (const char *end; count < most && (end = read_measure(after_commas(*cursor), NAN, &values[count])); count++) {
        if (isnan(values[count]))
            return -1;
        *cursor = end;
    }
    *cursor = after_commas(*cursor);
    return count;
}

static bool read_transforms(const char *at, svg_transform *whole) {
    for (at = after_commas(at); !ends_declaration(at) && !svg_word_is(at, "none"); at = after_commas(at + 1)) {
        const char *name = at;
        double values[6] = {0};
        svg_transform step;
        at += strcspn(at, "(\"'");
        at += *at == '(';
        int count = read_measures(&at, values, 6);
        if (*at != ')' || !named_transform(name, values, count, &step))
            return false;
        *whole = compose(*whole, step);
    }
    return true;
}

static void apply_transform(svg_element *tag, const style_value *styles, bool is_root) {
    const char *list = styles[STYLE_TRANSFORM].value, *origin = styles[STYLE_TRANSFORM_ORIGIN].value,
               *box = styles[STYLE_TRANSFORM_BOX].value;
    if (!list || ends_declaration(after_commas(list)) || svg_word_is(list, "none"))
        return;
    double centre[2] = {0, 0};
    if (is_root)
        doubt(tag, list, "a transform on the whole page");
    if (origin && (read_measures(&origin, centre, 2) != 2 || !ends_declaration(origin)))
        doubt(tag, origin, "a transform-origin that is not two lengths");
    if (box && !svg_word_is(box, "view-box"))
        doubt(tag, box, "a transform-box");
    tag->to_page = compose(tag->to_page, (svg_transform){1, 0, 0, 1, centre[0], centre[1]});
    if (!read_transforms(list, &tag->to_page))
        doubt(tag, list, "a transform that cannot be read");
    tag->to_page = compose(tag->to_page, (svg_transform){1, 0, 0, 1, -centre[0], -centre[1]});
}

static bool is_never_drawn(const svg_element *tag) {
    static const char *const unseen[] = {"defs",    "clipPath", "mask",     "marker",
                                         "pattern", "symbol",   "metadata", "foreignObject"};
    for (int i = 0; i < COUNT_OF(unseen); i++)
        if (svg_word_is(tag->name, unseen[i]))
            return true;
    return false;
}

static void apply_styles(const style_sheet *sheet, svg_element *tag, bool is_root) {
    static const char *const attributes[] = {"display", "visibility", "transform", "transform-origin"};
    style_value styles[STYLE_COUNT] = {{0}};
    for (int i = 0; i < COUNT_OF(attributes); i++)
        styles[i].value = svg_attribute(tag, attributes[i]);
    style_subject subject = {tag->name, svg_attribute(tag, "id"), svg_attribute(tag, "class"),
                             svg_attribute(tag, "style")};
    style_cascade(sheet, &subject, styles);
    for (int i = 0; i < STYLE_MOVE; i++)
        if (styles[i].unsure) {
            doubt(tag, styles[i].name, "a style rule with a condition or a complex selector");
            styles[i].value = NULL;
        }
    const char *display = styles[STYLE_DISPLAY].value, *visibility = styles[STYLE_VISIBILITY].value;
    tag->hidden = is_never_drawn(tag) || (display && text_starts_fold(after_blanks(display), "none"));
    if (visibility && !text_starts_fold(after_blanks(visibility), "inherit"))
        tag->invisible = !text_starts_fold(after_blanks(visibility), "visible");
    if (styles[STYLE_MOVE].value && !svg_word_is(styles[STYLE_MOVE].value, "none"))
        doubt(tag, styles[STYLE_MOVE].name, "translate, rotate, scale or offset-path as a style of its own");
    if (styles[STYLE_GEOMETRY].value && (svg_word_is(tag->name, "rect") || svg_word_is(tag->name, "path") ||
                                         svg_word_is(tag->name, "circle") || svg_word_is(tag->name, "ellipse")))
        doubt(tag, styles[STYLE_GEOMETRY].name, "a size, place or outline in a style");
    apply_transform(tag, styles, is_root);
}

static bool read_view_box(svg_element *tag, double box[4]) {
    const char *at = svg_attribute(tag, "viewBox");
    if (at && !(svg_read_numbers(&at, box, 4) == 4 && box[2] > 0 && box[3] > 0)) {
        doubt(tag, at, "a viewBox that cannot be read");
        return false;
    }
    return at;
}

/* The page's bottom edge becomes y = 0. A drawing with no page is flipped about its own y = 0. */
static void open_page(svg_element *root) {
    double box[4], width = svg_length(root, "width", 0, NAN), height = svg_length(root, "height", 1, NAN);
    const char *ratio = svg_attribute(root, "preserveAspectRatio"), *written = svg_attribute(root, "height");
    bool has_box = read_view_box(root, box);
    if (has_box && ratio && svg_word_is(ratio, "none") && fabs(width / box[2] * box[3] / height - 1) > 1e-3)
        doubt(root, ratio, "a page that preserveAspectRatio stretches");
    if (!has_box && written && isnan(height) && written[strcspn(written, "%\"'")] != '%' && is_digit(*written))
        doubt(root, written, "a page's height in a unit that is not known");
    root->viewport[0] = has_box ? box[2] : width;
    root->viewport[1] = has_box ? box[3] : height;
    root->to_page = (svg_transform){1, 0, 0, -1, 0, has_box ? box[1] + box[3] : isnan(height) ? 0 : height};
}

/* An svg within the drawing fits its viewBox into its own rectangle, as preserveAspectRatio says. */
static void open_viewport(svg_element *tag) {
    double at[2] = {svg_length(tag, "x", 0, 0), svg_length(tag, "y", 1, 0)}, scale[2] = {1, 1}, box[4];
    double size[2] = {svg_length(tag, "width", 0, tag->viewport[0]), svg_length(tag, "height", 1, tag->viewport[1])};
    bool has_box = read_view_box(tag, box);
    const char *ratio = svg_attribute(tag, "preserveAspectRatio");
    ratio = ratio ? after_blanks(ratio) : "";
    bool is_aligned = *ratio == 'x' && strspn(ratio, "xYMindax") == 8;
    bool slices = is_aligned && svg_word_is(after_blanks(ratio + 8), "slice");
    for (int axis = 0; has_box && axis < 2; axis++) {
        double own = size[axis] / box[2 + axis], other = size[1 - axis] / box[3 - axis];
        const char *align = is_aligned ? ratio + 1 + 4 * axis : "Mid";
        double share = align[2] == 'n' ? 0 : align[2] == 'x' ? 1 : 0.5;
        scale[axis] = svg_word_is(ratio, "none") || (own > other) == slices ? own : other;
        at[axis] += share * (size[axis] - scale[axis] * box[2 + axis]) - scale[axis] * box[axis];
    }
    if (isnan(at[0] + at[1]))
        doubt(tag, tag->name, "an inner svg whose place or size is not known");
    for (int axis = 0; axis < 2; axis++)
        tag->viewport[axis] = has_box ? box[2 + axis] : size[axis];
    tag->to_page = compose(tag->to_page, (svg_transform){scale[0], 0, 0, scale[1], at[0], at[1]});
}

/* Finds the next '<' that opens or closes an element, past comments, declarations and character data. */
static const char *next_tag(const char *at) {
    while (at && (at = strchr(at, '<')) && is_among(at[1], "!?"))
        at = strstr(at + 2, strncmp(at, "<!--", 4) == 0 ? "-->" : strncmp(at, "<![", 3) == 0 ? "]]>" : ">");
    return at;
}

/* Reads the tag at in->at into a copy of its parent, and moves to its '>'. */
static pnd_status read_tag(svg_reader *in, bool is_root, svg_element *tag) {
    tag->name = in->at + 1;
    tag->attributes = tag->name + strcspn(tag->name, " \t\n/>");
    if (strncmp(tag->name, "svg:", 4) == 0)
        tag->name += 4;
    const char *cursor = tag->attributes, *name;
    while (next_attribute(&cursor, &name))
        continue;
    if (*cursor != '>')
        return FAIL(in->error, PND_BAD_FILE, "this tag is never closed");
    bool is_svg = svg_word_is(tag->name, "svg");
    if (is_root && is_svg)
        open_page(tag);
    if (!tag->hidden)
        apply_styles(&in->styles, tag, is_root && is_svg);
    if (!is_root && is_svg)
        open_viewport(tag);
    in->at = cursor;
    return PND_OK;
}

/* A style sheet applies to the whole drawing, wherever it stands. */
pnd_status svg_begin(svg_reader *in, const char *contents, pnd_error *error) {
    *in = (svg_reader){.error = error};
    in->open[0] = (svg_element){.name = "", .attributes = "", .to_page = {1, 0, 0, -1, 0, 0}, .viewport = {NAN, NAN}};
    if ((in->at = strstr(contents, "<?xml-stylesheet")))
        return FAIL(error, PND_BAD_FILE,
                    "xml-stylesheet brings in styles that are not read; save the drawing as plain SVG");
    for (const char *at = next_tag(contents); at; at = next_tag(at + 1)) {
        if (!svg_word_is(at + 1, "style") && !svg_word_is(at + 1, "svg:style"))
            continue;
        in->at = at + strcspn(at, ">");
        const char *end = strstr(in->at, "</");
        if (!end)
            break;
        at = in->at[-1] == '/' ? in->at : end;
        TRY(style_sheet_read(&in->styles, &in->at, at, error));
    }
    in->at = contents;
    return PND_OK;
}

pnd_status svg_next_element(svg_reader *in, const svg_element **found) {
    const char *at = next_tag(in->at);
    for (*found = NULL; at && at[1] == '/'; at = next_tag(at + 1))
        in->depth -= in->depth > 0;
    if (!at)
        return PND_OK;
    in->at = at;
    if (in->depth == SVG_MAX_DEPTH)
        return FAIL(in->error, PND_TOO_LARGE, "elements are nested more than %d deep", SVG_MAX_DEPTH);
    svg_element *tag = &in->open[in->depth + 1];
    *tag = in->open[in->depth];
    TRY(read_tag(in, in->depth == 0, tag));
    in->depth += in->at[-1] != '/';
    *found = tag;
    return PND_OK;
}
