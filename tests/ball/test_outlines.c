/* Rooms with curves and obstacles: their keys, their checks, and how closely curves are followed. */
#include "balls.h"
#include "numeric/curve.h"
#include "numeric/elementary.h"
#include "numeric/random.h"
#include "scene/formats.h"
#include "systems/ball/keys.h"

#define SQUARE "M -4 -4 H 4 V 4 H -4 Z "

static pnd_status try_room(const char *path, const char *discs, ball_room **room, pnd_error *error) {
    pnd_scene *scene = scene_from("world.system=ball");
    pnd_status status = pnd_scene_set(scene, "room.path", path, error);
    *room = NULL;
    if (status == PND_OK)
        status = pnd_scene_set(scene, "room.discs", discs, error);
    if (status == PND_OK)
        status = room_of_scene(scene, room, error);
    pnd_scene_free(scene);
    return status;
}

static void refuses(const char *path, const char *discs, const char *words) {
    ball_room *room;
    pnd_error error = {0};
    assert_true(status_blames_input(try_room(path, discs, &room, &error)));
    assert_contains(error.text, words);
}

static void has_perimeter(const char *path, const char *discs, double perimeter, double tolerance) {
    ball_room *room;
    pnd_error error;
    assert_ok(try_room(path, discs, &room, &error));
    assert_near(room_perimeter(room), perimeter, tolerance);
    room_release(room);
}

TEST(a_path_follows_the_grammar_of_svg) {
    has_perimeter(STADIUM, "", 4 + TAU, 1e-14);
    has_perimeter("m-1-1h2a1,1,0,0,1,0,2h-2a1 1 0 010-2", "", 4 + TAU, 1e-14);
    has_perimeter("M 1 0 A 1 1 0 1 1 0 -1 L 0 0", "", 2 + 0.75 * TAU, 1e-14);
    has_perimeter("M 1 0 A 1 1 0 0 0 0 -1 L 0 0", "", 2 + 0.25 * TAU, 1e-14);
    has_perimeter("M 1 0 A .1 .1 0 0 1 -1 0 Z", "", 2 + PI, 1e-14); /* too small a radius grows */
    has_perimeter("M 0 0 3 0 A 0 5 0 0 0 3 4", "", 12, 1e-14);
    has_perimeter("M 0 0 C 1 0 2 0 3 0 Q 3 1 3 4 Z", "", 12, 1e-14);
    has_perimeter(ELLIPSE, "", 9.688448220547675, 1e-8);
    has_perimeter("M 0 2 A 2 1 90 0 1 0 -2 A 1 2 0 0 1 0 2", "", 9.688448220547675, 1e-8);
    has_perimeter(SQUARE CIRCLE, "3 3 50cm; (-3 3 1/4)", 32 + 1.75 * TAU, 1e-13);
}

TEST(bad_values_say_where) {
    refuses("L 1 1", "", "must start with M");
    refuses("M 0 0 L 1 0 L 1", "", "at character 16 ('M 0 0 L 1 0 L 1'): L takes 2 numbers, and here has 1");
    refuses("M 0 0 H 2 A 1 1 0 2 1 0 0", "", "two flags of 0 or 1");
    refuses("M 0 0 H 2 V 2cm", "", "c takes 6 numbers");
    refuses("M 0 0 H 2 X 1", "", "one of M, L");
    refuses("M 0 0 H 2 Z 1 1", "", "one of M, L");
    refuses("M 0 0 H 1e999 V 1", "", "too large");
    refuses("M 0 0 Q 1 1e30 2 0", "", "within 1e+09 m");
    refuses("M 1 1", "", "draws nothing");
    refuses("M 1 0 A 1 1 0 1 1 1 0 Z", "", "two arcs");
    refuses(SQUARE "M 0 0 H 1", "", "obstacle 1 needs at least 3");
    refuses(SQUARE, "0 0 1, 2 2", "disc 2 is not x, y and a radius");
    refuses(SQUARE, "0 0 0,5, 2 2 0,5", "decimal points");
    refuses(SQUARE, "0 0 -1", "above zero");
    refuses(SQUARE, "1 1 1e-17", "disc 1 is too small");
}

