/* Sliding, pivoting and rest, against closed forms. */
#include "balls.h"
#include "base/text.h"
#include "numeric/elementary.h"

static ball_motion ball;
static double state[BALL_STATE_SIZE];

static void run_until(ball_mode mode) {
    for (int segments = 0; ball.mode != mode; segments++) {
        require(segments < 100000);
        next_segment(&ball);
    }
}

TEST(bounces_die_at_the_sum_of_their_geometric_series) {
    const double restitutions[] = {0, 0.5, 0.9, 0.99};
    for (int i = 0; i < COUNT_OF(restitutions); i++) {
        double e = restitutions[i];
        START(&ball, BOX, .g = G, .r = 0.1, .e = e, .x = 2, .y = 1.1);
        run_until(BALL_REST);
        assert_near(ball.begin, sqrt(2 / G) * (1 + e) / (1 - e), 3e-7 / (1 - e));
        run_to(&ball, 1e9, state);
        assert_state(state, 0, 2, 0.1, 0, 0);
    }
}

/* Impacts act across the ramp, so along it the ball falls freely throughout. */
TEST(bounces_on_a_ramp_end_in_a_slide) {
    START(&ball, "0 6, 8 6, 0 0", .g = G, .r = 0.5, .e = 0.5, .x = 5.64, .y = 4.98);
    run_to(&ball, 1, state);
    assert_int_equal(ball.mode, BALL_SLIDE);
    assert_state(state, 1e-13, 3.348, 3.136, -4.704, -3.528);
}

TEST(a_slide_crosses_seams_without_impacts) {
    text room = {0};
    for (int i = 0; i <= 1000; i++)
        text_printf(&room, "%.17g %.17g, ", 0.008 * i, 0.006 * i);
    text_append(&room, "0 9");
    for (int wide = 0; wide < 2; wide++) {
        double r = 0.5 * wide;
        START(&ball, text_string(&room), .g = G, .r = r, .e = 1, .x = 4 - 0.6 * r, .y = 3 + 0.8 * r);
        assert_int_equal(ball.mode, BALL_SLIDE);
        assert_int_equal(run_to(&ball, 1, state), 0);
        assert_state(state, 1e-11, 1.648 - 0.6 * r, 1.236 + 0.8 * r, -4.704, -3.528);
    }
    text_free(&room);
}

TEST(a_slide_rebounds_from_a_wall_and_goes_on) {
    START(&ball, BOX, .g = G, .r = 0.5, .e = 0.5, .x = 1.5, .y = 0.5, .vx = 2);
    assert_int_equal(run_to(&ball, 3, state), 1);
    assert_state(state, 0, 1.5, 0.5, -1, 0);
}

/* The time to swing from the top to an angle, by Simpson's rule on the energy. */
static double swing_time(double r, double speed, double angle) {
    double sum = 0;
    for (int i = 0; i <= 4000; i++)
        sum +=
            (i % 4000 == 0 ? 1 : 2 + 2 * (i % 2)) * r / sqrt(speed * speed + 2 * G * r * (1 - cos(angle * i / 4000)));
    return sum * angle / 12000;
}

TEST(a_slow_ball_pivots_off_a_ledge_until_the_push_is_zero) {
    START(&ball, LEDGE, .g = G, .r = 0.5, .e = 1, .x = 1, .y = 3.5, .vx = 1);
    run_until(BALL_PIVOT);
    assert_true(ball.begin == 1);
    run_until(BALL_FLIGHT);
    double cosine = (2 + 1 / (G * 0.5)) / 3, sine = sqrt(1 - cosine * cosine), speed = sqrt(G * 0.5 * cosine);
    assert_near(ball.begin, 1 + swing_time(0.5, 1, acos(cosine)), 1e-13);
    ball_motion_state(&ball, ball.begin, state);
    assert_state(state, 1e-13, 2 + sine / 2, 3 + cosine / 2, speed * cosine, -speed * sine);
    next_segment(&ball);
    assert_true(ball.hit && ball.impact.point.y == 0);
}

TEST(a_fast_ball_or_a_point_flies_straight_off_a_ledge) {
    for (int wide = 0; wide < 2; wide++) {
        START(&ball, LEDGE, .g = G, .r = 0.5 * wide, .e = 1, .x = 0.5, .y = 3 + 0.5 * wide, .vx = 3);
        assert_int_equal(run_to(&ball, 1, state), 0);
        assert_state(state, 1e-12, 3.5, 3 + 0.5 * wide - G / 8, 3, -G / 2);
    }
}

