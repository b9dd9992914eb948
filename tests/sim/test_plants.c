/* Copies inside the control loop, through the public calls. */
#include "support/check.h"

#define ROTOR "world.gravity=0 chain.links=1 chain.mass=2 control.period=0.5" /* angle'' = u / 2 */
#define LOOP "control.limit=3 control.delay=2 control.noise=0.05 control.period=0.02"

enum { COPIES = 3, MOST_SIZE = 4 };

static pnd_error error;

static pnd_plants *plants_with(const char *words) {
    pnd_scene *scene = scene_from("%s", words);
    pnd_plants *plants;
    assert_ok(pnd_plants_create(scene, COPIES, NULL, &plants, &error));
    pnd_scene_free(scene);
    return plants;
}

TEST(u_is_limited_and_delayed) {
    pnd_plants *plants = plants_with(ROTOR " control.limit=4 control.delay=2");
    double states[2 * COPIES], row[8];
    for (int step = 1; step <= 5; step++) {
        assert_ok(pnd_plants_step(plants, (double[]){100, -2, 0}, &error));
        assert_ok(pnd_plants_read(plants, states, NULL, &error));
        assert_near(states[1], fmax(step - 2, 0), 1e-15);
        assert_near(states[3], -0.5 * fmax(step - 2, 0), 1e-15);
    }
    assert_ok(pnd_plants_row(plants, 0, row, &error));
    assert_true(row[0] == 2.5 && row[2] == states[1]);
    pnd_plants_free(plants);
}

static double feedback(void *user, double t, const double *reading, size_t size) {
    (void)user, (void)t;
    return 1 - 4 * reading[size - 1] + reading[size - 2];
}

static void step_all(pnd_plants *plants, size_t size, int steps, double *states) {
    double readings[COPIES * MOST_SIZE], u[COPIES];
    for (int step = 0; step < steps; step++) {
        assert_ok(pnd_plants_read(plants, NULL, readings, &error));
        for (size_t copy = 0; copy < COPIES; copy++)
            u[copy] = feedback(NULL, 0, readings + copy * size, size);
        assert_ok(pnd_plants_step(plants, u, &error));
    }
    assert_ok(pnd_plants_read(plants, states, NULL, &error));
}

/* Copy 1 begins again in mid-run, and from then on is a sim with a controller. So is a restored one. */
static void check_against_sim(const char *words) {
    pnd_scene *scene = scene_from("%s control.seed=77", words);
    pnd_sim *sim;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    assert_ok(pnd_sim_control(sim, feedback, NULL, &error));
    pnd_plants *plants = plants_with(words), *restored = plants_with(words);
    size_t size = pnd_sim_state_size(sim);
    double states[COPIES * MOST_SIZE], same[COPIES * MOST_SIZE], memory[COPIES * 16];
    step_all(plants, size, 7, states);
    assert_ok(pnd_plants_restart(plants, 1, pnd_sim_state(sim), 77, &error));
    step_all(plants, size, 20, states);
    assert_ok(pnd_plants_save(plants, memory, &error));
    assert_ok(pnd_plants_restore(restored, memory, &error));
    step_all(plants, size, 30, states);
    step_all(restored, size, 30, same);
    assert_memory_equal(states, same, COPIES * size * sizeof *same);
    assert_ok(pnd_sim_advance(sim, 1, &error));
    for (size_t i = 0; i < size; i++)
        assert_near(states[size + i], pnd_sim_state(sim)[i], 1e-9);
    assert_true(states[0] != states[2 * size]); /* their noise differs */
    pnd_plants_free(plants);
    pnd_plants_free(restored);
    pnd_sim_free(sim);
    pnd_scene_free(scene);
}

TEST(a_copy_is_a_controlled_sim_with_its_own_clock) {
    check_against_sim("cartpole " LOOP);
    check_against_sim("cartpole solver.tolerance=1e-12 control.plant_error=0.1 " LOOP);
    check_against_sim("cartpole cart.friction=2 chain.friction=0.1 " LOOP);
    check_against_sim("cartpole disturbance.impulse=2 disturbance.force=1 disturbance.time=0.5 " LOOP);
    check_against_sim("cartpole control.law=none control.sensors=angle1,rate1 control.resolution=0.01 " LOOP);
    check_against_sim("double solver.tolerance=1e-12 drive.omega=5 drive.x=0.1 " LOOP);
}

TEST(bad_input_is_refused_and_a_failure_is_mended_by_restarts) {
    pnd_scene *scene = scene_from("world.system=ball");
    pnd_plants *plants;
    assert_fails(pnd_plants_create(scene, 1, NULL, &plants, &error), PND_UNSUPPORTED, "takes an input");
    assert_fails(pnd_plants_create(scene, 0, NULL, &plants, &error), PND_BAD_ARGUMENT, "from 1 to");
    pnd_scene_free(scene);
    plants = plants_with(ROTOR);
    double memory[COPIES * 7], zeros[COPIES] = {0};
    assert_fails(pnd_plants_step(plants, (double[]){0, NAN, 0}, &error), PND_BAD_ARGUMENT, "copy 1: u");
    assert_fails(pnd_plants_step(NULL, zeros, &error), PND_BAD_ARGUMENT, "needs plants");
    assert_fails(pnd_plants_restart(plants, 3, zeros, 1, &error), PND_BAD_ARGUMENT, "no copy 3");
    assert_fails(pnd_plants_restart(plants, 2, (double[]){0, NAN}, 1, &error), PND_BAD_ARGUMENT, "finite");
    assert_ok(pnd_plants_save(plants, memory, &error));
    memory[8] = -1;
    assert_fails(pnd_plants_restore(plants, memory, &error), PND_BAD_ARGUMENT, "copy 1: ");
    assert_fails(pnd_plants_step(plants, (double[]){0, 0, 1e300}, &error), PND_BLEW_UP, "copy 2: ");
    for (size_t copy = 0; copy < COPIES; copy++) {
        assert_fails(pnd_plants_step(plants, zeros, &error), PND_BAD_ARGUMENT, "restart them all");
        assert_ok(pnd_plants_restart(plants, copy, zeros, 1, &error));
    }
    assert_ok(pnd_plants_step(plants, zeros, &error));
    pnd_plants_free(plants);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(u_is_limited_and_delayed),
        cmocka_unit_test(a_copy_is_a_controlled_sim_with_its_own_clock),
        cmocka_unit_test(bad_input_is_refused_and_a_failure_is_mended_by_restarts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
