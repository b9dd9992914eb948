#include "drive.h"

#include "scene/formats.h"
#include "systems/ball/keys.h"

#define PIXEL 0.01 /* m: a little more than one, in these scenes */

static int vertex_count(const lab *self) {
    int count = 0;
    scene_vertices(lab_scene(self), &count);
    return count;
}

TEST(a_dragged_bob_follows_the_pointer_and_becomes_the_start) {
    lab *self = open_lab("chain.links=3 chain.rate=1");
    drag(self, 0, -3, 1.2, 0.7);
    assert_near(pnd_sim_row(self->experiment.trial.main.sim)[pnd_sim_column(self->experiment.trial.main.sim, "x3")],
                1.2, 2 * PIXEL);
    assert_near(pnd_sim_row(self->experiment.trial.main.sim)[pnd_sim_column(self->experiment.trial.main.sim, "y3")],
                0.7, 2 * PIXEL);
    assert_near(value_of(self, "chain.rate"), 0, 0);
    double posed = state_of(self)[0];
    play(self, 1);
    assert_near(lab_time(self), 1, 0);
    lab_key(self, 'r');
    assert_near(state_of(self)[0], posed, 0);
    lab_free(self);
}

TEST(an_inner_bob_carries_the_outer_links_and_time_waits) {
    lab *self = open_lab("chain.angle=0,30deg");
    point_at(self, LAB_POINTER_DOWN, LAB_BUTTON_LEFT, 0, -1);
    point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, -2, 0);
    play(self, 1);
    assert_near(lab_time(self), 0, 0);
    assert_string_equal(lab_state(self)->mode, "Posing");
    lab_pointer(self, LAB_POINTER_LEAVE, LAB_BUTTON_LEFT, 0, 0);
    assert_near(value_of(self, "chain.angle.1"), -PI / 2, 0.01);
    assert_near(value_of(self, "chain.angle.2"), PI / 6, 1e-15);
    lab_free(self);
}

TEST(a_straight_chain_folds_and_a_mere_click_changes_nothing) {
    lab *self = open_lab("chain.links=2");
    play(self, 1);
    click(self, LAB_BUTTON_LEFT, 0, -2);
    assert_near(lab_time(self), 1, 0);
    drag(self, 0, -2, 0, -1);
    assert_near(fabs(state_of(self)[0]), PI / 3, 0.02);
    lab_free(self);
}

TEST(the_cart_is_nudged_dragged_and_given_its_next_start) {
    lab *self = open_lab(CART);
    lab_key(self, LAB_KEY_LEFT);
    assert_near(state_of(self)[3], -1, 0);
    lab_key(self, LAB_KEY_RIGHT);
    lab_key(self, LAB_KEY_RIGHT);
    assert_near(state_of(self)[3], 1, 0);

    static const struct {
        unsigned key;
        double x, degrees;
    } starts[] = {{LAB_KEY_UP, 0, 160}, {LAB_KEY_DOWN, -1.5, 30}, {'u', 0, 180}, {'d', 0, 0}};
    for (int i = 0; i < COUNT_OF(starts); i++) {
        play(self, 0.25);
        assert_true(lab_key(self, starts[i].key));
        assert_near(lab_time(self), 0.25, 0);
        lab_key(self, LAB_KEY_ENTER);
        const double wanted[] = {starts[i].x, 0, starts[i].degrees * DEGREE, 0};
        assert_memory_equal(state_of(self), wanted, sizeof wanted);
    }
    drag(self, 0.15, -0.05, 0.65, 0.3);
    assert_near(value_of(self, "cart.x"), 0.5, PIXEL);
    lab_free(self);
}

