/* What the public calls give, against closed forms and against the command line. */
#include "api/support.h"

#include <stdio.h>
#include <stdlib.h>

#define SIMPLE "single chain.length=1 chain.mass=1 world.gravity=9 "
#define SWING 3.0 /* its frequency, rad/s */

TEST(a_small_swing_is_a_cosine) {
    pnd_rows *rows = rows_of(pnd_run, request_from(SIMPLE "chain.angle=1e-6rad --time=2 --every=0.1"));
    const pnd_result *about = pnd_rows_about(rows);
    assert_string_equal(text_at(about, "columns", 1), "angle1");
    assert_string_equal(text_at(about, "units", 2), "rad/s");
    assert_string_equal(text_at(about, "axes", 1), "angle1");
    size_t count, width = (size_t)pnd_result_count(pnd_result_field(about, "columns"));
    double *values = read_all(rows, &count);
    assert_int_equal(count, 21 * width);
    for (size_t i = 0; i < count; i += width)
        assert_near(values[i + 1], 1e-6 * cos(SWING * values[i]), 1e-17);
    assert_null(pnd_result_field(about, "horizon"));
    free(values);
    pnd_rows_free(rows);
}

TEST(a_chaotic_run_ends_with_its_horizon) {
    pnd_rows *rows = rows_of(pnd_run, request_from("double --time=60 --every=20"));
    size_t count;
    free(read_all(rows, &count));
    assert_between(pnd_result_number(pnd_rows_about(rows), "horizon"), 10, 40);
    assert_contains(text_at(pnd_rows_about(rows), "notes", 0), "past the horizon");
    pnd_rows_free(rows);
}

TEST(a_section_is_met_once_a_period) {
    pnd_rows *rows = rows_of(pnd_poincare, request_from(SIMPLE "chain.angle=1e-6rad --time=10 --skip=3"));
    size_t count, width = (size_t)pnd_result_count(pnd_result_field(pnd_rows_about(rows), "columns"));
    double *values = read_all(rows, &count);
    assert_int_equal(count, 4 * width);
    for (size_t i = 0; i < 4; i++)
        assert_near(values[i * width], (1.75 + (double)i) * 2 * M_PI / SWING, 1e-11);
    free(values);
    pnd_rows_free(rows);
}

TEST(a_ball_that_rests_on_a_dome_is_not_called_stable) {
    pnd_result *found = result_of(
        pnd_lyapunov, request_from("sinai world.gravity=9.81 room.vertices=-2,-2,2,-2,2,2,-2,2 room.discs=0,0,1 "
                                   "ball.radius=0.25 ball.x=0 ball.y=1.25 ball.vx=0 ball.vy=0"));
    assert_contains(pnd_result_text(found, "verdict"), "do not say whether");
    pnd_result_free(found);
}

TEST(damping_gives_the_exponents_of_a_spiral) {
    pnd_result *found = result_of(pnd_lyapunov, request_from(SIMPLE "chain.angle=0 chain.damping=0.4 --time=300"));
    assert_near(pnd_result_number(found, "sum"), -0.4, 1e-9);
    assert_near(pnd_result_numbers(found, "exponents", NULL)[0], -0.2, 0.01);
    assert_contains(pnd_result_text(found, "verdict"), "Stable");
    int rank;
    assert_int_equal(pnd_result_shape(found, "history", &rank)[1], 2);
    assert_int_equal(rank, 2);
    pnd_result_free(found);
}

TEST(a_double_pendulum_has_the_textbook_modes) {
    pnd_result *found = result_of(pnd_linearize, request_from("double chain.length=1 chain.mass=1 world.gravity=9"));
    const double *frequencies = pnd_result_numbers(found, "frequencies", NULL);
    const double *shapes = pnd_result_numbers(found, "shapes", NULL), *xy = pnd_result_numbers(found, "outlines", NULL);
    assert_near(frequencies[0], SWING * sqrt(2 - M_SQRT2), 1e-13);
    assert_near(frequencies[1], SWING * sqrt(2 + M_SQRT2), 1e-13);
    assert_near(shapes[1] / shapes[0], M_SQRT2, 1e-13);
    assert_near(xy[2] / xy[4], 1 / (1 + M_SQRT2), 1e-9);
    assert_near(xy[5], -2, 1e-15);
    pnd_result_free(found);
}

