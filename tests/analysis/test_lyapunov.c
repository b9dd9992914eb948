#include "support/check.h"

#include "analysis/chaos/lyapunov.h"
#include "integrate/dynamics.h"
#include "sim/sim.h"

#include <stdlib.h>

static lyapunov_spectrum spectrum_of(const char *words, double time) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    lyapunov_spectrum spectrum;
    assert_ok(lyapunov_find(scene, NULL, 0, time, 0, NULL, &spectrum, &error));
    pnd_scene_free(scene);
    return spectrum;
}

static double sum_of(const lyapunov_spectrum *spectrum) {
    double sum = 0;
    for (int i = 0; i < spectrum->count; i++)
        sum += spectrum->exponents[i];
    return sum;
}

/* The figures are ln|z|/period, for the eigenvalues z of the sampled loop's matrix with its delay line and integral. */
TEST(under_a_law_they_are_the_closed_loops_poles) {
    const char *one = "chain.links=1 chain.angle=3.1rad control.period=0.02";
    const struct {
        const char *words;
        double first, second;
    } cases[] = {
        {"control.law=lqr control.q=1,10", -1.9389, -5.0850},
        {"control.law=swingup control.q=1,10 chain.angle=0", -1.9389, -5.0850},
        {"control.law=lqr control.q=1,10 control.delay=2", -2.0953, -7.2796},
        {"control.law=pid control.kp=40 control.ki=5 control.kd=15", -0.1821, -2.1802},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_error error;
        pnd_scene *scene = scene_from("%s %s", one, cases[i].words);
        lyapunov_spectrum spectrum;
        assert_ok(lyapunov_find(scene, NULL, 30, 30, 0, NULL, &spectrum, &error));
        assert_near(spectrum.exponents[0], cases[i].first, 1e-3);
        assert_near(spectrum.exponents[1], cases[i].second, 1e-3);
        lyapunov_free(&spectrum);
        pnd_scene_free(scene);
    }
}

TEST(without_friction_they_pair_off) {
    const char *const scenes[] = {"chain.angle=2.6rad,2.2rad", "chain.links=3 chain.angle=2.5rad",
                                  "world.system=cart chain.angle=2.9rad,2.1rad",
                                  "world.system=ball room.vertices=0,0,6,4,-6,4 ball.x=0.3"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        lyapunov_spectrum spectrum = spectrum_of(scenes[i], 300);
        int count = spectrum.count;
        assert_between(spectrum.exponents[0], 0.5, 4);
        assert_near(sum_of(&spectrum), 0, 0.01);
        for (int k = 0; k < count / 2; k++)
            assert_near(spectrum.exponents[k], -spectrum.exponents[count - 1 - k], 0.04);
        assert_near(spectrum.exponents[count / 2], 0, 3 * spectrum.uncertainty[count / 2]);
        lyapunov_free(&spectrum);
    }
}

TEST(with_friction_they_sum_to_the_mean_divergence) {
    const char *words =
        "chain.angle=2rad,1rad chain.mass=1,0.6 chain.damping=0.1,0.05 chain.drag=0.2 drive.omega=2 drive.torque=1";
    lyapunov_spectrum spectrum = spectrum_of(words, 30);
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    pnd_sim *sim;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    dynamics *equations = dynamics_create(sim_model(sim));
    double mean = 0, a[16], b[4];
    for (int i = 0; i < 30000; i++) {
        assert_ok(pnd_sim_advance(sim, (i + 0.5) / 1000, &error));
        dynamics_jacobians(equations, sim_time(sim), sim_state(sim), 0, a, b);
        mean += (a[0] + a[5] + a[10] + a[15]) / 30000;
    }
    assert_between(mean, -2, -0.4);
    assert_near(sum_of(&spectrum), mean, 1e-6);
    free(equations);
    pnd_sim_free(sim);
    pnd_scene_free(scene);
    lyapunov_free(&spectrum);

    spectrum = spectrum_of("driven", 100);
    assert_between(spectrum.exponents[0], 0.3, 2);
    assert_near(sum_of(&spectrum), -1.5 * M_PI, 1e-9);
    lyapunov_free(&spectrum);
}

TEST(at_rest_they_are_the_real_parts_of_the_eigenvalues) {
    /* s² + damping·s + 9.81 = 0: a spiral, and a creep so stiff that one long step would lose the fast direction. */
    const double dampings[] = {0.5, 100};
    for (int i = 0; i < COUNT_OF(dampings); i++) {
        pnd_error error;
        pnd_scene *scene = scene_from("chain.links=1 chain.damping=%g", dampings[i]);
        lyapunov_spectrum spectrum;
        assert_ok(lyapunov_find(scene, NULL, 1, 200, 0, NULL, &spectrum, &error));
        double half = dampings[i] / 2, apart = sqrt(fmax(half * half - 9.81, 0)), tolerance = i ? 1e-6 : 0.007;
        assert_near(spectrum.exponents[0], apart - half, tolerance);
        assert_near(spectrum.exponents[1], -apart - half, tolerance);
        lyapunov_free(&spectrum);
        pnd_scene_free(scene);
    }
}

