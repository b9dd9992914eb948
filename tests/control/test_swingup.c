#include "control/runs.h"

#include "numeric/random.h"

#define ROD_ACROBOT "acrobot chain.length=1 chain.mass=1 chain.com=0.5 chain.inertia=0.0833 chain.damping=0"

static const char *phase(const trial *run) {
    return sim_law(run->sim)->phase(sim_law(run->sim));
}

static void shove(trial *run, int component, double by) {
    pnd_error error;
    double state[8];
    memcpy(state, sim_state(run->sim), (size_t)sim_state_size(run->sim) * sizeof *state);
    state[component] += by;
    assert_ok(sim_place(run->sim, state, &error));
}

TEST(one_link_gets_up_from_any_start) {
    random_stream random = {1};
    assert_balances(scene_from("cartpole"), 15);
    assert_balances(scene_from("cartpole chain.angle=0 cart.x=0"), 15);
    assert_balances(scene_from("chain.links=1 control.law=swingup control.limit=1.5"), 20);
    assert_balances(scene_from("chain.links=1 control.law=swingup world.gravity=0"), 20);
    for (int i = 0; i < 20; i++) {
        double angle = random_between(&random, -20, 20), rate = random_between(&random, -8, 8);
        assert_balances(scene_from("cartpole chain.angle=%grad chain.rate=%g control.target=1", angle, rate), 30);
        assert_balances(scene_from("chain.links=1 control.law=swingup control.limit=3 chain.angle=%grad chain.rate=%g",
                                   angle, rate),
                        20);
    }
}

TEST(one_link_keeps_to_its_limit_and_track_on_random_rigs) {
    random_stream random = {2};
    for (int i = 0; i < 30; i++) {
        double length = random_between(&random, 0.2, 2), cart = exp(random_between(&random, -1, 2));
        double limit = (1 + cart) * random_between(&random, 3, 20), track = length * random_between(&random, 0.8, 3);
        assert_balances(scene_from("world.system=cart control.law=swingup chain.links=1 chain.length=%g cart.mass=%g "
                                   "control.limit=%g cart.track=%g control.target=%g",
                                   length, cart, limit, track, track / 2),
                        40);
    }
}

TEST(one_link_copes_with_a_wrong_model_noise_and_a_far_target) {
    assert_balances(scene_from("cartpole control.plant_error=0.25"), 30);
    assert_balances(scene_from("cartpole control.plant_error=-0.25"), 30);
    assert_balances(scene_from("cartpole control.noise=0.005 control.delay=10"), 20);
    assert_balances(scene_from("cartpole control.target=20"), 40);
    assert_balances(scene_from("cartpole control.period=0.0002 control.delay=333"), 15);
}

/* Dry friction leaves a law hunting about upright, so these need only stay up. */
TEST(it_gets_up_against_dry_friction_and_quadratic_drag) {
    static const char *const scenes[] = {"cartpole chain.angle=0 cart.friction=10 chain.friction=0.3",
                                         "cartpole chain.quadratic_drag=0.03",
                                         "chain.links=1 control.law=swingup control.limit=1.2 chain.friction=0.4",
                                         "chain.links=1 control.law=swingup control.limit=3 chain.quadratic_drag=0.05",
                                         "cartpole2 cart.friction=0.5 chain.quadratic_drag=0.02"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        trial run = trial_begin(scene_from("%s", scenes[i]));
        trial_advance(&run, 30);
        assert_between(run.tally.settled, 0, 20);
        trial_end(&run);
    }
}

TEST(one_link_plans_where_the_track_is_too_short_to_pump) {
    trial run = trial_begin(scene_from("world.system=cart control.law=swingup chain.links=1 chain.mass=2 "
                                       "cart.track=0.5"));
    law_plan plan;
    trial_advance(&run, 0.1);
    assert_true(sim_law(run.sim)->plan(sim_law(run.sim), &plan));
    trial_end_balanced(&run, 15);
}

TEST(the_classic_rigs_get_up_from_hanging) {
    const char *const scenes[] = {"cartpole2", "cartpole3", "acrobot", "acrobot control.joint=1"};
    for (int i = 0; i < COUNT_OF(scenes); i++)
        assert_balances(scene_from("%s", scenes[i]), 12);
    assert_balances(scene_from(ROD_ACROBOT " control.limit=10"), 12);
}

TEST(random_double_pendulums_get_up_from_random_starts) {
    random_stream random = {4};
    for (int i = 0; i < 3; i++) {
        double v[6];
        for (int j = 0; j < COUNT_OF(v); j++)
            v[j] = random_between(&random, 0.4, 1.2);
        assert_balances(scene_from("world.system=cart control.law=swingup chain.length=%g,%g chain.mass=%g,%g "
                                   "chain.angle=%grad,%grad cart.mass=3 control.limit=60 cart.track=2.5",
                                   v[0], v[1], v[2], v[3], 8 * v[4], 8 * v[5]),
                        15);
    }
}