/* For angle'' = a·angle + u with unit weights, K = (a + √(a² + 1), √(1 + 2·K₁)). */
TEST(an_inverted_pendulum_has_the_gains_of_the_riccati_equation) {
    pnd_result *found = result_of(pnd_lqr, request_from(SIMPLE "control.q=1 control.r=1"));
    const double *gain = pnd_result_numbers(found, "K", NULL), *poles = pnd_result_numbers(found, "poles", NULL);
    assert_near(gain[0], 9 + sqrt(82), 1e-9);
    assert_near(gain[1], sqrt(1 + 2 * gain[0]), 1e-9);
    assert_near(poles[0] + poles[2], -gain[1], 1e-9);
    pnd_result_free(found);
}

/* From hanging, a link reaches the top if its rate is above 2·SWING. */
TEST(a_map_flips_where_the_energy_allows) {
    pnd_error error;
    request asked = request_from(SIMPLE "--measure=flip");
    assert_ok(pnd_options_set_axis(asked.options, "x", "chain.rate.1", 0, 12, &error));
    assert_ok(pnd_options_set_axis(asked.options, "y", "chain.angle.1", -1e-9, 1e-9, &error));
    assert_ok(pnd_options_set_numbers(asked.options, "size", (double[]){12, 2}, 2, &error));
    pnd_result *found = result_of(pnd_map, asked);
    const size_t *sizes = pnd_result_shape(found, "values", NULL);
    assert_true(sizes[0] == 2 && sizes[1] == 12);
    for (int i = 0; i < 24; i++)
        assert_int_equal(isfinite(pnd_result_numbers(found, "values", NULL)[i]) != 0, i % 12 + 0.5 > 2 * SWING);
    assert_string_equal(pnd_result_text(pnd_result_field(found, "x"), "key"), "chain.rate.1");
    pnd_result_free(found);
}

TEST(a_map_says_why_pixels_are_missing) {
    pnd_result *found =
        result_of(pnd_map, request_from("double --x=chain.mass.2=-1:1 --y=chain.rate.1=0:1 --size=4 --time=1"));
    assert_contains(text_at(found, "notes", 0), "8 of 16 pixels are nan. At the first, chain.mass.2=-0.75");
    pnd_result_free(found);
}

TEST(a_fit_takes_columns_in_memory) {
    enum { ROWS = 200 };
    double t[ROWS], angle[ROWS], frequency = 2.5, decay = 0.1;
    for (int i = 0; i < ROWS; i++) {
        t[i] = 4 + i / 25.0;
        angle[i] = i == 50 ? NAN : 1e-4 * exp(-decay * t[i]) * cos(frequency * t[i]);
    }
    pnd_error error;
    request asked = request_from(SIMPLE "--free=chain.length,chain.damping");
    assert_ok(pnd_options_set_numbers(asked.options, "data.t", t, ROWS, &error));
    assert_ok(pnd_options_set_numbers(asked.options, "data.angle1", angle, ROWS, &error));
    pnd_result *found = result_of(pnd_fit, asked);
    double length = 9 / (frequency * frequency + decay * decay), kept;
    const pnd_result *values = pnd_result_field(found, "values");
    assert_near(pnd_result_number(values, "chain.length"), length, 1e-6);
    assert_near(pnd_result_number(values, "chain.damping"), 2 * decay * length * length, 1e-6);
    assert_near(pnd_result_numbers(found, "times", NULL)[0], 4, 0);
    assert_near(pnd_result_numbers(pnd_result_item(pnd_result_field(found, "channels"), 0), "measured", NULL)[7],
                angle[7], 0);
    pnd_scene *fitted;
    assert_ok(pnd_scene_open(pnd_result_text(found, "scene"), &fitted, &error));
    assert_ok(pnd_scene_get(fitted, "chain.length", &kept, &error));
    assert_near(kept, pnd_result_number(values, "chain.length"), 0);
    pnd_scene_free(fitted);
    pnd_result_free(found);
}