TEST(a_pivot_hands_the_ball_on_to_a_gentle_slope) {
    START(&ball, "0 3, 2 3, 10 1, 10 9, 0 9", .g = G, .r = 0.5, .e = 0, .x = 1.9, .y = 3.5, .vx = 0.5);
    run_until(BALL_PIVOT);
    run_until(BALL_SLIDE);
    assert_near(ball.begin, 0.2 + swing_time(0.5, 0.5, atan(0.25)), 1e-13);
    assert_int_equal(run_to(&ball, 1.5, state), 0);
    assert_near(ball_energy(&ball, state), 0.125 + 3.5 * G, 1e-12);
}

TEST(a_ball_that_cannot_crest_a_peak_swings_back) {
    double sine = 0.6, speed = sqrt(2 * G * 0.5 * 0.19); /* the top is 0.2 radii higher */
    START(&ball, SPIKE, .g = G, .r = 0.5, .e = 1, .x = 2 - sine / 2, .y = 1.4, .vx = 0.8 * speed, .vy = sine * speed);
    assert_int_equal(ball.mode, BALL_PIVOT);
    run_until(BALL_FLIGHT);
    ball_motion_state(&ball, ball.begin, state);
    assert_true(state[0] < 2);
    assert_near(state[1], 1 + 0.5 * 0.99 * 2 / 3, 1e-13);
}

TEST(a_dead_ball_balances_on_a_tip) {
    for (int wide = 0; wide < 2; wide++) {
        START(&ball, SPIKE, .g = G, .r = 0.5 * wide, .e = 0.5, .x = 2, .y = 3);
        run_to(&ball, 100, state);
        assert_state(state, 0, 2, 1 + 0.5 * wide, 0, 0);
    }
}

TEST(a_ball_comes_to_rest_in_any_corner) {
    const double slopes[] = {0.2, 1, 5, 100}, restitutions[] = {0, 0.3, 0.9};
    for (int i = 0; i < COUNT_OF(slopes) * COUNT_OF(restitutions) * 2; i++) {
        double slope = slopes[i / 6], r = i % 2 ? 0.01 : 0;
        char room[100];
        snprintf(room, sizeof room, "0 0, %g 4, %g 4", 4 / slope, -4 / slope);
        START(&ball, room, .g = G, .r = r, .e = restitutions[i / 2 % 3], .x = 0.7 / slope, .y = 3);
        run_until(BALL_REST);
        run_to(&ball, 1e6, state);
        assert_state(state, 1e-11, 0, r * sqrt(1 + slope * slope), 0, 0);
    }
}

TEST(a_lossy_ball_is_swallowed_by_a_wedge_without_gravity) {
    START(&ball, "0 0, 4 0.4, 4 -0.4", .r = 0.1, .e = 0.2, .x = 3, .vx = -1);
    run_until(BALL_REST);
    run_to(&ball, 10, state);
    assert_state(state, 1e-13, sqrt(1.01), 0, 0, 0);
}

#define SLOT(left, right) "0 2, " left " 2, " left " -3, " right " -3, " right " 2, 4 2, 4 6, 0 6"

TEST(a_gap_narrower_than_the_ball_holds_it) {
    START(&ball, SLOT("1.7", "2.3"), .g = G, .r = 0.5, .e = 0.4, .x = 2.1, .y = 2.6);
    run_until(BALL_REST);
    run_to(&ball, 1e6, state);
    assert_state(state, 1e-13, 2, 2.4, 0, 0);
    START(&ball, SLOT("1.500001", "2.499999"), .g = G, .r = 0.5, .e = 1, .x = 2, .y = 4, .vy = -1000);
    for (int i = 0; i < 20000; i++) {
        next_segment(&ball);
        ball_motion_state(&ball, ball.begin, state);
        assert_true(state[1] > 2);
    }
    assert_near(ball_energy(&ball, state), 5e5 + 4 * G, 1e-5);
}

TEST(a_slot_exactly_as_wide_lets_it_through) {
    START(&ball, SLOT("1.5", "2.5"), .g = G, .r = 0.5, .e = 1, .x = 2, .y = 4);
    assert_int_equal(run_to(&ball, 1, state), 0);
    START(&ball, SLOT("1.5", "2.5"), .r = 0.5, .e = 1, .x = 2, .vx = 3, .vy = 1);
    assert_int_equal(run_to(&ball, 1, state), 1);
    assert_state(state, 0, 2, 1, 0, 1);
}

