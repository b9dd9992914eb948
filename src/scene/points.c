#include "scene/points.h"

#include "base/file.h"
#include "base/number.h"
#include "formats/cells.h"
#include "scene/points_list.h"
#include "scene/value.h"

#include <math.h>
#include <stdlib.h>

#define MAX_ROOM_BYTES ((size_t)16 << 20)

pnd_status point_list_add(point_list *list, double x, double y, pnd_error *error) {
    if (!isfinite(x) || !isfinite(y))
        return FAIL(error, PND_BAD_VALUE, "vertex %d is not a pair of finite numbers", list->count + 1);
    if (list->count == MAX_VERTICES) {
        if (x == list->xy[0] && y == list->xy[1])
            return PND_OK;
        return FAIL(error, PND_TOO_LARGE, "a room may have at most %d vertices", MAX_VERTICES);
    }
    if (list->count == list->capacity) {
        int capacity = 2 * list->capacity + 16;
        double *xy = realloc(list->xy, 2 * sizeof *xy * capacity);
        if (!xy)
            return FAIL_NO_MEMORY(error);
        list->xy = xy;
        list->capacity = capacity;
    }
    /* Adding zero turns -0, which a flipped axis makes, into 0. */
    list->xy[2 * list->count] = x + 0.0;
    list->xy[2 * list->count + 1] = y + 0.0;
    list->count++;
    return PND_OK;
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

/* Gives the caller the points if all went well, and frees them if not. */
static pnd_status hand_over(pnd_status status, point_list *list, double **xy, int *count) {
    if (status != PND_OK) {
        free(list->xy);
        return status;
    }
    *xy = list->xy;
    *count = list->count;
    return PND_OK;
}

pnd_status points_parse(const char *value, const char *name, double **xy, int *count, pnd_error *error) {
    text plain = {0};
    text_append(&plain, " ");
    text_append(&plain, value);
    point_list list = {0};
    pnd_status status = plain.failed ? FAIL_NO_MEMORY(error) : PND_OK;
    if (status == PND_OK) {
        text_plain_signs(plain.data);
        status = read_pairs(plain.data, name, &list, error);
    }
    if (status == PND_OK && list.count < 3)
        status = FAIL(error, PND_BAD_VALUE, "%s needs at least 3 x y pairs, as in 0 0, 4 0, 4 3; it has %d", name,
                      list.count);
    text_free(&plain);
    return hand_over(status, &list, xy, count);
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

pnd_status points_read_text(text *contents, const char *name, double **xy, int *count, pnd_error *error) {
    point_list list = {0};
    pnd_status status = read_contents(contents, name, &list, error);
    if (status == PND_OK && list.count < 3)
        status = FAIL(error, PND_BAD_FILE, "%s: a room needs at least 3 vertices; found %d", name, list.count);
    return hand_over(status, &list, xy, count);
}

pnd_status points_read_file(const char *path, double **xy, int *count, pnd_error *error) {
    text contents = {0};
    pnd_status status = file_read_text(path, MAX_ROOM_BYTES, &contents, error);
    if (status == PND_OK)
        status = points_read_text(&contents, path, xy, count, error);
    text_free(&contents);
    return status;
}
