/* Vertices from JSON: a list of [x, y] or {"x", "y"} points, a flat list, or two lists x and y, at any depth. */
#include "base/number.h"
#include "base/text.h"
#include "scene/points_list.h"

#include <stdlib.h>

#define MAX_DEPTH 64
#define MAX_NODES 1000000

typedef enum { NODE_NUMBER, NODE_WORD, NODE_LIST, NODE_OBJECT } node_kind;

/* Nodes lie in the order of the text, so a node's first child is the next one. */
typedef struct {
    node_kind kind;
    int children, end; /* `end` is the first node after its descendants */
    const char *at;    /* its text, after any quote */
    const char *key;   /* likewise, or NULL */
    double number;
} node;

typedef struct {
    const char *at;
    node *nodes;
    int count, capacity;
    pnd_error *error;
} parser;

static void skip_blanks_and_comments(parser *in) {
    for (in->at = after_blanks(in->at); in->at[0] == '/' && is_among(in->at[1], "/*"); in->at = after_blanks(in->at)) {
        const char *closer = in->at[1] == '/' ? "\n" : "*/";
        const char *end = strstr(in->at + 2, closer);
        in->at = end ? end + strlen(closer) : in->at + strlen(in->at);
    }
}

static pnd_status add_node(parser *in, node_kind kind, const char *key) {
    if (in->count == MAX_NODES)
        return FAIL(in->error, PND_TOO_LARGE, "there are over %d values; a room may have at most 100000 vertices",
                    MAX_NODES);
    if (in->count == in->capacity) {
        int capacity = 2 * in->capacity + 64;
        node *nodes = realloc(in->nodes, sizeof *nodes * capacity);
        if (!nodes)
            return FAIL_NO_MEMORY(in->error);
        in->nodes = nodes;
        in->capacity = capacity;
    }
    in->nodes[in->count] = (node){.kind = kind, .end = in->count + 1, .at = in->at, .key = key};
    in->count++;
    return PND_OK;
}

/* Moves past a string in either kind of quotes, or a bare word or number, and gives the text inside. */
static pnd_status read_word(parser *in, const char **start, const char **end) {
    char quote = is_among(*in->at, "\"'") ? *in->at++ : '\0';
    const char *at = *start = in->at;
    while (quote ? *at && *at != quote : is_letter(*at) || is_digit(*at) || is_among(*at, "+-._"))
        at += *at == '\\' && at[1] ? 2 : 1;
    if (quote ? !*at : at == *start)
        return FAIL(in->error, PND_BAD_FILE, *at ? "a JSON value is missing here" : "the JSON ends too soon");
    *end = at;
    in->at = at + (quote != '\0');
    return PND_OK;
}

static pnd_status read_value(parser *in, const char *key, int depth);

/* Reads the items of the latest node up to `closer`. The file itself is a list that needs no commas. */
static pnd_status read_items(parser *in, char closer, int depth) {
    int parent = in->count - 1;
    for (skip_blanks_and_comments(in); *in->at != closer; skip_blanks_and_comments(in)) {
        const char *key = NULL, *key_end;
        if (closer == '}') {
            TRY(read_word(in, &key, &key_end));
            skip_blanks_and_comments(in);
            if (*in->at != ':')
                return FAIL(in->error, PND_BAD_FILE, "a colon must follow a name in JSON");
            in->at++;
        }
        TRY(read_value(in, key, depth + 1));
        in->nodes[parent].children++;
        skip_blanks_and_comments(in);
        if (*in->at == ',')
            in->at++;
        else if (closer && *in->at != closer)
            return FAIL(in->error, PND_BAD_FILE, "a comma or %c is missing from the JSON", closer);
    }
    in->at += closer != '\0';
    in->nodes[parent].end = in->count;
    return PND_OK;
}

static pnd_status read_value(parser *in, const char *key, int depth) {
    skip_blanks_and_comments(in);
    if (depth > MAX_DEPTH)
        return FAIL(in->error, PND_TOO_LARGE, "the JSON is nested more than %d deep", MAX_DEPTH);
    if (is_among(*in->at, "[({")) {
        char opener = *in->at;
        TRY(add_node(in, opener == '{' ? NODE_OBJECT : NODE_LIST, key));
        in->at++;
        return read_items(in, opener == '{' ? '}' : opener == '[' ? ']' : ')', depth);
    }
    const char *end;
    TRY(add_node(in, NODE_WORD, key));
    node *word = &in->nodes[in->count - 1];
    TRY(read_word(in, &word->at, &end));
    if (number_parse(word->at, &word->number) == end)
        word->kind = NODE_NUMBER;
    return PND_OK;
}

static bool word_is(const char *word, const char *name) {
    return word && text_starts_fold(word, name) && is_among(word[strlen(name)], "\"': ");
}

static const node *next_sibling(const node *nodes, const node *of) {
    return nodes + of->end;
}

static const node *member(const node *nodes, const node *object, const char *name, node_kind kind) {
    if (object->kind == NODE_OBJECT)
        for (const node *item = object + 1; item < nodes + object->end; item = next_sibling(nodes, item))
            if (item->kind == kind && word_is(item->key, name))
                return item;
    return NULL;
}

