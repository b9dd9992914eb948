/* Sensors, the Kalman filter, and holding the hanging pose. */
#include "control/ctms.h"
#include "control/runs.h"
#include "scene/formats.h"
#include "sim/columns.h"

#include <stdio.h>

#define ENCODERS CTMS " chain.angle=175deg control.q=100,1,100,1 control.sensors=cart_x,angle1"

static double value(trial *run, const char *name) {
    pnd_error error;
    named_column column;
    assert_ok(column_find(run->sim, name, "test", &column, &error));
    return column_at(&column, run->sim, sim_time(run->sim));
}

TEST(every_built_in_law_balances_from_two_encoders) {
    static const char *const laws[] = {"pid",
                                       "lqr",
                                       "gains",
                                       "swingup chain.angle=0",
                                       "lqr control.plant_error=0.2 control.delay=2",
                                       "lqr disturbance.impulse=0.7 disturbance.time=1"};
    for (int i = 0; i < COUNT_OF(laws); i++)
        assert_balances(scene_from(ENCODERS " control.resolution=0.1mm,0.0015 control.law=%s", laws[i]), 10);
}

TEST(the_estimate_is_not_told_the_start_and_converges_on_the_truth) {
    trial run = trial_begin(scene_from(ENCODERS " control.law=lqr chain.rate=0.3 control.sensors=cart_x"));
    trial_advance(&run, 0);
    assert_near(value(&run, "estimate_rate1"), 0, 0);
    assert_near(value(&run, "estimate_angle1"), M_PI, 1e-15);
    trial_advance(&run, 3);
    assert_between(fabs(value(&run, "rate1")), 1e-5, 1);
    assert_near(value(&run, "estimate_rate1"), value(&run, "rate1"), 1e-6);
    assert_near(value(&run, "estimate_angle1"), value(&run, "angle1"), 1e-6);
    trial_end(&run);
}

/* A difference of two readings would have a deviation of √2·noise/period. */
TEST(the_filter_is_far_quieter_than_the_sensors) {
    trial run = trial_begin(scene_from(ENCODERS " control.law=lqr control.noise=0.005,0.01"));
    double angle = 0, rate = 0;
    for (int tick = 100; tick < 1100; tick++) {
        trial_advance(&run, tick / 100.0);
        angle += pow(value(&run, "estimate_angle1") - value(&run, "angle1"), 2) / 1000;
        rate += pow(value(&run, "estimate_rate1") - value(&run, "rate1"), 2) / 1000;
    }
    assert_between(sqrt(angle), 0.001, 0.5 * 0.01);
    assert_between(sqrt(rate), 0.001, 0.05 * sqrt(2) * 0.01 / 0.01);
    trial_end(&run);
}

TEST(a_clone_and_a_retuned_run_keep_the_filter) {
    pnd_error error;
    trial run = trial_begin(scene_from(ENCODERS " control.law=lqr control.noise=0.001"));
    trial_advance(&run, 0.3);
    pnd_sim *clone;
    assert_ok(pnd_sim_clone(run.sim, &clone, &error));
    trial_retune(&run, "control.kp=5");
    trial_advance(&run, 1);
    assert_ok(pnd_sim_advance(clone, 1, &error));
    assert_near(sim_state(clone)[2], sim_state(run.sim)[2], 1e-13);
    pnd_sim_free(clone);
    trial_end(&run);
}

static double note_reading(void *user, double t, const double *state, size_t size) {
    (void)t;
    memcpy(user, state, size * sizeof *state);
    return 0;
}