TEST(a_room_and_a_ball_are_drawn_animated_and_saved) {
    pnd_error error;
    lab *self = open_lab(ROOM " ball.x=2");
    lab_key(self, 'p');
    assert_string_equal(lab_state(self)->mode, "Drawing a room");
    click(self, LAB_BUTTON_LEFT, 0.5, 0.5);
    click(self, LAB_BUTTON_LEFT, 3.5, 0.5);
    click(self, LAB_BUTTON_LEFT, 3.9, 1);
    click(self, LAB_BUTTON_MIDDLE, 1, 1);
    click(self, LAB_BUTTON_LEFT, 3.5, 2.5);
    click(self, LAB_BUTTON_LEFT, 2, 1.5);
    click(self, LAB_BUTTON_RIGHT, 0.5, 2.5);
    assert_int_equal(vertex_count(self), 5);
    assert_contains(lab_state(self)->notice, "outside the room");

    lab_key(self, 'b');
    drag(self, 1, 1.5, 1.2, 1.5);
    assert_near(value_of(self, "ball.radius"), 0.2, PIXEL);
    play(self, 0.25);
    assert_near(lab_time(self), 0, 0);

    lab_key(self, 'a');
    play(self, 0.25);
    assert_near(state_of(self)[1], 1.5 - 9.81 / 2 * 0.25 * 0.25, 0.08);
    click(self, LAB_BUTTON_LEFT, 3, 1.2);
    assert_near(state_of(self)[0], 3, PIXEL);
    assert_near(state_of(self)[3], 0, 0);
    drag(self, 2, 1, 2.5, 1);
    assert_between(state_of(self)[2], 1, 5);
    assert_near(state_of(self)[3], 0, 0.1);
    play(self, 2);
    lab_key(self, 's');
    assert_true(lab_is_idle(self));
    lab_key(self, 'q');
    assert_int_equal(lab_take_request(self), LAB_QUIT);
    assert_int_equal(lab_take_request(self), LAB_NOTHING);

    text file = {0};
    pnd_scene *saved = NULL;
    pnd_sim *again = NULL;
    scene_write(lab_scene(self), NULL, &file);
    assert_ok(scene_read(text_string(&file), "saved.ini", &saved, &error));
    assert_ok(pnd_sim_create(saved, &again, &error));
    assert_ok(pnd_sim_advance(again, lab_time(self), &error));
    assert_memory_equal(sim_state(again), state_of(self), 4 * sizeof(double));
    pnd_sim_free(again);
    pnd_scene_free(saved);
    text_free(&file);
    lab_free(self);
}

TEST(a_wall_that_would_cross_is_shown_and_refused) {
    colour red = theme_get(THEME_DARK)->error;
    lab *self = open_lab(ROOM);
    lab_key(self, 'p');
    click(self, LAB_BUTTON_LEFT, 0, 1);
    click(self, LAB_BUTTON_LEFT, 4, 1);
    lab_key(self, LAB_KEY_ENTER);
    assert_contains(lab_state(self)->notice, "three vertices");
    click(self, LAB_BUTTON_LEFT, 3, 3);
    assert_int_equal(shapes_in_colour(self, red), 0);
    point_at(self, LAB_POINTER_MOVE, LAB_BUTTON_LEFT, 2, 0);
    assert_int_equal(shapes_in_colour(self, red), 2);
    click(self, LAB_BUTTON_LEFT, 2, 0);
    assert_contains(lab_state(self)->notice, "cross");

    click(self, LAB_BUTTON_LEFT, 4.2, 2);
    lab_key(self, LAB_KEY_ENTER);
    assert_contains(lab_state(self)->notice, "closing wall");
    lab_key(self, LAB_KEY_BACKSPACE);
    lab_key(self, LAB_KEY_ENTER);
    assert_int_equal(vertex_count(self), 3);
    lab_free(self);
}

TEST(deleting_can_be_cancelled_and_a_missing_part_is_named) {
    lab *self = open_lab(ROOM);
    lab_key(self, 'p');
    lab_key(self, 'a');
    play(self, 0.25);
    assert_near(lab_time(self), 0, 0);
    assert_contains(lab_state(self)->notice, "no room");
    lab_key(self, 'p');
    assert_true(lab_key(self, LAB_KEY_ESCAPE));
    assert_false(lab_key(self, LAB_KEY_ESCAPE));
    lab_key(self, 'a');
    play(self, 0.25);
    assert_between(lab_time(self), 0.2, 0.25);
    lab_free(self);
}