TEST(a_clash_names_both_walls) {
    refuses("M -1 0 H 1 V 0.5 A 1 1 0 0 0 -1 0.5 Z", "",
            "itself: wall 1, from (-1, 0) to (1, 0), crosses wall 3, from (1, 0.5) to (-1, 0.5)");
    refuses("M -1 0 H 1 V 1 A 1 1 0 0 0 -1 1 Z", "", "touches wall 3");
    refuses("M 0 0 A 1 1 0 0 1 2 0 A 1 1 0 0 0 0 0", "", "touches");
    refuses("M 0 0 C 4 2 -2 2 2 0 Z", "", "wall 1, from (0, 0) to (2, 0), crosses itself");
    refuses("M 0 0 H 4 A 1 1 0 0 0 2 0.5 Z", "", "crosses");
    refuses(SQUARE, "3.5 0 1", "disc 1, at (3.5, 0), crosses wall 2 of the room, from (4, -4) to (4, 4)");
    refuses(SQUARE, "3 0 1", "touches wall 2 of the room");
    refuses(SQUARE, "0 0 1, 2 2 0.5, 1.2 1.6 1", "disc 3, at (1.2, 1.6)");
    refuses(SQUARE "M 0 0 H 5 V 1", "", "wall 3 of obstacle 1, from (5, 1) to (0, 0), crosses wall 2 of the room");
    refuses(SQUARE "M 0 0 H 2 V 1 M 1 0 L 2 -1 H 0", "",
            "obstacle 2, from (1, 0) to (2, -1), touches wall 1 of obstacle 1");
    refuses(SQUARE, "9 0 1, 12 0 1", "disc 1, through (10, 0), is outside the room");
    refuses(SQUARE, "0 0 9", "is outside the room");
    refuses(SQUARE CIRCLE, "0.25 0.5 0.25", "disc 1, through (0.5, 0.5), is inside obstacle 1");
    has_perimeter("M 1 0 A 1 1 0 0 0 0 1 A 1 1 0 0 0 -1 0 Z", "", 2 + PI, 1e-14); /* cusps are no clash */
}

TEST(discs_are_refused_just_when_they_meet) {
    random_stream random = {7};
    for (int i = 0; i < 400; i++) {
        double angle = random_between(&random, 0, TAU), radius = random_between(&random, 0.01, 0.9);
        double gap = (i % 2 ? 1 : -1) * pow(10, random_between(&random, -12, -2));
        double reach = i % 4 < 2 ? 1 + radius + gap : 3 - radius - gap;
        char discs[100];
        ball_room *room;
        snprintf(discs, sizeof discs, "0 0 1, %.17g %.17g %.17g", reach * cos(angle), reach * sin(angle), radius);
        assert_int_equal(try_room("M 3 0 A 3 3 0 0 1 -3 0 A 3 3 0 0 1 3 0", discs, &room, NULL) == PND_OK, gap > 0);
        room_release(room);
    }
}

/* The Béziers are summed here by de Casteljau's rule, apart from the code that follows them. */
TEST(curves_are_followed_to_a_billionth_of_the_room) {
    random_stream random = {3};
    int built = 0;
    for (int i = 0; i < 40; i++) {
        planar p[4] = {{0, 0}, {0, 0}, {3, 2}, {2, 0}};
        for (int k = 1 + (i % 4 == 0); k < 3 && i > 1; k++) {
            p[k].x = random_between(&random, -1, 3);
            p[k].y = random_between(&random, 0, 3);
        }
        if (i == 1) /* a cusp */
            p[1] = (planar){2, 2}, p[2] = (planar){0, 2};
        char path[300];
        ball_room *room;
        snprintf(path, sizeof path, "M 0 0 C %.17g %.17g %.17g %.17g 2 0 V -1 H 0", p[1].x, p[1].y, p[2].x, p[2].y);
        if (try_room(path, "", &room, NULL) != PND_OK)
            continue;
        built++;
        for (int sample = 0; sample < 500; sample++) {
            planar q[] = {p[0], p[1], p[2], p[3]};
            double u = pow(random_between(&random, 0, 1), 1 + sample % 2 * 4);
            for (int left = 3; left > 0; left--)
                for (int k = 0; k < left; k++)
                    q[k] = planar_moved(q[k], u, planar_minus(q[k + 1], q[k]));
            assert_near(room_clearance(room, q[0]), 0, 1e-9 * room_size(room));
        }
        room_release(room);
    }
    assert_true(built >= 30);
}

TEST(an_arc_stays_on_its_image_under_any_transform) {
    random_stream random = {5};
    for (int i = 0; i < 100; i++) {
        double values[6];
        for (int k = 0; k < 6; k++)
            values[k] = random_between(&random, -2, 2);
        planar x_axis = {values[0], values[1]}, y_axis = {values[2], values[3]};
        outline_edge edges[] = {{{1, 0}, EDGE_ARC, i % 2, i % 4 < 2, {2, 1.5}, .tilt = 90 * values[4]},
                                {.start = {0, 1}}};
        plane_outline outline = {edges, 2, 2};
        plane_curve before = curve_of_edge(&outline, 0);
        outline_transform(&outline, x_axis, y_axis, (planar){values[5], 0});
        plane_curve after = curve_of_edge(&outline, 0);
        planar from = curve_at(&before, 0.3).at, to = curve_at(&after, 0.3).at;
        assert_near(to.x, values[5] + from.x * x_axis.x + from.y * y_axis.x, 1e-9);
        assert_near(to.y, from.x * x_axis.y + from.y * y_axis.y, 1e-9);
    }
}

