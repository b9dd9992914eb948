#include "drive.h"

static void assert_same_picture(lab *a, lab *b) {
    const shapes *one = lab_draw(a, &SCREEN), *other = lab_draw(b, &SCREEN);
    assert_int_equal(one->count, other->count);
    assert_int_equal(one->point_count, other->point_count);
    assert_memory_equal(one->items, other->items, one->count * sizeof(shape));
    assert_memory_equal(one->points, other->points, one->point_count * sizeof(point));
}

TEST(the_trajectory_and_the_picture_do_not_depend_on_the_frame_rate) {
    static const char *const scenes[] = {DOUBLE " view.plots=on view.section=on view.compare=rk4", "cartpole",
                                         ROOM " ball.vx=3 ball.restitution=0.8 view.trail=stay"};
    pnd_error error;
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lab *fast = open_lab(scenes[i]), *slow = open_lab(scenes[i]), *film = open_lab(scenes[i]);
        play(fast, 12);
        lab_key(slow, '+');
        for (int frame = 0; frame < 24; frame++)
            lab_tick(slow, 0.25);
        assert_ok(lab_advance(film, 12, NULL, &error));
        assert_same_picture(fast, slow);
        assert_same_picture(fast, film);

        pnd_sim *plain = NULL;
        assert_ok(pnd_sim_create(lab_scene(fast), &plain, &error));
        assert_ok(pnd_sim_advance(plain, 12, &error));
        assert_memory_equal(state_of(fast), sim_state(plain), 4 * sizeof(double));
        pnd_sim_free(plain);
        lab_free(fast);
        lab_free(slow);
        lab_free(film);
    }
}

TEST(pausing_idles_and_a_step_moves_one_frame) {
    lab *self = open_lab(DOUBLE);
    play(self, 1);
    assert_false(lab_is_idle(self));
    lab_key(self, ' ');
    int points = self->experiment.trial.main.path.count;
    play(self, 1);
    assert_true(lab_is_idle(self));
    assert_string_equal(lab_state(self)->mode, "Paused");
    assert_near(lab_time(self), 1, 0);
    assert_int_equal(self->experiment.trial.main.path.count, points);

    lab_key(self, '.');
    play(self, 1);
    assert_near(lab_time(self), 1 + 1.0 / 60, 1e-12);
    assert_true(lab_is_idle(self));

    lab_key(self, ' ');
    lab_tick(self, 0.4); /* the time spent asleep */
    assert_near(lab_time(self), 1 + 2.0 / 60, 1e-12);
    lab_free(self);
}

TEST(reset_restores_the_start_clears_the_trail_and_runs) {
    lab *self = open_lab(DOUBLE), *fresh = open_lab(DOUBLE);
    play(self, 2);
    lab_key(self, ' ');
    lab_key(self, LAB_KEY_ENTER);
    assert_string_equal(lab_state(self)->mode, "Running");
    assert_same_picture(self, fresh);
    lab_free(self);
    lab_free(fresh);
}

TEST(a_long_gap_causes_no_jump) {
    lab *self = open_lab(DOUBLE);
    play(self, 1);
    lab_tick(self, 3600);
    assert_between(lab_time(self), 1, 1.02);
    play(self, 1);
    assert_between(lab_time(self), 2, 2.02);
    assert_string_equal(lab_state(self)->notice, "");
    lab_free(self);
}

TEST(a_slow_machine_slows_time_and_says_so) {
    static const char *const scenes[] = {DOUBLE " view.speed=1000", DOUBLE " ensemble.count=20000 view.speed=10"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        double now = 0;
        lab *self = open_with(scenes[i], &(lab_host){&now, slow_clock, 1, NULL});
        for (int frame = 0; frame < 10; frame++) {
            double before = now;
            lab_tick(self, 1.0 / 16);
            assert_between(now - before, 0.005, 0.08);
        }
        assert_between(lab_time(self), 0.01, 0.5 * value_of(self, "view.speed"));
        assert_contains(lab_state(self)->notice, "Slowed to");
        lab_free(self);
    }
}

