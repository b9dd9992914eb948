#include "sim/sims.h"

#include "numeric/grid.h"
#include "numeric/random.h"

static pnd_error error;

TEST(the_trajectory_does_not_depend_on_who_watches) {
    static const char *const scenes[] = {"double", "double solver.method=rk4", "kapitza", "room",
                                         "cartpole control.noise=0.01 control.delay=2"};
    random_stream stream = {1};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        pnd_sim *alone = sim_from(scenes[i]), *watched = sim_from(scenes[i]);
        pnd_scene *restyled = scene_from("%s view.theme=light", scenes[i]);
        while (sim_time(watched) < 30) {
            long budget = (long)(random_bits(&stream) % 4);
            double t = fmin(sim_time(watched) + random_between(&stream, 0, 0.05), 30);
            pnd_status status = sim_advance_within(watched, t, &budget, &error);
            assert_true(status == PND_OK || status == PND_BUSY);
            assert_ok(sim_retune(watched, restyled, NULL, &error));
        }
        assert_ok(pnd_sim_advance(watched, 30, &error));
        assert_ok(pnd_sim_advance(alone, 30, &error));
        assert_same_row(alone, watched);
        pnd_scene_free(restyled);
        pnd_sim_free(alone);
        pnd_sim_free(watched);
    }
}

TEST(grids_agree_where_they_meet) {
    time_grid tenths = time_grid_of(0.1), frames = time_grid_of(1.0 / 30), odd = time_grid_of(sqrt(2));
    for (int i = 0; i < 1000; i++)
        assert_true(time_grid_at(tenths, i) == time_grid_at(frames, 3 * i) && time_grid_at(tenths, i) == i / 10.0);
    assert_true(time_grid_last(tenths, 0.3) == 3 && time_grid_last(tenths, 0.29999) == 2);
    assert_near(time_grid_at(odd, 7), 7 * sqrt(2), 0);
}

static double ramp(void *user, double t, const double *state, size_t size) {
    (void)user, (void)state, (void)size;
    return 1 + 10 * t;
}

TEST(u_is_held_clipped_and_delayed) {
    pnd_sim *sim = sim_from("world.system=cart world.gravity=0 chain.links=1 control.period=0.1 control.delay=2 "
                            "control.limit=3.5");
    assert_ok(pnd_sim_control(sim, ramp, NULL, &error));
    const double acting[] = {0, 0, 1, 2, 3, 3.5, 3.5};
    double impulse = 0;
    for (int tick = 0; tick < COUNT_OF(acting); tick++) {
        /* A time a rounding short of the tick counts as the tick. */
        assert_near(column_at(sim, nextafter(tick / 10.0, 0), "u"), acting[tick], 1e-14);
        const double *state = sim_state(sim);
        assert_near(2 * state[1] + cos(state[2]) * state[3], impulse, 1e-13); /* the momentum of cart and bob */
        assert_near(column_at(sim, tick / 10.0 + 0.05, "u"), acting[tick], 1e-14);
        impulse += 0.1 * acting[tick];
    }
    pnd_sim_free(sim);
    sim = sim_from("double");
    assert_ok(pnd_sim_advance(sim, 1, &error));
    assert_fails(pnd_sim_control(sim, ramp, NULL, &error), PND_BAD_ARGUMENT, "before");
    pnd_sim_free(sim);
}

static double add_up_squares(void *user, double t, const double *state, size_t size) {
    (void)t;
    for (size_t i = 0; i < size; i++)
        *(double *)user += state[i] * state[i];
    return 0;
}

TEST(noise_reaches_the_law_alone_and_follows_its_seed) {
    double squares[3] = {0};
    for (int i = 0; i < 3; i++) {
        pnd_sim *sim = sim_from(i < 2 ? "control.noise=0.1" : "control.noise=0.1 control.seed=2");
        assert_ok(pnd_sim_control(sim, add_up_squares, &squares[i], &error));
        assert_true(column_at(sim, 99.99, "angle1") == 0);
        assert_near(sqrt(squares[i] / 40000), 0.1, 0.002);
        pnd_sim_free(sim);
    }
    assert_true(squares[0] == squares[1] && squares[0] != squares[2]);
}

static double fail_later(void *user, double t, const double *state, size_t size) {
    (void)user, (void)state, (void)size;
    return t < 0.5 ? 0 : NAN;
}

TEST(misuse_and_failures_have_names) {
    pnd_sim *sim = sim_from("double");
    assert_ok(pnd_sim_control(sim, fail_later, NULL, &error));
    assert_fails(pnd_sim_advance(sim, 1, &error), PND_LAW_FAILED, "t = 0.5 s");
    assert_fails(pnd_sim_advance(sim, 0.1, &error), PND_BAD_ARGUMENT, "cannot advance");
    assert_int_equal(pnd_sim_advance(sim, NAN, NULL), PND_BAD_ARGUMENT);
    assert_true(pnd_sim_column(sim, "vx") == -1 && !pnd_sim_column_name(sim, 99));
    pnd_sim_free(sim);

    pnd_scene *scene = scene_from("cartpole control.law=mine.c");
    assert_fails(pnd_sim_create(scene, &sim, &error), PND_UNSUPPORTED, "mine.c");
    assert_null(sim);
    pnd_scene_free(scene);
}

TEST(retuning_keeps_the_state_and_takes_the_new_values) {
    pnd_sim *sim = sim_from("chain.links=1 chain.angle=1rad");
    double angle = column_at(sim, 0.3, "angle1"), rate = column_at(sim, 0.3, "rate1");
    pnd_scene *weightless = scene_from("chain.links=1 world.gravity=0"), *longer = scene_from("chain.links=2");
    assert_fails(sim_retune(sim, longer, NULL, &error), PND_BAD_ARGUMENT, "links");
    assert_ok(sim_retune(sim, weightless, NULL, &error));
    assert_near(column_at(sim, 2.3, "angle1"), angle + 2 * rate, 1e-13);
    pnd_scene_free(weightless);
    pnd_scene_free(longer);
    pnd_sim_free(sim);
}

TEST(plant_error_changes_the_real_rig) {
    pnd_sim *misjudged = sim_from("double control.plant_error=0.5"),
            *real = sim_from("double chain.length=1.5 chain.mass=1.5");
    assert_near(column_at(misjudged, 2, "energy"), column_at(real, 2, "energy"), 1e-12);
    assert_near(column_at(misjudged, 2, "x2"), column_at(real, 2, "x2"), 1e-12);
    pnd_sim_free(misjudged);
    pnd_sim_free(real);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trajectory_does_not_depend_on_who_watches),
        cmocka_unit_test(grids_agree_where_they_meet),
        cmocka_unit_test(u_is_held_clipped_and_delayed),
        cmocka_unit_test(noise_reaches_the_law_alone_and_follows_its_seed),
        cmocka_unit_test(misuse_and_failures_have_names),
        cmocka_unit_test(retuning_keeps_the_state_and_takes_the_new_values),
        cmocka_unit_test(plant_error_changes_the_real_rig),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
