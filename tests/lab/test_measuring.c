/* The period readout, the live spectrum and the sweep, against closed forms. */
#include "drive.h"

#include "scene/formats.h"

static const lab_host UNHURRIED = {NULL, stopped_clock, 1, NULL};
static const lab_viewport PHONE = {390, 376, 3, 0, 0}, TERMINAL = {160, 72, 1, 0, LAB_COARSE};

/* Of a 1 m pendulum, by the arithmetic-geometric mean. */
static double exact_period(double amplitude) {
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 10; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return TAU / sqrt(9.81) / a;
}

static lab *run_to(const char *words, double t) {
    pnd_error error;
    lab *self = open_with(words, &UNHURRIED);
    assert_ok(lab_advance(self, t, NULL, &error));
    lab_tick(self, 0);
    return self;
}

static double period_of(lab *self) {
    char *end;
    double period = strtod(readout(self, "Period"), &end);
    return strcmp(end, " s") == 0 ? period : NAN;
}

TEST(the_period_is_that_of_the_plotted_column) {
    const struct {
        const char *scene;
        double time, period, tolerance;
    } cases[] = {
        {"single", 7, exact_period(135 * DEGREE), 1e-6},
        {"single view.plot_y=x1", 12, exact_period(135 * DEGREE), 1e-6}, /* three maxima a swing */
        {"single view.plot_y=kinetic", 12, exact_period(135 * DEGREE) / 2, 1e-6},
        {"chain.links=1 chain.angle=0.001rad chain.damping=0.4", 8, TAU / sqrt(9.81 - 0.04), 1e-6},
        {"chain.angle=0.01rad,0.01414rad chain.drag=0.05", 30, TAU / sqrt((2 - sqrt(2)) * 9.81), 1e-2},
        {"driven drive.torque=1.06", 70, 1, 1e-4},
        {"driven drive.torque=1.073", 70, 2, 1e-4},
        {"driven drive.torque=1.081", 90, 4, 1e-4},
        {ROOM " ball.y=2.1", 8, 2 * sqrt(4 / 9.81), 1e-6},
        {"elastic start.a=0", 6, TAU * sqrt(0.5 / 19.62), 1e-6},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        lab *self = run_to(cases[i].scene, cases[i].time);
        assert_near(period_of(self), cases[i].period, cases[i].tolerance);
        lab_free(self);
    }
}

TEST(a_motion_without_a_period_never_shows_one) {
    static const char *const scenes[] = {"double",
                                         "driven",
                                         "double chain.angle=20deg,0",
                                         "single chain.angle=0",
                                         "single view.plot_y=energy",
                                         "single chain.rate=9 view.plot_y=angle1",
                                         "room"};
    pnd_error error;
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lab *self = open_lab(scenes[i]);
        for (int step = 0; step < 120; step++) {
            assert_ok(lab_advance(self, step / 4.0, NULL, &error));
            assert_string_equal(readout(self, "Period"), "–");
        }
        lab_free(self);
    }
}

TEST(the_period_is_forgotten_after_a_change_and_at_rest) {
    pnd_error error;
    lab *self = run_to("single", 7);
    assert_ok(lab_set(self, "chain.friction", "0.5", &error));
    assert_true(isnan(period_of(self)));
    assert_ok(lab_advance(self, 14, NULL, &error));
    assert_between(period_of(self), 2, 3);
    assert_ok(lab_advance(self, 40, NULL, &error));
    assert_true(isnan(period_of(self)));
    lab_free(self);
}

TEST(the_spectrum_labels_the_normal_modes_and_follows_the_column) {
    pnd_error error;
    lab *self = run_to("chain.angle=0.1deg,0 view.spectrum=on", 200); /* long enough for old samples to go */
    assert_true(shows_text(self, "2.397") && shows_text(self, "5.787"));
    assert_ok(lab_set(self, "view.plot_y", "energy", &error));
    assert_false(shows_text(self, "2.397"));
    assert_ok(lab_advance(self, 205, NULL, &error));
    lab_key(self, ' ');
    assert_false(lab_is_idle(self));
    lab_tick(self, 0);
    assert_true(shows_text(self, "does not swing") && lab_is_idle(self));
    lab_free(self);

    self = run_to("coupled start.a=1deg view.spectrum=on", 120);
    assert_true(shows_text(self, "3.132") && shows_text(self, "3.378"));
    lab_free(self);
}

