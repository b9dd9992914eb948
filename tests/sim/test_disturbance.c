/* A blow and a steady push that are no part of u. */
#include "sim/ensemble.h"
#include "sim/sim.h"
#include "support/check.h"

#include <stdio.h>

/* A cart of 2 kg with 1 kg hanging 1 m below it. */
#define RIG "world.system=cart chain.links=1 cart.mass=2 "
#define PUSHED "disturbance.impulse=1.5 disturbance.force=-0.6 "

static pnd_sim *started(const char *words, double time) {
    pnd_error error;
    pnd_sim *sim;
    pnd_scene *scene = scene_from("%s disturbance.time=%.17g", words, time);
    assert_ok(pnd_sim_create(scene, &sim, &error));
    pnd_scene_free(scene);
    return sim;
}

static double momentum(const double *state) {
    return 3 * state[1] + cos(state[2]) * state[3];
}

TEST(momentum_gains_the_impulse_at_its_very_time_and_the_push_from_then_on) {
    static const char *const methods[] = {"", "solver.method=rk4 solver.step=0.001",
                                          "solver.method=implicit solver.tolerance=1e-12", "chain.friction=0.3"};
    pnd_error error;
    for (int i = 0; i < 2 * COUNT_OF(methods); i++) {
        char words[200];
        snprintf(words, sizeof words, RIG PUSHED "chain.angle=1rad %s", methods[i / 2]);
        double time = i % 2 ? 0.3337 : 0;
        pnd_sim *sim = started(words, time);
        if (time > 0) {
            assert_ok(pnd_sim_advance(sim, nextafter(time, 0), &error));
            assert_near(momentum(sim_state(sim)), 0, 1e-10);
        }
        assert_ok(pnd_sim_advance(sim, time, &error));
        assert_near(momentum(sim_state(sim)), 1.5, 1e-10);
        assert_ok(sim_place(sim, sim_state(sim), &error)); /* which does not strike again */
        assert_ok(pnd_sim_advance(sim, time + 2, &error));
        assert_near(momentum(sim_state(sim)), 1.5 - 0.6 * 2, 1e-9);
        assert_false(sim_conserves_energy(sim));
        pnd_sim_free(sim);
    }
}

TEST(no_friction_holds_against_a_blow) {
    pnd_error error;
    pnd_sim *sim = started(RIG "cart.friction=5 chain.friction=5 disturbance.impulse=1", 0.5);
    assert_ok(pnd_sim_advance(sim, 0.5, &error));
    assert_near(sim_state(sim)[1], 0.5, 1e-15); /* the bob is left behind */
    assert_near(sim_state(sim)[3], -0.5, 1e-15);
    assert_ok(pnd_sim_advance(sim, 3, &error));
    assert_true(sim_state(sim)[0] > 0.01 && sim_state(sim)[1] == 0);
    pnd_sim_free(sim);
}

TEST(a_tick_sees_the_blow_and_u_is_the_law_alone) {
    pnd_error error;
    pnd_sim *sim = started(RIG PUSHED "control.law=gains control.gains=0,1,0,0 control.limit=0.8", 0.3);
    assert_ok(pnd_sim_advance(sim, 0.3, &error));
    assert_near(pnd_sim_row(sim)[pnd_sim_column(sim, "u")], -1.5 / 2, 1e-15);
    assert_ok(pnd_sim_advance(sim, 0.305, &error));
    assert_near(sim_row_at(sim, 0.302)[pnd_sim_column(sim, "u")], -1.5 / 2, 1e-15);
    assert_near(momentum(sim_state(sim)), 1.5 - (0.75 + 0.6) * 0.005, 1e-14);
    pnd_sim_free(sim);
}

