#include "chain/rig.h"

#include "sim/ensemble.h"
#include "sim/sim.h"
#include "systems/chain/keys.h"

#include <stdlib.h>

#define COPIES 37
#define MOST_COLUMNS 20
#define SPREAD " ensemble.count=37 ensemble.spread=0.2"
#define BALANCED "world.system=cart chain.links=1 chain.angle=175deg control.law=lqr"

static ensemble *open_ensemble(const char *words, ensemble_options options) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s" SPREAD, words);
    ensemble *all;
    assert_ok(ensemble_create(scene, &options, &all, &error));
    pnd_scene_free(scene);
    return all;
}

static void advance(ensemble *all, double t) {
    pnd_error error;
    assert_ok(ensemble_advance(all, t, NULL, &error));
    assert_true(ensemble_time(all) == t);
}

static pnd_sim *twin_of(const char *words, int copy) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    pnd_sim *sim;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    double state[MOST_COLUMNS];
    memcpy(state, sim_state(sim), (size_t)sim_state_size(sim) * sizeof *state);
    state[scene_schema_of(scene) == &cart_schema ? 2 : 0] += 0.2 * (copy / (COPIES - 1.0) - 0.5);
    assert_ok(sim_place(sim, state, &error));
    pnd_scene_free(scene);
    return sim;
}

static void compare(ensemble *all, int copy, pnd_sim *twin, double tolerance) {
    pnd_error error;
    assert_ok(pnd_sim_advance(twin, ensemble_time(all), &error));
    double row[MOST_COLUMNS], points[MOST_COLUMNS];
    assert_int_equal(pnd_sim_column_count(ensemble_sim(all)), pnd_sim_column_count(twin));
    ensemble_row(all, copy, row);
    assert_between(largest_difference(row, pnd_sim_row(twin), pnd_sim_column_count(twin)), 0, tolerance);

    int ends = ensemble_points_per_copy(all) - 1;
    ensemble_points(all, copy, 1, points);
    const double *shown = &row[pnd_sim_column(twin, ends ? "x1" : "x")];
    assert_between(largest_difference(points + (ends ? 2 : 0), shown, ends ? 2 * ends : 2), 0, tolerance + 1e-6);
}

static const char *const SCENES[] = {"double",
                                     "chain.angle=20rad,-9rad chain.rate=9,-12",
                                     RIG_TRIPLE RIG_FRICTION RIG_DRIVE,
                                     RIG_RODS RIG_CART,
                                     "double solver.method=rk4 solver.step=0.013",
                                     "world.system=ball ball.vx=3",
                                     BALANCED,
                                     RIG_TRIPLE RIG_CART
                                     " chain.friction=0.5 cart.friction=2 chain.quadratic_drag=0.1"};

TEST(copies_follow_single_trajectories) {
    for (int scene = 0; scene < COUNT_OF(SCENES); scene++)
        for (instruction_set set = INSTRUCTIONS_BASELINE; set < INSTRUCTIONS_COUNT; set++)
            for (int draft = 0; draft < 2 && instructions_available(set); draft++) {
                ensemble *all = open_ensemble(SCENES[scene], (ensemble_options){.lanes = set, .draft = draft});
                for (int leg = 0; leg < 2; leg++) {
                    advance(all, 1.1 * leg);
                    for (int copy = 0; copy < COPIES; copy += 12) {
                        pnd_sim *twin = twin_of(SCENES[scene], copy);
                        compare(all, copy, twin, leg == 0 ? 0 : draft ? 0.05 : 1e-10);
                        pnd_sim_free(twin);
                    }
                }
                ensemble_free(all);
            }
}

static void assert_same_rows(ensemble *a, ensemble *b) {
    for (int copy = 0; copy < COPIES; copy++) {
        double rows[2][MOST_COLUMNS] = {{0}};
        ensemble_row(a, copy, rows[0]);
        ensemble_row(b, copy, rows[1]);
        assert_memory_equal(rows[0], rows[1], sizeof rows[0]);
    }
}

TEST(threads_sampling_and_budgets_change_nothing) {
    pnd_error error;
    for (int scene = 0; scene < COUNT_OF(SCENES); scene++)
        for (int draft = 0; draft < 2; draft++) {
            ensemble *direct = open_ensemble(SCENES[scene], (ensemble_options){.threads = 3, .draft = draft});
            ensemble *sampled = open_ensemble(SCENES[scene], (ensemble_options){.threads = 1, .draft = draft});
            advance(direct, 6);
            for (int frame = 1; frame <= 30; frame++)
                advance(sampled, frame / 30.0);
            int pauses = 0;
            for (long budget = 5; ensemble_advance_within(sampled, 6, &budget, &error) == PND_BUSY; budget = 5)
                pauses++;
            assert_true(pauses > 0);
            assert_same_rows(direct, sampled);
            ensemble_free(direct);
            ensemble_free(sampled);
        }
}

TEST(energy_holds_over_a_long_run) {
    ensemble *all = open_ensemble("double", (ensemble_options){0});
    double before[MOST_COLUMNS], after[MOST_COLUMNS];
    ensemble_row(all, 5, before);
    advance(all, 100);
    ensemble_row(all, 5, after);
    int energy = pnd_sim_column(ensemble_sim(all), "energy");
    assert_near(after[energy], before[energy], 1e-11);
    ensemble_free(all);
}

