/* Sensors, disturbances and the crane in the lab. */
#include "drive.h"

TEST(typed_sensors_bring_a_ghost_and_columns_to_plot) {
    pnd_error error;
    lab *self = open_lab("crane view.plots=on");
    play(self, 0.5);
    assert_false(shows_text(self, "estimate"));
    assert_string_equal(setting(self, "control.sensors").text, "all");
    assert_fails(lab_setting_type(self, row_of(self, "control.sensors"), "angle1", &error), PND_BAD_SCENE, "cart_x");
    assert_ok(lab_setting_type(self, row_of(self, "control.sensors"), "cart_x, angle1", &error));
    assert_ok(lab_setting_type(self, row_of(self, "control.resolution"), "1mm, 0.1deg", &error));
    assert_near(value_of(self, "control.resolution.2"), 0.1 * DEGREE, 1e-18);
    assert_ok(lab_set(self, "view.plot_y", "estimate_rate1", &error));
    play(self, 1);
    assert_true(shows_text(self, "estimate_rate1"));
    const history *rows = &self->experiment.trial.main.rows;
    const double *last = history_row(rows, rows->count - 1);
    assert_near(last[history_column(rows, "estimate_rate1")], last[history_column(rows, "rate1")], 0.03);
    assert_ok(lab_set(self, "view.plots", "off", &error));
    assert_true(shows_text(self, "estimate"));
    assert_ok(lab_set(self, "control.law", "none", &error));
    assert_false(shows_text(self, "estimate"));
    lab_free(self);
}

TEST(a_new_impulse_restarts_and_a_new_push_acts_at_once) {
    pnd_error error;
    lab *self = open_lab("crane control.law=none cart.damping=0");
    play(self, 0.5);
    assert_ok(lab_set(self, "disturbance.impulse", "10", &error));
    assert_near(state_of(self)[1], 1, 1e-15);
    assert_ok(lab_set(self, "cart.track", "50", &error));
    play(self, 1);
    assert_ok(lab_set(self, "disturbance.force", "5", &error));
    play(self, 1);
    const double *state = state_of(self);
    assert_near(15 * state[1] + 10 * cos(state[2]) * state[3], 10 + 5, 1e-12);
    lab_free(self);
}

TEST(the_key_that_an_ensemble_varies_is_typed_into_its_row) {
    pnd_error error;
    lab *self = open_lab("crane control.law=none ensemble.count=3");
    assert_string_equal(setting(self, "ensemble.key").text, "auto");
    assert_int_not_equal(lab_setting_type(self, row_of(self, "ensemble.key"), "chain.lenght", &error), PND_OK);
    assert_contains(error.text, "chain.length");
    assert_ok(lab_setting_type(self, row_of(self, "ensemble.key"), "chain.length", &error));
    assert_string_equal(setting(self, "ensemble.key").text, "chain.length");
    assert_ok(lab_setting_type(self, row_of(self, "ensemble.key"), "auto", &error));
    assert_string_equal(setting(self, "ensemble.key").text, "auto");
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typed_sensors_bring_a_ghost_and_columns_to_plot),
        cmocka_unit_test(a_new_impulse_restarts_and_a_new_push_acts_at_once),
        cmocka_unit_test(the_key_that_an_ensemble_varies_is_typed_into_its_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
