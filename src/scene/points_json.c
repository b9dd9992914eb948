/* Outlines from JSON. Each is a list of [x, y] or {"x", "y"} points, a flat list, or two lists x and y, at any depth.
 */
#include "formats/json_reader.h"
#include "scene/keys.h"
#include "scene/points_list.h"
#include "scene/points_units.h"

#include <stdio.h>
#include <stdlib.h>

static bool read_point(const json_node *nodes, const json_node *point, double *x, double *y) {
    bool is_pair = point->kind == JSON_LIST && (point->children == 2 || point->children == 3);
    const json_node *first = is_pair ? point + 1 : json_member(nodes, point, "x", JSON_NUMBER);
    const json_node *second = is_pair ? point + 2 : json_member(nodes, point, "y", JSON_NUMBER);
    if (!first || !second || first->kind != JSON_NUMBER || second->kind != JSON_NUMBER)
        return false;
    *x = first->number;
    *y = second->number;
    return true;
}

/* 0 for a node that is no list of points, 2 for one that its name or place shows to be the room, else 1. */
static int rank_as_room(const json_node *nodes, const json_node *candidate) {
    static const char *const names[] = {"vertices", "points", "polygon", "coordinates", "room", "outline", "corners"};
    bool named = candidate <= nodes + 1;
    for (int i = 0; i < COUNT_OF(names) && candidate->kind >= JSON_LIST; i++)
        named |= json_word_is(candidate->key, names[i]);
    if (json_member(nodes, candidate, "x", JSON_LIST) && json_member(nodes, candidate, "y", JSON_LIST))
        return 1 + named;
    if (candidate->kind != JSON_LIST || candidate->children < 2)
        return 0;
    double x, y;
    if (read_point(nodes, candidate + 1, &x, &y) || read_point(nodes, json_next(nodes, candidate + 1), &x, &y))
        return 1 + named;
    bool is_marker = json_word_is(candidate->key, "coordinates") && candidate->children <= 3; /* a GeoJSON Point */
    return named && !is_marker && candidate[1].kind == JSON_NUMBER ? 2 : 0;
}

static bool names_holes(const json_node *item) {
    return json_word_is(item->key, "holes") || json_word_is(item->key, "obstacles") ||
           json_word_is(item->key, "interiors");
}

static bool holds_holes(const json_node *item) {
    return names_holes(item) && item->kind >= JSON_LIST;
}

/* As the rings of a GeoJSON polygon are, which have no names. */
static bool are_named_alike(const json_node *a, const json_node *b) {
    if (!a->key || !b->key)
        return a->key == b->key;
    return strncmp(a->key, b->key, strcspn(a->key, "\"': ") + 1) == 0;
}

static pnd_status find_room(json_reader *in, const char *start, const json_node **room) {
    const json_node *rival = NULL;
    int best = 0;
    for (const json_node *candidate = in->nodes; candidate < in->nodes + in->count;
         candidate = holds_holes(candidate) ? json_next(in->nodes, candidate) : candidate + 1) {
        int rank = holds_holes(candidate) ? 0 : rank_as_room(in->nodes, candidate);
        if (rank > best) {
            best = rank;
            *room = candidate;
            rival = NULL;
        } else if (rank == best && !rival && best > 0 && candidate >= json_next(in->nodes, *room) &&
                   !are_named_alike(candidate, *room)) {
            rival = candidate;
        }
    }
    in->at = rival ? rival->at : start;
    if (rival)
        return FAIL(
            in->error, PND_BAD_FILE,
            "a second list of points starts here; name the room's \"vertices\", and list obstacles as \"holes\"");
    if (best == 0)
        return FAIL(in->error, PND_BAD_FILE, "there is no list of points, such as [[0, 0], [4, 0], [4, 3]]");
    return PND_OK;
}

/* A unit's name, in which JSON may write µ as an escape. */
static void copy_unit(const json_node *item, char word[UNIT_WORD_SIZE]) {
    bool is_micro = text_starts_fold(item->at, "\\u00b5") || text_starts_fold(item->at, "\\u03bc");
    const char *at = after_blanks(item->at + (is_micro ? 6 : 0));
    snprintf(word, UNIT_WORD_SIZE, "%s%.*s", is_micro ? "µ" : "", (int)strcspn(at, "\"',}] \n"), at);
    utf8_clean(word);
}

/* From members such as "units": "cm", or from the name of the list, as in "vertices_mm". */
static pnd_status find_unit(json_reader *in, const json_node *room, double *per_metre) {
    char word[UNIT_WORD_SIZE];
    snprintf(word, sizeof word, "%.*s", room->key ? (int)strcspn(room->key, "\"':") : 0, room->key ? room->key : "");
    in->at = room->at;
    TRY(unit_of_heading(word, per_metre, in->error));
    for (const json_node *item = in->nodes + 1; item < in->nodes + in->count; item++) {
        if (!json_word_is(item->key, "unit") && !json_word_is(item->key, "units") &&
            !json_word_is(item->key, "length_unit"))
            continue;
        copy_unit(item, word);
        in->at = item->at;
        if (item->kind != JSON_WORD || units_per_metre(word) == 0)
            return unit_refuse(word, in->error);
        if (*per_metre > 0 && *per_metre != units_per_metre(word))
            return FAIL(in->error, PND_BAD_FILE, "the unit \"%s\" differs from one before it", word);
        *per_metre = units_per_metre(word);
    }
    return PND_OK;
}