/* Checks the numbers that a command prints after `mark`. */
static void assert_printed(const char *command, const char *words, const char *mark, const double *values,
                           size_t count) {
    static char printed[1 << 18];
    snprintf(printed, sizeof printed, "'%s/pendula' %s %s 2>/dev/null", BUILD_DIR, command, words);
    FILE *program = popen(printed, "r"); // NOLINT(cert-env33-c): the words are the test's own
    require(program);
    printed[fread(printed, 1, sizeof printed - 1, program)] = '\0';
    assert_int_equal(pclose(program), 0);
    char *at = strstr(printed, mark);
    require(at && count > 0);
    at += strlen(mark);
    for (size_t i = 0; i < count; i++) {
        at += strspn(at, "\":[], \n");
        assert_near(strtod(at, &at), values[i], 0);
    }
    assert_true(strchr("],}\n", *at) && (*at != '\n' || !at[1]));
}

TEST(results_have_the_bits_of_the_commands) {
    static const struct {
        result_call *call;
        const char *command, *words, *field, *mark;
    } cases[] = {
        {pnd_lyapunov, "lyapunov --json", "double --time=20 --skip=1", "exponents", "exponents"},
        {pnd_horizon, "horizon --json", "double solver.method=rk4", "horizon", "horizon"},
        {pnd_linearize, "linearize --json", "cartpole2 --about=up", "A", "\"A"},
        {pnd_lqr, "lqr --json", "acrobot --discrete", "poles", "poles"},
        {pnd_map, "map", "double --size=33x21 --time=3 --supersample=2 --threads=3", "values", ""},
        {pnd_map, "map", "wedge --size=1 --time=3 --x=ball.vx=0:1 --y=ball.vy=0:1", "values", ""},
        {pnd_bifurcation, "bifurcation", "driven --x=drive.torque=1:1.1 --count=4 --skip=9 --time=5", "rows", "\n"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_result *found = result_of(cases[i].call, request_from(cases[i].words));
        size_t count;
        const double *values = pnd_result_numbers(found, cases[i].field, &count);
        assert_printed(cases[i].command, cases[i].words, cases[i].mark, values, count);
        pnd_result_free(found);
    }
}

TEST(rows_have_the_bits_of_the_commands) {
    static const char *const cases[][2] = {{"run", "cartpole --time=2"},
                                           {"run", "double ensemble.count=20 --time=1 --every=0.25"},
                                           {"run", "room --impacts --time=5"},
                                           {"poincare", "double --energy=-15 --orbits=3 --time=20"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_rows *rows = rows_of(strcmp(cases[i][0], "run") ? pnd_poincare : pnd_run, request_from(cases[i][1]));
        size_t count;
        double *values = read_all(rows, &count);
        assert_printed(cases[i][0], cases[i][1], "\n", values, count);
        free(values);
        pnd_rows_free(rows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_swing_is_a_cosine),
        cmocka_unit_test(a_chaotic_run_ends_with_its_horizon),
        cmocka_unit_test(a_section_is_met_once_a_period),
        cmocka_unit_test(damping_gives_the_exponents_of_a_spiral),
        cmocka_unit_test(a_double_pendulum_has_the_textbook_modes),
        cmocka_unit_test(an_inverted_pendulum_has_the_gains_of_the_riccati_equation),
        cmocka_unit_test(a_map_flips_where_the_energy_allows),
        cmocka_unit_test(a_map_says_why_pixels_are_missing),
        cmocka_unit_test(a_fit_takes_columns_in_memory),
        cmocka_unit_test(results_have_the_bits_of_the_commands),
        cmocka_unit_test(rows_have_the_bits_of_the_commands),
        cmocka_unit_test(a_ball_that_rests_on_a_dome_is_not_called_stable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
