/* Reads the lists of a mechanism's parts. */
#include "systems/mechanism/keys.h"
#include "systems/mechanism/lagrangian.h"
#include "systems/mechanism/tokens.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_COORDINATE (COLUMN_NAME_SIZE - (int)sizeof "rate_")
#define LONGEST_BODY (COLUMN_NAME_SIZE - (int)sizeof "_x")
#define MAX_PAIRS 1000

void parts_free(mechanism_parts *parts) {
    free(parts->coordinates);
    free((void *)parts->params);
    free((void *)parts->body_names);
    free(parts->rods);
    free(parts->springs);
    free(parts->wheels);
    free(parts->trails);
    *parts = (mechanism_parts){0};
}

int parts_find_coordinate(const mechanism_parts *parts, const char *name) {
    int i = parts->coordinate_count - 1;
    while (i >= 0 && strcmp(parts->coordinates[i].name, name) != 0)
        i--;
    return i;
}

static int find_body(const mechanism_parts *parts, const char *name) {
    int i = parts->body_count - 1;
    while (i >= 0 && strcmp(parts->body_names[i], name) != 0)
        i--;
    return i;
}

/* Cuts down to the size of its parts what was made with room for the most. */
static void *shrink(void *list, int count, size_t size) {
    void *smaller = realloc(list, (size_t)(count + 1) * size);
    return smaller ? smaller : list;
}

static pnd_status add_coordinate(const pnd_scene *scene, token at, mechanism_parts *parts, pnd_error *error) {
    key_id key = KEY_MECHANISM_COORDINATES;
    char name[KEY_NAME_SIZE];
    if (at.kind != TOKEN_NAME || strchr(token_text(at, name), '.'))
        return refuse_key(scene, key, at.start, error,
                          "must be names with commas between, as in r, a; a name begins with a letter");
    if (at.end - at.start > LONGEST_COORDINATE)
        return refuse_key(scene, key, at.start, error, "has a name longer than the limit of %d bytes",
                          LONGEST_COORDINATE);
    if (parts->coordinate_count == MAX_COORDINATES)
        return refuse_key(scene, key, at.start, error, "has more names than the limit of %d", MAX_COORDINATES);
    mechanism_coordinate *made = &parts->coordinates[parts->coordinate_count];
    const key_id patterns[] = {KEY_START, KEY_RATE, KEY_GOAL};
    key_id *keys[] = {&made->start, &made->rate, &made->goal};
    for (int i = 0; i < COUNT_OF(patterns); i++) {
        if (key_from_pattern(patterns[i], name, keys[i], NULL) != PND_OK)
            return refuse_key(scene, key, at.start, error, "has a name with a character that cannot be shown");
        *keys[i] = scene_key_form(scene, *keys[i]);
    }
    made->name = made->start->given_name;
    made->is_angle = made->start->quantity == QUANTITY_ANGLE;
    parts->coordinate_count++;
    return PND_OK;
}

static pnd_status refuse_coordinate(const pnd_scene *scene, const mechanism_parts *parts, key_id key, const char *at,
                                    const char *name, pnd_error *error) {
    const char *nearest = parts->coordinates[0].name;
    for (int i = 1; i < parts->coordinate_count; i++)
        if (text_distance(name, parts->coordinates[i].name) < text_distance(name, nearest))
            nearest = parts->coordinates[i].name;
    return refuse_key(scene, key, at, error, "%s '%s', which is not in mechanism.coordinates; the nearest is %s",
                      at ? "has" : "is for", name, nearest);
}

static pnd_status read_coordinates(const pnd_scene *scene, mechanism_parts *parts, pnd_error *error) {
    for (token at = list_item(scene_text(scene, KEY_MECHANISM_COORDINATES)); at.kind; at = list_item(at.end))
        TRY(add_coordinate(scene, at, parts, error));
    if (parts->coordinate_count == 0) {
        error_set(error, PND_BAD_SCENE,
                  "a mechanism needs mechanism.coordinates, the names of what can move, as in coordinates = r, a; the "
                  "built-in scene elastic is one to start from");
        scene_locate(scene, KEY_WORLD_SYSTEM, error);
        return PND_BAD_SCENE;
    }
    char name[KEY_NAME_SIZE];
    for (token at = list_item(scene_text(scene, KEY_MECHANISM_ANGLES)); at.kind; at = list_item(at.end))
        if (parts_find_coordinate(parts, token_text(at, name)) < 0)
            return refuse_coordinate(scene, parts, KEY_MECHANISM_ANGLES, at.start, name, error);
    return PND_OK;
}

static pnd_status add_body(const pnd_scene *scene, key_id key, mechanism_parts *parts, pnd_error *error) {
    int known = find_body(parts, key->given_name);
    if (known == 0)
        return refuse_key(scene, key, NULL, error, "cannot be set, as origin is the fixed point 0; rename the body");
    if (known > 0)
        return PND_OK;
    if (strlen(key->given_name) > LONGEST_BODY)
        return refuse_key(scene, key, NULL, error, "has a name longer than the limit of %d bytes", LONGEST_BODY);
    if (parts->body_count > MAX_BODIES)
        return refuse_key(scene, key, NULL, error, "is past the limit of %d bodies", MAX_BODIES);
    parts->body_names[parts->body_count++] = key->given_name;
    return PND_OK;
}