TEST(the_right_angled_wedge_is_regular_and_a_wider_one_is_not) {
    lyapunov_spectrum regular = spectrum_of("wedge", 3000),
                      wide = spectrum_of("wedge room.vertices=0,0,3,2.7,-3,2.7", 3000);
    assert_between(regular.exponents[0], 0, fmin(0.005, 3 * regular.uncertainty[0]));
    assert_between(wide.exponents[0], fmax(0.3, 20 * wide.uncertainty[0]), 2);
    lyapunov_free(&regular);
    lyapunov_free(&wide);
}

TEST(a_ball_that_comes_to_slide_forgets_two_directions) {
    lyapunov_spectrum spectrum = spectrum_of("world.system=ball ball.restitution=0.5 ball.vx=0.001", 500);
    assert_near(spectrum.exponents[0], 0, 0.02);
    assert_near(spectrum.exponents[1], 0, 0.02);
    require(spectrum.exponents[2] == -INFINITY && spectrum.exponents[3] == -INFINITY);
    lyapunov_free(&spectrum);
}

/* A pair whose second joint sticks is one pendulum. It forgets that joint's rate, keeps its angle, and swings down as
 * a body with the inertia 5 kg m² does. */
TEST(a_joint_that_sticks_forgets_its_rate) {
    lyapunov_spectrum spectrum =
        spectrum_of("chain.angle=0.1rad chain.rate=0,0.01 chain.friction=0,9 chain.damping=1,0", 500);
    assert_near(spectrum.exponents[0], 0, 0.005);
    assert_near(spectrum.exponents[1], -0.1, 0.005);
    assert_near(spectrum.exponents[2], -0.1, 0.005);
    require(spectrum.exponents[3] == -INFINITY);
    lyapunov_free(&spectrum);
}

TEST(the_uncertainty_matches_the_scatter_between_runs) {
    enum { RUNS = 24 };
    double sum = 0, squares = 0, stated = 0;
    for (int i = 0; i < RUNS; i++) {
        pnd_error error;
        pnd_scene *scene = scene_from("chain.angle=2.6rad,2.2%06drad", i);
        lyapunov_spectrum spectrum;
        assert_ok(lyapunov_find(scene, NULL, 20, 150, 1, NULL, &spectrum, &error));
        sum += spectrum.exponents[0], squares += spectrum.exponents[0] * spectrum.exponents[0];
        stated += spectrum.uncertainty[0] / RUNS;
        lyapunov_free(&spectrum);
        pnd_scene_free(scene);
    }
    assert_near(sum / RUNS, 1.375, 0.1);
    assert_between(stated / sqrt((squares - sum * sum / RUNS) / (RUNS - 1)), 0.7, 1.8);
}

static pnd_status largest(const pnd_scene *scene, double time, double *exponent, pnd_error *error) {
    lyapunov_run *run;
    double uncertainty;
    long budget = 1L << 30;
    pnd_status status = lyapunov_open(scene, NULL, 0, time, NULL, &run, error);
    if (status == PND_OK)
        status = lyapunov_advance(run, &budget, exponent, &uncertainty, error);
    lyapunov_close(run);
    return status;
}

TEST(a_pixel_gives_the_largest_and_refusals_give_reasons) {
    pnd_error error;
    pnd_scene *scene = scene_from("chain.links=1 chain.angle=180deg");
    double exponent;
    assert_ok(largest(scene, 10, &exponent, &error));
    assert_near(exponent, sqrt(9.81), 0.15);
    assert_fails(largest(scene, 0, &exponent, &error), PND_BAD_ARGUMENT, "`time`");
    assert_ok(pnd_scene_set(scene, "control.law", "swingup", &error));
    assert_ok(pnd_scene_set(scene, "control.delay", "1", &error));
    assert_fails(largest(scene, 1, &exponent, &error), PND_BAD_SCENE, "control.delay");
    pnd_scene_free(scene);

    scene = scene_from("chain.links=1000");
    lyapunov_spectrum spectrum;
    assert_fails(lyapunov_find(scene, NULL, 0, 1, 0, NULL, &spectrum, &error), PND_TOO_LARGE, "`count` 25");
    lyapunov_free(&spectrum);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_a_law_they_are_the_closed_loops_poles),
        cmocka_unit_test(without_friction_they_pair_off),
        cmocka_unit_test(with_friction_they_sum_to_the_mean_divergence),
        cmocka_unit_test(at_rest_they_are_the_real_parts_of_the_eigenvalues),
        cmocka_unit_test(the_right_angled_wedge_is_regular_and_a_wider_one_is_not),
        cmocka_unit_test(a_ball_that_comes_to_slide_forgets_two_directions),
        cmocka_unit_test(a_joint_that_sticks_forgets_its_rate),
        cmocka_unit_test(the_uncertainty_matches_the_scatter_between_runs),
        cmocka_unit_test(a_pixel_gives_the_largest_and_refusals_give_reasons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
