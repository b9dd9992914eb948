/* Impacts, against closed forms. */
#include "balls.h"
#include "numeric/elementary.h"

static ball_motion ball;
static double state[BALL_STATE_SIZE];

TEST(a_drop_lands_at_the_exact_time_and_place) {
    START(&ball, BOX, .g = G, .r = 0.25, .e = 0.5, .x = 1, .y = 2.25, .vx = 0.5);
    next_impact(&ball);
    double t = sqrt(4 / G);
    assert_near(ball.impact.t, t, 2e-16);
    ball_motion_state(&ball, ball.begin, state);
    assert_state(state, 1e-15, 1 + t / 2, 0.25, 0.5, G * t / 2);
    assert_true(state[1] == 0.25 && ball.impact.point.y == 0 && ball.impact.normal.y == 1 && !ball.impact.at_vertex);
    assert_near(ball.impact.approach, G * t, 1e-15);
}

TEST(the_impact_map_runs_anticlockwise_in_either_winding) {
    const char *rooms[] = {BOX, "0 0, 0 3, 4 3, 4 0, 0 0"};
    for (int i = 0; i < COUNT_OF(rooms); i++) {
        START(&ball, rooms[i], .r = 0.5, .e = 1, .x = 2.5, .y = 1, .vx = 2, .vy = 1);
        next_impact(&ball);
        assert_true(ball.impact.wall == 1 && ball_impact_along(&ball) == 5.5 && ball.impact.tangential == 1);
        next_impact(&ball);
        assert_true(ball.impact.wall == 2 && ball_impact_along(&ball) == 9.5 && ball.impact.tangential == 2);
    }
}

TEST(a_hundred_thousand_bounces_keep_their_time_and_energy) {
    START(&ball, BOX, .g = G, .r = 0.1, .e = 1, .x = 2, .y = 1.1);
    for (int i = 0; i < 100000; i++)
        next_impact(&ball);
    assert_near(ball.impact.t, 199999 * sqrt(2 / G), 1e-9);
    START(&ball, CONCAVE, .g = G, .r = 0.2, .e = 1, .x = 1, .y = 1.8, .vx = 3);
    for (int i = 0; i < 100000; i++)
        next_impact(&ball);
    ball_motion_state(&ball, ball.begin, state);
    assert_near(ball_energy(&ball, state), 4.5 + G * 1.8, 1e-9);
}

TEST(an_exact_corner_is_two_impacts_at_one_instant_fastest_first) {
    for (int wide = 0; wide < 2; wide++) {
        double r = 0.5 * wide;
        START(&ball, BOX, .r = r, .e = 0.5, .x = 3 - r, .y = 1 - r + 0.5, .vx = 2, .vy = 3);
        next_impact(&ball);
        if (wide) {
            assert_true(ball.impact.t == 0.5 && ball.impact.wall == 2 && ball.end == 0.5);
            next_impact(&ball);
            assert_true(ball.impact.t == 0.5 && ball.impact.wall == 1);
        }
        run_to(&ball, 1.5, state);
        assert_state(state, 1e-12, 3 - r, 1.5 - r, -1, -1.5);
    }
}

/* A wedge of 180°/n turns a ray straight back in n reflections when n is even. */
TEST(an_elastic_ball_comes_straight_back_out_of_a_sharp_wedge) {
    char room[200];
    double half = PI / 200, apex = 0.01 / sin(half);
    snprintf(room, sizeof room, "0 0, %.17g 10, %.17g 10", 10 * tan(half), -10 * tan(half));
    START(&ball, room, .r = 0.01, .e = 1, .y = apex + 1, .vy = -1);
    assert_int_equal(run_to(&ball, 3, state), 100);
    assert_state(state, 1e-10, 0, apex + 2, 0, 1);
}

TEST(a_vertex_reflects_about_the_line_to_the_centre) {
    const double radii[] = {0.5, 1e-3, 1e-7};
    for (int i = 0; i < COUNT_OF(radii); i++) {
        double r = radii[i];
        START(&ball, SPIKE, .g = G, .r = r, .e = 1, .x = 2 + 0.6 * r, .y = 2 + 0.8 * r);
        next_impact(&ball);
        ball_motion_state(&ball, ball.begin, state);
        assert_near(ball.impact.t, sqrt(2 / G), 1e-15);
        assert_state(state, 1e-14 / r, 2 + 0.6 * r, 1 + 0.8 * r, 0.96 * sqrt(2 * G), 0.28 * sqrt(2 * G));
        assert_true(ball.impact.at_vertex && ball.impact.point.x == 2 && ball.impact.point.y == 1);
    }
}

