#include "drive.h"

#include "lab/systems/chain/pendulum.h"
#include "scene/formats.h"
#include "systems/ball/keys.h"

TEST(a_slider_acts_on_the_running_state) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    play(self, 1);
    double before[4];
    memcpy(before, state_of(self), sizeof before);
    uint32_t revision = lab_settings_revision(self);
    assert_ok(lab_setting_slide(self, row_of(self, "world.gravity"), 0.5F, &error));
    assert_ok(lab_setting_slide(self, row_of(self, "chain.mass.2"), 1, &error));
    assert_near(lab_time(self), 1, 0);
    assert_memory_equal(state_of(self), before, sizeof before);
    assert_string_equal(setting(self, "world.gravity").text, "15");
    assert_near(setting(self, "world.gravity").position, 0.5, 1e-6);
    assert_near(pendulum_model(&self->experiment.trial.main)->link[1].mass, 20, 0);
    assert_int_equal(lab_settings_revision(self), revision);
    play(self, 1);
    assert_near(strtod(readout(self, "Energy error"), NULL), 0, 1e-9);
    lab_free(self);
}

TEST(the_damping_slider_never_makes_a_rope_crawl) {
    pnd_error error;
    lab *self = open_lab("rope");
    play(self, 0.1);
    assert_ok(lab_setting_slide(self, row_of(self, "chain.damping"), 1, &error));
    assert_string_equal(setting(self, "solver.method").text, "implicit");
    assert_contains(lab_state(self)->notice, "implicit");
    unsigned long steps = sim_motion(self->experiment.trial.main.sim)->index;
    play(self, 0.5);
    assert_near(lab_time(self), 0.6, 0.02);
    assert_between(sim_motion(self->experiment.trial.main.sim)->index, 1, steps + 500);
    assert_ok(lab_setting_slide(self, row_of(self, "chain.damping"), 0, &error));
    assert_string_equal(setting(self, "solver.method").text, "taylor");
    lab_free(self);
}

TEST(typed_values_take_units_commas_and_bare_degrees) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    assert_string_equal(setting(self, "chain.angle.1").text, "120");
    assert_ok(lab_setting_type(self, row_of(self, "chain.angle.1"), " 45 ", &error));
    assert_near(state_of(self)[0], PI / 4, 1e-15);
    assert_ok(lab_setting_type(self, row_of(self, "chain.angle.2"), "-pi/2", &error));
    assert_near(state_of(self)[2], -PI / 2, 1e-15);
    assert_ok(lab_setting_type(self, row_of(self, "chain.length.1"), "50 cm", &error));
    assert_near(value_of(self, "chain.length.1"), 0.5, 0);
    assert_ok(lab_setting_type(self, row_of(self, "chain.damping"), "0,5", &error));
    assert_near(value_of(self, "chain.damping"), 0.5, 0);
    assert_ok(lab_setting_type(self, row_of(self, "chain.damping"), "0, 5", &error));
    assert_string_equal(setting(self, "chain.damping").text, "0, 5");

    assert_fails(lab_setting_type(self, row_of(self, "chain.mass.2"), "-2", &error), PND_BAD_VALUE, "chain.mass.2");
    assert_contains(lab_state(self)->notice, "chain.mass.2");
    assert_near(value_of(self, "chain.mass.2"), 1, 0);
    assert_fails(lab_setting_type(self, 999, "1", &error), PND_BAD_ARGUMENT, "999");
    assert_fails(lab_set(self, "chain.mas", "1", &error), PND_UNKNOWN_KEY, "chain.mass");
    lab_free(self);
}