TEST(no_dot_of_the_spectrum_lies_under_a_label) {
    lab *self = run_to("mushroom view.spectrum=on", 30);
    const shapes *list = lab_draw(self, &(lab_viewport){700, 400, 1, 0, 0});
    const shape *end = list->items + list->count;
    int dots = 0;
    for (const shape *dot = list->items; dot < end; dot++) {
        if (dot->kind != SHAPE_DOTS || dot->colour != self->stage.theme->text)
            continue;
        dots++;
        for (const shape *label = list->items; label < end; label++) {
            float width =
                label->kind == SHAPE_TEXT ? metrics_width(self->stage.metrics, list->strings.data + label->first) : 0;
            assert_false(width > 0 &&
                         box_holds((box){label->area.x, label->area.y - 5, width, 10}, list->points[dot->first]));
        }
    }
    assert_between(dots, 3, 6);
    lab_free(self);
}

TEST(a_sweep_shows_regular_motion_as_near_zero_and_says_when_it_plans) {
    lab *self = run_to("ellipse view.sweep=on", 0);
    for (lab_draw(self, &SCREEN); self->sweep.busy;)
        lab_tick(self, 0);
    const shapes *list = lab_draw(self, &SCREEN);
    box area = self->sweep.area;
    int dots = 0;
    for (const shape *item = list->items; item < list->items + list->count; item++)
        for (uint32_t i = 0; item->kind == SHAPE_DOTS && i < item->count; i++)
            dots += box_holds((box){area.x, area.y + 0.7F * area.height, area.width, area.height},
                              list->points[item->first + i]);
    assert_between(dots, 60, 81);
    lab_free(self);

    self = open_lab("cartpole2");
    lab_key(self, 'h');
    assert_true(shows_text(self, "Planning the first run"));
    lab_free(self);
}

static void press_at_share(lab *self, lab_pointer_kind kind, float share) {
    box area = self->sweep.area;
    lab_pointer(self, kind, LAB_BUTTON_LEFT, area.x + share * area.width, area.y + area.height / 2);
}

TEST(the_sweep_grows_in_slices_and_leaves_the_motion_alone) {
    lab *self = open_lab("single"), *plain = open_lab("single");
    lab_key(self, 'h');
    assert_true(shows_text(self, "starting angle"));
    int ticks = 0;
    for (int done = 0; self->sweep.busy; ticks++) {
        lab_tick(self, 1.0 / 64);
        lab_tick(plain, 1.0 / 64);
        assert_between(sweep_done(self->sweep.work), done, done + 4);
        done = sweep_done(self->sweep.work);
    }
    assert_between(ticks, 20, 1000);
    assert_memory_equal(state_of(self), state_of(plain), 2 * sizeof(double));
    for (int i = 0; i < self->sweep.request.count; i++)
        assert_near(sweep_result(self->sweep.work, i, 0).value, exact_period(sweep_value(self->sweep.work, i)), 1e-10);
    lab_free(plain);
    lab_free(self);
}

TEST(a_click_on_the_curve_sets_the_key_and_keeps_the_curve) {
    pnd_error error;
    lab *self = run_to("single view.sweep=on", 1);
    lab_draw(self, &SCREEN);
    press_at_share(self, LAB_POINTER_DOWN, 0.5F);
    press_at_share(self, LAB_POINTER_CANCEL, 0.5F);
    press_at_share(self, LAB_POINTER_UP, 0.5F);
    assert_near(value_of(self, "chain.angle"), 135 * DEGREE, 1e-12);
    press_at_share(self, LAB_POINTER_DOWN, 0.2F);
    press_at_share(self, LAB_POINTER_UP, 0.5F);
    assert_near(value_of(self, "chain.angle"), 90 * DEGREE, 1e-12);
    assert_true(lab_time(self) == 0 && !self->sweep.busy);
    lab_key(self, 'z');
    assert_near(value_of(self, "chain.angle"), 135 * DEGREE, 1e-12);
    assert_false(self->sweep.busy);
    assert_ok(lab_set(self, "chain.length", "4", &error));
    lab_tick(self, 0);
    assert_near(sweep_result(self->sweep.work, 0, 0).value, 2 * exact_period(5 * DEGREE), 1e-10);
    lab_free(self);
}

