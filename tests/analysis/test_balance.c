#include "control/runs.h"

#include "analysis/measure/score.h"

/* A weightless link that passes upright at a steady rate, and a cart that does the same on its track. */
#define COASTING "chain.links=1 world.gravity=0"

static bool is_balanced(balance_judge *judge, pnd_scene *scene, double time) {
    pnd_error error;
    bool balanced;
    assert_ok(balance_measure(judge, scene, time, NULL, &balanced, &error));
    pnd_scene_free(scene);
    return balanced;
}

static double steady_push(void *user, double t, const double *state, size_t size) {
    (void)user, (void)state, (void)size;
    return t < 1 ? 4 : -2;
}

TEST(the_last_second_is_judged_exactly) {
    balance_judge judge = {0};
    /* Within 0.1 rad of upright from t = 1 to t = 3. */
    const double times[] = {1.999, 2.001, 2.999, 3.001, 0.5};
    for (int i = 0; i < COUNT_OF(times); i++) {
        pnd_scene *scene = scene_from(COASTING " chain.angle=%.17grad chain.rate=0.1", -3 * M_PI - 0.2);
        assert_int_equal(is_balanced(&judge, scene, times[i]), i == 1 || i == 2);
    }
    assert_false(is_balanced(&judge, scene_from(COASTING " chain.angle=180deg chain.rate=%.17g", 2 * M_PI), 3));
}

TEST(leaving_the_track_fails_even_if_the_cart_comes_back) {
    trial run = trial_begin(scene_from("cartpole2 control.law=lqr chain.angle=175deg"));
    trial_advance(&run, 10);
    balance_judge judge = {0};
    for (int side = -1; side <= 1; side += 2) {
        pnd_scene *scene = scene_from("cartpole2 control.law=lqr chain.angle=175deg cart.track=%.17g",
                                      run.tally.highest + side * 1e-9);
        assert_int_equal(is_balanced(&judge, scene, 10), side > 0);
    }
    balance_judge_free(&judge);
    trial_end(&run);
}

TEST(one_judge_serves_any_scene_in_turn) {
    balance_judge judge = {0};
    assert_true(is_balanced(&judge, scene_from("cartpole"), 10));
    assert_false(is_balanced(&judge, scene_from("cartpole control.law=lqr"), 10));
    assert_false(is_balanced(&judge, scene_from("cartpole control.law=lqr control.limit=inf"), 10)); /* runs away */
    assert_true(is_balanced(&judge, scene_from("acrobot control.law=lqr chain.angle=178deg"), 10));
    assert_false(is_balanced(&judge, scene_from("cartpole2 control.limit=0"), 10)); /* no plan */
    assert_true(is_balanced(&judge, scene_from("chain.links=1 control.law=swingup"), 10));
    balance_judge_free(&judge);
}

TEST(the_tally_is_exact_whatever_the_rows) {
    for (int rows = 1; rows <= 49; rows *= 7) {
        pnd_error error;
        /* The link is a wheel, so the 2 kg go x = t², then 1 + 2(t - 1) - (t - 1)²/2, which turns at t = 3. */
        trial run = trial_begin(scene_from("world.system=cart chain.links=1 chain.com=0 chain.inertia=1 cart.track=2.5 "
                                           "chain.angle=%.17grad chain.rate=0.04 control.period=0.5",
                                           M_PI - 0.15));
        assert_ok(pnd_sim_control(run.sim, steady_push, NULL, &error));
        for (int row = 1; row <= rows; row++)
            trial_advance(&run, 3.75 * row / rows);
        assert_near(run.tally.settled, 1.25, 1e-12);
        assert_near(run.tally.effort, 16 + 4 * 2.75, 1e-12);
        assert_near(run.tally.highest, 3, 1e-12);
        assert_near(run.tally.left_track, 2, 1e-12);
        text summary = {0};
        balance_tally_write(&run.tally, &summary);
        assert_string_equal(summary.data, "angle1 settled within 0.1 rad of upright at 1.25 s; cart_x ended 2.72 m "
                                          "from its target; u peak 4 N, RMS 2.683 N; cart "
                                          "travel 3 m, from 0 to 3; left the track (cart.track=2.5) at 2 s");
        text_free(&summary);
        trial_end(&run);
    }
}