TEST(the_later_of_path_and_vertices_is_the_room_and_is_stored) {
    pnd_error error;
    pnd_scene *scene = scene_from("sinai"), *again;
    assert_ok(pnd_scene_set(scene, "room.path", SQUARE "M 2 2 Q 3 2.1 3 3 T 2 3.5 A .7 .9 33 0 1 2 2", &error));
    assert_false(scene_is_set(scene, KEY_ROOM_VERTICES));
    for (int form = 0; form < 2; form++) {
        text stored = {0};
        form ? scene_write_link(scene, &stored) : scene_write(scene, NULL, &stored);
        assert_null(strstr(stored.data, "vertices"));
        char link[1000];
        snprintf(link, sizeof link, "#%s", stored.data);
        assert_ok(form ? scene_read_link(link, &again, &error) : scene_read(stored.data, "a.ini", &again, &error));
        assert_false(scene_differs(scene, again, ROLE_MODEL));
        pnd_scene_free(again);
        text_free(&stored);
    }
    assert_ok(pnd_scene_set(scene, "room.vertices", BOX, &error));
    assert_false(scene_is_set(scene, KEY_ROOM_PATH));
    assert_fails(scene_read("[room]\nvertices = " BOX "\npath = " CIRCLE, "a.ini", &again, &error), PND_BAD_FILE,
                 "keep one");
    pnd_scene_free(scene);
}

TEST(copies_share_a_room_until_their_discs_differ) {
    pnd_error error;
    pnd_scene *scene = scene_from("sinai"), *copy = scene_clone(scene);
    ball_room *rooms[3];
    assert_ok(room_of_scene(scene, &rooms[0], &error));
    assert_ok(room_of_scene(copy, &rooms[1], &error));
    assert_ok(pnd_scene_set(copy, "room.discs", "", &error));
    assert_ok(room_of_scene(copy, &rooms[2], &error));
    assert_ptr_equal(rooms[0], rooms[1]);
    assert_true(room_clearance(rooms[0], (planar){0, 0}) < 0 && room_clearance(rooms[2], (planar){0, 0}) == 2);
    assert_fails(room_check_disc(rooms[0], (planar){0.1, 0}, 0, &error), PND_BAD_SCENE, "inside disc 1");
    assert_fails(room_check_disc(rooms[0], (planar){1, 0}, 0.2, &error), PND_BAD_SCENE, "overlaps disc 1 by 0.1 m");
    for (int i = 0; i < 3; i++)
        room_release(rooms[i]);
    pnd_scene_free(scene);
    pnd_scene_free(copy);
}

TEST(a_default_start_is_found_among_curves_and_obstacles) {
    const char *const keys[][2] = {{"room.path", CIRCLE},
                                   {"room.discs", "2 2 0.5"},
                                   {"room.path", ELLIPSE},
                                   {"room.path", "M 1.3 0 A 1 1 0 0 1 -1.3 0 A 1 1 0 0 1 1.3 0 " CIRCLE}};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        pnd_error error;
        ball_room *room;
        pnd_scene *scene = scene_from("world.system=ball");
        assert_ok(pnd_scene_set(scene, keys[i][0], keys[i][1], &error));
        assert_ok(room_of_scene(scene, &room, &error));
        assert_true(room_clearance(room, (planar){scene_number(scene, KEY_BALL_X), scene_number(scene, KEY_BALL_Y)}) >
                    0.1);
        room_release(room);
        pnd_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_follows_the_grammar_of_svg),
        cmocka_unit_test(bad_values_say_where),
        cmocka_unit_test(a_clash_names_both_walls),
        cmocka_unit_test(discs_are_refused_just_when_they_meet),
        cmocka_unit_test(curves_are_followed_to_a_billionth_of_the_room),
        cmocka_unit_test(an_arc_stays_on_its_image_under_any_transform),
        cmocka_unit_test(the_later_of_path_and_vertices_is_the_room_and_is_stored),
        cmocka_unit_test(copies_share_a_room_until_their_discs_differ),
        cmocka_unit_test(a_default_start_is_found_among_curves_and_obstacles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
