/* Stepping with an action, clones and batches, through the public calls. */
#include "support/check.h"

#include "numeric/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROTOR "world.gravity=0 chain.links=1 chain.mass=2" /* angle'' = u / 2 */
#define POLE "cartpole control.law=none chain.angle=3rad"

static pnd_error error;

static pnd_sim *sim_with(const char *words) {
    pnd_scene *scene = scene_from("%s", words);
    pnd_sim *sim;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    pnd_scene_free(scene);
    return sim;
}

static pnd_batch *batch_with(const char *words, size_t count, double threads) {
    pnd_scene *scene = scene_from("%s", words);
    pnd_options *options;
    pnd_batch *batch;
    assert_ok(pnd_options_create(&options, &error));
    assert_ok(pnd_options_set_numbers(options, "threads", &threads, 1, &error));
    assert_ok(pnd_batch_create(scene, count, options, &batch, &error));
    pnd_options_free(options);
    pnd_scene_free(scene);
    return batch;
}

static void assert_same_state(pnd_sim *a, pnd_sim *b) {
    assert_memory_equal(pnd_sim_state(a), pnd_sim_state(b), pnd_sim_state_size(a) * sizeof(double));
}

TEST(an_action_acts_at_once_even_inside_a_step) {
    const char *const scenes[] = {ROTOR, ROTOR " solver.method=rk4 solver.step=0.07"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        pnd_sim *sim = sim_with(scenes[i]);
        assert_ok(pnd_sim_step(sim, 4, 0.5, &error));
        assert_near(pnd_sim_state(sim)[1], 1, 1e-15);
        assert_ok(pnd_sim_advance(sim, 0.6, &error));
        assert_ok(pnd_sim_step(sim, -2, 1, &error));
        assert_near(pnd_sim_time(sim), 1.6, 1e-15);
        assert_near(pnd_sim_state(sim)[0], 0.25 + 0.1 + 0.5, 1e-15);
        assert_near(pnd_sim_state(sim)[1], 0, 1e-15);
        pnd_sim_free(sim);
    }
}

static double feedback(void *user, double t, const double *state, size_t size) {
    (void)user, (void)t, (void)size;
    return 2 * state[0] + 5 * state[1] - 200 * (state[2] - M_PI) - 80 * state[3];
}

TEST(actions_at_each_tick_give_the_bits_of_a_controller) {
    pnd_sim *stepped = sim_with(POLE " control.limit=inf"), *controlled = sim_with(POLE " control.limit=inf");
    assert_ok(pnd_sim_control(controlled, feedback, NULL, &error));
    for (int i = 0; i < 300; i++)
        assert_ok(pnd_sim_step(stepped, feedback(NULL, 0, pnd_sim_state(stepped), 4), 0.01, &error));
    assert_ok(pnd_sim_advance(controlled, 3, &error));
    assert_true(pnd_sim_time(stepped) == 3);
    assert_same_state(stepped, controlled);
    pnd_sim_free(stepped);
    pnd_sim_free(controlled);
}

TEST(a_law_takes_over_again_after_actions) {
    pnd_sim *sim = sim_with("cartpole control.law=lqr chain.angle=180deg");
    assert_ok(pnd_sim_step(sim, 5, 0.123, &error));
    assert_between(pnd_sim_state(sim)[1], 0.05, 1);
    assert_ok(pnd_sim_advance(sim, 60, &error));
    assert_near(pnd_sim_state(sim)[2], M_PI, 1e-4);
    pnd_sim_free(sim);
}

TEST(a_clone_goes_on_as_the_original_would) {
    const char *const scenes[] = {"double",
                                  "triple solver.method=rk4",
                                  "room",
                                  "cartpole control.law=pid chain.angle=3rad control.noise=0.01 control.delay=2",
                                  "cartpole control.law=lqr chain.angle=3rad",
                                  "cartpole control.noise=0.01",
                                  "cartpole2"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        pnd_sim *first = sim_with(scenes[i]), *untouched = sim_with(scenes[i]), *clone;
        assert_ok(pnd_sim_advance(first, 0.777, &error));
        assert_ok(pnd_sim_clone(first, &clone, &error));
        assert_ok(pnd_sim_advance(first, 2, &error));
        pnd_sim_free(first);
        assert_ok(pnd_sim_advance(clone, 6, &error));
        assert_ok(pnd_sim_advance(untouched, 6, &error));
        assert_same_state(clone, untouched);
        pnd_sim_free(clone);
        pnd_sim_free(untouched);
    }
}