TEST(a_slot_that_barely_tapers_jams_the_ball_or_returns_it) {
    for (int e = 0; e < 2; e++) {
        START(&ball, "0 -0.5, 8 -0.499999, 8 0.499999, 0 0.5", .r = 0.4999995, .e = e, .x = 2, .vx = 1);
        run_to(&ball, 3, state);
        assert_state(state, 1e-6, 4 - e, 0, -e, 0);
    }
}

typedef struct {
    double taper, radius, turn, g, heading;
} funnel;

/* The ball starts on the axis of a slot that opens into a box, 1 m from the throat. Returns the axis, pointing in. */
static planar start_in_funnel(funnel is, double e, double speed) {
    planar axis = {sin(is.turn), -cos(is.turn)}, across = planar_left(axis);
    double half = is.taper / 2, mouth = is.radius + 1.5 * half;
    const planar side[] = {{1 + 2 * is.radius, is.radius * (1 - 2 * half)}, {-0.5, mouth}, {-0.5, 2}, {-3, 2}};
    text room = {0};
    for (int i = 0; i < 8; i++) {
        planar at = side[i < 4 ? i : 7 - i];
        at = planar_moved(planar_times(axis, at.x), i < 4 ? at.y : -at.y, across);
        text_printf(&room, "%s%.17g %.17g", i ? ", " : "", at.x, at.y);
    }
    planar v = planar_moved(planar_times(axis, speed * cos(is.heading)), speed * sin(is.heading), across);
    START(&ball, text_string(&room), .g = is.g, .r = is.radius, .e = e, .vx = v.x, .vy = v.y);
    text_free(&room);
    return axis;
}

static void check_funnel(funnel is) {
    double speed = 2 * sqrt(1 + is.g), tolerance = 1e-4 + 2e-13 / is.taper;
    planar axis = start_in_funnel(is, 1, speed);
    double pull = -is.g * axis.y, back = 4 / (speed + sqrt(speed * speed + 2 * pull));
    double most = 100 + back * sqrt(is.g * fabs(axis.x) / is.taper); /* it may first hop along the lower wall */
    assert_true(run_to(&ball, back, state) < most);
    assert_state(state, tolerance * speed * 2, 0, 0, -speed * axis.x, -speed * axis.y);
    run_to(&ball, 10 * back, state);
    assert_near(ball_energy(&ball, state), speed * speed / 2, 1e-8 * speed * speed);
    start_in_funnel(is, 0.99999, speed);
    assert_true(run_to(&ball, 0.6 * back, state) < most);
    assert_near(planar_dot(axis, (planar){state[0], state[1]}), 1, tolerance + 0.01 * fmax(-pull, 0) * back * back);
}

TEST(a_ball_comes_back_out_of_a_slot_of_any_slight_taper) {
    const double tapers[] = {9e-5, 1e-5, 1e-6, 3e-7, 1e-8, 3e-9}, radii[] = {0, 0.01, 0.25};
    const double turns[] = {0, 0.3, PI / 2, 2, PI}, gravities[] = {0, G, 1000}, headings[] = {0, 1e-6, -3e-3};
    for (int i = 0; i < 6 * 3 * 5 * 3 * 3; i++)
        check_funnel(
            (funnel){tapers[i % 6], radii[i / 6 % 3], turns[i / 18 % 5], gravities[i / 90 % 3], headings[i / 270]});
}

TEST(a_ball_dropped_into_a_tapering_slot_keeps_bouncing) {
    START(&ball, "0 1, 1.749999 1, 1.750001 -2, 2.249999 -2, 2.250001 1, 4 1, 4 3, 0 3", .g = G, .r = 0.25, .e = 1,
          .x = 2, .y = 2);
    run_to(&ball, 2 * sqrt(5 / G), state);
    assert_state(state, 1e-5, 2, 2, 0, 0);
    assert_int_equal(run_to(&ball, 20 * sqrt(5 / G), state), 10);
    assert_state(state, 1e-5, 2, 2, 0, 0);
}

/* Unfolded, the path is a line, and the ball is back after 2 cos(heading) / speed. */
TEST(a_ball_that_crosses_a_slot_steeply_is_followed_until_it_would_stall) {
    planar axis = start_in_funnel((funnel){.taper = 5e-5, .radius = 0.25, .heading = 0.5}, 1, 2);
    assert_near(run_to(&ball, cos(0.5), state), (PI - 1) / 5e-5, 3);
    assert_near(planar_dot(axis, (planar){state[0], state[1]}), 0, 1e-4);
    start_in_funnel((funnel){.taper = 1e-7, .radius = 0.25, .heading = 0.15}, 1, 2);
    run_to(&ball, cos(0.15), state);
    assert_state(state, 0.05, 0, 0, 0, 2);
}

