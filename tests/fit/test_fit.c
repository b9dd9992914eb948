/* Fits to simulated recordings must find the values that made them, within the errors that they claim. */
#include "support/check.h"

#include "numeric/elementary.h"
#include "synthetic.h"

#include <stdio.h>
#include <string.h>

#define RIG "chain.length=0.32,0.24 chain.mass=0.2,0.13 chain.damping=0.002,0.0005 chain.angle=150deg,-60deg "
#define SINGLE "chain.links=1 chain.length=0.4 chain.mass=0.3 chain.damping=0.004 chain.angle=100deg "

typedef struct {
    pnd_scene *truth;
    recording data;
    fit_result result;
} trial;

static trial record(const char *rig, camera with) {
    pnd_error error;
    trial made = {.truth = scene_from("%s", rig)};
    assert_ok(film(made.truth, with, &made.data, &error));
    return made;
}

/* The guesses are the true rig with some keys changed, and know nothing of its start. */
static void solve(trial *of, const char *rig, const char *changes, const char *free) {
    pnd_error error;
    pnd_scene *guess = scene_from("%s %s chain.angle=0", rig, changes);
    free_keys keys = {0};
    assert_ok(free_keys_add(&keys, free, guess, &error));
    assert_ok(fit_run(guess, &of->data, &keys, NULL, &of->result, &error));
    pnd_scene_free(guess);
}

static void finish(trial *of) {
    fit_result_free(&of->result);
    recording_free(&of->data);
    pnd_scene_free(of->truth);
}

static double true_value(const trial *of, int index) {
    pnd_error error;
    char name[KEY_NAME_SIZE];
    double value;
    assert_ok(pnd_scene_get(of->truth, key_name(of->result.keys[index].key, name), &value, &error));
    return value;
}

static void check_found(const trial *of, double noise) {
    for (int i = 0; i < of->result.key_count; i++) {
        assert_near(of->result.keys[i].value, true_value(of, i), 4 * of->result.keys[i].error);
        assert_between(of->result.keys[i].error / true_value(of, i), 1e-7, 0.1);
    }
    assert_between(of->result.rms / noise, 0.8, 1.15);
    assert_between(of->result.window, 1, INFINITY);
}

static void check_fit(const char *rig, camera with, const char *changes, const char *free) {
    trial made = record(rig, with);
    solve(&made, rig, changes, free);
    check_found(&made, with.noise);
    assert_string_equal(text_string(&made.result.warnings), "");
    finish(&made);
}

/* Insists that the fitted scene, run from t = 0, retraces the true one. */
static void check_replays(const trial *of, const pnd_scene *fitted, double from, double tolerance) {
    pnd_error error;
    pnd_sim *truth, *replay;
    assert_ok(pnd_sim_create(of->truth, &truth, &error));
    assert_ok(pnd_sim_create(fitted, &replay, &error));
    for (int i = 0; i <= 10; i++) {
        assert_ok(pnd_sim_advance(truth, from + 0.1 * i, &error));
        assert_ok(pnd_sim_advance(replay, 0.1 * i, &error));
        for (int j = 0; j < sim_state_size(truth); j += 2)
            assert_near(wrap_angle(sim_state(replay)[j] - sim_state(truth)[j]), 0, tolerance);
    }
    pnd_sim_free(truth);
    pnd_sim_free(replay);
}

TEST(chaos_is_fitted_from_guesses_off_by_two) {
    camera with = {"aa", 4, 60, 0.003, .seed = 1};
    check_fit(RIG, with, "chain.mass.2=0.26 chain.damping.1=0.001 chain.length=0.16,0.48",
              "chain.mass.2,chain.damping.1,chain.length");
    check_fit(RIG, with, "chain.mass.2=0.065 chain.damping=0 world.gravity=19",
              "chain.mass.2,chain.damping,world.gravity");
}

TEST(a_triple_pendulum_is_fitted) {
    check_fit("chain.links=3 chain.length=0.5 chain.com=0.25 chain.inertia=0.02 chain.damping=0.01 chain.angle=130deg",
              (camera){"aaa", 3, 60, 0.003, .seed = 2}, "chain.mass.3=2 chain.inertia.2=0.01",
              "chain.mass.3,chain.inertia.2");
}

