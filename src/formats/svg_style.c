#include "formats/svg_style.h"

#include "base/text.h"
#include "formats/characters.h"

enum {
    TYPE_WEIGHT = 1,
    CLASS_WEIGHT = 1 << 8,
    ID_WEIGHT = 1 << 16,
    INLINE_WEIGHT = 1 << 24,
    IMPORTANT_WEIGHT = 1 << 25
};
#define LONGEST_SELECTOR 250 /* bytes, so that the weights keep apart */

static size_t name_size(const char *at) {
    size_t size = 0;
    while (is_letter(at[size]) || is_digit(at[size]) || is_among(at[size], "-_") || (unsigned char)at[size] >= 0x80)
        size++;
    return size;
}

static bool same_name(const char *a, const char *b) {
    return name_size(a) == name_size(b) && memcmp(a, b, name_size(a)) == 0;
}

/* Skips blanks, comments and the brackets of character data. */
static const char *after_filler(const char *at, const char *end) {
    while (at < end) {
        if (at[0] == '/' && at[1] == '*') {
            for (at += 2; at < end && !(at[0] == '*' && at[1] == '/');)
                at++;
            at += 2;
        } else if (strncmp(at, "<![CDATA[", 9) == 0) {
            at += 9;
        } else if (is_blank(*at) || is_among(*at, "];>")) {
            at++;
        } else {
            return at;
        }
    }
    return end;
}

static const char *next_among(const char *at, const char *end, const char *set) {
    while (at < end && !is_among(*at, set))
        at = at[0] == '/' && at[1] == '*' ? after_filler(at, end) : at + 1;
    return at;
}

static style_property property_named(const char *name) {
    static const struct {
        const char *name;
        style_property property;
    } known[] = {{"display", STYLE_DISPLAY},
                 {"visibility", STYLE_VISIBILITY},
                 {"transform", STYLE_TRANSFORM},
                 {"transform-origin", STYLE_TRANSFORM_ORIGIN},
                 {"transform-box", STYLE_TRANSFORM_BOX},
                 {"translate", STYLE_MOVE},
                 {"rotate", STYLE_MOVE},
                 {"scale", STYLE_MOVE},
                 {"offset-path", STYLE_MOVE},
                 {"x", STYLE_GEOMETRY},
                 {"y", STYLE_GEOMETRY},
                 {"width", STYLE_GEOMETRY},
                 {"height", STYLE_GEOMETRY},
                 {"cx", STYLE_GEOMETRY},
                 {"cy", STYLE_GEOMETRY},
                 {"r", STYLE_GEOMETRY},
                 {"rx", STYLE_GEOMETRY},
                 {"ry", STYLE_GEOMETRY},
                 {"d", STYLE_GEOMETRY}};
    for (int i = 0; i < COUNT_OF(known); i++)
        if (name_size(name) == strlen(known[i].name) && text_starts_fold(name, known[i].name))
            return known[i].property;
    return STYLE_COUNT;
}

/* Moves past the next declaration of a property that matters. False if there is none. */
static bool next_declaration(const char **cursor, const char *end, style_declaration *found) {
    for (const char *name; (name = after_filler(*cursor, end)) < end;) {
        *cursor = next_among(name + 1, end, ";");
        const char *colon = next_among(name, *cursor, ":");
        found->property = property_named(name);
        if (colon == *cursor || found->property == STYLE_COUNT)
            continue;
        bool important = next_among(colon, *cursor, "!") < *cursor;
        found->is = (style_value){name, after_filler(colon + 1, *cursor), important ? IMPORTANT_WEIGHT : 0, false};
        return true;
    }
    return false;
}

/* Only a type, classes and an id are followed. With anything more, the rule may apply to what matches the last of
 * them. */