static pnd_status check_members(json_reader *in) {
    for (const json_node *item = in->nodes + 1; item < in->nodes + in->count; item++) {
        bool is_idle = item->kind == JSON_NUMBER ? item->number == 1
                       : item->kind == JSON_WORD ? !is_digit(*item->at)
                                                 : item->children == 0;
        bool is_scale = json_word_is(item->key, "scale");
        in->at = item->at;
        if (!is_idle && (is_scale || json_word_is(item->key, "transform")))
            return FAIL(in->error, PND_BAD_FILE, "\"%s\" is not read; give the room at its true size",
                        is_scale ? "scale" : "transform");
        if (!is_idle && item->kind == JSON_WORD && names_holes(item))
            return FAIL(in->error, PND_BAD_FILE, "obstacles are read from lists of points, not from a text");
    }
    return PND_OK;
}

static pnd_status collect(json_reader *in, const json_node *room, double per_metre, point_list *list) {
    const json_node *xs = json_member(in->nodes, room, "x", JSON_LIST),
                    *ys = json_member(in->nodes, room, "y", JSON_LIST);
    bool split = xs && ys, flat = !split && room[1].kind == JSON_NUMBER;
    in->at = room->at;
    list->is_open = false;
    if (split ? xs->children != ys->children : flat && room->children % 2 != 0)
        return FAIL(in->error, PND_BAD_FILE, "every x needs a y");
    const json_node *parent = split ? xs : room;
    for (const json_node *item = parent + 1; item < in->nodes + parent->end; item = json_next(in->nodes, item + flat)) {
        const json_node *other = split ? ys + (item - xs) : item + flat;
        double x = item->number, y = other->number;
        in->at = item->at;
        if (split || flat ? item->kind != JSON_NUMBER || other->kind != JSON_NUMBER
                          : !read_point(in->nodes, item, &x, &y))
            return FAIL(in->error, PND_BAD_FILE, "vertex %d is not a pair of numbers", point_list_size(list) + 1);
        TRY(point_list_add(list, x / per_metre, y / per_metre, in->error));
    }
    return PND_OK;
}

/* Such as {"x": 1, "y": 2, "radius": 0.5} or {"centre": [1, 2], "r": 0.5}. */
static bool read_disc(const json_node *nodes, const json_node *item, planar *centre, double *radius) {
    const json_node *size = json_member(nodes, item, "radius", JSON_NUMBER), *place = item;
    size = size ? size : json_member(nodes, item, "r", JSON_NUMBER);
    for (const json_node *member = item + 1; size && member < json_next(nodes, item); member = json_next(nodes, member))
        if (json_word_is(member->key, "centre") || json_word_is(member->key, "center"))
            place = member;
    *radius = size ? size->number : 0;
    return *radius > 0 && read_point(nodes, place, &centre->x, &centre->y);
}

/* A hole is an outline, a disc, an object that holds one, or a list of any of these. */
static pnd_status collect_holes(json_reader *in, const json_node *item, double per_metre, point_list *list) {
    const json_node *nodes = in->nodes, *end = json_next(nodes, item);
    planar centre = {0, 0};
    double radius = 0;
    if (read_disc(nodes, item, &centre, &radius)) {
        in->at = item->at;
        return point_list_add_ellipse(list, (planar){centre.x / per_metre, centre.y / per_metre},
                                      (planar){radius / per_metre, radius / per_metre}, in->error);
    }
    bool is_list = item->kind == JSON_LIST;
    bool is_flat = is_list && item->children >= 6 && item[1].kind == JSON_NUMBER;
    bool has_discs = false;
    for (const json_node *part = item + 1; is_list && part < end; part = json_next(nodes, part))
        has_discs |= read_disc(nodes, part, &centre, &radius);
    if (is_flat || (!has_discs && rank_as_room(nodes, item) > 0))
        return collect(in, item, per_metre, list);
    int before = list->count;
    for (const json_node *part = item + 1; part < end; part = json_next(nodes, part))
        if (is_list || rank_as_room(nodes, part) > 0 || json_word_is(part->key, "coordinates") ||
            json_word_is(part->key, "geometry"))
            TRY(collect_holes(in, part, per_metre, list));
    in->at = item->at;
    if (list->count == before && (item->kind < JSON_LIST || item->children > 0))
        return FAIL(
            in->error, PND_BAD_FILE,
            "this obstacle is neither a list of points nor a disc, such as {\"x\": 1, \"y\": 2, \"radius\": 0.5}");
    return PND_OK;
}

static pnd_status read_document(json_reader *in, point_list *list) {
    const json_node *room = NULL;
    const char *start = in->at;
    double per_metre = 0;
    pnd_status status = json_read(in);
    if (status == PND_TOO_LARGE && in->count > MAX_VERTICES)
        error_prefix(in->error, "a room may have at most %d vertices, and ", MAX_VERTICES);
    TRY(status);
    TRY(find_room(in, start, &room));
    TRY(check_members(in));
    TRY(find_unit(in, room, &per_metre));
    per_metre = per_metre > 0 ? per_metre : 1;
    const json_node *nodes = in->nodes;
    int rank = rank_as_room(nodes, room);
    for (const json_node *item = room; item < nodes + in->count;) {
        bool is_outline = !holds_holes(item) && rank_as_room(nodes, item) == rank;
        if (is_outline)
            TRY(collect(in, item, per_metre, list));
        item = is_outline || holds_holes(item) ? json_next(nodes, item) : item + 1;
    }
    for (const json_node *item = nodes; item < nodes + in->count;
         item = holds_holes(item) ? json_next(nodes, item) : item + 1)
        if (holds_holes(item))
            TRY(collect_holes(in, item, per_metre, list));
    return PND_OK;
}

pnd_status points_from_json(const char *contents, const char *name, point_list *list, pnd_error *error) {
    json_reader in = {.at = contents, .error = error};
    pnd_status status = read_document(&in, list);
    if (status != PND_OK)
        error_prefix(error, "%s:%d: ", name, line_number_at(contents, in.at));
    free(in.nodes);
    return status;
}