TEST(a_state_is_named_set_or_refused) {
    pnd_sim *cart = sim_with(POLE), *ball = sim_with("world.system=ball");
    const double state[] = {1, 2, 3, 4};
    assert_string_equal(pnd_sim_state_name(cart, 1), "cart_v");
    assert_string_equal(pnd_sim_state_name(ball, 1), "y");
    assert_null(pnd_sim_state_name(ball, 4));
    assert_ok(pnd_sim_set_state(cart, state, 4, &error));
    assert_fails(pnd_sim_set_state(cart, state, 3, &error), PND_BAD_ARGUMENT, "4 numbers");
    assert_fails(pnd_sim_set_state(cart, (double[]){0, NAN, 0, 0}, 4, &error), PND_BAD_ARGUMENT, "finite");
    assert_fails(pnd_sim_step(cart, NAN, 1, &error), PND_BAD_ARGUMENT, "finite");
    assert_fails(pnd_sim_step(cart, 0, -1, &error), PND_BAD_ARGUMENT, "move the clock on");
    assert_memory_equal(pnd_sim_state(cart), state, sizeof state);
    assert_fails(pnd_sim_set_state(ball, (double[]){9, 9, 0, 0}, 4, &error), PND_BAD_SCENE, "outside");
    assert_fails(pnd_sim_step(ball, 1, 1, &error), PND_UNSUPPORTED, "takes no input");
    assert_ok(pnd_sim_step(ball, 0, 0.5, &error));
    assert_near(pnd_sim_state(ball)[1], 2 - 9.81 / 8, 1e-15);
    pnd_sim_free(cart);
    pnd_sim_free(ball);
}

TEST(null_crashes_nothing) {
    assert_null(pnd_sim_row(NULL));
    assert_null(pnd_sim_state(NULL));
    assert_null(pnd_sim_column_name(NULL, 0));
    assert_int_equal(pnd_sim_column(NULL, "t"), -1);
    assert_int_equal(pnd_sim_column_count(NULL) + pnd_sim_state_size(NULL) + pnd_batch_count(NULL), 0);
    assert_true(isnan(pnd_sim_time(NULL)) && isnan(pnd_batch_time(NULL)));
    assert_int_equal(pnd_sim_step(NULL, 0, 1, NULL), PND_BAD_ARGUMENT);
    assert_int_equal(pnd_sim_clone(NULL, NULL, NULL), PND_BAD_ARGUMENT);
    assert_int_equal(pnd_batch_step(NULL, NULL, 1, NULL), PND_BAD_ARGUMENT);
    assert_int_equal(pnd_batch_set(NULL, NULL, NULL, NULL), PND_BAD_ARGUMENT);
    assert_int_equal(pnd_batch_states(NULL, 0, 0, NULL, NULL), PND_BAD_ARGUMENT);
}

static double meddle(void *user, double t, const double *state, size_t size) {
    pnd_sim *sim = user, *clone;
    assert_fails(pnd_sim_advance(sim, t + 1, &error), PND_BAD_ARGUMENT, "own controller");
    assert_fails(pnd_sim_step(sim, 0, 1, &error), PND_BAD_ARGUMENT, "own controller");
    assert_fails(pnd_sim_set_state(sim, state, size, &error), PND_BAD_ARGUMENT, "own controller");
    assert_fails(pnd_sim_control(sim, meddle, sim, &error), PND_BAD_ARGUMENT, "own controller");
    assert_fails(pnd_sim_clone(sim, &clone, &error), PND_BAD_ARGUMENT, "own controller");
    assert_true(pnd_sim_row(sim)[0] == t);
    if (t > 1)
        pnd_sim_free(sim);
    return 4;
}

TEST(a_controller_may_read_its_sim_but_not_change_it) {
    pnd_sim *sim = sim_with(ROTOR);
    assert_ok(pnd_sim_control(sim, meddle, sim, &error));
    assert_ok(pnd_sim_advance(sim, 1, &error));
    assert_near(pnd_sim_state(sim)[0], 1, 1e-14);
    assert_fails(pnd_sim_advance(sim, 2, &error), PND_BAD_ARGUMENT, "freed its own sim");
}

enum { COPIES = 37, MOST_SIZE = 6, STEPS = 40 };