static void check_retune(const char *words, const char *change) {
    pnd_error error;
    ensemble *all = open_ensemble(words, (ensemble_options){0});
    pnd_sim *twin = twin_of(words, 3);
    advance(all, 0.25);
    compare(all, 3, twin, 1e-11);
    pnd_scene *changed = scene_from("%s %s", words, change);
    assert_ok(ensemble_retune(all, changed, &error));
    assert_ok(sim_retune(twin, changed, NULL, &error));
    advance(all, 1);
    compare(all, 3, twin, 1e-9);
    pnd_scene_free(changed);
    pnd_sim_free(twin);
    ensemble_free(all);
}

TEST(retuning_keeps_the_states) {
    check_retune("double", "chain.damping=0.2");
    check_retune("double", "chain.friction=0.5");
    check_retune("double chain.friction=0,50", "chain.friction=0 chain.quadratic_drag=0.1");
    check_retune("double chain.drag=1", "chain.drag=0 world.gravity=3");
    check_retune("world.system=ball ball.vx=3", "world.gravity=2");
    check_retune(BALANCED, "control.r=0.1");
    check_retune(BALANCED, "control.law=none");
    check_retune(BALANCED " control.law=none", "control.law=lqr");
}

TEST(a_change_of_view_leaves_the_copies_alone) {
    pnd_error error;
    ensemble *changed = open_ensemble("double", (ensemble_options){0}),
             *left = open_ensemble("double", (ensemble_options){0});
    pnd_scene *faster = scene_from("double view.speed=4");
    advance(changed, 1);
    assert_ok(ensemble_retune(changed, faster, &error));
    advance(changed, 3);
    advance(left, 3);
    assert_same_rows(changed, left);
    pnd_scene_free(faster);
    ensemble_free(changed);
    ensemble_free(left);
}

TEST(placing_spreads_the_copies_anew) {
    pnd_error error;
    ensemble *all = open_ensemble("double", (ensemble_options){0});
    advance(all, 3);
    double pose[] = {1, 0, 2, 0.5}, state[4];
    assert_ok(ensemble_place(all, pose, &error));
    ensemble_state(all, COPIES - 1, state);
    assert_true(ensemble_time(all) == 3 && state[0] == 1.1 && state[2] == 2 && state[3] == 0.5);
    advance(all, 4);
    rig r = rig_open(scene_from("chain.angle=1.1rad,2rad chain.rate=0,0.5"));
    ensemble_state(all, COPIES - 1, state);
    assert_between(largest_difference(state, rig_run(&r, 1, 0), 4), 0, 1e-12);
    rig_close(&r);
    ensemble_free(all);
}

static pnd_status push(law *self, const law_reading *reading, double *u, pnd_error *error) {
    (void)self, (void)error;
    *u = reading->state[2];
    return PND_OK;
}

static void free_law(law *self) {
    free(self);
}

static pnd_status make_pusher(void *context, const pnd_scene *scene, law **made, pnd_error *error) {
    (void)scene, (void)error;
    ++*(int *)context;
    *made = malloc(sizeof **made);
    require(*made);
    **made = (law){.decide = push, .destroy = free_law};
    return PND_OK;
}

TEST(each_copy_gets_its_own_outside_law) {
    int made = 0;
    ensemble *all = open_ensemble("world.system=cart control.law=push.c",
                                  (ensemble_options){.make_law = make_pusher, .law_context = &made});
    advance(all, 0);
    double row[MOST_COLUMNS];
    ensemble_row(all, 0, row);
    assert_int_equal(made, COPIES);
    assert_true(row[pnd_sim_column(ensemble_sim(all), "u")] == -0.1);
    ensemble_free(all);
}

static void check_refused(const char *words, pnd_status status, const char *message) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    ensemble *all;
    assert_fails(ensemble_create(scene, NULL, &all, &error), status, message);
    pnd_scene_free(scene);
}

TEST(impossible_ensembles_are_refused) {
    check_refused("chain.links=1000 ensemble.count=1000000", PND_TOO_LARGE, "at most 10000");
    check_refused(BALANCED " ensemble.count=20000", PND_TOO_LARGE, "ensemble.count");
    check_refused("world.system=cart control.law=push.c" SPREAD, PND_UNSUPPORTED, "control.law");
    check_refused("world.system=ball ensemble.count=3 ensemble.spread=10", PND_BAD_SCENE, "copy 0");
}

TEST(a_failure_names_the_copy_and_the_cause) {
    pnd_error error;
    ensemble *all = open_ensemble("double solver.method=euler solver.step=0.2", (ensemble_options){0});
    assert_fails(ensemble_advance(all, 100, NULL, &error), PND_BLEW_UP, "solver.step");
    assert_contains(error.text, "copy ");
    ensemble_free(all);

    all = open_ensemble("double chain.damping=1e9", (ensemble_options){0});
    assert_fails(ensemble_advance(all, 1, NULL, &error), PND_STALLED, "chain.damping");
    pnd_scene *cured = scene_from("double");
    assert_ok(ensemble_retune(all, cured, &error));
    advance(all, 1);
    pnd_scene_free(cured);
    ensemble_free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_follow_single_trajectories),
        cmocka_unit_test(threads_sampling_and_budgets_change_nothing),
        cmocka_unit_test(energy_holds_over_a_long_run),
        cmocka_unit_test(retuning_keeps_the_states),
        cmocka_unit_test(a_change_of_view_leaves_the_copies_alone),
        cmocka_unit_test(placing_spreads_the_copies_anew),
        cmocka_unit_test(each_copy_gets_its_own_outside_law),
        cmocka_unit_test(impossible_ensembles_are_refused),
        cmocka_unit_test(a_failure_names_the_copy_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