static void read_selector(const char *at, const char *end, style_declaration *into) {
    while (end > at && is_blank(end[-1]))
        end--;
    into->selector = at;
    into->is.unsure = into->is.unsure || end - at > LONGEST_SELECTOR;
    for (int brackets = 0, size = 0; at < end && size < LONGEST_SELECTOR; at++, size++) {
        brackets += is_among(*at, "[(") - is_among(*at, "])");
        if (brackets == 0 && (is_blank(*at) || is_among(*at, ">+~")))
            into->selector = at + 1;
        into->is.unsure = into->is.unsure || !(name_size(at) || is_among(*at, ".#*"));
        into->is.weight += *at == '#'                ? ID_WEIGHT
                           : *at == '.'              ? CLASS_WEIGHT
                           : size == 0 && *at != '*' ? TYPE_WEIGHT
                                                     : 0;
    }
}

static pnd_status add_rule(style_sheet *sheet, const char *selectors, const char *open, const char *close,
                           bool conditional, pnd_error *error) {
    style_declaration found;
    for (const char *cursor = open + 1; next_declaration(&cursor, close, &found);)
        for (const char *at = selectors; at < open; at = after_filler(next_among(at, open, ",") + 1, open)) {
            if (sheet->count == MAX_DECLARATIONS)
                return FAIL(error, PND_TOO_LARGE,
                            "over %d style rules hide or move shapes; save the drawing as plain SVG", MAX_DECLARATIONS);
            style_declaration *added = &sheet->at[sheet->count++];
            *added = found;
            added->is.unsure = conditional;
            read_selector(at, next_among(at, open, ","), added);
        }
    return PND_OK;
}

static bool names_a_font(const char *at, const char *end) {
    while (at < end && !text_starts_fold(at, "font"))
        at++;
    return at < end;
}

pnd_status style_sheet_read(style_sheet *sheet, const char **cursor, const char *end, pnd_error *error) {
    for (int depth = 0; (*cursor = after_filler(*cursor, end)) < end;) {
        const char *start = *cursor, *open = next_among(start, end, *start == '@' ? "{;" : "{}");
        if (text_starts_fold(start, "@import") && !names_a_font(start, open))
            return FAIL(error, PND_BAD_FILE,
                        "@import brings in styles that are not read; save the drawing as plain SVG");
        if (open == end || *open != '{' || (*start == '@' && !text_starts_fold(start, "@font-face"))) {
            depth += (*open == '{') - (*open == '}' && depth > 0);
            *cursor = open + (open < end);
            continue;
        }
        const char *close = next_among(open, end, "}");
        if (*start != '@')
            TRY(add_rule(sheet, start, open, close, depth > 0, error));
        *cursor = close + (close < end);
    }
    return PND_OK;
}

static bool lists_name(const char *list, const char *name) {
    for (const char *at = list; at && *at && *at != list[-1]; at += name_size(at) ? name_size(at) : 1)
        if (same_name(at, name))
            return true;
    return false;
}

static bool matches(const char *selector, const style_subject *of) {
    if (name_size(selector) && !same_name(selector, of->name))
        return false;
    for (const char *at = selector + name_size(selector) + (*selector == '*'); is_among(*at, ".#");
         at += 1 + name_size(at + 1))
        if (!lists_name(*at == '.' ? of->classes : of->id, at + 1))
            return false;
    return true;
}

void style_cascade(const style_sheet *sheet, const style_subject *of, style_value values[STYLE_COUNT]) {
    for (const style_declaration *each = sheet->at; each < sheet->at + sheet->count; each++)
        if (each->is.weight >= values[each->property].weight && matches(each->selector, of))
            values[each->property] = each->is;
    style_declaration own;
    const char *end = of->style ? strchr(of->style, of->style[-1]) : NULL;
    for (const char *cursor = of->style; end && next_declaration(&cursor, end, &own);) {
        own.is.weight += INLINE_WEIGHT;
        if (own.is.weight >= values[own.property].weight)
            values[own.property] = own.is;
    }
}
