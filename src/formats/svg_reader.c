#include "formats/svg_reader.h"

#include "base/number.h"
#include "formats/characters.h"
#include "numeric/elementary.h"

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

double svg_number_attribute(const svg_element *of, const char *name) {
    const char *value = svg_attribute(of, name);
    double number = 0;
    return value && svg_read_numbers(&value, &number, 1) == 1 && *value != '%' ? number : 0;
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

static pnd_status apply_transforms(svg_element *to, pnd_error *error) {
    const char *at = svg_attribute(to, "transform");
    for (at = at ? svg_after_gap(at) : ""; !svg_value_ends(at) && !svg_word_is(at, "none");
         at = svg_after_gap(at + 1)) {
        const char *name = at;
        double values[6] = {0};
        svg_transform step;
        at += strcspn(at, "(\"'");
        at += *at == '(';
        int count = svg_read_numbers(&at, values, 6);
        if (*at != ')' || !named_transform(name, values, count, &step))
            return FAIL(error, PND_BAD_FILE, "this transform cannot be read");
        to->to_page = compose(to->to_page, step);
    }
    return PND_OK;
}

static bool is_hidden(const svg_element *tag) {
    static const char *const unseen[] = {"defs", "clipPath", "mask", "marker", "pattern", "symbol", "metadata"};
    for (int i = 0; i < COUNT_OF(unseen); i++)
        if (svg_word_is(tag->name, unseen[i]))
            return true;
    const char *display = svg_attribute(tag, "display");
    for (const char *style = svg_attribute(tag, "style"); style && !svg_value_ends(style); style++)
        if (svg_word_is(style, "display") || strncmp(style, "display:", 8) == 0)
            display = style + 7 + strspn(style + 7, ": ");
    return display && svg_word_is(display, "none");
}

/* The page's bottom edge becomes y = 0. A drawing with no page is flipped about its own y = 0. */
static svg_transform flip_page(const svg_element *root) {
    const char *box = svg_attribute(root, "viewBox");
    double page[4];
    double bottom =
        box && svg_read_numbers(&box, page, 4) == 4 ? page[1] + page[3] : svg_number_attribute(root, "height");
    return (svg_transform){1, 0, 0, -1, 0, bottom};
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
    if (is_root && svg_word_is(tag->name, "svg"))
        tag->to_page = flip_page(tag);
    tag->hidden = tag->hidden || is_hidden(tag);
    if (!tag->hidden)
        TRY(apply_transforms(tag, in->error));
    in->at = cursor;
    return PND_OK;
}

svg_reader svg_begin(const char *contents, pnd_error *error) {
    return (svg_reader){contents, error, .open = {{.name = "", .attributes = "", .to_page = {1, 0, 0, -1, 0, 0}}}};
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
