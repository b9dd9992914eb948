/* Tangent vectors, against the difference of two neighbouring balls. */
#include "balls.h"

static ball_motion ball;

static void carry_to(double t, double *tangents, int count) {
    double from = ball.begin;
    while (ball.end < t) {
        ball_tangents_carry(&ball, from, ball.end, tangents, count);
        next_segment(&ball);
        ball_tangents_cross_joint(&ball, tangents, count);
        from = ball.begin;
    }
    ball_tangents_carry(&ball, from, (from + t) / 2, tangents, count);
    ball_tangents_carry(&ball, (from + t) / 2, t, tangents, count);
}

static void compare(const char *room, ball_setup setup, const double direction[4], double t, ball_mode mode) {
    double tangent[4], ends[2][4], step = 1e-7;
    for (int side = 0; side < 2; side++) {
        double shift = side ? step : -step;
        START(&ball, room, setup.g, setup.r, setup.e, setup.x + shift * direction[0], setup.y + shift * direction[1],
              setup.vx + shift * direction[2], setup.vy + shift * direction[3]);
        run_to(&ball, t, ends[side]);
    }
    memcpy(tangent, direction, sizeof tangent);
    start_ball(&ball, room, setup);
    carry_to(t, tangent, 1);
    assert_int_equal(ball.mode, mode);
    for (int i = 0; i < 4; i++)
        assert_near(tangent[i], (ends[1][i] - ends[0][i]) / (2 * step), 1e-5 * (1 + fabs(tangent[i])));
}

static const double any_way[] = {0.3, -0.7, 0.5, 0.9}, level[] = {0.3, 0, 0.5, 0};

TEST(across_impacts_on_walls_and_vertices) {
    compare(CONCAVE, (ball_setup){G, 0.25, 1, 2.058, 1.7, 0, 0}, any_way, 2.4, BALL_FLIGHT);
    compare(CONCAVE, (ball_setup){G, 0.25, 0.7, 2.058, 1.7, 0, 0}, any_way, 1.3, BALL_FLIGHT);
    compare(CONCAVE, (ball_setup){G, 0, 1, 1, 1.8, 2.08, 0.07}, any_way, 2, BALL_FLIGHT);
    compare(BOX, (ball_setup){0, 0.5, 0.5, 2.5, 1, 2, 3}, any_way, 1, BALL_FLIGHT);
}

TEST(through_dying_bounces_into_a_slide) {
    compare("0 6, 8 6, 0 0", (ball_setup){G, 0.5, 0.5, 5.64, 4.98, 0, 0}, any_way, 1, BALL_SLIDE);
    compare("0 3, 4 0, 8 0, 8 6, 0 6", (ball_setup){G, 0.5, 0, 1.5, 4, 0, 0}, any_way, 1.6, BALL_SLIDE);
}

TEST(round_a_vertex_and_off_it) {
    compare(LEDGE, (ball_setup){G, 0.5, 1, 1, 3.5, 1, 0}, level, 1.2, BALL_PIVOT);
    compare(LEDGE, (ball_setup){G, 0.5, 1, 1, 3.5, 1, 0}, level, 1.6, BALL_FLIGHT);
    compare(LEDGE, (ball_setup){G, 0.5, 1, 1, 3.5, 3, 0}, level, 0.8, BALL_FLIGHT);
    compare("0 3, 2 3, 10 1, 10 9, 0 9", (ball_setup){G, 0.5, 0, 1.9, 3.5, 0.5, 0}, level, 1.5, BALL_SLIDE);
    compare(SPIKE, (ball_setup){G, 0.5, 0, 2.1, 1.54, 0, 0}, any_way, 1, BALL_FLIGHT);
}

TEST(across_impacts_on_curves_from_either_side) {
    compare(STADIUM, (ball_setup){0, 0, 1, 0.3, 0.2, 1.87, -0.85}, any_way, 6, BALL_FLIGHT);
    compare(CIRCLE, (ball_setup){G, 0.1, 0.8, 0.3, 0.2, 1.15, -0.87}, any_way, 1.2, BALL_FLIGHT);
    compare("M -2 -2 H 2 V 2 H -2 Z " CIRCLE, (ball_setup){G, 0.1, 1, -0.4, 1.6, 0.3, 0}, any_way, 1, BALL_FLIGHT);
    compare(ELLIPSE, (ball_setup){G, 0.1, 1, 0.9, 0.2, 1.61, -0.54}, any_way, 1, BALL_FLIGHT);
}

TEST(along_arcs_and_off_them) {
    compare(CIRCLE, (ball_setup){G, 0.1, 0, 0.5, 0, 0, 0}, any_way, 3, BALL_SWING);
    compare(STADIUM, (ball_setup){G, 0.1, 0, 0, -0.9, 3, 0}, level, 1.6, BALL_SLIDE);
    compare(STADIUM, (ball_setup){G, 0.1, 0, 0, -0.9, 5.5, 0}, level, 0.8, BALL_FLIGHT);
    compare("M -9 -9 H 9 V 9 H -9 Z " CIRCLE, (ball_setup){G, 0.1, 0, 0.1, 1.2, 0, 0}, any_way, 1.3, BALL_FLIGHT);
}

TEST(rest_in_a_corner_forgets_the_start) {
    compare("0 0, 4 4, -4 4", (ball_setup){G, 0.5, 0.3, 0.5, 3, 0, 0}, any_way, 20, BALL_REST);
}

/* An elastic ball's flow is symplectic, so it keeps dx∧dv between any two tangents. */
TEST(elastic_impacts_keep_the_symplectic_form) {
    double d[] = {1, 0.5, 0, -1, 0, 2, 3, 1};
    START(&ball, CONCAVE, G, 0.25, 1, 2.058, 1.7, 0, 0);
    carry_to(4, d, 2);
    assert_near(d[0] * d[6] + d[1] * d[7] - d[2] * d[4] - d[3] * d[5], 5.5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(across_impacts_on_walls_and_vertices),
        cmocka_unit_test(through_dying_bounces_into_a_slide),
        cmocka_unit_test(round_a_vertex_and_off_it),
        cmocka_unit_test(across_impacts_on_curves_from_either_side),
        cmocka_unit_test(along_arcs_and_off_them),
        cmocka_unit_test(rest_in_a_corner_forgets_the_start),
        cmocka_unit_test(elastic_impacts_keep_the_symplectic_form),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ball_motion_free(&ball);
    return failures;
}