TEST(a_ball_that_is_not_wholly_inside_waits_and_says_why) {
    pnd_error error;
    lab *self = open_lab(ROOM " ball.x=0.05");
    play(self, 0.25);
    assert_contains(lab_state(self)->notice, "It does not move, because the ball is not wholly inside");
    assert_true(lab_is_idle(self));
    assert_fails(lab_advance(self, 1, NULL, &error), PND_BAD_SCENE, "not wholly inside");
    click(self, LAB_BUTTON_LEFT, 1, 1);
    play(self, 0.25);
    assert_between(lab_time(self), 0.2, 0.25);
    lab_free(self);
}

TEST(a_vertex_is_dragged_unless_walls_would_cross) {
    lab *self = open_lab(ROOM " room.vertices=0,0,4,0,4,3,0,3,0,0");
    int count = 0;
    drag(self, 0, 0, 1, 0.5);
    const double *xy = scene_vertices(lab_scene(self), &count);
    assert_int_equal(count, 4);
    assert_near(xy[0], 1, PIXEL);
    assert_near(xy[1], 0.5, PIXEL);
    drag(self, 1, 0.5, 4.2, 2);
    assert_contains(lab_state(self)->notice, "cross");
    assert_near(scene_vertices(lab_scene(self), &count)[0], 1, PIXEL);
    lab_free(self);
}

TEST(the_trail_turns_at_the_exact_point_of_each_impact) {
    lab *self = open_lab(ROOM " ball.vx=0.3 view.trail=stay");
    play(self, 2);
    const trajectory *main = &self->experiment.trial.main;
    double fall = sqrt(2 * 1.9 / 9.81);
    assert_int_equal(main->marks.count, 2);
    for (int i = 0; i < 2; i++) {
        double t = (2 * i + 1) * fall, nearest = INFINITY;
        assert_near(main->marks.points[i].x, 2 + 0.3 * t, 1e-6);
        assert_near(main->marks.points[i].y, 0, 1e-6);
        for (int k = 0; k < main->path.count; k++)
            nearest = fmin(nearest, hypot(main->path.points[k].x - 2 - 0.3 * t, main->path.points[k].y - 0.1));
        assert_near(nearest, 0, 1e-6);
    }
    lab_free(self);
}

TEST(a_deleted_ball_or_room_has_no_readings) {
    lab *self = open_lab("room");
    for (const char *key = "pb"; *key; key++) {
        lab_key(self, (unsigned)*key);
        assert_string_equal(readout(self, "x"), "–");
        assert_string_equal(readout(self, "Kinetic"), "–");
        lab_key(self, LAB_KEY_ESCAPE);
        assert_string_equal(readout(self, "x"), "0.900 m");
    }
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dragged_bob_follows_the_pointer_and_becomes_the_start),
        cmocka_unit_test(an_inner_bob_carries_the_outer_links_and_time_waits),
        cmocka_unit_test(a_straight_chain_folds_and_a_mere_click_changes_nothing),
        cmocka_unit_test(the_cart_is_nudged_dragged_and_given_its_next_start),
        cmocka_unit_test(a_room_and_a_ball_are_drawn_animated_and_saved),
        cmocka_unit_test(a_wall_that_would_cross_is_shown_and_refused),
        cmocka_unit_test(deleting_can_be_cancelled_and_a_missing_part_is_named),
        cmocka_unit_test(a_ball_that_is_not_wholly_inside_waits_and_says_why),
        cmocka_unit_test(a_vertex_is_dragged_unless_walls_would_cross),
        cmocka_unit_test(the_trail_turns_at_the_exact_point_of_each_impact),
        cmocka_unit_test(a_deleted_ball_or_room_has_no_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