TEST(a_point_dropped_on_a_tip_goes_straight_back_up) {
    START(&ball, SPIKE, .g = G, .e = 1, .x = 2, .y = 2);
    assert_int_equal(run_to(&ball, 4 * sqrt(2 / G), state), 2);
    assert_state(state, 1e-11, 2, 2, 0, 0);
}

TEST(a_point_strikes_exactly_on_the_wall) {
    START(&ball, BOX, .g = G, .e = 1, .x = 1, .y = 2, .vx = -5);
    next_impact(&ball);
    ball_motion_state(&ball, ball.begin, state);
    assert_true(state[0] == 0);
    assert_near(ball.impact.t, 0.2, 1e-13);
}

TEST(the_seam_of_collinear_walls_is_one_plain_impact) {
    for (int wide = 0; wide < 2; wide++) {
        double r = 0.5 * wide;
        START(&ball, "0 0, 0.4 0.3, 1.2 0.9, 2.8 2.1, 4 3, 4 9, -4 9", .r = r, .e = 1, .x = 1.2 - 0.6 * (1 + r),
              .y = 0.9 + 0.8 * (1 + r), .vx = 0.6, .vy = -0.8);
        assert_int_equal(run_to(&ball, 2, state), 1);
        assert_state(state, 1e-12, 1.2 - 0.6 * (1 + r), 0.9 + 0.8 * (1 + r), -0.6, 0.8);
    }
}

TEST(an_exact_graze_is_no_impact_and_the_least_overlap_is_one) {
    START(&ball, SPIKE, .r = 0.5, .e = 1, .y = 1.5, .vx = 1);
    assert_int_equal(run_to(&ball, 4, state), 0);
    START(&ball, SPIKE, .r = 0.5, .e = 1, .y = 1.5 - 1e-10, .vx = 1);
    assert_int_equal(run_to(&ball, 4, state), 1);
    assert_near(state[3], 2 * sqrt(4e-10), 1e-10);
    START(&ball, BOX, .g = 8, .r = 0.5, .e = 1, .x = 2, .y = 1.5, .vy = 4); /* just reaches the ceiling */
    assert_int_equal(run_to(&ball, 1, state), 0);
    START(&ball, BOX, .g = 8, .r = 0.5, .e = 1, .x = 2, .y = 1.5 + 1e-10, .vy = 4);
    next_impact(&ball);
    assert_near(ball.impact.approach, 4e-5, 1e-10);
}

TEST(touching_and_moving_in_is_an_impact_at_the_start) {
    const double gaps[] = {0, 9e-10, -9e-10};
    for (int i = 0; i < COUNT_OF(gaps); i++) {
        START(&ball, BOX, .g = G, .r = 0.5, .e = 0.5, .x = 2, .y = 0.5 + gaps[i], .vy = -2);
        next_segment(&ball);
        ball_motion_state(&ball, 0, state);
        assert_true(ball.hit && ball.impact.t == 0);
        assert_state(state, 0, 2, 0.5, 0, 1);
    }
    START(&ball, BOX, .g = G, .r = 0.5, .e = 1, .x = 2, .y = 0.5, .vy = 2);
    next_impact(&ball);
    assert_near(ball.impact.t, 4 / G, 1e-15);
    START(&ball, BOX, .e = 1, .vx = -1, .vy = -2); /* a point, right in the corner */
    assert_int_equal(run_to(&ball, 1, state), 2);
    assert_state(state, 1e-12, 1, 2, 1, 2);
}

