/* Trajectories against closed forms and conservation laws. */
#include "chain/rig.h"

#include "numeric/random.h"

#define GRAVITY 9.81

/* The period of a pendulum with unit natural frequency, by the arithmetic-geometric mean. */
static double wide_period(double amplitude) {
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 12; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return TAU / a;
}

TEST(a_pendulum_has_the_elliptic_period_at_any_amplitude) {
    const double amplitudes[] = {1e-15, 1e-6, 0.5, 2, 3};
    for (int i = 0; i < COUNT_OF(amplitudes); i++) {
        rig r = rig_open(scene_from("chain.links=1 chain.com=0.5 chain.inertia=1/12 chain.angle=%grad", amplitudes[i]));
        double period = wide_period(amplitudes[i]) / sqrt(1.5 * GRAVITY);
        assert_near(rig_run(&r, 3.25 * period, 0)[0] / amplitudes[i], 0, 1e-12);
        assert_near(rig_run(&r, 4 * period, 0)[0] / amplitudes[i], 1, 1e-13);
        rig_close(&r);
    }
}

TEST(a_double_pendulum_keeps_its_normal_modes) {
    for (int sign = -1; sign <= 1; sign += 2) {
        rig r = rig_open(scene_from("chain.angle=1e-9rad,%.17grad", sign * sqrt(2) * 1e-9));
        double swing = cos(sqrt(GRAVITY * (2 - sign * sqrt(2))) * 5);
        assert_near(rig_run(&r, 5, 0)[0] * 1e9, swing, 1e-13);
        assert_near(r.state[2] * 1e9, sign * sqrt(2) * swing, 1e-13);
        rig_close(&r);
    }
}

/* The value is from the Lagrangian, integrated in 113-bit floats. A negligible u takes the general recurrence. */
TEST(both_recurrences_give_the_known_double_pendulum) {
    for (int general = 0; general < 2; general++) {
        rig r = rig_open(scene_from("double"));
        assert_near(rig_run(&r, 8, general * 1e-300)[0], -0.6199119911448028, 3e-12);
        assert_near(r.state[2], 0.6222538612127588, 2e-11);
        rig_close(&r);
    }
}

TEST(a_cart_with_friction_and_three_links_is_known_too) {
    rig r = rig_open(scene_from(
        "world.system=cart chain.links=3 chain.angle=1.095rad,0.586rad,-1.673rad chain.rate=-0.067,0.121,-0.886 "
        "chain.length=1.142,0.859,0.727 chain.mass=1.678,1.767,2.395 chain.com=0.862,0.597,0.263 "
        "chain.inertia=0.098,0.071,0.046 chain.damping=0.046,0.035,0.049 chain.drag=0.088,0.117,0.103 "
        "cart.mass=3.67 cart.damping=0.4 cart.x=-0.7 cart.v=0.3"));
    assert_near(rig_energy(&r, 2, 0), -65.5497390816143, 1e-12);
    assert_near(r.state[0], 0.08953766953231754, 1e-13);
    assert_near(r.state[7], 2.172260653465769, 1e-12);
    double points[8];
    r.compiled->system->points(r.compiled, 2, motion_read(r.motion, 2), points);
    assert_near(points[6], 1.1888374248605804, 1e-13);
    assert_near(points[7], -2.154411277288049, 1e-13);
    rig_close(&r);
}

TEST(friction_slows_a_weightless_rotor_exponentially) {
    rig r = rig_open(
        scene_from("world.gravity=0 chain.links=1 chain.length=2 chain.rate=5 chain.damping=1 chain.drag=0.5"));
    double decay = (1 + 0.5 * 4) / 4;
    assert_near(rig_run(&r, 3, 0)[1], 5 * exp(-3 * decay), 1e-14);
    assert_near(r.state[0], 5 * (1 - exp(-3 * decay)) / decay, 1e-14);
    rig_close(&r);
}

TEST(a_drive_torque_turns_a_weightless_rotor) {
    rig r = rig_open(scene_from("world.gravity=0 chain.links=1 drive.omega=40 drive.torque=8"));
    assert_near(rig_run(&r, 2, 0)[0], 8 * (1 - cos(80)) / 1600, 1e-14);
    rig_close(&r);
}

