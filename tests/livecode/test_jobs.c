/* Controllers at work on the real engine: the examples, the starters, and pixels of a map. */
#include "support/check.h"

#include "analysis/measure/balance.h"
#include "livecode/livecode.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <stdio.h>

#define EXAMPLES SOURCE_DIR "/examples/controllers/"
#define FEEDBACK "u = 100 * state.x + 198.47 * state.dx - 1479.47 * (state.a - PI) - 669.88 * state.da;"

static pnd_error error;

typedef struct {
    law *law;
    pnd_sim *sim;
} trial;

static trial begin(const char *keys, const char *path) {
    trial made = {0};
    pnd_scene *scene = scene_from("%s", keys);
    assert_ok(pnd_scene_set(scene, "control.law", path, &error));
    assert_ok(livecode_open_blocking(scene, &made.law, &error));
    assert_ok(sim_create(scene, made.law, &made.sim, &error));
    pnd_scene_free(scene);
    return made;
}

static void end(trial of) {
    pnd_sim_free(of.sim);
    of.law->destroy(of.law);
}

static void assert_parks_upright(const char *keys, const char *path) {
    trial run = begin(keys, path);
    assert_ok(pnd_sim_advance(run.sim, 25, &error));
    const double *state = sim_state(run.sim);
    if (!(fabs(state[0]) < 0.02 && fabs(wrap_angle(state[2] - PI)) < 0.005 && fabs(state[3]) < 0.01))
        fail_msg("%s with %s ends at x = %g, a = %g", keys, path, state[0], state[2]);
    end(run);
}

TEST(the_examples_balance) {
    assert_parks_upright("cartpole chain.angle=170deg", EXAMPLES "pid.c");
    assert_parks_upright("cartpole chain.angle=160deg", EXAMPLES "feedback.c");
    assert_parks_upright("cartpole chain.angle=-165deg", EXAMPLES "feedback.c");
}

TEST(the_swing_up_works_from_any_start_and_on_other_rigs) {
    static const char *const scenes[] = {"cartpole",
                                         "cartpole chain.angle=0 cart.x=0",
                                         "cartpole chain.angle=160deg cart.x=0",
                                         "cartpole chain.rate=-9",
                                         "world.system=cart chain.links=1",
                                         "world.system=cart chain.links=1 chain.length=0.3 chain.mass=0.1"};
    for (int i = 0; i < COUNT_OF(scenes); i++)
        assert_parks_upright(scenes[i], EXAMPLES "swingup.c");
}

TEST(the_cart_follows_the_moving_target) {
    trial run = begin("cartpole chain.angle=175deg", EXAMPLES "target.c");
    for (int t = 12; t <= 20; t++) {
        assert_ok(pnd_sim_advance(run.sim, t, &error));
        assert_near(sim_state(run.sim)[0], sin(0.8 * t), 0.01);
    }
    end(run);
}

static const char *starter_for(const char *keys, const char *name) {
    const char *path = scratch_file(name, NULL);
    pnd_scene *scene = scene_from("%s control.law=%s", keys, path);
    bool written;
    assert_ok(livecode_write_starter(scene, &written, &error));
    assert_true(written);
    assert_ok(livecode_write_starter(scene, &written, &error));
    assert_false(written);
    pnd_scene_free(scene);
    return path;
}

TEST(starters_swing_up_a_cart_pole_and_calm_anything_else) {
    assert_parks_upright("cartpole", starter_for("cartpole", "cart.c"));
    static const char *const others[][2] = {{"chain.angle=60deg", "first.c"},
                                            {"chain.angle=60deg,0 control.joint=2", "second.c"},
                                            {"world.system=cart chain.angle=60deg", "two.c"}};
    for (int i = 0; i < COUNT_OF(others); i++) {
        trial run = begin(others[i][0], starter_for(others[i][0], others[i][1]));
        int energy = pnd_sim_column(run.sim, "energy");
        double hanging = -3 * 9.81, before = pnd_sim_row(run.sim)[energy] - hanging;
        assert_ok(pnd_sim_advance(run.sim, 10, &error));
        assert_between(pnd_sim_row(run.sim)[energy] - hanging, 0, 0.7 * before);
        end(run);
    }
}

TEST(a_mechanisms_starter_holds_its_goal) {
    trial run = begin("furuta", starter_for("furuta", "furuta.c"));
    assert_ok(pnd_sim_advance(run.sim, 8, &error));
    assert_near(model_lean(sim_model(run.sim), sim_state(run.sim)), 0, 1e-4);
    end(run);
}

static double energy_of(trial run) {
    return pnd_sim_row(run.sim)[pnd_sim_column(run.sim, "energy")];
}