TEST(lost_frames_uneven_times_and_a_long_gap_do_no_harm) {
    trial made = record(RIG, (camera){"aa", 6, 60, 0.003, .start = 0.7, .lost = 0.2, .jitter = 0.4, .seed = 3});
    for (size_t row = 120; row < 200; row++)
        made.data.channels[0].values[row] = made.data.channels[1].values[row] = NAN;
    for (size_t row = 200; row < made.data.rows; row++)
        made.data.channels[1].values[row] += TAU;
    solve(&made, RIG, "chain.mass.2=0.26", "chain.mass.2,chain.damping.1");
    check_found(&made, 0.003);
    check_replays(&made, made.result.scene, 0.7, 0.01);
    finish(&made);
}

TEST(rates_alone_are_enough) {
    check_fit(SINGLE, (camera){"r", 8, 100, 0.02, .start = 0.3, .seed = 4}, "chain.length=0.8 chain.damping=0.002",
              "chain.length,chain.damping");
}

TEST(one_link_of_two_is_enough) {
    check_fit(RIG, (camera){"a-", 3, 60, 0.003, .seed = 5}, "chain.mass.2=0.26", "chain.mass.2");
}

TEST(a_drive_is_found_whatever_its_phase) {
    const char *rig = SINGLE "drive.omega=4 drive.torque=0.5 ";
    trial made = record(rig, (camera){"a", 8, 50, 0.003, .start = 1, .seed = 6});
    made.data.origin = 0;
    solve(&made, rig, "drive.omega=6 drive.torque=0.25", "drive.omega,drive.torque,chain.damping");
    check_found(&made, 0.003);
    assert_near(made.result.delay, TAU / 4 - 1, 1e-3);
    check_replays(&made, made.result.scene, TAU / 4, 0.01);
    finish(&made);
}

TEST(errors_match_the_scatter_of_repeated_experiments) {
    enum { REPEATS = 40 };
    double squares[2] = {0};
    for (int seed = 0; seed < REPEATS; seed++) {
        trial made = record(SINGLE, (camera){"a", 3, 30, 0.01, .seed = (uint64_t)seed + 100});
        solve(&made, SINGLE, "", "chain.length,chain.damping");
        for (int i = 0; i < 2; i++)
            squares[i] += pow((made.result.keys[i].value - true_value(&made, i)) / made.result.keys[i].error, 2);
        finish(&made);
    }
    for (int i = 0; i < 2; i++)
        assert_between(sqrt(squares[i] / REPEATS), 0.7, 1.3);
}

TEST(exact_data_gives_exact_values) {
    trial made = record(RIG, (camera){"aa", 3, 50, .seed = 0});
    solve(&made, RIG, "chain.mass.2=0.2", "chain.mass.2,chain.damping.1");
    assert_near(made.result.keys[0].value, 0.13, 1e-8);
    assert_near(made.result.keys[1].value, 0.002, 1e-9);
    assert_string_equal(text_string(&made.result.warnings), "");
    finish(&made);
}

TEST(keys_that_cannot_be_told_apart_are_named) {
    trial made = record(RIG "chain.damping=0", (camera){"aa", 2, 60, 0.003, .seed = 7});
    solve(&made, RIG "chain.damping=0", "chain.mass=0.2 chain.length.1=0.4", "chain.mass,chain.length.1");
    const fitted_key *keys = made.result.keys;
    assert_true(keys[0].group == 1 && keys[1].group == 1 && keys[2].group == 0);
    assert_true(isinf(keys[0].error) && isinf(keys[1].error));
    assert_near(keys[1].value / keys[0].value, 0.65, 0.005);
    assert_near(keys[2].value, 0.32, 4 * keys[2].error);
    assert_contains(text_string(&made.result.warnings), "cannot tell chain.mass.1 and chain.mass.2 apart");
    finish(&made);

    /* Only a known torque tells the mass from the damping, and this one is lost in the noise. */
    const char *gentle = SINGLE "chain.angle=10deg drive.omega=3 drive.torque=1e-4 ";
    made = record(gentle, (camera){"a", 4, 30, 0.01, .seed = 8});
    solve(&made, gentle, "", "chain.mass,chain.damping,world.gravity");
    keys = made.result.keys;
    assert_true(keys[0].group == 1 && keys[1].group == 1 && keys[2].group == 0);
    assert_contains(text_string(&made.result.warnings), "almost the same motion");
    finish(&made);
}