static score_card card_of(pnd_scene *scene, law *outside) {
    pnd_error error;
    score_card card;
    assert_ok(score_law(scene, outside, 10, NULL, &card, &error));
    pnd_scene_free(scene);
    return card;
}

TEST(each_margin_is_survived_and_a_little_more_is_not) {
    const char *rig = "cartpole2 control.law=lqr chain.angle=178deg";
    score_card card = card_of(scene_from("%s", rig), NULL);
    assert_true(card.balanced && !card.from_upright);
    double delay = card.margins[MARGIN_DELAY].value, noise = card.margins[MARGIN_NOISE].value;
    balance_judge judge = {0};
    assert_true(is_balanced(&judge, scene_from("%s control.delay=%g", rig, delay), 10));
    assert_false(is_balanced(&judge, scene_from("%s control.delay=%g", rig, delay + 1), 10));
    assert_true(is_balanced(&judge, scene_from("%s control.noise=%.17g", rig, noise), 10));
    assert_false(is_balanced(&judge, scene_from("%s control.noise=%g", rig, 1.2 * noise), 10));
    balance_judge_free(&judge);
}

/* A torque limit of L stops a unit pendulum that is shoved at rate w only if w²/2 ≤ L·a - g·(1 - cos a), where
 * g·sin a = L. Stiff gains come close to that. */
TEST(the_shove_margin_meets_the_physical_bound) {
    score_card card = card_of(scene_from("chain.links=1 control.law=lqr control.limit=5 control.r=1e-3"), NULL);
    double lean = asin(5 / 9.81), most = sqrt(2 * (5 * lean - 9.81 * (1 - cos(lean))));
    assert_true(card.ran && !card.balanced && card.from_upright);
    assert_between(card.margins[MARGIN_SHOVE].value, 0.95 * most, most);
}

TEST(a_shove_that_needs_a_new_plan_is_not_survived) {
    score_card card = card_of(scene_from("cartpole2"), NULL);
    assert_true(card.balanced && card.margins[MARGIN_DELAY].value > 10);
    for (int over = 0; over < 2; over++) {
        pnd_error error;
        double rate = card.margins[MARGIN_SHOVE].value * (over ? 1.1 : 0.99);
        trial run = trial_begin(scene_from("cartpole2 chain.angle=180deg chain.rate=%g", rate));
        long budget = LONG_MAX;
        assert_int_equal(sim_advance_within(run.sim, 5, &budget, &error), over ? PND_BUSY : PND_OK);
        trial_end(&run);
    }
}

static pnd_status crash(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)self;
    *u = 0;
    return reading->t < 1 ? PND_OK : FAIL(error, PND_LAW_FAILED, "crashed");
}

TEST(a_crash_goes_on_the_card) {
    score_card card = card_of(scene_from("cartpole"), &(law){.decide = crash});
    assert_false(card.ran || card.balanced);
    assert_string_equal(card.failure.text, "crashed");
    assert_true(isnan(card.margins[MARGIN_DELAY].value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_second_is_judged_exactly),
        cmocka_unit_test(leaving_the_track_fails_even_if_the_cart_comes_back),
        cmocka_unit_test(one_judge_serves_any_scene_in_turn),
        cmocka_unit_test(the_tally_is_exact_whatever_the_rows),
        cmocka_unit_test(each_margin_is_survived_and_a_little_more_is_not),
        cmocka_unit_test(the_shove_margin_meets_the_physical_bound),
        cmocka_unit_test(a_shove_that_needs_a_new_plan_is_not_survived),
        cmocka_unit_test(a_crash_goes_on_the_card),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