/* For small angles, angle'' + g·angle = x·omega²·cos(omega t). */
TEST(a_shaken_pivot_forces_small_swings) {
    rig r = rig_open(scene_from("chain.links=1 drive.omega=5 drive.x=1e-9"));
    double gain = 25 / (GRAVITY - 25);
    assert_near(rig_run(&r, 3, 0)[0] * 1e9, gain * (cos(15) - cos(3 * sqrt(GRAVITY))), 1e-9);
    rig_close(&r);
}

static double highest_and_lowest(const char *words, double *lowest) {
    rig r = rig_open(scene_from("%s", words));
    double highest = *lowest = r.start[0];
    for (int i = 1; i <= 500; i++) {
        highest = fmax(highest, rig_run(&r, i * 0.01, 0)[0]);
        *lowest = fmin(*lowest, r.state[0]);
    }
    rig_close(&r);
    return highest;
}

TEST(kapitzas_pendulum_stands_only_when_shaken_hard) {
    double lowest, highest = highest_and_lowest("kapitza", &lowest);
    assert_between(lowest, 2.4, PI);
    assert_between(highest, PI, 3.9);
    highest_and_lowest("kapitza drive.omega=80", &lowest);
    assert_between(lowest, -INFINITY, 1);
}

TEST(the_driven_scene_doubles_its_period_where_taylor_says) {
    for (int doubled = 0; doubled < 2; doubled++) {
        rig r = rig_open(scene_from("driven drive.torque=%g", doubled ? 1.068 : 1.064));
        double first = rig_run(&r, 400, 0)[0], second = rig_run(&r, 401, 0)[0], third = rig_run(&r, 402, 0)[0];
        assert_near(third, first, 1e-5);
        assert_between(fabs(second - first), doubled ? 1e-2 : 0, doubled ? 1 : 1e-5);
        rig_close(&r);
    }
}

static double worst_drift(const char *words, double time) {
    rig r = rig_open(scene_from("%s", words));
    double start = rig_energy(&r, 0, 0), worst = 0;
    for (int i = 1; i <= 50; i++)
        worst = fmax(worst, fabs(rig_energy(&r, time * i / 50, 0) - start));
    assert_true(chain_model_conserves_energy(r.model));
    rig_close(&r);
    return worst;
}

TEST(energy_is_kept_to_rounding) {
    assert_between(worst_drift("double", 1000), 0, 1e-11);
    assert_between(worst_drift(RIG_TRIPLE, 50), 0, 3e-12);
    assert_between(worst_drift(RIG_TRIPLE RIG_CART, 50), 0, 3e-12);
    assert_between(worst_drift("rope chain.drag=0 chain.damping=0", 1), 0, 1e-12);
    assert_between(worst_drift("chain.length=1mm chain.angle=170deg,-170deg", 10), 0, 1e-14);
    assert_between(worst_drift("chain.mass=1e-4,1 chain.angle=2rad,1rad", 10), 0, 1e-9);
    assert_between(worst_drift("chain.rate=1e5,-1e5", 1e-3), 0, 1e-13 * 1e10);
}

TEST(the_error_follows_the_tolerance) {
    assert_between(worst_drift("double solver.tolerance=1e-6", 20), 1e-6, 1e-3);
    assert_between(worst_drift("double solver.tolerance=1e-10", 20), 1e-10, 1e-7);
    assert_between(worst_drift("triple solver.tolerance=1e-10", 20), 1e-10, 1e-7);
}

/* A held u does the work u·(distance moved where it acts). */
TEST(the_input_does_its_work_at_the_chosen_joint) {
    for (int joint = 0; joint <= 3; joint++) {
        rig r = rig_open(scene_from(RIG_TRIPLE RIG_CART " control.joint=%d", joint));
        double gained = -rig_energy(&r, 0, 2);
        gained += rig_energy(&r, 1.5, 2);
        double moved = r.state[2 * joint] - r.start[2 * joint];
        if (joint > 1)
            moved -= r.state[2 * joint - 2] - r.start[2 * joint - 2];
        assert_near(gained, 2 * moved, 1e-12);
        rig_close(&r);
    }
}

