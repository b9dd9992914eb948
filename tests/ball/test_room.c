#include "base/parallel.h"
#include "numeric/elementary.h"
#include "numeric/random.h"
#include "scene/points.h"
#include "scene/scene.h"
#include "support/check.h"
#include "systems/ball/keys.h"
#include "systems/ball/room.h"

#include <stdlib.h>

static pnd_status make(const char *vertices, ball_room **room, pnd_error *error) {
    double *xy;
    int count;
    require(points_parse(vertices, "room.vertices", &xy, &count, NULL) == PND_OK);
    pnd_status status = room_create(xy, count, room, error);
    free(xy);
    return status;
}

TEST(the_side_of_a_line_is_exact) {
    /* Rounded arithmetic gets many of these wrong. */
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < 64; j++) {
            planar p = {0.5 + ldexp(i, -53), 0.5 + ldexp(j, -53)};
            assert_int_equal(planar_side(p, (planar){12, 12}, (planar){24, 24}), (j > i) - (j < i));
        }
}

TEST(winding_repeats_and_collinear_vertices_are_fine) {
    const char *rooms[] = {"0 0, 4 0, 4 3, 0 3", "0 0, 0 3, 4 3, 4 0, 0 0", "0 0, 0 0, 4 0, 4 0, 4 3, 0 3, 1e-17 0"};
    for (int i = 0; i < COUNT_OF(rooms); i++) {
        pnd_error error;
        ball_room *room;
        assert_ok(make(rooms[i], &room, &error));
        assert_true(room_wall_count(room) == 4 && room_perimeter(room) == 14 && room_size(room) == 4);
        assert_true(planar_equal(room_vertex(room, 1), (planar){4, 0}));
        assert_true(room_clearance(room, (planar){1, 2.5}) == 0.5 && room_clearance(room, (planar){7, 7}) == -5);
        room_release(room);
    }
}

TEST(a_bad_room_is_refused_with_its_walls_named) {
    pnd_error error;
    ball_room *room;
    assert_fails(make("0 0, 4 4, 4 0, 0 4", &room, &error), PND_BAD_SCENE,
                 "wall 1, from (0, 0) to (4, 4), crosses wall 3, from (4, 0) to (0, 4)");
    assert_fails(make("0 0, 0 0, 4 4, 4 0, 0 4", &room, &error), PND_BAD_SCENE, "wall 2, from (0, 0)");
    assert_fails(make("0 0, 4 0, 4 3, 2 0, 0 3", &room, &error), PND_BAD_SCENE, "touches wall");
    assert_fails(make("0 0, 1 1, 2 2", &room, &error), PND_BAD_SCENE, "touches wall");
    assert_fails(make("0 0, 1 1, 0 0", &room, &error), PND_BAD_SCENE, "3 different vertices");
    assert_fails(make("0 0, 1e-7 0, 0 1e-7", &room, &error), PND_BAD_VALUE, "at least 1e-06 m");
    assert_fails(make("0 0, 1e10 0, 0 1", &room, &error), PND_BAD_VALUE, "vertex 2");
}

TEST(a_shared_room_lasts_until_its_last_release) {
    const double xy[] = {0, 0, 4, 0, 0, 3};
    ball_room *room;
    require(room_create(xy, 3, &room, NULL) == PND_OK);
    ball_room *shared = room_share(room);
    room_release(room);
    assert_int_equal(room_wall_count(shared), 3);
    room_release(shared);
}

/* Draws the outline wall by wall, as an editor would, testing every pair. */
static bool can_be_drawn(const double *xy, int count) {
    for (int i = 1; i <= count; i++)
        if (outline_blocking_wall(xy, i, (planar){xy[2 * (i % count)], xy[2 * (i % count) + 1]}) >= 0)
            return false;
    return true;
}