TEST(rows_follow_the_links_the_law_and_the_system) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    uint32_t revision = lab_settings_revision(self);
    assert_ok(lab_setting_step(self, row_of(self, "chain.links"), 1, &error));
    assert_true(row_of(self, "chain.mass.3") >= 0);
    assert_int_not_equal(lab_settings_revision(self), revision);
    assert_ok(lab_setting_type(self, row_of(self, "chain.links"), "30", &error));
    assert_true(row_of(self, "chain.mass.1") < 0 && row_of(self, "chain.mass") >= 0);
    assert_ok(lab_set(self, "chain.links", "1", &error));
    assert_ok(lab_setting_choose(self, row_of(self, "world.system"), 1 /* cart */, &error));
    assert_true(row_of(self, "control.r") < 0);
    assert_ok(lab_setting_choose(self, row_of(self, "control.law"), LAW_LQR, &error));
    assert_true(row_of(self, "control.r") >= 0 && row_of(self, "control.kp") < 0);
    assert_ok(lab_setting_slide(self, row_of(self, "control.limit"), 0, &error));
    assert_ok(lab_setting_slide(self, row_of(self, "control.limit"), 1, &error));
    assert_string_equal(setting(self, "control.limit").text, "inf");
    lab_free(self);
}

TEST(every_key_but_files_and_code_has_a_row_somewhere) {
    static const char *const scenes[] = {"wave view.plots=on view.compare=rk4 view.sweep=on", CART " control.law=pid",
                                         CART " control.law=lqr solver.method=rk4", CART " control.law=gains", ROOM};
    lab *labs[COUNT_OF(scenes)];
    for (int i = 0; i < COUNT_OF(scenes); i++)
        labs[i] = open_lab(scenes[i]);
    pnd_error error;
    int count = 0;
    lab *written = open_lab(DOUBLE);
    assert_ok(lab_open_builtin(written, (int)(builtin_scene_find("furuta") - builtin_scene_at(0)), &error));
    lab_settings(written, &count);
    for (key_walk key = all_keys(); key_next(&key);) {
        bool is_code = key.id->form == FORM_TEXT && key.id->roles == ROLE_PLANT; /* a mechanism's formulas */
        bool found = key.id == KEY_CONTROL_SCRIPT || is_code || key_is_shape(key.id) || key.id == KEY_ROOM_FILE;
        for (int i = 0; i < count; i++)
            found |= written->settings.keys[i].id == key.id || written->settings.keys[i].id->pattern == key.id;
        for (int i = 0; i < COUNT_OF(scenes); i++)
            found |= row_of(labs[i], key.id->name) >= 0;
        if (!found)
            fail_msg("%s has no row", key.id->name);
    }
    for (int i = 0; i < COUNT_OF(scenes); i++)
        lab_free(labs[i]);
    lab_free(written);
}

TEST(each_notch_changes_the_value_until_the_end) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    assert_ok(lab_setting_step(self, row_of(self, "chain.angle.1"), -2, &error));
    assert_string_equal(setting(self, "chain.angle.1").text, "110");
    assert_ok(lab_setting_step(self, row_of(self, "chain.links"), -5, &error));
    assert_near(value_of(self, "chain.links"), 1, 0);
    assert_ok(lab_setting_step(self, row_of(self, "solver.method"), -1, &error));
    assert_string_equal(setting(self, "solver.method").text, "implicit");
    lab_free(self);
}

TEST(a_rod_stays_uniform_when_its_length_and_mass_change) {
    pnd_error error;
    lab *self = open_lab("chain.com=0.5 chain.inertia=1/12");
    assert_ok(lab_setting_type(self, row_of(self, "chain.length.2"), "2", &error));
    assert_ok(lab_setting_type(self, row_of(self, "chain.mass.2"), "3", &error));
    assert_near(value_of(self, "chain.com.2"), 1, 0);
    assert_near(value_of(self, "chain.inertia.2"), 3.0 * 2 * 2 / 12, 1e-15);
    assert_near(value_of(self, "chain.com.1"), 0.5, 0);
    lab_free(self);
}

TEST(rods_that_are_added_have_the_shape_of_the_others) {
    pnd_error error;
    lab *self = open_lab("chain.links=40 chain.length=5cm chain.mass=24g chain.com=2.5cm chain.inertia=5e-6");
    assert_ok(lab_setting_type(self, row_of(self, "chain.length"), "10 cm", &error));
    assert_ok(lab_setting_type(self, row_of(self, "chain.links"), "60", &error));
    assert_near(value_of(self, "chain.com"), 0.05, 1e-17);
    assert_near(value_of(self, "chain.inertia"), 0.024 * 0.1 * 0.1 / 12, 1e-19);
    lab_free(self);
}

