/* The implicit method, against closed forms and Taylor steps. */
#include "chain/rig.h"

#include "numeric/random.h"

#define IMPLICIT " solver.method=implicit solver.tolerance=1e-9"

static pnd_sim *sim_of(pnd_scene *scene) {
    pnd_error error;
    pnd_sim *sim;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    pnd_scene_free(scene);
    return sim;
}

/* The largest difference of a coordinate from that under Taylor steps, read inside the steps. */
static double error_of(const char *words, double tolerance, double time) {
    pnd_error error;
    pnd_sim *exact = sim_of(scene_from("%s", words));
    pnd_sim *implicit = sim_of(scene_from("%s solver.method=implicit solver.tolerance=%g", words, tolerance));
    double worst = 0;
    for (int i = 1; i <= 37; i++) {
        assert_ok(pnd_sim_advance(exact, time * i / 37, &error));
        assert_ok(pnd_sim_advance(implicit, time * i / 37, &error));
        for (size_t j = 0; j < pnd_sim_state_size(exact); j += 2)
            worst = fmax(worst, fabs(pnd_sim_state(exact)[j] - pnd_sim_state(implicit)[j]));
    }
    pnd_sim_free(exact);
    pnd_sim_free(implicit);
    return worst;
}

/* Without inertia, b·θ' = -m·g·l·sin θ, so tan(θ/2) decays as exp(-m·g·l·t/b). */
TEST(a_pendulum_in_treacle_creeps_down_in_few_steps) {
    rig r = rig_open(scene_from("chain.links=1 chain.angle=2rad chain.damping=1e6" IMPLICIT));
    assert_near(rig_run(&r, 500, 0)[0], 2 * atan(tan(1) * exp(-9.81e-6 * 500)), 1e-9);
    assert_between(r.motion->index, 500, 600);
    rig_close(&r);
}

TEST(the_error_follows_the_tolerance) {
    const char *rope = "rope chain.links=12 chain.damping=0.1";
    for (int digits = 3; digits <= 9; digits += 2)
        assert_between(error_of(rope, pow(10, -digits), 1), pow(10, -digits - 3), pow(10, -digits + 1));
}

TEST(it_follows_carts_drives_laws_and_every_friction) {
    static const char *const scenes[] = {
        RIG_TRIPLE RIG_FRICTION RIG_DRIVE,
        RIG_RODS RIG_CART " cart.damping=3000 chain.drag=500",
        "double chain.friction=2.5 chain.damping=0.5",
        "double chain.quadratic_drag=0.3",
        "cartpole control.law=lqr chain.angle=175deg cart.friction=2 chain.friction=0.05",
    };
    for (int i = 0; i < COUNT_OF(scenes); i++)
        assert_between(error_of(scenes[i], 1e-9, 1.5), 0, 1e-6);
}

/* A wrong mass matrix would leave the answer right, and only the steps short. */
TEST(no_kind_of_damping_keeps_its_steps_short) {
    static const char *const keys[] = {"chain.damping", "chain.drag", "cart.damping"};
    random_stream chance = {21};
    for (int trial = 0; trial < 12; trial++) {
        int links = 1 + (int)(random_bits(&chance) % 6);
        rig r =
            rig_open(scene_from("world.system=cart chain.links=%d chain.angle=%grad chain.com=0.4 chain.inertia=0.05 "
                                "cart.v=1 %s=1e7 solver.method=implicit solver.tolerance=1e-6",
                                links, random_between(&chance, 0.2, 1.2), keys[trial % 3]));
        rig_run(&r, 1, 0);
        assert_between(r.motion->index, 1, 150);
        rig_close(&r);
    }
}

/* The height of the tip of 2 m and 1 kg of rods after a short fall, with the same damping against bending. */
static double tip_height(int links) {
    pnd_error error;
    double length = 2.0 / links, mass = 1.0 / links;
    pnd_sim *sim = sim_of(scene_from("chain.links=%d chain.angle=1rad chain.length=%g chain.mass=%g chain.com=%g "
                                     "chain.inertia=%g chain.damping=%g solver.method=implicit solver.tolerance=1e-3",
                                     links, length, mass, length / 2, mass * length * length / 12, 2e-4 / length));
    assert_ok(pnd_sim_advance(sim, 0.3, &error));
    double height = pnd_sim_row(sim)[pnd_sim_column(sim, "energy") - 1];
    pnd_sim_free(sim);
    return height;
}

TEST(a_thousand_damped_rods_fall_as_a_hundred_do) {
    assert_between(tip_height(1000), -1.45, -1.3); /* from -1.08 m */
    assert_near(tip_height(1000), tip_height(100), 1e-3);
}

TEST(stiff_joints_break_loose_when_they_should) {
    const char *rope =
        "chain.links=12 chain.length=0.05 chain.mass=0.01 chain.angle=1rad chain.damping=1 chain.friction=0.001";
    assert_between(error_of(rope, 1e-7, 0.05), 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_in_treacle_creeps_down_in_few_steps),
        cmocka_unit_test(the_error_follows_the_tolerance),
        cmocka_unit_test(it_follows_carts_drives_laws_and_every_friction),
        cmocka_unit_test(no_kind_of_damping_keeps_its_steps_short),
        cmocka_unit_test(a_thousand_damped_rods_fall_as_a_hundred_do),
        cmocka_unit_test(stiff_joints_break_loose_when_they_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