static void choose(lab *self, const char *key, const char *label) {
    pnd_error error;
    lab_setting row = setting(self, key);
    int choice = 0;
    while (choice < row.choice_count && strcmp(row.choices[choice], label) != 0)
        choice++;
    assert_ok(lab_setting_choose(self, row_of(self, key), choice, &error));
}

TEST(the_settings_choose_the_sweep_and_a_link_keeps_it) {
    pnd_error error;
    lab *self = open_with("elastic start.a=0", &UNHURRIED), *other = open_with("double", &UNHURRIED);
    assert_int_equal(row_of(self, "view.sweep_key"), -1);
    lab_key(self, 'h');
    choose(self, "view.sweep_key", "m");
    choose(self, "view.sweep_measure", "period");
    choose(self, "view.sweep_of", "r");
    assert_ok(lab_setting_type(self, row_of(self, "view.sweep_from"), "400 g", &error));
    assert_ok(lab_setting_type(self, row_of(self, "view.sweep_to"), "0.8", &error));
    const char *link = lab_link(self);
    assert_ok(lab_open_text(other, link, strlen(link), "", &error));
    lab_draw(other, &SCREEN);
    lab_tick(other, 0);
    assert_near(sweep_result(other->sweep.work, 40, 0).value, TAU * sqrt(0.6 / 19.62), 1e-10);

    choose(self, "view.sweep_key", "Start a"); /* which brings its own range, in its own unit */
    assert_string_equal(setting(self, "view.sweep_to").text, "175");
    assert_string_equal(setting(self, "view.sweep_to").unit, "°");
    assert_ok(lab_setting_type(self, row_of(self, "view.sweep_to"), "30", &error));
    assert_near(self->sweep.request.high, 30 * DEGREE, 1e-15);
    lab_key(self, 'z');
    lab_key(self, 'z');
    assert_near(self->sweep.request.high, 0.8, 0);
    lab_free(other);
    lab_free(self);
}

TEST(a_sweep_that_cannot_be_made_says_why) {
    pnd_error error;
    lab *self = run_to("triple view.sweep=on view.sweep_key=chain.mass.3 view.sweep_measure=phase", 0);
    assert_true(shows_text(self, "No sweep") && shows_text(self, "lag behind a drive"));
    assert_fails(lab_set(self, "view.sweep_key", "chain.mas", &error), PND_UNKNOWN_KEY, "chain.mass");
    assert_fails(lab_set(self, "view.sweep_key", "view.fade", &error), PND_BAD_VALUE, "does not change the motion");
    assert_ok(lab_set(self, "chain.links", "1", &error));
    assert_string_equal(setting(self, "view.sweep_key").text, "Start angle");
    assert_ok(lab_set(self, "world.system", "ball", &error));
    assert_true(shows_text(self, "Lyapunov"));
    lab_free(self);
}

TEST(every_built_in_scene_has_a_sweep_that_fits_a_phone_and_a_terminal) {
    for (int i = 0; i < builtin_scene_count(); i++) {
        lab *self = open_lab(builtin_scene_at(i)->name);
        lab_key(self, 'f');
        lab_key(self, 'h');
        lab_draw(self, &PHONE);
        lab_tick(self, 0);
        assert_string_equal(self->sweep.refusal.text, "");
        assert_between(self->sweep.area.width, 120, PHONE.width);
        assert_between(self->sweep.area.height, 70, PHONE.height);
        lab_draw(self, &TERMINAL);
        assert_true(self->sweep.area.width > 40 && self->sweep.area.height >= 16);
        lab_free(self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_period_is_that_of_the_plotted_column),
        cmocka_unit_test(a_motion_without_a_period_never_shows_one),
        cmocka_unit_test(the_period_is_forgotten_after_a_change_and_at_rest),
        cmocka_unit_test(the_spectrum_labels_the_normal_modes_and_follows_the_column),
        cmocka_unit_test(no_dot_of_the_spectrum_lies_under_a_label),
        cmocka_unit_test(a_sweep_shows_regular_motion_as_near_zero_and_says_when_it_plans),
        cmocka_unit_test(the_sweep_grows_in_slices_and_leaves_the_motion_alone),
        cmocka_unit_test(a_click_on_the_curve_sets_the_key_and_keeps_the_curve),
        cmocka_unit_test(the_settings_choose_the_sweep_and_a_link_keeps_it),
        cmocka_unit_test(a_sweep_that_cannot_be_made_says_why),
        cmocka_unit_test(every_built_in_scene_has_a_sweep_that_fits_a_phone_and_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