TEST(a_comma_is_refused_where_it_may_part_thousands_and_bare_angles_make_a_list) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    assert_fails(lab_setting_type(self, row_of(self, "chain.mass.1"), "1,000 g", &error), PND_BAD_VALUE,
                 "1000 g or 1.000 g");
    assert_fails(lab_set(self, "chain.mass.1", "1,000 g", &error), PND_BAD_VALUE, "two readings");
    assert_ok(lab_setting_type(self, row_of(self, "chain.mass.1"), "0,125", &error));
    assert_near(value_of(self, "chain.mass.1"), 0.125, 0);
    assert_string_equal(lab_state(self)->notice, "");
    assert_ok(lab_set(self, "chain.links", "5", &error));
    assert_ok(lab_setting_type(self, row_of(self, "chain.angle"), "10, -20,pi, 1 rad, 0", &error));
    const double wanted[] = {10 * DEGREE, -20 * DEGREE, PI, 1, 0};
    for (int i = 0; i < COUNT_OF(wanted); i++)
        assert_near(scene_item(lab_scene(self), KEY_CHAIN_ANGLE, i), wanted[i], 0);
    lab_free(self);
}

TEST(a_narrow_field_rounds_its_number_or_shows_none) {
    static const char *const values[] = {"0.0003", "1.23456e-7", "123456", "0.099999", "19.5"};
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    for (int i = 0; i < COUNT_OF(values); i++) {
        assert_ok(lab_set(self, "chain.drag", values[i], &error));
        lab_setting row = setting(self, "chain.drag");
        for (int room = 1; room < 12; room++) {
            const char *shown = lab_setting_text(self, &row, room);
            assert_true(utf8_length(shown) <= room);
            if (room >= 6 || strcmp(shown, "…") != 0)
                assert_near(strtod(shown, NULL) / strtod(values[i], NULL), 1, room >= 9 ? 0.005 : 0.25);
        }
    }
    assert_ok(lab_set(self, "chain.drag", "0.25, 0.5", &error));
    lab_setting row = setting(self, "chain.drag");
    assert_string_equal(lab_setting_text(self, &row, 8), "mixed");
    lab_free(self);
}

TEST(an_automatic_gain_shows_its_value_and_a_step_from_it_keeps_the_pole_up) {
    static const char *const gains[] = {"control.kp", "control.ki", "control.kd", "control.kx", "control.kv"};
    pnd_error error;
    for (int i = 0; i < COUNT_OF(gains); i++) {
        lab *self = open_lab(CART " control.law=pid chain.angle=175deg");
        lab_setting row = setting(self, gains[i]);
        double derived = strtod(row.text, NULL);
        assert_string_equal(row.unit, "auto");
        assert_between(row.position, derived > 0 ? 0.19 : 0, 0.5);
        assert_ok(lab_setting_step(self, row_of(self, gains[i]), 1, &error));
        assert_between(value_of(self, gains[i]), derived, derived > 0 ? 1.15 * derived : INFINITY);
        play(self, 10);
        assert_near(state_of(self)[2], PI, 0.01);
        lab_free(self);
    }
}

TEST(pid_can_be_chosen_for_two_links_and_says_what_it_needs) {
    pnd_error error;
    lab *self = open_lab("world.system=cart chain.angle=178deg");
    assert_ok(lab_setting_choose(self, row_of(self, "control.law"), LAW_PID, &error));
    assert_contains(lab_state(self)->notice, "Raise kp");
    assert_ok(lab_setting_type(self, row_of(self, "chain.links"), "1", &error));
    assert_string_equal(setting(self, "control.kp").unit, "auto");
    assert_string_equal(lab_state(self)->notice, "");
    lab_free(self);
}

TEST(a_notice_goes_when_its_cause_does_or_in_time_even_while_paused) {
    pnd_error error;
    lab *self = open_lab(DOUBLE " view.compare=euler view.compare_step=0.3");
    play(self, 3);
    assert_contains(lab_state(self)->notice, "shorten view.compare_step");
    assert_ok(lab_set(self, "world.gravity", "0", &error));
    assert_string_equal(lab_state(self)->notice, "");
    lab_key(self, ' ');
    lab_key(self, '+');
    for (int frame = 0; frame < 1000 && !lab_is_idle(self); frame++)
        lab_tick(self, 0.01);
    assert_true(lab_is_idle(self));
    assert_string_equal(lab_state(self)->notice, "");
    lab_free(self);
}