/* Each copy has its own start, two keys and actions, and is compared with a sim. */
static void check_against_sims(const char *words, const char *key, double low, double high, bool pushed) {
    random_stream random = {5};
    pnd_batch *batch = batch_with(words, COPIES, 2);
    size_t size = pnd_batch_state_size(batch);
    double values[COPIES], gravities[COPIES], states[COPIES * MOST_SIZE], u[COPIES];
    pnd_sim *sims[COPIES];
    assert_ok(pnd_batch_states(batch, 0, COPIES, states, &error));
    for (int copy = 0; copy < COPIES; copy++) {
        values[copy] = copy % 3 ? random_between(&random, low, high) : low;
        gravities[copy] = random_between(&random, 5, 12);
        states[copy * size + size - 1] += random_between(&random, -3, 3);
        pnd_scene *scene = scene_from("%s %s=%.17g world.gravity=%.17g", words, key, values[copy], gravities[copy]);
        assert_ok(pnd_sim_create(scene, &sims[copy], &error));
        assert_ok(pnd_sim_set_state(sims[copy], states + copy * size, size, &error));
        pnd_scene_free(scene);
    }
    assert_ok(pnd_batch_set_states(batch, 0, COPIES, states, &error));
    assert_ok(pnd_batch_set(batch, key, values, &error));
    assert_ok(pnd_batch_set(batch, "world.gravity", gravities, &error));
    for (int step = 0; step < STEPS; step++) {
        double dt = step % 10 ? 0.01 : 0.2345;
        for (int copy = 0; copy < COPIES; copy++)
            assert_ok(pnd_sim_step(sims[copy], u[copy] = pushed ? random_between(&random, -5, 5) : 0, dt, &error));
        assert_ok(pnd_batch_step(batch, pushed ? u : NULL, dt, &error));
    }
    assert_ok(pnd_batch_states(batch, 0, COPIES, states, &error));
    for (int copy = 0; copy < COPIES; copy++) {
        assert_true(pnd_batch_time(batch) == pnd_sim_time(sims[copy]));
        for (size_t i = 0; i < size; i++)
            assert_near(states[copy * size + i], pnd_sim_state(sims[copy])[i], 1e-10);
        pnd_sim_free(sims[copy]);
    }
    pnd_batch_free(batch);
}

TEST(a_batch_agrees_with_sims) {
    check_against_sims("double", "chain.mass.2", 0.5, 2, false);
    check_against_sims("double control.joint=2", "chain.damping.1", 0, 1, true);
    check_against_sims("double drive.omega=3", "drive.x", 0, 0.1, true);
    check_against_sims(POLE, "cart.friction", 0, 5, true);
    check_against_sims("double control.joint=2 chain.quadratic_drag=0.1", "chain.friction.2", 0, 6, true);
    check_against_sims(POLE, "control.plant_error", -0.2, 0.2, true);
    check_against_sims(POLE " chain.links=2 solver.method=rk4 solver.step=0.004", "cart.mass", 1, 5, true);
    check_against_sims(POLE " solver.method=semi-euler", "solver.step", 0.001, 0.02, true);
    check_against_sims("world.system=ball", "ball.restitution", 0.5, 1, false);
}

/* A loose tolerance gives a short chain the kernel for held inputs. Copies differ so much that they take from one step
 * to dozens, and the last must not notice the others. */
static void check_held(const char *shape, double tolerance) {
    enum { MANY = 263 };
    char words[200];
    snprintf(words, sizeof words, "%s solver.tolerance=%g", shape, tolerance);
    random_stream random = {7};
    pnd_batch *batch = batch_with(words, MANY, 2), *alone = batch_with(words, 1, 1);
    pnd_sim *sim = sim_with(shape);
    size_t size = pnd_batch_state_size(batch), last = (MANY - 1) * size;
    static double starts[MANY * 10], ends[MANY * 10], u[MANY];
    for (int round = 0; round < 4; round++) {
        double dt = (double[]){0.003, 0.02, 0.2, 1.3}[round];
        for (size_t i = 0; i < MANY * size; i++) {
            starts[i] = random_between(&random, -3, 3) * (dt > 1 ? 0.05 : 1);
            u[i / size] = random_between(&random, -1, 1);
        }
        assert_ok(pnd_batch_restart(batch, 0, starts, &error));
        assert_ok(pnd_batch_step(batch, u, dt, &error));
        assert_ok(pnd_batch_states(batch, 0, MANY, ends, &error));
        for (size_t copy = 0; copy < MANY; copy += 3) {
            assert_ok(pnd_sim_set_state(sim, starts + copy * size, size, &error));
            assert_ok(pnd_sim_step(sim, u[copy], dt, &error));
            for (size_t i = 0; i < size; i++)
                assert_near(ends[copy * size + i], pnd_sim_state(sim)[i], 100 * tolerance);
        }
        assert_ok(pnd_batch_restart(alone, 0, starts + last, &error));
        assert_ok(pnd_batch_step(alone, u + MANY - 1, dt, &error));
        assert_ok(pnd_batch_states(alone, 0, 1, starts, &error));
        assert_memory_equal(starts, ends + last, size * sizeof *ends);
    }
    pnd_sim_free(sim);
    pnd_batch_free(batch);
    pnd_batch_free(alone);
}