static bool encloses(const double *xy, int count, planar p) {
    bool inside = false;
    for (int i = 0, j = count - 1; i < count; j = i++) {
        planar a = {xy[2 * j], xy[2 * j + 1]}, b = {xy[2 * i], xy[2 * i + 1]};
        inside ^= (a.y > p.y) != (b.y > p.y) && (planar_side(a, b, p) > 0) == (b.y > p.y);
    }
    return inside;
}

/* A coarse grid makes every kind of touching common. */
TEST(the_sweep_agrees_with_testing_every_pair) {
    random_stream random = {4};
    int simple = 0, trials = 60000;
    for (int trial = 0; trial < trials; trial++) {
        double xy[20];
        int count = 3 + trial % 7, side = 3 + trial % 5;
        bool repeats = false;
        for (int i = 0; i < 2 * count; i++)
            xy[i] = (double)(random_bits(&random) % side) * (trial % 2 ? 1 : 0.125);
        for (int i = 0, j = count - 1; i < count; j = i++)
            repeats |= xy[2 * i] == xy[2 * j] && xy[2 * i + 1] == xy[2 * j + 1];
        ball_room *room;
        if (repeats)
            continue;
        assert_int_equal(room_create(xy, count, &room, NULL) == PND_OK, can_be_drawn(xy, count));
        for (int i = 0; room && i < 10; i++) {
            planar p = {random_between(&random, -1, side) * (trial % 2 ? 1 : 0.125), xy[2 * (i % count) + 1]};
            double clearance = room_clearance(room, p);
            assert_true(fabs(clearance) < 1e-14 || (clearance > 0) == encloses(xy, count, p));
        }
        simple += room != NULL;
        room_release(room);
    }
    assert_between(simple, trials / 20.0, trials / 2.0);
}

TEST(the_rubber_band_names_the_wall_in_its_way) {
    const double xy[] = {0, 0, 4, 0, 4, 3, 2, 3};
    assert_int_equal(outline_blocking_wall(xy, 4, (planar){2, -1}), 0);
    assert_int_equal(outline_blocking_wall(xy, 4, (planar){5, 1}), 1);
    assert_int_equal(outline_blocking_wall(xy, 4, (planar){3, 3}), 2);
    assert_int_equal(outline_blocking_wall(xy, 4, (planar){0, 0}), -1);
}

TEST(one_crossing_is_found_among_the_most_walls_allowed) {
    static double xy[2 * (MAX_VERTICES + 2)];
    for (int i = 0; i < MAX_VERTICES; i++)
        own_sincos(TAU * i / MAX_VERTICES, &xy[2 * i + 1], &xy[2 * i]);
    pnd_error error;
    ball_room *room;
    assert_ok(room_create(xy, MAX_VERTICES, &room, &error));
    assert_near(room_clearance(room, (planar){0.3, 0.4}), 0.5, 1e-9);
    room_release(room);
    xy[2 * 25000 + 1] = -2;
    assert_fails(room_create(xy, MAX_VERTICES, &room, &error), PND_BAD_SCENE, "wall 2500");
    assert_fails(room_create(xy, MAX_VERTICES + 2, &room, &error), PND_TOO_LARGE, "100000");
}

typedef struct {
    pnd_scene *scene;
    ball_room *rooms[64];
} copies;

static void open_copy(void *context, size_t index, int worker) {
    (void)worker;
    copies *all = context;
    pnd_scene *copy = scene_clone(all->scene);
    scene_set_number(copy, (key_ref){KEY_BALL_RADIUS, KEY_ALL}, 0.001 * (double)index, NULL);
    room_of_scene(copy, &all->rooms[index], NULL);
    pnd_scene_free(copy);
}