TEST(a_ball_too_fast_to_see_leaves_a_short_trail) {
    lab *self = open_with(ROOM " ball.vx=1e6 ball.vy=7e5 view.trail=stay", &(lab_host){NULL, stopped_clock, 1, NULL});
    lab_tick(self, 0.05);
    assert_near(lab_time(self), 0.05, 0);
    assert_between(self->experiment.trial.main.path.count, 100, 500);
    lab_free(self);
}

TEST(no_two_actions_share_a_key_or_an_id) {
    static const char *const scenes[] = {DOUBLE " view.explorer=on", CART, ROOM};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lab *self = open_lab(scenes[i]);
        lab_key(self, 'p');
        int count = 0, help_count = 0;
        const lab_action *actions = lab_actions(self, &count);
        for (int a = 0; a < count; a++)
            for (int b = 0; b < a; b++)
                assert_true(actions[a].id != actions[b].id && strcmp(actions[a].key, actions[b].key) != 0);
        lab_help(self, &help_count);
        assert_between(count, 20, help_count - 1);
        lab_free(self);
    }
}

TEST(a_built_in_scene_keeps_the_theme_and_a_bad_one_changes_nothing) {
    pnd_error error;
    lab *self = open_lab(ROOM);
    lab_key(self, 'l');
    assert_ok(lab_open_builtin(self, 0, &error));
    assert_int_equal(lab_state(self)->theme, THEME_LIGHT);
    play(self, 0.5);
    pnd_scene *crossed = scene_from(ROOM " room.vertices=0,0,4,3,4,0,0,3");
    assert_fails(lab_open(self, crossed, "crossed", &error), PND_BAD_SCENE, "cross");
    assert_string_not_equal(lab_scene_name(self), "crossed");
    assert_near(lab_time(self), 0.5, 0);
    pnd_scene_free(crossed);
    lab_free(self);
}

TEST(a_system_with_no_part_in_the_lab_is_refused) {
    pnd_error error;
    lab *self = open_lab(DOUBLE);
    self->experiment.systems = (const lab_system *const[]){self->experiment.system, NULL};
    assert_int_equal(lab_set(self, "world.system", "ball", &error), PND_UNSUPPORTED);
    assert_string_equal(lab_state(self)->notice, "the lab cannot show world.system = ball");
    play(self, 1);
    assert_near(lab_time(self), 1, 0);
    assert_non_null(readout(self, "Angle 2"));
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_acts_on_the_running_state),
        cmocka_unit_test(the_damping_slider_never_makes_a_rope_crawl),
        cmocka_unit_test(typed_values_take_units_commas_and_bare_degrees),
        cmocka_unit_test(rows_follow_the_links_the_law_and_the_system),
        cmocka_unit_test(every_key_but_files_and_code_has_a_row_somewhere),
        cmocka_unit_test(each_notch_changes_the_value_until_the_end),
        cmocka_unit_test(a_rod_stays_uniform_when_its_length_and_mass_change),
        cmocka_unit_test(rods_that_are_added_have_the_shape_of_the_others),
        cmocka_unit_test(a_comma_is_refused_where_it_may_part_thousands_and_bare_angles_make_a_list),
        cmocka_unit_test(a_narrow_field_rounds_its_number_or_shows_none),
        cmocka_unit_test(an_automatic_gain_shows_its_value_and_a_step_from_it_keeps_the_pole_up),
        cmocka_unit_test(pid_can_be_chosen_for_two_links_and_says_what_it_needs),
        cmocka_unit_test(a_notice_goes_when_its_cause_does_or_in_time_even_while_paused),
        cmocka_unit_test(a_ball_too_fast_to_see_leaves_a_short_trail),
        cmocka_unit_test(no_two_actions_share_a_key_or_an_id),
        cmocka_unit_test(a_built_in_scene_keeps_the_theme_and_a_bad_one_changes_nothing),
        cmocka_unit_test(a_system_with_no_part_in_the_lab_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