TEST(short_chains_with_held_inputs_agree_with_sims) {
    check_held(POLE, 1e-6);
    check_held(POLE, 1e-12);
    check_held("single chain.damping=0", 1e-9);
    check_held("double control.joint=2", 1e-9);
    check_held("double chain.damping=0.2", 1e-11);
    check_held(POLE " chain.links=3 chain.damping=0.3 control.joint=3", 1e-10);
    check_held(POLE " chain.links=2 cart.damping=0", 1e-10);
    check_held("triple", 1e-10);
}

TEST(held_inputs_fail_by_name_and_leave_finite_states) {
    pnd_batch *batch = batch_with("single solver.tolerance=1e-8", 300, 1);
    double u[300] = {[290] = 1e300}, states[600] = {0};
    assert_fails(pnd_batch_step(batch, u, 0.1, &error), PND_BLEW_UP, "copy 290: ");
    assert_ok(pnd_batch_states(batch, 0, 300, states, &error));
    states[15] = 1e9;
    assert_fails(pnd_batch_restart(batch, -1, states, &error), PND_BAD_ARGUMENT, "time must lie");
    assert_ok(pnd_batch_restart(batch, 5, states, &error));
    assert_fails(pnd_batch_step(batch, NULL, 0.1, &error), PND_STALLED, "copy 7: ");
    assert_contains(error.text, "t = 5");
    states[42] = INFINITY;
    assert_fails(pnd_batch_restart(batch, 0, states, &error), PND_BAD_ARGUMENT, "copy 21: ");
    pnd_batch_free(batch);
}

/* The last copy's state, after the others have been given this rate. */
static void run_beside(double rate, size_t count, double threads, double *state) {
    pnd_batch *batch = batch_with("double", count, threads);
    double *rates = calloc(count, sizeof *rates);
    require(rates);
    for (size_t copy = 0; copy + 1 < count; copy++)
        rates[copy] = rate;
    assert_ok(pnd_batch_set(batch, "chain.rate.2", rates, &error));
    for (int step = 0; step < 20; step++)
        assert_ok(pnd_batch_step(batch, rates, 0.05, &error));
    assert_ok(pnd_batch_states(batch, count - 1, 1, state, &error));
    free(rates);
    pnd_batch_free(batch);
}

TEST(a_copy_depends_on_neither_its_neighbours_nor_the_threads) {
    double alone[4], crowded[4];
    run_beside(0, 1, 1, alone);
    run_beside(40, 1000, 3, crowded);
    assert_memory_equal(alone, crowded, sizeof alone);
}

TEST(a_batch_refuses_without_changing_and_recovers_from_failure) {
    pnd_batch *batch = batch_with(ROTOR " chain.rate=1", 3, 1);
    double states[6];
    assert_fails(pnd_batch_set(batch, "chain.mass", (double[]){1, -1, 1}, &error), PND_BAD_VALUE, "copy 1: chain.mass");
    assert_fails(pnd_batch_set(batch, "chain.links", (double[]){1, 2, 1}, &error), PND_BAD_ARGUMENT, "size of a state");
    assert_fails(pnd_batch_set(batch, "view.speed", (double[]){1, 2, 1}, &error), PND_BAD_ARGUMENT,
                 "shapes the motion");
    assert_fails(pnd_batch_states(batch, 2, 2, states, &error), PND_BAD_ARGUMENT, "batch of 3");
    assert_fails(pnd_batch_step(batch, (double[]){0, 0, NAN}, 1, &error), PND_BAD_ARGUMENT, "copy 2: u");
    assert_ok(pnd_batch_step(batch, (double[]){0, 2, 4}, 1, &error));
    assert_ok(pnd_batch_states(batch, 0, 3, states, &error));
    for (int copy = 0; copy < 3; copy++)
        assert_near(states[2 * copy + 1], 1 + copy, 1e-15);
    assert_fails(pnd_batch_step(batch, (double[]){0, 1e300, 0}, 1, &error), PND_BLEW_UP, "copy 1: ");
    assert_fails(pnd_batch_step(batch, NULL, 1, &error), PND_BAD_ARGUMENT, "set all its states");
    assert_ok(pnd_batch_set_states(batch, 0, 3, states, &error));
    assert_ok(pnd_batch_step(batch, NULL, 1, &error));
    assert_ok(pnd_batch_states(batch, 2, 1, states, &error));
    assert_near(states[0], 5, 1e-14);
    pnd_batch_free(batch);
}