TEST(values_stay_in_their_range) {
    /* With gravity too weak in the scene, the inertia would have to be negative. */
    trial made = record(SINGLE, (camera){"a", 3, 30, 0.003, .seed = 9});
    solve(&made, SINGLE, "world.gravity=9.7 chain.inertia=0.01", "chain.inertia,chain.damping");
    assert_true(made.result.keys[0].value == 0 && made.result.keys[0].at_limit);
    assert_false(made.result.keys[1].at_limit);
    finish(&made);
}

TEST(a_wrong_model_is_reported) {
    trial made = record(RIG "chain.drag=0.03", (camera){"aa", 6, 60, 0.001, .seed = 10});
    solve(&made, RIG, "chain.damping.2=0", "chain.damping.1");
    assert_contains(text_string(&made.result.warnings), "add chain.drag and chain.damping to `free`");
    finish(&made);

    made = record(RIG, (camera){"aa", 6, 60, 0.001, .seed = 10});
    solve(&made, RIG, "chain.mass.2=0.137", "chain.damping.1");
    assert_contains(text_string(&made.result.warnings), "chain.damping.1 moves by");
    assert_between(made.result.keys[0].spread, 2 * made.result.keys[0].error, 1);
    finish(&made);

    made = record(SINGLE, (camera){"a", 3, 30, 0.003, .seed = 11});
    solve(&made, SINGLE, "chain.length=0.8", "chain.damping");
    assert_contains(text_string(&made.result.warnings), "the fit is poor");
    finish(&made);
}

TEST(a_row_a_swing_is_too_few) {
    trial made = record(SINGLE "chain.angle=20deg chain.damping=0.001", (camera){"a", 40, 0.775, 0.001, .seed = 1});
    solve(&made, SINGLE, "", "chain.length,chain.damping");
    assert_contains(text_string(&made.result.warnings), "over half a swing");
    finish(&made);
}

TEST(slips_of_the_tracker_are_left_out) {
    trial made = record(RIG, (camera){"aa", 4, 60, 0.003, .seed = 12});
    made.data.channels[0].values[30] += 1;
    made.data.channels[1].values[100] -= 0.3;
    made.data.channels[1].values[101] -= 0.3;
    solve(&made, RIG, "chain.mass.2=0.2", "chain.mass.2,chain.damping.1");
    check_found(&made, 0.003);
    assert_contains(text_string(&made.result.warnings), "left out 3 values");
    assert_contains(text_string(&made.result.warnings), "the first at 0.5 s");
    finish(&made);
}

TEST(a_sensors_offset_is_fitted_and_reported) {
    trial made = record(RIG, (camera){"aa", 3, 60, 0.003, .seed = 13});
    for (size_t row = 0; row < made.data.rows; row++)
        made.data.channels[1].values[row] += 0.3;
    solve(&made, RIG, "chain.mass.2=0.2", "chain.mass.2");
    check_found(&made, 0.003);
    assert_near(made.result.channels[0].offset, 0, 0.002);
    assert_near(made.result.channels[1].offset, 0.3, 0.002);
    assert_contains(text_string(&made.result.notes), "angle2 has an offset: at rest it reads 17.");
    assert_null(strstr(text_string(&made.result.notes), "angle1"));
    finish(&made);
}

TEST(a_gyroscopes_bias_is_fitted) {
    trial made = record(SINGLE "chain.angle=8deg", (camera){"r", 6, 50, 0.005, .seed = 17});
    for (size_t row = 0; row < made.data.rows; row++)
        made.data.channels[0].values[row] -= 0.04;
    solve(&made, SINGLE, "chain.length=0.6", "chain.length,chain.damping");
    check_found(&made, 0.005);
    assert_near(made.result.channels[0].offset, -0.04, 4 * made.result.channels[0].offset_error);
    assert_contains(text_string(&made.result.notes), "rate1 has an offset");
    finish(&made);
}