TEST(copies_of_a_scene_share_one_room_until_their_vertices_change) {
    copies all = {.scene = scene_from("world.system=ball")};
    pnd_error error;
    assert_ok(pnd_scene_set(all.scene, "room.vertices", "0 0, 4 0, 0 3", &error));
    parallel_for(COUNT_OF(all.rooms), 4, open_copy, &all);
    pnd_scene *copy = scene_clone(all.scene);
    int count, shared = 0;
    assert_ptr_equal(scene_vertices(copy, &count), scene_vertices(all.scene, &count));
    assert_ok(pnd_scene_set(copy, "room.vertices", "0 0, 8 0, 0 6", &error));
    ball_room *first, *other;
    assert_ok(room_of_scene(copy, &other, &error));
    assert_ok(room_of_scene(all.scene, &first, &error));
    pnd_scene_free(copy);
    pnd_scene_free(all.scene);
    for (int i = 0; i < COUNT_OF(all.rooms); i++) {
        shared += all.rooms[i] == first;
        room_release(all.rooms[i]);
    }
    assert_true(shared >= COUNT_OF(all.rooms) - 3); /* each thread may build one before the first is kept */
    assert_near(room_perimeter(first), 12, 1e-14);
    assert_near(room_perimeter(other), 24, 1e-14);
    room_release(first);
    room_release(other);
}

TEST(a_disc_is_inside_a_large_room_just_where_its_clearance_allows) {
    enum { COUNT = 5000 };
    static double xy[2 * COUNT];
    for (int i = 0; i < COUNT; i++) {
        double angle = TAU * i / COUNT, reach = 1 + 0.6 * sin(9 * angle) + 0.01 * (i % 2);
        xy[2 * i] = reach * cos(angle);
        xy[2 * i + 1] = reach * sin(angle);
    }
    ball_room *room;
    require(room_create(xy, COUNT, &room, NULL) == PND_OK);
    for (int row = -30; row <= 30; row++)
        for (int column = -30; column <= 30; column++) {
            planar at = {column / 15.0, row / 15.0};
            assert_int_equal(room_check_disc(room, at, 0.02, NULL) == PND_OK, room_clearance(room, at) > 0.02);
        }
    assert_int_equal(room_check_disc(room, (planar){NAN, 0}, 0.02, NULL), PND_BAD_SCENE);
    room_release(room);
}

TEST(a_room_without_a_start_gets_one_well_inside) {
    const struct {
        const char *vertices;
        double least_clearance;
    } rooms[] = {{"100,100,110,100,110,108,100,108", 3},
                 {"0,0,9,0,9,9,8,9,8,1,1,1,1,9,0,9", 0.3},
                 {"-50,0,50,0,50,0.3,-50,0.3", 0.11}};
    for (int i = 0; i < COUNT_OF(rooms); i++) {
        pnd_error error;
        pnd_scene *scene = scene_from("world.system=ball room.vertices=%s", rooms[i].vertices);
        ball_room *room;
        assert_ok(room_of_scene(scene, &room, &error));
        planar start = {scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y)};
        assert_between(room_clearance(room, start), rooms[i].least_clearance, INFINITY);
        assert_ok(pnd_scene_set(scene, "ball.x", "3", &error));
        assert_true(scene_number(scene, KEY_BALL_Y) == 2);
        room_release(room);
        pnd_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_side_of_a_line_is_exact),
        cmocka_unit_test(winding_repeats_and_collinear_vertices_are_fine),
        cmocka_unit_test(a_bad_room_is_refused_with_its_walls_named),
        cmocka_unit_test(a_shared_room_lasts_until_its_last_release),
        cmocka_unit_test(the_sweep_agrees_with_testing_every_pair),
        cmocka_unit_test(the_rubber_band_names_the_wall_in_its_way),
        cmocka_unit_test(one_crossing_is_found_among_the_most_walls_allowed),
        cmocka_unit_test(copies_of_a_scene_share_one_room_until_their_vertices_change),
        cmocka_unit_test(a_room_without_a_start_gets_one_well_inside),
        cmocka_unit_test(a_disc_is_inside_a_large_room_just_where_its_clearance_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
