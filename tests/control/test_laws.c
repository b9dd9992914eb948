#include "control/runs.h"

#include "control/design/regulator.h"
#include "numeric/random.h"

static double first_input(pnd_scene *scene) {
    trial run = trial_begin(scene);
    trial_advance(&run, 0);
    double u = sim_input(run.sim);
    trial_end(&run);
    return u;
}

TEST(lqr_applies_the_sampled_gains_from_the_nearest_upright) {
    pnd_error error;
    pnd_scene *scene = scene_from("cartpole control.law=lqr chain.angle=-3.1rad chain.rate=0.1 control.target=-1");
    system_model *model;
    double k[4];
    assert_ok(model_create(scene, NULL, &model, &error));
    regulator_weights weights = regulator_weights_given(scene, model);
    assert_ok(regulator_design(model, &weights, 0.01, k, NULL, &error));
    assert_near(first_input(scene), -(k[0] * -0.5 + k[2] * (M_PI - 3.1) + k[3] * 0.1), 1e-10);
    model_release(model);
}

TEST(lqr_balances_each_scene_from_near_upright) {
    const char *const scenes[] = {"cartpole control.target=0.5", "cartpole2", "cartpole3", "acrobot"};
    for (int i = 0; i < COUNT_OF(scenes); i++)
        assert_balances(scene_from("%s control.law=lqr chain.angle=175deg", scenes[i]), 15);
}

TEST(pid_uses_its_gain_keys_as_documented) {
    trial run = trial_begin(scene_from("cartpole control.law=pid control.limit=inf chain.angle=3rad chain.rate=0.5 "
                                       "cart.v=2 control.target=1 control.kp=7 control.ki=0 control.kd=5 "
                                       "control.kx=3 control.kv=11"));
    trial_advance(&run, 0);
    assert_near(sim_input(run.sim), -(7 * (3 - M_PI) + 5 * 0.5) + 3 * -2.5 + 11 * 2, 1e-12);
    trial_end(&run);
}

TEST(pid_finds_gains_for_rigs_of_any_size) {
    random_stream random = {3};
    for (int i = 0; i < 30; i++) {
        double length = exp(random_between(&random, -3, 0.7)), mass = exp(random_between(&random, -5, 5));
        const char *link = "control.law=pid chain.links=1 chain.angle=173deg";
        assert_balances(scene_from("%s chain.length=%g chain.mass=%g", link, length, mass), 10);
        assert_balances(scene_from("%s chain.length=%g chain.mass=%g world.system=cart cart.mass=%g control.target=%g",
                                   link, length, mass, mass * exp(random_between(&random, -1, 3)), length / 3),
                        15);
    }
}

TEST(the_integral_cancels_a_steady_torque) {
    const char *rig = "control.law=pid chain.links=1 chain.angle=180deg drive.torque=1 control.kp=29.81 control.kd=8";
    assert_balances(scene_from("%s", rig), 15);
    trial run = trial_begin(scene_from("%s control.ki=0", rig));
    trial_advance(&run, 15);
    assert_near(model_lean(sim_model(run.sim), sim_state(run.sim)), 1.0 / 20, 1e-4);
    trial_end(&run);
}

TEST(pid_on_several_links_needs_gains) {
    pnd_error error;
    pnd_sim *sim;
    pnd_scene *scene = scene_from("cartpole2 control.law=pid");
    assert_fails(pnd_sim_create(scene, &sim, &error), PND_BAD_SCENE, "control.law=lqr");
    pnd_scene_free(scene);
    assert_near(first_input(scene_from("cartpole2 control.law=pid control.kp=10 chain.angle=3rad")), 10 * (M_PI - 3),
                1e-12);
}

TEST(every_law_follows_the_sliders) {
    const char *const laws[] = {"pid", "lqr", "swingup"};
    for (int i = 0; i < COUNT_OF(laws); i++) {
        trial run = trial_begin(scene_from("cartpole control.law=%s chain.angle=175deg control.limit=inf", laws[i]));
        trial_advance(&run, 10);
        trial_retune(&run, "cart.mass=100"); /* the old gains could not hold this */
        trial_retune(&run, "control.r=1e-5");
        trial_retune(&run, "control.target=0.5");
        trial_end_balanced(&run, 30);
    }
}

TEST(a_refused_change_leaves_the_law_working) {
    const char *const laws[] = {"pid", "lqr", "swingup"};
    for (int i = 0; i < COUNT_OF(laws); i++) {
        pnd_error error;
        trial run = trial_begin(scene_from("cartpole control.law=%s chain.angle=175deg", laws[i]));
        pnd_scene *weightless = scene_from("cartpole control.law=%s world.gravity=0", laws[i]);
        trial_advance(&run, 0.5);
        assert_fails(sim_retune(run.sim, weightless, NULL, &error), PND_BAD_SCENE, "world.gravity");
        pnd_scene_free(weightless);
        trial_end_balanced(&run, 15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lqr_applies_the_sampled_gains_from_the_nearest_upright),
        cmocka_unit_test(lqr_balances_each_scene_from_near_upright),
        cmocka_unit_test(pid_uses_its_gain_keys_as_documented),
        cmocka_unit_test(pid_finds_gains_for_rigs_of_any_size),
        cmocka_unit_test(the_integral_cancels_a_steady_torque),
        cmocka_unit_test(pid_on_several_links_needs_gains),
        cmocka_unit_test(every_law_follows_the_sliders),
        cmocka_unit_test(a_refused_change_leaves_the_law_working),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