TEST(a_forked_child_steps_a_batch_without_its_threads) {
    pnd_batch *batch = batch_with("double", 4000, 2);
    assert_ok(pnd_batch_step(batch, NULL, 0.1, &error));
    pid_t child = fork();
    pnd_status status = pnd_batch_step(batch, NULL, 0.1, NULL);
    pnd_batch_free(batch);
    if (child == 0)
        _exit(status);
    int outcome = -1;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome + status, 0);
}

/* Goes on `*user` more times. */
static int count_down(void *user, double fraction) {
    assert_true(fraction >= 0 && fraction < 1);
    return (*(int *)user)-- > 0;
}

TEST(progress_changes_no_bits_and_can_stop_a_long_call) {
    pnd_sim *plain = sim_with("double"), *watched = sim_with("double");
    int left = 1;
    assert_ok(pnd_sim_progress(watched, count_down, &left, &error));
    assert_int_equal(pnd_sim_advance(watched, 100, &error), PND_CANCELLED);
    assert_true(pnd_sim_time(watched) > 1 && pnd_sim_time(watched) < 100);
    left = 1000;
    for (int i = 0; i < 2; i++) {
        assert_ok(pnd_sim_advance(i ? plain : watched, 100, &error));
        assert_ok(pnd_sim_step(i ? plain : watched, 0.1, 50, &error));
    }
    assert_same_state(plain, watched);
    left = 0;
    assert_int_equal(pnd_sim_step(watched, 0, 1e8, &error), PND_CANCELLED);
    pnd_sim_free(plain);
    pnd_sim_free(watched);

    pnd_batch *batch = batch_with("double", 64, 2);
    assert_ok(pnd_batch_progress(batch, count_down, &left, &error));
    assert_ok(pnd_batch_step(batch, NULL, 0.1, &error));
    assert_int_equal(pnd_batch_step(batch, NULL, 1e8, &error), PND_CANCELLED);
    pnd_batch_free(batch);
}

TEST(setting_the_clock_shifts_the_drive) {
    const char *driven = ROTOR " drive.torque=2 drive.omega=1 chain.angle=0"; /* angle'' = cos(t) */
    pnd_sim *sim = sim_with(driven), *controlled = sim_with("cartpole");
    assert_ok(pnd_sim_set_time(sim, 2, &error));
    assert_ok(pnd_sim_step(sim, 0, 1, &error));
    assert_near(pnd_sim_state(sim)[1], sin(3) - sin(2), 1e-14);
    assert_int_equal(pnd_sim_set_time(sim, NAN, &error), PND_BAD_ARGUMENT);
    assert_int_equal(pnd_sim_set_time(controlled, 2, &error), PND_UNSUPPORTED);
    pnd_sim_free(sim);
    pnd_sim_free(controlled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_action_acts_at_once_even_inside_a_step),
        cmocka_unit_test(actions_at_each_tick_give_the_bits_of_a_controller),
        cmocka_unit_test(a_law_takes_over_again_after_actions),
        cmocka_unit_test(a_clone_goes_on_as_the_original_would),
        cmocka_unit_test(a_state_is_named_set_or_refused),
        cmocka_unit_test(null_crashes_nothing),
        cmocka_unit_test(progress_changes_no_bits_and_can_stop_a_long_call),
        cmocka_unit_test(setting_the_clock_shifts_the_drive),
        cmocka_unit_test(a_controller_may_read_its_sim_but_not_change_it),
        cmocka_unit_test(a_batch_agrees_with_sims),
        cmocka_unit_test(short_chains_with_held_inputs_agree_with_sims),
        cmocka_unit_test(held_inputs_fail_by_name_and_leave_finite_states),
        cmocka_unit_test(a_copy_depends_on_neither_its_neighbours_nor_the_threads),
        cmocka_unit_test(a_batch_refuses_without_changing_and_recovers_from_failure),
        cmocka_unit_test(a_forked_child_steps_a_batch_without_its_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