TEST(a_slot_that_ends_before_its_throat_keeps_the_ball_rattling) {
    START(&ball, "0 -0.5, 8 -0.499999, 8 0.499999, 0 0.5", .r = 0.499998, .e = 1, .x = 1, .vx = 1, .vy = 1e-3);
    run_to(&ball, 6, state);
    assert_near(fabs(state[3]), 1e-3 * 15 / 9, 1e-5); /* the gap times the speed across it is constant */
}

/* A bowl of many short walls, with the ball's own radius, touches it all round. */
TEST(a_ball_rests_in_a_cup_that_fits_it) {
    text room = {0};
    for (int i = 0; i < 100; i++) {
        double angle = PI * (1 + (i + 0.5) / 100), reach = 1 / cos(PI / 200);
        text_printf(&room, "%.17g %.17g, ", reach * cos(angle), reach * sin(angle));
    }
    text_append(&room, "3 3, -3 3");
    START(&ball, text_string(&room), .g = G, .r = 1, .e = 0, .y = 1);
    run_to(&ball, 100, state);
    assert_state(state, 1e-12, 0, 0, 0, 0);
    assert_int_equal(ball.mode, BALL_REST);
    text_free(&room);
}

TEST(without_gravity_a_dead_ball_skims_the_wall_and_a_still_one_stays) {
    START(&ball, "0 6, 8 6, 0 0", .r = 0.5, .e = 0, .x = 3.7, .y = 4.4, .vy = -1);
    assert_int_equal(run_to(&ball, 3, state), 1);
    assert_state(state, 1e-14, 3.7 - 0.96, 3.4 - 0.72, -0.48, -0.36);
    START(&ball, BOX, .r = 0.5, .x = 1, .y = 1);
    assert_true(ball.mode == BALL_REST && isinf(ball.end));
}

TEST(a_ball_set_against_the_ceiling_falls) {
    START(&ball, BOX, .g = G, .r = 0.5, .e = 1, .x = 0.5, .y = 2.5);
    next_impact(&ball);
    assert_near(ball.impact.t, sqrt(4 / G), 2e-16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounces_die_at_the_sum_of_their_geometric_series),
        cmocka_unit_test(bounces_on_a_ramp_end_in_a_slide),
        cmocka_unit_test(a_slide_crosses_seams_without_impacts),
        cmocka_unit_test(a_slide_rebounds_from_a_wall_and_goes_on),
        cmocka_unit_test(a_slow_ball_pivots_off_a_ledge_until_the_push_is_zero),
        cmocka_unit_test(a_fast_ball_or_a_point_flies_straight_off_a_ledge),
        cmocka_unit_test(a_pivot_hands_the_ball_on_to_a_gentle_slope),
        cmocka_unit_test(a_ball_that_cannot_crest_a_peak_swings_back),
        cmocka_unit_test(a_dead_ball_balances_on_a_tip),
        cmocka_unit_test(a_ball_comes_to_rest_in_any_corner),
        cmocka_unit_test(a_lossy_ball_is_swallowed_by_a_wedge_without_gravity),
        cmocka_unit_test(a_gap_narrower_than_the_ball_holds_it),
        cmocka_unit_test(a_slot_exactly_as_wide_lets_it_through),
        cmocka_unit_test(a_slot_that_barely_tapers_jams_the_ball_or_returns_it),
        cmocka_unit_test(a_ball_comes_back_out_of_a_slot_of_any_slight_taper),
        cmocka_unit_test(a_ball_dropped_into_a_tapering_slot_keeps_bouncing),
        cmocka_unit_test(a_ball_that_crosses_a_slot_steeply_is_followed_until_it_would_stall),
        cmocka_unit_test(a_slot_that_ends_before_its_throat_keeps_the_ball_rattling),
        cmocka_unit_test(a_ball_rests_in_a_cup_that_fits_it),
        cmocka_unit_test(without_gravity_a_dead_ball_skims_the_wall_and_a_still_one_stays),
        cmocka_unit_test(a_ball_set_against_the_ceiling_falls),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ball_motion_free(&ball);
    return failures;
}
