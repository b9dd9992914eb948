/* What a map shows when the user does not say. */
#include "analysis/map/map.h"

#include "numeric/elementary.h"
#include "numeric/rounding.h"

#define BALANCE_TIME 10 /* s */
#define USUAL_TIME 45   /* time units */

/* Without a suggestion of the system's own: the first coordinate against its rate. */
map_suggestion map_suggestion_for(const pnd_scene *scene, bool about_goal) {
    map_suggestion usual = {{{KEY_WORLD_GRAVITY, KEY_ALL}, {KEY_WORLD_GRAVITY, KEY_ALL}}, .cost = 1};
    system_model *model = NULL;
    if (system_of(scene)->suggest_map) {
        system_of(scene)->suggest_map(scene, about_goal, &usual);
    } else if (model_create(scene, NULL, &model, NULL) == PND_OK) {
        int first = model_first_coordinate(model);
        for (int axis = 0; axis < 2; axis++) {
            const state_variable *along = &model->variables[axis ? model->variables[first].rate : first];
            double middle = about_goal ? along->goal : along->rest;
            double reach = along->periodic ? PI : round_to_one_digit(3 * along->scale);
            usual.keys[axis] = along->start;
            usual.low[axis] = middle - reach;
            usual.high[axis] = middle + reach;
        }
        usual.time = round_to_one_digit(USUAL_TIME * model->units.time);
        usual.cost = model->cost;
        model_release(model);
    }
    return usual;
}

map map_usual(const pnd_scene *scene, const map_measure *measure) {
    bool balancing = measure->values == MAP_VERDICTS;
    map_suggestion usual = map_suggestion_for(scene, balancing);
    map grid = {.question = {scene, usual.keys[0], usual.keys[1], measure, FLIP_ANY_ANGLE,
                             .time = balancing ? BALANCE_TIME : usual.time},
                .x = {usual.low[0], usual.high[0]},
                .y = {usual.low[1], usual.high[1]},
                .supersample = 1};
    /* Larger systems, and those that the vector kernel does not take, cost more a pixel. */
    bool off_kernel = measure == &map_flip && (usual.declined || !map_uses_kernel(&grid.question));
    int cost = usual.cost;
    grid.height = grid.width = measure->usual_side / (off_kernel || cost > 10 ? 8 : cost > 4 ? 4 : cost > 2 ? 2 : 1);
    return grid;
}
