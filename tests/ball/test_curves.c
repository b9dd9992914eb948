/* A ball among arcs, ellipses and Béziers, against closed forms. */
#include "balls.h"
#include "numeric/elementary.h"

static ball_motion ball;

/* With no gravity, each chord of a circle turns the ball on by the same angle. */
TEST(a_circle_keeps_the_angle_of_its_chords) {
    for (int i = 0; i < 2; i++) {
        double radius = 0.25 * i, reach = 1 - radius, half_turn = acos(0.3 / reach);
        START(&ball, CIRCLE, 0, radius, 1, 0.3, 0, 0, 2);
        for (int impact = 0; impact < 500; impact++) {
            next_impact(&ball);
            double angle = (2 * impact + 1) * half_turn;
            assert_near(ball.impact.t, (impact + 0.5) * reach * sin(half_turn), 1e-10);
            assert_near(ball.impact.point.x, cos(angle), 1e-10);
            assert_near(ball.impact.point.y, sin(angle), 1e-10);
            assert_near(remainder(ball_impact_along(&ball) - (angle - PI), TAU), 0, 1e-10);
            assert_near(ball.impact.tangential, 2 * 0.3 / reach, 1e-12);
        }
    }
}

TEST(a_disc_is_met_from_outside_however_small_and_however_fast) {
    const double sizes[] = {0.5, 1e-3, 1e-8};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        char room[200];
        double size = sizes[i], state[4];
        snprintf(room, sizeof room, "M -4 -4 H 4 V 4 H -4 Z M %g 0 A %g %g 0 0 1 %g 0 A %g %g 0 0 1 %g 0", size, size,
                 size, -size, size, size, size);
        START(&ball, room, 0, size, 1, -3, size, 1e9, 0); /* 30° from head on */
        next_impact(&ball);
        ball_motion_state(&ball, ball.begin, state);
        assert_near(state[0], -sqrt(3) * size, 1e-14);
        assert_near(state[2] / 1e9, -0.5, 1e-14 / size);
        assert_near(state[3] / 1e9, sqrt(3) / 2, 1e-14 / size);
    }
}

TEST(an_arc_keeps_its_digits_however_flat) {
    START(&ball, "M -2 0 A 1e9 1e9 0 0 1 2 0 V 3 H -2 Z", G, 0, 1, 0, 1, 0, 0);
    next_impact(&ball);
    assert_near(ball.impact.point.y, -2e-9, 1e-15);
}