TEST(tangents_agree_with_a_neighbouring_run) {
    static const char *const rigs[] = {RIG PUSHED "chain.angle=1rad", PUSHED "chain.angle=1rad,2rad control.joint=2",
                                       RIG PUSHED "chain.angle=2.9rad control.law=lqr"};
    pnd_error error;
    for (int i = 0; i < COUNT_OF(rigs); i++) {
        const double change[] = {0.3, -0.5, 1, 0.7};
        pnd_sim *sims[3];
        for (int side = 0; side < 3; side++) {
            double state[4];
            sims[side] = started(rigs[i], 0.4);
            for (int k = 0; k < 4; k++)
                state[k] = sim_state(sims[side])[k] + (side - 1) * 1e-6 * change[k];
            assert_ok(sim_place(sims[side], state, &error));
        }
        sim_tangents tangents;
        assert_ok(sim_carry_tangents(sims[1], 1, &tangents, &error));
        memcpy(tangents.set.vectors, change, sizeof change);
        for (int side = 0; side < 3; side++)
            assert_ok(pnd_sim_advance(sims[side], 1, &error));
        for (int k = 0; k < 4; k++)
            assert_near(tangents.set.vectors[k], (sim_state(sims[2])[k] - sim_state(sims[0])[k]) / 2e-6, 1e-6);
        tangents_close(&tangents);
        for (int side = 0; side < 3; side++)
            pnd_sim_free(sims[side]);
    }
}

TEST(each_copy_of_an_ensemble_is_struck_in_its_own_pose) {
    pnd_error error;
    for (int i = 0; i < 4; i++) {
        double time = i % 2 ? 0.25 : 0, state[4];
        const char *keys = i / 2 ? "control.law=lqr control.about=down" : "";
        pnd_scene *scene =
            scene_from(RIG PUSHED "%s disturbance.time=%g ensemble.count=3 ensemble.spread=2", keys, time);
        char words[200];
        snprintf(words, sizeof words, RIG PUSHED "chain.angle=1rad %s", keys);
        pnd_sim *last = started(words, time);
        ensemble *all;
        assert_ok(ensemble_create(scene, NULL, &all, &error));
        for (int quarter = 0; quarter <= 4; quarter++) {
            assert_ok(ensemble_advance(all, quarter / 4.0, NULL, &error));
            assert_ok(pnd_sim_advance(last, quarter / 4.0, &error));
            ensemble_state(all, 2, state);
            for (int k = 0; k < 4; k++)
                assert_near(state[k], sim_state(last)[k], 1e-12);
        }
        ensemble_free(all);
        pnd_sim_free(last);
        pnd_scene_free(scene);
    }
}

TEST(each_copy_of_a_batch_may_have_its_own) {
    pnd_error error;
    pnd_scene *scene = scene_from(RIG PUSHED "chain.angle=1rad");
    pnd_batch *copies;
    double states[12];
    assert_ok(pnd_batch_create(scene, 3, NULL, &copies, &error));
    assert_ok(pnd_batch_set(copies, "disturbance.impulse", (double[]){1, 2, 3}, &error));
    assert_ok(pnd_batch_set(copies, "disturbance.time", (double[]){0, 0.25, 0.5}, &error));
    assert_ok(pnd_batch_step(copies, (double[]){4, 4, 4}, 0.5, &error));
    assert_ok(pnd_batch_states(copies, 0, 3, states, &error));
    for (int copy = 0; copy < 3; copy++)
        assert_near(momentum(states + 4 * copy), 4 * 0.5 + 1 + copy - 0.6 * (0.5 - 0.25 * copy), 1e-13);
    pnd_batch_free(copies);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(momentum_gains_the_impulse_at_its_very_time_and_the_push_from_then_on),
        cmocka_unit_test(no_friction_holds_against_a_blow),
        cmocka_unit_test(a_tick_sees_the_blow_and_u_is_the_law_alone),
        cmocka_unit_test(tangents_agree_with_a_neighbouring_run),
        cmocka_unit_test(each_copy_of_an_ensemble_is_struck_in_its_own_pose),
        cmocka_unit_test(each_copy_of_a_batch_may_have_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