TEST(random_pairs_move_alike_in_both_recurrences) {
    random_stream random = {3};
    for (int trial = 0; trial < 40; trial++) {
        pnd_error error;
        pnd_scene *scene = scene_from("double");
        const struct {
            key_id id;
            double low, high;
        } ranges[] = {{KEY_CHAIN_LENGTH, 0.2, 2},     {KEY_CHAIN_MASS, 0.2, 2}, {KEY_CHAIN_COM, -0.5, 1.3},
                      {KEY_CHAIN_INERTIA, 0.02, 0.2}, {KEY_CHAIN_ANGLE, -9, 9}, {KEY_CHAIN_RATE, -5, 5}};
        for (int link = 0; link < 2; link++)
            for (int i = 0; i < COUNT_OF(ranges); i++)
                assert_ok(scene_set_number(scene, (key_ref){ranges[i].id, link},
                                           random_between(&random, ranges[i].low, ranges[i].high), &error));
        rig pair = rig_open(scene_clone(scene)), general = rig_open(scene);
        assert_between(largest_difference(rig_run(&pair, 1, 0), rig_run(&general, 1, 1e-300), 4), 0, 1e-11);
        rig_close(&pair);
        rig_close(&general);
    }
}

/* The error at 0.4 s and `share` of one more step. */
static double error_of(const char *method, double step, double share) {
    rig exact = rig_open(scene_from(RIG_TRIPLE RIG_FRICTION RIG_DRIVE));
    rig r = rig_open(scene_from(RIG_TRIPLE RIG_FRICTION RIG_DRIVE " solver.method=%s solver.step=%g", method, step));
    double t = 0.4 + share * step, error = largest_difference(rig_run(&r, t, 0), rig_run(&exact, t, 0), 6);
    rig_close(&exact);
    rig_close(&r);
    return error;
}

static double order_of(const char *method, double share) {
    return log2(error_of(method, 0.0005, share) / error_of(method, 0.00025, share));
}

TEST(fixed_step_methods_converge_at_their_orders) {
    for (int inside = 0; inside < 2; inside++) {
        assert_near(order_of("rk4", 0.4 * inside), 4, 0.1);
        assert_near(order_of("euler", 0.4 * inside), 1, 0.1);
        assert_near(order_of("semi-euler", 0.4 * inside), 1, 0.1);
    }
}

TEST(semi_euler_moves_angles_by_the_new_rates) {
    for (int semi = 0; semi < 2; semi++) {
        rig r = rig_open(scene_from("chain.links=1 chain.angle=1rad chain.rate=2 solver.step=0.1 solver.method=%s",
                                    semi ? "semi-euler" : "euler"));
        double rate = 2 - 0.1 * GRAVITY * sin(1);
        assert_near(rig_run(&r, 0.1, 0)[1], rate, 1e-15);
        assert_near(r.state[0], 1 + 0.1 * (semi ? rate : 2), 1e-15);
        rig_close(&r);
    }
}

/* Neither the clock nor the angle may gather rounding over many steps. */
TEST(a_flywheel_keeps_time) {
    rig r = rig_open(scene_from("chain.links=1 chain.com=0 chain.inertia=1 chain.rate=7"));
    assert_near(rig_run(&r, 3000, 0)[0], 21000, 1e-11);
    assert_between(r.steps, 1e4, 1e5);
    rig_close(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_has_the_elliptic_period_at_any_amplitude),
        cmocka_unit_test(a_double_pendulum_keeps_its_normal_modes),
        cmocka_unit_test(both_recurrences_give_the_known_double_pendulum),
        cmocka_unit_test(a_cart_with_friction_and_three_links_is_known_too),
        cmocka_unit_test(friction_slows_a_weightless_rotor_exponentially),
        cmocka_unit_test(a_drive_torque_turns_a_weightless_rotor),
        cmocka_unit_test(a_shaken_pivot_forces_small_swings),
        cmocka_unit_test(kapitzas_pendulum_stands_only_when_shaken_hard),
        cmocka_unit_test(the_driven_scene_doubles_its_period_where_taylor_says),
        cmocka_unit_test(energy_is_kept_to_rounding),
        cmocka_unit_test(the_error_follows_the_tolerance),
        cmocka_unit_test(the_input_does_its_work_at_the_chosen_joint),
        cmocka_unit_test(random_pairs_move_alike_in_both_recurrences),
        cmocka_unit_test(fixed_step_methods_converge_at_their_orders),
        cmocka_unit_test(semi_euler_moves_angles_by_the_new_rates),
        cmocka_unit_test(a_flywheel_keeps_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
