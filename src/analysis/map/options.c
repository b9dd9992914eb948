#include "analysis/map/options.h"

#include "scene/value.h"

#include <stdio.h>

static bool same_key(key_ref a, key_ref b) {
    return a.id == b.id && a.item == b.item;
}

/* When the one axis given takes the other's usual key, the other gets the key that is left. */
static pnd_status read_axes(const pnd_options *options, map *grid, pnd_error *error) {
    const map usual = *grid;
    map_question *asked = &grid->question;
    TRY(option_axis(options, "x", asked->scene, &asked->x, &grid->x.low, &grid->x.high, error));
    TRY(option_axis(options, "y", asked->scene, &asked->y, &grid->y.low, &grid->y.high, error));
    if (same_key(asked->x, asked->y) && !option_text(options, "y")) {
        asked->y = usual.question.x;
        grid->y = usual.x;
    } else if (same_key(asked->x, asked->y) && !option_text(options, "x")) {
        asked->x = usual.question.y;
        grid->x = usual.y;
    }
    return PND_OK;
}

pnd_status map_read_options(const pnd_scene *scene, const pnd_options *options, map *grid, pnd_error *error) {
    map_question chosen = {.measure = map_usual_measure(scene), .link = FLIP_ANY_ANGLE};
    if (option_text(options, "of"))
        chosen.measure = &map_final;
    if (option_text(options, "measure"))
        TRY(map_choose_measure(&chosen, option_text(options, "measure"), error));
    *grid = map_usual(scene, chosen.measure);
    grid->question.link = chosen.link;
    TRY(option_switch(options, "draft", &grid->question.draft, error));
    TRY(read_axes(options, grid, error));
    TRY(option_size(options, MAP_MAX_SIDE, &grid->width, &grid->height, error));
    TRY(option_integer(options, "supersample", 1, MAP_MAX_SUPERSAMPLE, &grid->supersample, error));
    TRY(option_seconds(options, "time", &grid->question.time, error));
    TRY(option_seconds(options, "skip", &grid->question.skip, error));
    if (option_text(options, "of"))
        snprintf(grid->question.of, sizeof grid->question.of, "%s", option_text(options, "of"));
    return map_plan(grid, error);
}

/* A key for one link outranks the same key for all of them. */
const char *map_note_usual_axis(const map *grid, const pnd_options *options, char out[MAP_NOTE_SIZE]) {
    *out = '\0';
    bool has_x = option_find(options, "x");
    if (has_x == (option_find(options, "y") != NULL))
        return out;
    key_ref given = has_x ? grid->question.x : grid->question.y, usual = has_x ? grid->question.y : grid->question.x;
    map_range range = has_x ? grid->y : grid->x;
    char name[KEY_NAME_SIZE], low[VALUE_TEXT_SIZE], high[VALUE_TEXT_SIZE];
    key_name(usual, name);
    bool outranks = given.id == usual.id && given.item == KEY_ALL;
    const char *missing = has_x ? "`y`" : "`x`", *loser = !outranks ? "the scene" : has_x ? "`x`" : "`y`";
    snprintf(out, MAP_NOTE_SIZE, "with no %s, the map takes %s %s=%s:%s, which overrides %s's %s", missing, missing,
             name, value_format(usual.id, range.low, low), value_format(usual.id, range.high, high), loser, name);
    return out;
}