static pnd_status add_named_key(const pnd_scene *scene, key_id key, mechanism_parts *parts, pnd_error *error) {
    key_id pattern = key->pattern;
    if (pattern == KEY_PARAM && parts->param_count == MAX_PARAMS)
        return refuse_key(scene, key, NULL, error, "is past the limit of %d parameters", MAX_PARAMS);
    if (pattern == KEY_PARAM)
        parts->params[parts->param_count++] = key;
    if (pattern == KEY_BODY_MASS || pattern == KEY_BODY_X || pattern == KEY_BODY_Y || pattern == KEY_BODY_Z)
        return *scene_text(scene, key) ? add_body(scene, key, parts, error) : PND_OK;
    return PND_OK;
}

pnd_status parts_check_keys(const pnd_scene *scene, const mechanism_parts *parts, pnd_error *error) {
    for (key_walk key = scene_named_keys(scene); key_next(&key);) {
        key_id pattern = key.id->pattern;
        bool of_coordinate = pattern == KEY_START || pattern == KEY_RATE || pattern == KEY_GOAL ||
                             pattern == KEY_FORCE || pattern == KEY_FRICTION;
        if (of_coordinate && parts_find_coordinate(parts, key.id->given_name) < 0 && !scene_gives_way(scene, key.id))
            return refuse_coordinate(scene, parts, key.id, NULL, key.id->given_name, error);
    }
    return PND_OK;
}

static pnd_status read_end(const pnd_scene *scene, key_id key, token at, const mechanism_parts *parts, int *body,
                           pnd_error *error) {
    char name[KEY_NAME_SIZE];
    if (at.kind != TOKEN_NAME)
        return refuse_key(scene, key, at.start, error, "needs a body's name here; write %s",
                          key == KEY_DRAW_TRAILS ? "names with commas between"
                                                 : "pairs with commas between, as in origin elbow, elbow tip");
    if ((*body = find_body(parts, token_text(at, name))) >= 0)
        return PND_OK;
    const char *nearest = parts->body_names[0];
    for (int i = 1; i < parts->body_count; i++)
        if (text_distance(name, parts->body_names[i]) <= text_distance(name, nearest))
            nearest = parts->body_names[i];
    return refuse_key(scene, key, at.start, error, "has '%s', which is not a body; the nearest is %s", name, nearest);
}

static pnd_status read_pairs(const pnd_scene *scene, key_id key, const mechanism_parts *parts, body_pair **pairs,
                             int *count, pnd_error *error) {
    if (!(*pairs = malloc((MAX_PAIRS + 1) * sizeof **pairs)))
        return FAIL_NO_MEMORY(error);
    for (token at = list_item(scene_text(scene, key)); at.kind; at = list_item(at.end)) {
        if (*count == MAX_PAIRS)
            return refuse_key(scene, key, at.start, error, "has more pairs than the limit of %d", MAX_PAIRS);
        body_pair *pair = &(*pairs)[(*count)++];
        TRY(read_end(scene, key, at, parts, &pair->from, error));
        at = token_at(at.end);
        TRY(read_end(scene, key, at, parts, &pair->to, error));
    }
    *pairs = shrink(*pairs, *count, sizeof **pairs);
    return PND_OK;
}

static pnd_status read_trails(const pnd_scene *scene, mechanism_parts *parts, pnd_error *error) {
    if (!(parts->trails = calloc((size_t)parts->body_count, sizeof *parts->trails)))
        return FAIL_NO_MEMORY(error);
    for (token at = list_item(scene_text(scene, KEY_DRAW_TRAILS)); at.kind; at = list_item(at.end)) {
        if (parts->trail_count == parts->body_count)
            return refuse_key(scene, KEY_DRAW_TRAILS, at.start, error, "has more names than there are bodies");
        TRY(read_end(scene, KEY_DRAW_TRAILS, at, parts, &parts->trails[parts->trail_count++], error));
    }
    return PND_OK;
}

pnd_status parts_read(const pnd_scene *scene, mechanism_parts *parts, pnd_error *error) {
    *parts = (mechanism_parts){.coordinates = calloc(MAX_COORDINATES, sizeof *parts->coordinates),
                               .params = (key_id *)calloc(MAX_PARAMS + 1, sizeof(key_id)),
                               .body_names = (const char **)calloc(MAX_BODIES + 1, sizeof(const char *))};
    if (!parts->coordinates || !parts->params || !parts->body_names)
        return FAIL_NO_MEMORY(error);
    parts->body_names[parts->body_count++] = "origin";
    TRY(read_coordinates(scene, parts, error));
    for (key_walk key = scene_named_keys(scene); key_next(&key);)
        TRY(add_named_key(scene, key.id, parts, error));
    parts->params = (key_id *)shrink((void *)parts->params, parts->param_count, sizeof(key_id));
    TRY(parts_check_keys(scene, parts, error));
    TRY(read_trails(scene, parts, error));
    TRY(read_pairs(scene, KEY_DRAW_RODS, parts, &parts->rods, &parts->rod_count, error));
    TRY(read_pairs(scene, KEY_DRAW_WHEELS, parts, &parts->wheels, &parts->wheel_count, error));
    return read_pairs(scene, KEY_DRAW_SPRINGS, parts, &parts->springs, &parts->spring_count, error);
}