TEST(starters_balance_from_near_upright_and_brake_elsewhere) {
    static const char *const scenes[] = {"single", "double", "sketch", "triple", "acrobot", "cartpole2", "cartpole3"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        char keys[96];
        snprintf(keys, sizeof keys, "%s.c", scenes[i]);
        const char *path = starter_for(scenes[i], keys);
        snprintf(keys, sizeof keys, "%s chain.angle=%ddeg", scenes[i], i == 0 ? 170 : 179);
        trial run = begin(keys, path);
        assert_ok(pnd_sim_advance(run.sim, 15, &error));
        const system_model *model = sim_model(run.sim);
        for (int k = 0; k < model->size; k++)
            if (!(fabs(sim_state(run.sim)[k] - model->variables[k].goal) < 0.01))
                fail_msg("%s ends with variable %d at %g", keys, k, sim_state(run.sim)[k]);
        end(run);

        snprintf(keys, sizeof keys, "%s chain.angle=120deg chain.damping=0", scenes[i]);
        run = begin(keys, path);
        double before = energy_of(run);
        assert_ok(pnd_sim_advance(run.sim, 15, &error));
        if (!(energy_of(run) < 0.8 * before))
            fail_msg("%s goes from %g J to %g J", keys, before, energy_of(run));
        end(run);
    }
}

/* ---- Maps ---- */

static livecode_batch *open_batch(const pnd_scene *scene, const char *x, const char *y, double time) {
    key_ref keys[2];
    livecode_batch *batch = NULL;
    assert_ok(key_find(x, &keys[0], &error));
    assert_ok(key_find(y, &keys[1], &error));
    assert_ok(livecode_batch_open(scene, keys[0], keys[1], time, &batch, &error));
    return batch;
}

TEST(a_batch_agrees_with_single_runs) {
    enum { COUNT = 12 };
    pnd_scene *scene = scene_from("cartpole cart.x=0 control.limit=50 control.noise=0.001 control.plant_error=0.1 "
                                  "control.law=%s",
                                  scratch_file("law.c", FEEDBACK));
    double xy[2 * COUNT], values[COUNT], sum = 0;
    for (int i = 0; i < COUNT; i++) {
        xy[2 * i] = PI - 0.08 * i;
        xy[2 * i + 1] = 1 + 0.5 * (i % 4);
    }
    livecode_batch *batch = open_batch(scene, "chain.angle.1", "chain.length", 4);
    assert_ok(livecode_batch_balanced(batch, xy, COUNT, values, &error));
    assert_string_equal(livecode_batch_first_failure(batch), "");
    balance_judge judge = {0};
    assert_ok(livecode_open_blocking(scene, &judge.outside, &error));
    for (int i = 0; i < COUNT; i++) {
        bool balanced;
        assert_ok(scene_set_number(scene, (key_ref){KEY_CHAIN_ANGLE, 0}, xy[2 * i], &error));
        assert_ok(scene_set_number(scene, (key_ref){KEY_CHAIN_LENGTH, KEY_ALL}, xy[2 * i + 1], &error));
        assert_ok(balance_measure(&judge, scene, 4, NULL, &balanced, &error));
        assert_near(values[i], balanced, 0);
        sum += values[i];
    }
    assert_between(sum, 2, COUNT - 2);
    judge.outside->destroy(judge.outside);
    livecode_batch_close(batch);
    pnd_scene_free(scene);
}

/* cart.damping chooses the way to fail, and a static that was not fresh would fail every pixel. */
TEST(a_pixel_that_fails_is_nan_and_the_rest_go_on) {
    enum { COUNT = 600 };
    const char *path = scratch_file("law.c", "static int calls; if (calls++ && t == 0) abort();\n"
                                             "if (sys.d == 2) *(int *)0 = 0;\nif (sys.d == 3) exit(0);\n"
                                             "if (sys.d == 4) return NAN;\nwhile (sys.d == 5) {}\n" FEEDBACK);
    pnd_scene *scene = scene_from("cartpole cart.x=0 control.law=%s", path);
    static const double ways[] = {2, 3, 4, 5, -1, 2, 5, 5};
    static double xy[2 * COUNT], values[COUNT];
    for (int i = 0; i < COUNT; i++) {
        xy[2 * i] = i % 85 == 0 ? ways[i / 85] : 1;
        xy[2 * i + 1] = i % 2 ? PI : 0;
    }
    livecode_batch *batch = open_batch(scene, "cart.damping", "chain.angle", 1.05);
    assert_ok(livecode_batch_balanced(batch, xy, COUNT, values, &error));
    for (int i = 0; i < COUNT; i++)
        if (i % 85 == 0 ? !isnan(values[i]) : values[i] != i % 2)
            fail_msg("pixel %d is %g", i, values[i]);
    assert_contains(livecode_batch_first_failure(batch), "law.c crashed");
    livecode_batch_close(batch);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_balance),
        cmocka_unit_test(the_swing_up_works_from_any_start_and_on_other_rigs),
        cmocka_unit_test(the_cart_follows_the_moving_target),
        cmocka_unit_test(starters_swing_up_a_cart_pole_and_calm_anything_else),
        cmocka_unit_test(a_mechanisms_starter_holds_its_goal),
        cmocka_unit_test(starters_balance_from_near_upright_and_brake_elsewhere),
        cmocka_unit_test(a_batch_agrees_with_single_runs),
        cmocka_unit_test(a_pixel_that_fails_is_nan_and_the_rest_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