static double elliptic_k(double modulus) {
    double a = 1, b = sqrt(1 - modulus * modulus);
    for (int i = 0; i < 10; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return PI / (2 * a);
}

TEST(a_bowl_is_a_pendulum) {
    const double angles[] = {1e-3, 0.9, PI / 2};
    for (int i = 0; i < COUNT_OF(angles); i++) {
        double x = 0.9 * sin(angles[i]), y = -0.9 * cos(angles[i]), state[4];
        double period = 4 * sqrt(0.9 / G) * elliptic_k(sin(angles[i] / 2));
        START(&ball, CIRCLE, G, 0.1, 1, x, y, 0, 0);
        assert_int_equal(run_to(&ball, 10.25 * period, state), 0);
        assert_int_equal(ball.mode, BALL_SWING);
        assert_state(state, 1e-9, 0, -0.9, -sqrt(2 * G * (y + 0.9)), 0);
    }
}

static void run_to_flight(double state[4]) {
    while (ball.mode != BALL_FLIGHT)
        next_segment(&ball);
    ball_motion_state(&ball, ball.begin, state);
}

/* On both, the push is zero where v² = g·height above the centre. */
TEST(a_loop_and_a_dome_are_left_where_the_push_ends) {
    double state[4];
    START(&ball, CIRCLE, G, 0.1, 1, 0, -0.9, sqrt(3.5 * G * 0.9), 0);
    run_to_flight(state);
    assert_near(state[1], 0.9 * (3.5 - 2) / 3, 1e-12);
    START(&ball, "M -4 -4 H 4 V 4 H -4 Z " CIRCLE, G, 0.1, 1, 0, 1.1, 0.5, 0);
    run_to_flight(state);
    assert_near(state[1], (0.25 / G + 2 * 1.1) / 3, 1e-12);
    START(&ball, CIRCLE, G, 0.1, 1, 0, -0.9, sqrt(5.001 * G * 0.9), 0); /* just fast enough to go over the top */
    assert_int_equal(run_to(&ball, 50, state), 0);
    assert_near(ball_energy(&ball, state), G * 0.9 * (5.001 / 2 - 1), 1e-11);
}

TEST(bounces_die_into_a_swing_and_a_ball_rests_at_the_bottom) {
    double state[4], later[4];
    START(&ball, CIRCLE, G, 0.1, 0.7, 0.3, 0.2, 1, 0);
    assert_true(run_to(&ball, 20, state) < 200);
    assert_int_equal(run_to(&ball, 40, later), 0);
    assert_int_equal(ball.mode, BALL_SWING);
    assert_near(ball_energy(&ball, later), ball_energy(&ball, state), 1e-12);
    START(&ball, CIRCLE, G, 0.1, 0.5, 0, 0, 0, 0);
    run_to(&ball, 10, state);
    assert_int_equal(ball.mode, BALL_REST);
    assert_state(state, 1e-14, 0, -0.9, 0, 0);
}

/* Hops at an angle a would number π/a a lap. */
TEST(creeping_along_a_hollow_takes_finite_work) {
    const double angles[] = {3e-5, 1e-6, 1e-8, 1e-11, 1e-14, 0, 1e-11, 1e-14, 0};
    for (int i = 0; i < COUNT_OF(angles); i++) {
        double state[4];
        int segments = 0;
        START(&ball, i < 6 ? CIRCLE : STADIUM, 0, 0.1, 1, 0, -0.9, 3, 3 * angles[i]);
        for (; ball.end < 10 && segments < 1000; segments++)
            next_segment(&ball);
        ball_motion_state(&ball, 10, state);
        assert_true(segments < 1000);
        assert_near(hypot(state[2], state[3]), hypot(3, 3 * angles[i]), 1e-12);
        assert_near(room_clearance(ball.room, (planar){state[0], state[1]}), 0.1, 1e-8);
    }
    double state[4];
    START(&ball, STADIUM, 0, 0.1, 0, 0, -0.9, 1, 0);
    assert_int_equal(run_to(&ball, 7 * (4 + TAU * 0.9), state), 0);
    assert_state(state, 1e-10, 0, -0.9, 1, 0);
}

TEST(a_hollow_tighter_than_the_ball_is_a_corner) {
    const double radii[] = {0.3, 0.25, 0.25 - 1e-14};
    for (int i = 0; i < COUNT_OF(radii); i++) {
        double r = radii[i], round[4], square[4];
        START(&ball, "M 0 0 H 3.75 A .25 .25 0 0 1 4 .25 V 3 H 0 Z", G, r, 0.5, 2, r, 3, 0);
        assert_int_equal(run_to(&ball, 1, round), 1);
        START(&ball, BOX, G, r, 0.5, 2, r, 3, 0);
        run_to(&ball, 1, square);
        assert_state(round, 1e-12, square[0], square[1], square[2], square[3]);
    }
    double state[4];
    START(&ball, "M -2 0 H -.25 V -1 A .25 .25 0 0 1 .25 -1 V 0 H 2 V 2 H -2 Z", G, 0.25, 0, 0, 1, 0, 0);
    run_to(&ball, 2, state);
    assert_state(state, 1e-12, 0, -1, 0, 0);
}

/* The product of the angular momenta about the two foci. */
static double focal_product(void) {
    double state[4];
    ball_motion_state(&ball, ball.begin, state);
    double middle = state[0] * state[3] - state[1] * state[2];
    return middle * middle - 3 * state[3] * state[3];
}

TEST(an_ellipse_keeps_its_caustic) {
    START(&ball, ELLIPSE, 0, 0, 1, 0.3, 0.6, 0.96, -0.28);
    double first = focal_product();
    for (int impact = 0; impact < 2000; impact++) {
        next_impact(&ball);
        assert_near(focal_product(), first, 3e-7);
    }
}

TEST(a_parabola_sends_what_falls_through_its_focus) {
    for (int i = 0; i < 30; i++) {
        double state[4];
        START(&ball, "M -4 7 Q 0 -9 4 7 Z", 0, 0, 1, 0.11 * i - 1.5, 6, 0, -1); /* y = x²/2 - 1 */
        next_impact(&ball);
        ball_motion_state(&ball, ball.begin, state);
        assert_near(state[1], state[0] * state[0] / 2 - 1, 2e-8);
        assert_near(state[0] * state[3] - (state[1] + 0.5) * state[2], 0, 2e-8);
    }
}

TEST(small_swings_in_an_ellipse_feel_its_curvature) {
    double state[4], period = TAU * sqrt((4 - 0.2) / G); /* the radius of curvature is a²/b */
    START(&ball, ELLIPSE, G, 0.2, 1, 0, -0.8, 0.05, 0);
    assert_int_equal(run_to(&ball, period, state), 0);
    assert_near(state[0] / 0.05, 0, 1e-3 * period);
    assert_near(state[2], 0.05, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_circle_keeps_the_angle_of_its_chords),
        cmocka_unit_test(a_disc_is_met_from_outside_however_small_and_however_fast),
        cmocka_unit_test(an_arc_keeps_its_digits_however_flat),
        cmocka_unit_test(a_bowl_is_a_pendulum),
        cmocka_unit_test(a_loop_and_a_dome_are_left_where_the_push_ends),
        cmocka_unit_test(bounces_die_into_a_swing_and_a_ball_rests_at_the_bottom),
        cmocka_unit_test(creeping_along_a_hollow_takes_finite_work),
        cmocka_unit_test(a_hollow_tighter_than_the_ball_is_a_corner),
        cmocka_unit_test(an_ellipse_keeps_its_caustic),
        cmocka_unit_test(a_parabola_sends_what_falls_through_its_focus),
        cmocka_unit_test(small_swings_in_an_ellipse_feel_its_curvature),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ball_motion_free(&ball);
    return failed;
}