TEST(a_ball_that_is_not_wholly_inside_is_refused) {
    pnd_error error;
    ball_motion refused;
    assert_fails(try_ball(&refused, BOX, (ball_setup){.r = 0.5, .x = 2, .y = 0.5 - 2e-9}, &error), PND_BAD_SCENE,
                 "overlaps wall 1 by 2e-09 m");
    assert_fails(try_ball(&refused, LEDGE, (ball_setup){.x = 1, .y = 1}, &error), PND_BAD_SCENE, "outside the room");
    START(&ball, BOX, .g = G, .x = 1, .y = 1);
    assert_fails(ball_motion_place(&ball, 1, (double[]){1, NAN, 0, 0}, &error), PND_BAD_SCENE, "outside");
    assert_fails(ball_motion_place(&ball, 1, (double[]){1, 1, NAN, 0}, &error), PND_BAD_VALUE, "speed");
    assert_true(ball.begin == 0);
}

/* In a box without gravity, each coordinate is a folded straight line. */
TEST(no_speed_is_too_high) {
    const double speeds[] = {1e-9, 1, 1e6, 1e12};
    for (int i = 0; i < COUNT_OF(speeds); i++) {
        START(&ball, BOX, .r = 0.5, .e = 1, .x = 1, .y = 1, .vx = speeds[i], .vy = 0.7 * speeds[i]);
        run_to(&ball, 6001 / speeds[i], state);
        assert_near(state[0], 2, 1e-9);
        assert_near(state[1], 1.7, 1e-9);
    }
}

TEST(a_room_far_from_zero_is_as_exact_as_one_near_it) {
    START(&ball, "1e8 -1e8, 100000004 -1e8, 100000004 -99999997, 1e8 -99999997", .g = G, .r = 0.1, .e = 1, .x = 1e8 + 1,
          .y = -1e8 + 2);
    next_impact(&ball);
    assert_near(ball.impact.t, sqrt(3.8 / G), 2e-16);
}

TEST(sampling_leaves_the_trajectory_the_same_to_the_bit) {
    double sampled[BALL_STATE_SIZE];
    START(&ball, CONCAVE, .g = G, .r = 0.2, .e = 0.97, .x = 1, .y = 1.8, .vx = 3);
    ball_motion twin = ball;
    for (int i = 0; i <= 3000; i++)
        run_to(&twin, i / 100.0, sampled);
    run_to(&ball, 30, state);
    assert_memory_equal(state, sampled, sizeof state);
}

TEST(too_many_events_in_a_second_is_an_error_rather_than_a_hang) {
    pnd_error error;
    START(&ball, BOX, .r = 0.5, .e = 1, .x = 1, .y = 1, .vx = 1e12);
    ball.events = BALL_MAX_EVENTS - 10;
    for (int i = 0; i < 10; i++)
        next_segment(&ball);
    assert_fails(ball_motion_next(&ball, &error), PND_STALLED, "within 0.1 s");
    START(&ball, BOX, .r = 0.5, .e = 1, .x = 1, .y = 1, .vx = 1);
    ball.events = BALL_MAX_EVENTS; /* but the next span starts afresh */
    next_segment(&ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drop_lands_at_the_exact_time_and_place),
        cmocka_unit_test(the_impact_map_runs_anticlockwise_in_either_winding),
        cmocka_unit_test(a_hundred_thousand_bounces_keep_their_time_and_energy),
        cmocka_unit_test(an_exact_corner_is_two_impacts_at_one_instant_fastest_first),
        cmocka_unit_test(an_elastic_ball_comes_straight_back_out_of_a_sharp_wedge),
        cmocka_unit_test(a_vertex_reflects_about_the_line_to_the_centre),
        cmocka_unit_test(a_point_dropped_on_a_tip_goes_straight_back_up),
        cmocka_unit_test(a_point_strikes_exactly_on_the_wall),
        cmocka_unit_test(the_seam_of_collinear_walls_is_one_plain_impact),
        cmocka_unit_test(an_exact_graze_is_no_impact_and_the_least_overlap_is_one),
        cmocka_unit_test(touching_and_moving_in_is_an_impact_at_the_start),
        cmocka_unit_test(a_ball_that_is_not_wholly_inside_is_refused),
        cmocka_unit_test(no_speed_is_too_high),
        cmocka_unit_test(a_room_far_from_zero_is_as_exact_as_one_near_it),
        cmocka_unit_test(sampling_leaves_the_trajectory_the_same_to_the_bit),
        cmocka_unit_test(too_many_events_in_a_second_is_an_error_rather_than_a_hang),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ball_motion_free(&ball);
    return failures;
}