TEST(planning_comes_in_slices_and_the_motion_follows_the_ghost) {
    trial run = trial_begin(scene_from("cartpole2"));
    law *swing = sim_law(run.sim);
    law_plan plan;
    long budget = 10;
    assert_int_equal(sim_advance_within(run.sim, 1, &budget, NULL), PND_BUSY);
    assert_string_equal(phase(&run), "planning");
    assert_true(sim_time(run.sim) == 0 && !swing->plan(swing, &plan));
    trial_advance(&run, 0);
    assert_true(run.waits > 10);
    assert_string_equal(phase(&run), "swinging up");
    require(swing->plan(swing, &plan));
    for (int knot = 0; knot + 1 < plan.count; knot += 10) {
        trial_advance(&run, plan.start + knot * plan.interval);
        for (int i = 0; i < 6; i++)
            assert_near(sim_state(run.sim)[i], plan.states[6 * knot + i], 1e-3);
    }
    trial_advance(&run, 6);
    assert_string_equal(phase(&run), "balancing");
    assert_false(swing->plan(swing, &plan));

    /* A small shove is caught where it stands, and a large one needs a new plan. */
    run.waits = 0;
    shove(&run, 5, 0.3);
    trial_advance(&run, 10);
    assert_int_equal(run.waits, 0);
    shove(&run, 5, 6);
    trial_advance(&run, 10.1);
    assert_true(run.waits > 0);
    trial_advance(&run, 11);
    shove(&run, 3, -5); /* in mid-swing */
    trial_retune(&run, "chain.mass=0.4");
    trial_end_balanced(&run, 30);
}

TEST(a_plan_survives_delay_noise_and_a_wrong_model) {
    assert_balances(scene_from("cartpole2 control.delay=3 control.noise=0.002 control.plant_error=0.02"), 12);
}

TEST(a_wild_spin_is_calmed_first) {
    trial run = trial_begin(scene_from("acrobot control.joint=1 control.limit=4 chain.rate=45"));
    trial_advance(&run, 1);
    assert_string_equal(phase(&run), "calming down");
    trial_advance(&run, 2.5);
    trial_retune(&run, "control.limit=30"); /* to keep the test short */
    trial_end_balanced(&run, 40);
}

TEST(with_no_plan_it_says_what_to_loosen_and_goes_on_once_that_is_done) {
    pnd_error error;
    trial run = trial_begin(scene_from("cartpole2 control.limit=0.01"));
    assert_fails(trial_try(&run, 1, &error), PND_NO_SOLUTION, "control.limit");
    assert_contains(error.text, "cart.track");
    trial_retune(&run, "control.limit=40");
    trial_end_balanced(&run, 12);
}

TEST(a_law_that_is_used_again_repeats_itself_without_planning) {
    pnd_error error;
    pnd_scene *scene = scene_from("acrobot control.noise=0.001");
    balance_judge judge = {0};
    double ends[2];
    for (int round = 0; round < 2; round++) {
        trial run = {.scene = scene};
        assert_ok(balance_start(&judge, scene, &run.sim, &error));
        balance_tally_begin(&run.tally, run.sim);
        trial_advance(&run, 5);
        assert_int_equal(run.waits > 0, round == 0);
        ends[round] = sim_state(run.sim)[1];
        pnd_sim_free(run.sim);
    }
    assert_true(ends[0] == ends[1]);
    balance_judge_free(&judge);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_link_gets_up_from_any_start),
        cmocka_unit_test(one_link_keeps_to_its_limit_and_track_on_random_rigs),
        cmocka_unit_test(one_link_copes_with_a_wrong_model_noise_and_a_far_target),
        cmocka_unit_test(it_gets_up_against_dry_friction_and_quadratic_drag),
        cmocka_unit_test(one_link_plans_where_the_track_is_too_short_to_pump),
        cmocka_unit_test(the_classic_rigs_get_up_from_hanging),
        cmocka_unit_test(random_double_pendulums_get_up_from_random_starts),
        cmocka_unit_test(planning_comes_in_slices_and_the_motion_follows_the_ghost),
        cmocka_unit_test(a_plan_survives_delay_noise_and_a_wrong_model),
        cmocka_unit_test(a_wild_spin_is_calmed_first),
        cmocka_unit_test(with_no_plan_it_says_what_to_loosen_and_goes_on_once_that_is_done),
        cmocka_unit_test(a_law_that_is_used_again_repeats_itself_without_planning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