TEST(a_run_that_blows_up_stops_and_recovers_when_mended) {
    pnd_error error;
    lab *self = open_lab(DOUBLE " solver.method=euler solver.step=0.5 view.speed=64");
    play(self, 2);
    assert_int_equal(lab_state(self)->severity, LAB_ERROR);
    assert_true(lab_is_idle(self));
    assert_int_equal(lab_advance(self, 1000, NULL, &error), PND_BLEW_UP);
    assert_ok(lab_set(self, "solver.method", "taylor", &error));
    play(self, 0.25);
    assert_string_equal(lab_state(self)->notice, "");
    assert_between(lab_time(self), 15, 17);
    lab_free(self);
}

typedef struct {
    law base;
    pnd_status answer;
    int resets;
} scripted_law;

static pnd_status answer(law *base, const law_reading *reading, double *u, pnd_error *error) {
    pnd_status status = ((scripted_law *)base)->answer;
    *u = 3;
    return status == PND_OK ? PND_OK : FAIL(error, status, "crashed at t = %.2f s", reading->t);
}

static void count_reset(law *base) {
    ((scripted_law *)base)->resets++;
}

static pnd_status give_law(void *context, const pnd_scene *scene, law **given, pnd_error *error) {
    (void)scene, (void)error;
    *given = context;
    return PND_OK;
}

TEST(an_outside_law_may_wait_fail_and_recover) {
    pnd_error error;
    scripted_law script = {{.decide = answer, .reset = count_reset}, PND_OK, 0};
    lab *self = open_with(CART " control.law=script", &(lab_host){&script, NULL, 1, give_law});
    play(self, 0.5);
    assert_string_equal(readout(self, "u"), "3.00 N");

    script.answer = PND_BUSY;
    play(self, 1);
    assert_between(lab_time(self), 0.5, 0.51);
    assert_contains(lab_state(self)->notice, "Waiting");

    script.answer = PND_LAW_FAILED;
    play(self, 1);
    assert_between(lab_time(self), 1.5, 1.62);
    assert_string_equal(readout(self, "u"), "0.00 N");
    assert_contains(lab_state(self)->notice, "crashed at t = 0.50 s");
    assert_fails(lab_advance(self, 5, NULL, &error), PND_LAW_FAILED, "crashed");

    script.answer = PND_OK;
    play(self, 1.5);
    assert_string_equal(readout(self, "u"), "3.00 N");
    assert_string_equal(lab_state(self)->notice, "");
    int resets = script.resets;
    assert_ok(lab_set(self, "cart.mass", "2", &error));
    assert_int_equal(script.resets, resets);
    lab_key(self, 'r');
    assert_int_equal(script.resets, resets + 1);
    lab_free(self);
}

TEST(without_a_host_an_outside_law_gives_zero_and_a_reason) {
    lab *self = open_lab(CART " control.law=script chain.angle=10deg");
    play(self, 0.5);
    assert_near(lab_time(self), 0.5, 0);
    assert_contains(lab_state(self)->notice, "u is 0");
    lab_free(self);
}

TEST(notices_pass_or_stay_pinned) {
    lab *self = open_lab(DOUBLE);
    lab_pin_notice(self, LAB_WARNING, "pinned");
    lab_notify(self, LAB_INFO, "saved \xff");
    lab_tick(self, 100); /* mostly from before it was posted */
    play(self, 3);
    assert_string_equal(lab_state(self)->notice, "saved ?");
    play(self, 2);
    assert_string_equal(lab_state(self)->notice, "pinned");
    lab_pin_notice(self, LAB_INFO, NULL);
    assert_string_equal(lab_state(self)->notice, "");
    lab_free(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trajectory_and_the_picture_do_not_depend_on_the_frame_rate),
        cmocka_unit_test(pausing_idles_and_a_step_moves_one_frame),
        cmocka_unit_test(reset_restores_the_start_clears_the_trail_and_runs),
        cmocka_unit_test(a_long_gap_causes_no_jump),
        cmocka_unit_test(a_slow_machine_slows_time_and_says_so),
        cmocka_unit_test(a_run_that_blows_up_stops_and_recovers_when_mended),
        cmocka_unit_test(an_outside_law_may_wait_fail_and_recover),
        cmocka_unit_test(without_a_host_an_outside_law_gives_zero_and_a_reason),
        cmocka_unit_test(notices_pass_or_stay_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
