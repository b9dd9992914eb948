/* What a map shows when the user does not say. */
#include "analysis/map/map.h"
#include "numeric/elementary.h"
#include "systems/ball/keys.h"
#include "systems/chain/keys.h"

#include <math.h>

#define USUAL_TIME 20 /* s, which is also about 45 √(L/g) for the scene `double` */
#define BALANCE_TIME 10

/* To one significant digit, in decimal as a user would type it. */
static double round_off(double value) {
    double power = 1;
    while (value >= 10 * power)
        power *= 10;
    if (value >= 1)
        return rint(value / power) * power;
    while (value * power < 1)
        power *= 10;
    return rint(value * power) / power;
}

/* √(L/g) (s), which sets the pace of a swing. */
static double swing_time(const pnd_scene *scene) {
    double length = 0;
    for (int link = 0; link < scene_int(scene, KEY_CHAIN_LINKS); link++)
        length += scene_item(scene, KEY_CHAIN_LENGTH, link);
    double time = sqrt(length / scene_number(scene, KEY_WORLD_GRAVITY));
    return time > 1e-6 && time < 1e6 ? time : USUAL_TIME / 45.0;
}

static void span_room(map *grid) {
    int count = 0;
    const double *xy = scene_vertices(grid->question.scene, &count);
    grid->question.x = (key_ref){KEY_BALL_X, KEY_ALL};
    grid->question.y = (key_ref){KEY_BALL_Y, KEY_ALL};
    grid->x = grid->y = (map_range){INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        grid->x = (map_range){fmin(grid->x.low, xy[2 * i]), fmax(grid->x.high, xy[2 * i])};
        grid->y = (map_range){fmin(grid->y.low, xy[2 * i + 1]), fmax(grid->y.high, xy[2 * i + 1])};
    }
}

static void span_starts(map *grid) {
    map_question *asked = &grid->question;
    bool balancing = asked->measure->values == MAP_VERDICTS;
    double pace = swing_time(asked->scene), fastest = round_off(3 / pace);
    asked->time = balancing ? BALANCE_TIME : round_off(45 * pace);
    asked->x = (key_ref){KEY_CHAIN_ANGLE, 0};
    grid->x = balancing ? (map_range){0, TAU} : (map_range){-PI, PI};
    bool two_angles = !balancing && scene_int(asked->scene, KEY_CHAIN_LINKS) > 1;
    asked->y = two_angles ? (key_ref){KEY_CHAIN_ANGLE, 1} : (key_ref){KEY_CHAIN_RATE, 0};
    grid->y = two_angles ? grid->x : (map_range){-fastest, fastest};
}

map map_usual(const pnd_scene *scene, const map_measure *measure) {
    map grid = {.question = {.scene = scene, .measure = measure, .link = FLIP_ANY_LINK, .time = USUAL_TIME},
                .supersample = 1};
    if (scene_schema_of(scene) == &ball_schema) {
        span_room(&grid);
        grid.width = measure->usual_side;
    } else {
        span_starts(&grid);
        /* Longer chains and laws cost more a pixel. */
        int links = scene_int(scene, KEY_CHAIN_LINKS);
        bool off_kernel = measure->many && map_has_law(scene);
        grid.width = measure->usual_side / (off_kernel || links > 10 ? 8 : links > 4 ? 4 : links > 2 ? 2 : 1);
    }
    grid.height = grid.width;
    return grid;
}