static bool read_point(const node *nodes, const node *point, double *x, double *y) {
    bool is_pair = point->kind == NODE_LIST && (point->children == 2 || point->children == 3);
    const node *first = is_pair ? point + 1 : member(nodes, point, "x", NODE_NUMBER);
    const node *second = is_pair ? point + 2 : member(nodes, point, "y", NODE_NUMBER);
    if (!first || !second || first->kind != NODE_NUMBER || second->kind != NODE_NUMBER)
        return false;
    *x = first->number;
    *y = second->number;
    return true;
}

/* 0 for a node that is no list of points, 2 for one that its name or place shows to be the room, else 1. */
static int rank_as_room(const node *nodes, const node *candidate) {
    static const char *const names[] = {"vertices", "points", "polygon", "coordinates", "room", "outline", "corners"};
    bool named = candidate <= nodes + 1;
    for (int i = 0; i < COUNT_OF(names) && candidate->kind >= NODE_LIST; i++)
        named |= word_is(candidate->key, names[i]);
    if (member(nodes, candidate, "x", NODE_LIST) && member(nodes, candidate, "y", NODE_LIST))
        return 1 + named;
    if (candidate->kind != NODE_LIST || candidate->children < 2)
        return 0;
    double x, y;
    if (read_point(nodes, candidate + 1, &x, &y) || read_point(nodes, next_sibling(nodes, candidate + 1), &x, &y))
        return 1 + named;
    return named && candidate[1].kind == NODE_NUMBER ? 2 : 0;
}

static pnd_status find_room(parser *in, const node **room) {
    const node *rival = NULL;
    int best = 0;
    for (const node *candidate = in->nodes; candidate < in->nodes + in->count; candidate++) {
        int rank = rank_as_room(in->nodes, candidate);
        if (rank > best) {
            best = rank;
            *room = candidate;
            rival = NULL;
        } else if (rank == best && !rival && best > 0 && candidate >= next_sibling(in->nodes, *room)) {
            rival = candidate;
        }
    }
    in->at = rival ? rival->at : in->nodes->at;
    if (rival)
        return FAIL(in->error, PND_BAD_FILE,
                    "a second list of points starts here; a room is one outline, without holes");
    if (best == 0)
        return FAIL(in->error, PND_BAD_FILE, "there is no list of points, such as [[0, 0], [4, 0], [4, 3]]");
    return PND_OK;
}

/* From a member such as "units": "cm". */
static pnd_status find_unit(parser *in, double *per_metre) {
    *per_metre = 1;
    for (const node *item = in->nodes; item < in->nodes + in->count; item++) {
        if (item->kind != NODE_WORD || !(word_is(item->key, "unit") || word_is(item->key, "units")))
            continue;
        char word[16] = "";
        for (size_t i = 0; i + 1 < sizeof word && is_letter(item->at[i]); i++)
            word[i] = item->at[i];
        in->at = item->at;
        *per_metre = points_units_per_metre(word);
        return *per_metre > 0 ? PND_OK : FAIL(in->error, PND_BAD_FILE, "the unit \"%s\" is not m, cm or mm", word);
    }
    return PND_OK;
}

static pnd_status collect(parser *in, const node *room, double per_metre, point_list *list) {
    const node *xs = member(in->nodes, room, "x", NODE_LIST), *ys = member(in->nodes, room, "y", NODE_LIST);
    bool split = xs && ys, flat = !split && room[1].kind == NODE_NUMBER;
    in->at = room->at;
    if (split ? xs->children != ys->children : flat && room->children % 2 != 0)
        return FAIL(in->error, PND_BAD_FILE, "every x needs a y");
    const node *parent = split ? xs : room;
    for (const node *item = parent + 1; item < in->nodes + parent->end; item = next_sibling(in->nodes, item + flat)) {
        const node *other = split ? ys + (item - xs) : item + flat;
        double x = item->number, y = other->number;
        in->at = item->at;
        if (split || flat ? item->kind != NODE_NUMBER || other->kind != NODE_NUMBER
                          : !read_point(in->nodes, item, &x, &y))
            return FAIL(in->error, PND_BAD_FILE, "vertex %d is not a pair of numbers", list->count + 1);
        TRY(point_list_add(list, x / per_metre, y / per_metre, in->error));
    }
    return PND_OK;
}

static pnd_status read_document(parser *in, point_list *list) {
    const node *room = NULL;
    double per_metre;
    TRY(add_node(in, NODE_LIST, NULL));
    TRY(read_items(in, '\0', 0));
    TRY(find_room(in, &room));
    TRY(find_unit(in, &per_metre));
    return collect(in, room, per_metre, list);
}

pnd_status points_from_json(const char *contents, const char *name, point_list *list, pnd_error *error) {
    parser in = {.at = contents, .error = error};
    pnd_status status = read_document(&in, list);
    if (status != PND_OK)
        error_prefix(error, "%s:%d: ", name, line_number_at(contents, in.at));
    free(in.nodes);
    return status;
}