TEST(a_controller_reads_each_sensor_with_its_own_noise_and_step_and_nan_for_the_rest) {
    pnd_error error;
    pnd_scene *scene = scene_from(
        "crane cart.x=0.37 chain.angle=0 control.sensors=rate1,cart_x control.noise=0.5,0.0 control.resolution=0,0.25");
    pnd_sim *sim;
    double reading[4], squares = 0;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    assert_ok(pnd_sim_control(sim, note_reading, reading, &error));
    for (int tick = 0; tick < 1000; tick++) {
        assert_ok(pnd_sim_advance(sim, tick / 100.0, &error));
        assert_true(reading[0] == 0.25 && isnan(reading[1]) && isnan(reading[2]));
        squares += reading[3] * reading[3];
    }
    assert_near(sqrt(squares / 1000), 0.5, 0.04);
    pnd_sim_free(sim);
    pnd_scene_free(scene);
}

TEST(sensors_that_cannot_do_are_refused_by_name) {
    static const char *const cases[][2] = {
        {"control.sensors=angle1", "cannot reveal cart_x: near upright, it is not observable"},
        {"control.sensors=angle1 cart.damping=0", "cannot reveal cart_x, cart_v:"},
        {"control.sensors=cart_x chain.com=0 chain.inertia=1", "cannot reveal angle1, rate1:"},
        {"control.sensors=cart_x,angle2", "'angle2', which is no state variable"},
        {"control.sensors=cart_x,cart_x", "cart_x twice"},
        {"control.sensors=cart_x,angle1 control.resolution=1,2,3", "3 values for 2 sensors"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_error error;
        pnd_sim *sim;
        pnd_scene *scene = scene_from("cartpole control.law=lqr");
        char words[80];
        snprintf(words, sizeof words, "%s", cases[i][0]);
        for (char *rest, *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
            assert_ok(scene_assign(scene, word, &error));
        assert_fails(pnd_sim_create(scene, &sim, &error), PND_BAD_SCENE, cases[i][1]);
        pnd_scene_free(scene);
    }
}

TEST(noise_with_a_decimal_comma_is_one_number_and_a_list_survives_a_link) {
    pnd_error error;
    pnd_scene *scene = scene_from("single control.noise=0,01"), *again;
    assert_near(scene_item(scene, KEY_CONTROL_NOISE, 1), 0.01, 0);
    assert_ok(pnd_scene_set(scene, "control.noise", "0, 1", &error));
    text link = {0};
    text_append(&link, "#");
    scene_write_link(scene, &link);
    assert_ok(scene_read_link(link.data, &again, &error));
    assert_true(scene_same_value(scene, again, KEY_CONTROL_NOISE) && scene_item(again, KEY_CONTROL_NOISE, 1) == 1);
    text_free(&link);
    pnd_scene_free(again);
    pnd_scene_free(scene);
}

TEST(every_built_in_law_holds_the_hanging_pose) {
    static const char *const rigs[] = {"crane",
                                       "crane control.law=pid",
                                       "crane control.law=gains",
                                       "crane control.law=swingup chain.angle=170deg",
                                       "single control.law=pid control.about=down",
                                       "cartpole2 control.about=down chain.angle=60deg",
                                       "crane control.sensors=cart_x"};
    for (int i = 0; i < COUNT_OF(rigs); i++) {
        trial run = trial_begin(scene_from("%s", rigs[i]));
        trial_advance(&run, 29);
        assert_near(cos(value(&run, "angle1")), 1, 1e-4);
        trial_end_balanced(&run, 30);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_law_balances_from_two_encoders),
        cmocka_unit_test(the_estimate_is_not_told_the_start_and_converges_on_the_truth),
        cmocka_unit_test(the_filter_is_far_quieter_than_the_sensors),
        cmocka_unit_test(a_clone_and_a_retuned_run_keep_the_filter),
        cmocka_unit_test(a_controller_reads_each_sensor_with_its_own_noise_and_step_and_nan_for_the_rest),
        cmocka_unit_test(sensors_that_cannot_do_are_refused_by_name),
        cmocka_unit_test(noise_with_a_decimal_comma_is_one_number_and_a_list_survives_a_link),
        cmocka_unit_test(every_built_in_law_holds_the_hanging_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