/* The errors must reach the true length, and the true damping of zero. */
TEST(a_missing_law_of_friction_is_named) {
    const char *cases[][2] = {{"chain.friction=0.005", "add chain.friction to"},
                              {"chain.friction=0.03", "add chain.friction to"}, /* it comes to rest halfway */
                              {"chain.quadratic_drag=0.03", "add chain.quadratic_drag to"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char rig[200];
        snprintf(rig, sizeof rig, SINGLE "chain.angle=40deg chain.damping=0 %s", cases[i][0]);
        trial made = record(rig, (camera){"a", 16, 30, 0.002, .seed = 18});
        solve(&made, SINGLE, "chain.length=0.6", "chain.length,chain.damping");
        assert_contains(text_string(&made.result.warnings), cases[i][1]);
        assert_contains(text_string(&made.result.warnings), "chain.damping is as good as 0");
        for (int key = 0; key < 2; key++)
            assert_near(made.result.keys[key].value, true_value(&made, key), 2 * made.result.keys[key].error);
        finish(&made);
    }
}

TEST(three_laws_of_friction_are_told_apart) {
    check_fit(SINGLE "chain.angle=50deg chain.damping=0.002 chain.friction=0.002 chain.quadratic_drag=0.03 ",
              (camera){"a", 30, 30, 0.002, .seed = 19},
              "chain.length=0.6 chain.damping=0 chain.friction=0 chain.quadratic_drag=0",
              "chain.length,chain.damping,chain.friction,chain.quadratic_drag");
}

TEST(regular_motion_is_one_run_however_long) {
    const char *rigs[] = {SINGLE "chain.damping=0.0005 ", RIG "chain.angle=15deg,-10deg chain.damping=1e-4 "};
    for (int i = 0; i < COUNT_OF(rigs); i++) {
        trial made = record(rigs[i], (camera){i ? "aa" : "a", i ? 50 : 150, 20, 0.003, .seed = 20});
        solve(&made, rigs[i], "chain.length.1=0.5", "chain.length.1,chain.damping.1");
        check_found(&made, 0.003);
        assert_int_equal(made.result.window_count, 1);
        finish(&made);
    }
}

TEST(a_knock_is_not_spread_over_the_run) {
    const char *rig = SINGLE "chain.angle=30deg chain.damping=0.001 ";
    trial made = record(rig, (camera){"a", 30, 30, 0.002, .seed = 21});
    double *angles = made.data.channels[0].values;
    memmove(angles + 400, angles + 408, (made.data.rows - 408) * sizeof *angles);
    made.data.rows -= 8;
    solve(&made, rig, "chain.length=0.5", "chain.length,chain.damping");
    assert_near(made.result.keys[0].value, 0.4, 4e-4);
    assert_true(made.result.window_count > 2);
    assert_contains(text_string(&made.result.warnings), "times the usual");
    finish(&made);
}

/* A swing whose numbers reach `size` and have this noise, in a file that gives no unit. */
static trial fit_unlabelled(double size, const char *unit, double noise) {
    char rig[200];
    double scale = strcmp(unit, "deg") == 0 ? DEGREE : 1;
    snprintf(rig, sizeof rig, SINGLE "chain.damping=0 chain.angle=%g%s", size, unit);
    trial made = record(rig, (camera){"a", 8, 30, noise * scale, .seed = 22});
    made.data.channels[0].unsure_unit = true;
    for (size_t row = 0; row < made.data.rows; row++)
        made.data.channels[0].values[row] /= scale;
    solve(&made, rig, "chain.length=0.6", "chain.length");
    assert_near(made.result.keys[0].value, 0.4, 3 * made.result.keys[0].error);
    return made;
}

TEST(an_unlabelled_angle_is_tried_in_both_units) {
    trial made = fit_unlabelled(1, "deg", 0.002);
    assert_contains(text_string(&made.result.warnings), "so it was read in degrees");
    assert_near(made.result.keys[0].error, 0, 1e-4);
    finish(&made);

    made = fit_unlabelled(1, "rad", 0.002);
    assert_string_equal(text_string(&made.result.warnings), "");
    assert_near(made.result.keys[0].error, 0, 1e-4);
    finish(&made);

    made = fit_unlabelled(1, "deg", 0.05);
    assert_contains(text_string(&made.result.warnings), "cannot choose between radians and degrees");
    finish(&made);
}

/* The torque of a drive is recorded as u, which gives the masses their scale. */
TEST(a_smooth_input_is_followed_between_rows) {
    trial made =
        record(SINGLE "chain.angle=0 drive.omega=4 drive.torque=0.1", (camera){"a", 8, 100, 0.003, .seed = 23});
    made.data.input = calloc(made.data.rows, sizeof(double));
    assert_non_null(made.data.input);
    for (size_t row = 0; row < made.data.rows; row++)
        made.data.input[row] = 0.1 * cos(4 * made.data.times[row]);
    solve(&made, SINGLE, "chain.mass=0.5 chain.length=0.3", "chain.mass,chain.length,chain.damping");
    check_found(&made, 0.003);
    assert_contains(text_string(&made.result.notes), "between two rows");
    assert_string_equal(text_string(&made.result.warnings), "");
    finish(&made);
}

TEST(a_scene_can_start_where_a_recording_does) {
    pnd_error error;
    trial made = record(RIG, (camera){"aa", 3, 60, 0.003, .start = 0.9, .seed = 14});
    pnd_scene *scene = scene_from(RIG);
    assert_ok(fit_start_state(scene, &made.data, &error));
    check_replays(&made, scene, 0.9, 0.01);
    pnd_scene_free(scene);
    finish(&made);
}

static bool stop_halfway(void *context, double fraction) {
    double *last = context;
    assert_between(fraction, *last, 1);
    *last = fraction;
    return fraction < 0.5;
}

TEST(progress_rises_and_can_stop_the_fit) {
    pnd_error error;
    trial made = record(SINGLE, (camera){"a", 6, 30, 0.003, .seed = 15});
    free_keys keys = {0};
    assert_ok(free_keys_add(&keys, "chain.length", made.truth, &error));
    double last = 0;
    watcher watch = {stop_halfway, &last};
    assert_int_equal(fit_run(made.truth, &made.data, &keys, &watch, &made.result, &error), PND_CANCELLED);
    assert_between(last, 0.5, 0.9);
    finish(&made);
}

TEST(what_cannot_be_fitted_is_refused) {
    pnd_error error;
    trial made = record(SINGLE "chain.angle=0", (camera){"a", 3, 100, 0.003, .seed = 16});
    free_keys keys = {0};
    assert_fails(free_keys_add(&keys, "chain.angle", made.truth, &error), PND_BAD_ARGUMENT, "always estimated");
    assert_fails(free_keys_add(&keys, "chain.mass.2", made.truth, &error), PND_BAD_ARGUMENT, "chain.links is 1");
    assert_fails(free_keys_add(&keys, "solver.step", made.truth, &error), PND_BAD_ARGUMENT, "cannot be fitted");
    assert_fails(fit_run(made.truth, &made.data, &keys, NULL, &made.result, &error), PND_BAD_FILE, "no motion");
    finish(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chaos_is_fitted_from_guesses_off_by_two),
        cmocka_unit_test(a_triple_pendulum_is_fitted),
        cmocka_unit_test(lost_frames_uneven_times_and_a_long_gap_do_no_harm),
        cmocka_unit_test(rates_alone_are_enough),
        cmocka_unit_test(one_link_of_two_is_enough),
        cmocka_unit_test(a_drive_is_found_whatever_its_phase),
        cmocka_unit_test(errors_match_the_scatter_of_repeated_experiments),
        cmocka_unit_test(exact_data_gives_exact_values),
        cmocka_unit_test(keys_that_cannot_be_told_apart_are_named),
        cmocka_unit_test(values_stay_in_their_range),
        cmocka_unit_test(a_wrong_model_is_reported),
        cmocka_unit_test(a_row_a_swing_is_too_few),
        cmocka_unit_test(slips_of_the_tracker_are_left_out),
        cmocka_unit_test(a_sensors_offset_is_fitted_and_reported),
        cmocka_unit_test(a_gyroscopes_bias_is_fitted),
        cmocka_unit_test(a_missing_law_of_friction_is_named),
        cmocka_unit_test(three_laws_of_friction_are_told_apart),
        cmocka_unit_test(regular_motion_is_one_run_however_long),
        cmocka_unit_test(a_knock_is_not_spread_over_the_run),
        cmocka_unit_test(an_unlabelled_angle_is_tried_in_both_units),
        cmocka_unit_test(a_smooth_input_is_followed_between_rows),
        cmocka_unit_test(a_scene_can_start_where_a_recording_does),
        cmocka_unit_test(progress_rises_and_can_stop_the_fit),
        cmocka_unit_test(what_cannot_be_fitted_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
