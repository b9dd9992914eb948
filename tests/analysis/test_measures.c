/* Sweeps and their measures, against closed forms. */
#include "analysis/measure/sweep.h"
#include "api/support.h"
#include "numeric/random.h"

#include <stdio.h>
#include <stdlib.h>

#define SIMPLE "single chain.length=1 chain.mass=1 world.gravity=9 " /* which swings at 3 rad/s */

static pnd_result *swept(const char *words) {
    return result_of(pnd_sweep, request_from(words));
}

static const double *column_of(const pnd_result *result, const char *name) {
    const double *values = pnd_result_numbers(result, name, NULL);
    require(values);
    return values;
}

/* 4K(sin(a/2))/3, by the arithmetic-geometric mean. */
static double true_period(double amplitude) {
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 10; i++) {
        double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 2 * M_PI / (3 * a);
}

TEST(the_period_is_the_elliptic_integral_in_every_column) {
    static const struct {
        const char *column;
        double share; /* of the swing's period */
    } columns[] = {{"angle1", 1}, {"rate1", 1}, {"kinetic", 0.5}, {"y1", 0.5}};
    for (int c = 0; c < COUNT_OF(columns); c++) {
        char words[200];
        snprintf(words, sizeof words, SIMPLE "--x=chain.angle=0.001rad:3.1rad --count=9 --of=%s", columns[c].column);
        pnd_result *found = swept(words);
        for (int i = c == 3; i < 9; i++)
            assert_near(column_of(found, "period")[i], columns[c].share * true_period(column_of(found, "values")[i]),
                        1e-9);
        pnd_result_free(found);
    }
}

TEST(extremes_are_those_of_the_motion) {
    random_stream chance = {19};
    for (int round = 0; round < 10; round++) {
        double angle = random_between(&chance, -1, 1), skip = random_between(&chance, 0, 5);
        char words[200];
        snprintf(words, sizeof words,
                 SIMPLE
                 "chain.angle=%.17grad --x=chain.rate=-4:4 --count=5 --measure=min,max,amplitude --skip=%g --time=4",
                 angle, skip);
        pnd_result *found = swept(words);
        for (int i = 0; i < 5; i++) {
            double rate = column_of(found, "values")[i], top = acos(cos(angle) - rate * rate / 18);
            assert_near(column_of(found, "max")[i], top, 1e-12);
            assert_near(column_of(found, "min")[i], -top, 1e-12);
            assert_near(column_of(found, "amplitude")[i], top, 1e-12);
        }
        pnd_result_free(found);
    }
}

TEST(a_mean_and_a_final_value_follow_the_cosine) {
    pnd_result *found =
        swept(SIMPLE
              "chain.angle=1e-7rad --x=world.gravity=1:16 --count=4 --measure=mean,final,period --skip=0.3 --time=1.1");
    for (int i = 0; i < 4; i++) {
        double omega = sqrt(column_of(found, "values")[i]);
        assert_near(column_of(found, "mean")[i], 1e-7 * (sin(1.4 * omega) - sin(0.3 * omega)) / (1.1 * omega), 1e-19);
        assert_near(column_of(found, "final")[i], 1e-7 * cos(1.4 * omega), 1e-19);
        assert_true(isnan(column_of(found, "period")[i]));
    }
    assert_contains(text_at(found, "notes", 0), "fewer than two maxima");
    pnd_result_free(found);
}

TEST(a_weak_drive_gives_the_linear_resonance) {
    for (int derivative = 0; derivative < 3; derivative++) {
        char words[200];
        snprintf(words, sizeof words,
                 SIMPLE
                 "chain.damping=0.8 drive.torque=1e-6 --x=drive.omega=0.5:9 --count=18 --skip=110 --time=17 --of=%s",
                 (const char *[]){"angle1", "rate1", "x1"}[derivative]);
        pnd_result *found = swept(words);
        for (int i = 0; i < 18; i++) {
            double omega = column_of(found, "values")[i], gain = derivative == 1 ? omega : 1;
            assert_near(column_of(found, "amplitude")[i], gain * 1e-6 / hypot(9 - omega * omega, 0.8 * omega), 1e-16);
            assert_near(column_of(found, "phase")[i],
                        atan2(0.8 * omega, 9 - omega * omega) - (derivative == 1) * M_PI / 2, 1e-10);
        }
        pnd_result_free(found);
    }
}

TEST(a_resonance_curve_asks_for_a_skip) {
    pnd_result *found = swept(SIMPLE "chain.damping=0.8 drive.torque=0.1 --x=drive.omega=2:4 --count=2");
    assert_contains(text_at(found, "notes", 0), "`skip`");
    pnd_result_free(found);
}

TEST(rounding_makes_no_period) {
    pnd_result *found = swept("double chain.angle=90deg --x=chain.mass=1:2 --count=3 --of=energy");
    for (int i = 0; i < 3; i++) {
        assert_true(isnan(column_of(found, "period")[i]));
        assert_between(column_of(found, "amplitude")[i], 0, 1e-11);
    }
    pnd_result_free(found);
}

TEST(a_lean_is_measured_across_its_jump) {
    pnd_result *found = swept(SIMPLE "world.gravity=0 chain.angle=180deg --x=chain.rate=2:-2 --count=2 --of=lean1 "
                                     "--measure=mean,max,period --time=10");
    double left = 20 - 6 * M_PI;
    assert_near(column_of(found, "mean")[0], left * left / 40, 1e-13);
    assert_near(column_of(found, "mean")[1], -left * left / 40, 1e-13);
    assert_near(column_of(found, "max")[0], M_PI, 1e-13);
    assert_near(column_of(found, "period")[1], M_PI, 1e-12);
    pnd_result_free(found);
}

TEST(a_bouncing_ball_has_the_period_of_its_fall) {
    pnd_result *found =
        swept("room room.vertices=0,0,4,0,4,4,0,4 ball.radius=0 ball.x=2 ball.vx=0 ball.vy=0 ball.restitution=1 "
              "world.gravity=8 --x=ball.y=1:3 --count=3 --of=vy --measure=period,max --time=9.7");
    for (int i = 0; i < 3; i++) {
        assert_near(column_of(found, "period")[i], sqrt(1 + i), 1e-9);
        assert_near(column_of(found, "max")[i], 4 * sqrt(1 + i), 1e-9);
    }
    pnd_result_free(found);
}

/* Harmonic balance: (9·2J₁(a) - ω²a)² + (damping·ω·a)² = torque². The third harmonic adds a few parts in a hundred. */
static double imbalance(double amplitude, double omega) {
    return hypot(18 * j1(amplitude) - omega * omega * amplitude, 0.2 * omega * amplitude) / 0.8;
}

TEST(carrying_finds_both_branches) {
#define RIG                                                                                                      \
    SIMPLE "chain.angle=0 chain.damping=0.2 drive.torque=0.8 --measure=amplitude --count=9 --skip=150 --time=7 " \
           "--carry "
    pnd_result *down = swept(RIG "--x=drive.omega=3:2.6"), *up = swept(RIG "--x=drive.omega=2.2:2.6");
    double large = column_of(down, "amplitude")[8], small = column_of(up, "amplitude")[8];
    assert_between(large, 1.4, 1.7);
    assert_between(small, 0.3, 0.45);
    assert_near(imbalance(large, 2.6), 1, 0.05);
    assert_near(imbalance(small, 2.6), 1, 0.01);
    pnd_result_free(down);
    pnd_result_free(up);
}

TEST(carrying_keeps_step_with_the_drive) {
    pnd_result *found = swept(
        SIMPLE "chain.damping=1 drive.torque=1e-6 drive.omega=2 --x=chain.mass=1:1 --count=14 --time=4.4 --carry");
    assert_near(column_of(found, "phase")[13], atan2(2, 5), 1e-9);
    pnd_result_free(found);
}

TEST(the_energy_sets_the_swing_and_brings_chaos) {
    pnd_result *found = swept(SIMPLE "--energy=-8:8 --count=5");
    for (int i = 0; i < 5; i++)
        assert_near(column_of(found, "period")[i], true_period(acos((8 - 4.0 * i) / 9)), 1e-10);
    pnd_result_free(found);
    found = swept("double --x=energy=-28:0 --count=2 --orbits=4 --time=100");
    assert_between(column_of(found, "lyapunov")[0], 0, 0.08);
    assert_between(column_of(found, "lyapunov")[1], 0.7, 1.3);
    assert_between(column_of(found, "lyapunov_error")[1], 0.005, 0.2);
    pnd_result_free(found);
}

TEST(flips_and_exponents_count_from_the_skip) {
    pnd_result *found =
        swept(SIMPLE "world.gravity=0 chain.angle=0 --x=chain.rate=1:2 --count=2 --measure=flip --skip=2");
    assert_near(column_of(found, "flip")[0], M_PI - 2, 1e-13);
    assert_near(column_of(found, "flip")[1], 1.5 * M_PI - 2, 1e-13);
    pnd_result_free(found);
    found = swept(SIMPLE "--x=chain.damping=7:10 --count=2 --measure=lyapunov --skip=30 --time=2");
    assert_near(column_of(found, "lyapunov")[0], (sqrt(13) - 7) / 2, 1e-10);
    assert_near(column_of(found, "lyapunov")[1], -1, 1e-10);
    pnd_result_free(found);
}

TEST(a_map_has_the_same_measures_and_no_false_mirror) {
    pnd_result *found = result_of(
        pnd_map,
        request_from(
            SIMPLE
            "--x=chain.angle=-2e-7rad:2e-7rad --y=chain.rate=-6e-7:6e-7 --size=2 --measure=final --skip=1 --time=1"));
    for (int i = 0; i < 4; i++)
        assert_near(column_of(found, "values")[i], (i % 2 ? 1e-7 : -1e-7) * cos(6) + (i < 2 ? 1e-7 : -1e-7) * sin(6),
                    1e-19);
    assert_string_equal(pnd_result_text(found, "unit"), "rad");
    pnd_result_free(found);
}

static sweep *open_sweep(const pnd_scene *scene, const char *name, double low, double high, measure_plan plan) {
    pnd_error error;
    sweep_request asked = {scene, .low = low, .high = high, .count = 11, .orbits = 1, .plan = plan};
    sweep *made;
    assert_ok(key_find(name, &asked.key, &error));
    assert_ok(sweep_open(&asked, &made, &error));
    return made;
}

/* Slices run one scene at a time, and threads put them on vector lanes. */
static void check_same_bits(const char *words, const char *key, double low, double high, measure_plan plan) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    sweep *alone = open_sweep(scene, key, low, high, plan), *together = open_sweep(scene, key, low, high, plan);
    int slices = 0;
    for (pnd_status status = PND_BUSY; status != PND_OK; slices++) {
        status = sweep_advance(alone, &(long){50}, &error);
        assert_true(status == PND_BUSY || status == PND_OK);
    }
    assert_true(slices > 3);
    assert_ok(sweep_run(together, 2, NULL, &error));
    for (int i = 0; i < sweep_done(alone) * plan.count; i++) {
        measured a = sweep_result(alone, i / plan.count, i % plan.count),
                 b = sweep_result(together, i / plan.count, i % plan.count);
        if (!(a.value == b.value && a.error == b.error) && !(isnan(a.value) && isnan(b.value)))
            fail_msg("%s: %s at value %d is %.17g alone and %.17g on lanes", words,
                     plan.chosen[i % plan.count].measure->name, i / plan.count, a.value, b.value);
    }
    assert_int_equal(sweep_done(alone), 11);
    assert_int_equal(sweep_failures(alone)->count, sweep_failures(together)->count);
    assert_string_equal(sweep_failures(alone)->cause.text, sweep_failures(together)->cause.text);
    sweep_close(alone);
    sweep_close(together);
    pnd_scene_free(scene);
}

TEST(slices_lanes_and_threads_give_the_same_bits) {
    const measure_plan turns = {
        {{&map_period, -1}, {&map_min, -1}, {&map_max, -1}, {&map_final, -1}}, 4, .skip = 3, .time = 9};
    const measure_plan others = {
        {{&map_mean, -1}, {&map_flip, -1}, {&map_lyapunov, -1}}, 3, "y1", .skip = 1, .time = 4};
    static const char *const scenes[] = {"driven",
                                         "kapitza",
                                         "double",
                                         "triple chain.damping=0.1",
                                         "double drive.x=0.1 drive.omega=4",
                                         "single chain.angle=1e-9rad solver.tolerance=1e-7",
                                         "cartpole control.law=none",
                                         "double chain.drag=0.1",
                                         "single chain.friction=0.1",
                                         "single solver.method=rk4 solver.step=0.02"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        check_same_bits(scenes[i], "chain.mass", 0, 2, turns);
        check_same_bits(scenes[i], "chain.rate", -3, 3, others);
    }
    check_same_bits("driven", "drive.torque", 0, 1.5,
                    (measure_plan){{{&map_phase, -1}, {&map_amplitude, -1}}, 2, "rate1", .time = 9});
    check_same_bits("single", "chain.rate", 0, 3e8, (measure_plan){{{&map_final, -1}}, 1, .time = 2});
    const measure_plan control = {{{&map_balanced, -1}, {&map_max, -1}, {&map_lyapunov, -1}}, 3, "u", .time = 2.5};
    check_same_bits("cartpole control.law=lqr cart.track=4", "chain.angle", 2, 3.2, control);
    /* Ticks that the lanes do themselves: with links that spin, a track, a limit, a target and a u of zero. */
    const measure_plan ticks = {{{&map_balanced, -1}, {&map_final, -1}, {&map_max, -1}}, 3, .skip = 3, .time = 1};
    check_same_bits("cartpole control.law=lqr", "chain.angle", -4, 4, ticks);
    check_same_bits("cartpole control.law=lqr chain.angle=160deg control.target=0.2", "cart.track", 0.1, 2, ticks);
    check_same_bits("acrobot control.law=lqr chain.angle=179deg chain.damping=0", "control.limit", 0, 20, ticks);
    /* Ticks at which the lanes ask the law: one with memory, a delay, noise, a filter, and one that stops to plan. */
    check_same_bits("single control.law=pid control.limit=5", "chain.angle", 2, 4, ticks);
    check_same_bits("cartpole control.law=lqr control.delay=3 control.noise=0.001", "chain.angle", 2, 4, ticks);
    check_same_bits("cartpole control.law=lqr control.sensors=cart_x,angle1", "chain.angle", 2.9, 3.3, ticks);
    check_same_bits("cartpole", "chain.angle", -4, 4, ticks);
    check_same_bits("cartpole chain.angle=30deg", "cart.track", 1.6, 3, ticks);
    check_same_bits("double", "chain.damping", 0, 0.1, others);
    check_same_bits("acrobot control.law=lqr chain.angle=179.9deg chain.damping=0", "control.delay", 0, 10, turns);
    check_same_bits("cartpole control.law=pid chain.angle=175deg control.delay=2", "control.period", 0.005, 0.1,
                    control);
}

TEST(bad_requests_name_what_is_wrong) {
    static const char *const cases[][2] = {{"double", "`x`"},
                                           {"double --x=chain.mass=1:2 --measure=phase", "drive"},
                                           {"double --x=chain.mass=1:2 --measure=period,perod", "'perod'"},
                                           {"double --x=chain.mass=1:2 --of=kinetc", "kinetic?"},
                                           {"double --x=chain.mass=1:2 --of=x1 --measure=flip", "`of`"},
                                           {"double --x=chain.angle=0:1rad --carry", "chain.angle"},
                                           {"double --x=view.fade=1:2", "view.fade"},
                                           {"double --x=chain.mass=-2:-1", "at chain.mass = -2"},
                                           {"double --energy=-90:-80", "hanging at rest"},
                                           {"driven --energy=0:1", "keeps its energy"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        request asked = request_from(cases[i][0]);
        pnd_result *found;
        pnd_error error;
        assert_true(status_blames_input(pnd_sweep(asked.scene, asked.options, &found, &error)));
        assert_contains(error.text, cases[i][1]);
        request_free(&asked);
    }
}

static double *table_of(const char *words, size_t expected) {
    pnd_rows *rows = rows_of(pnd_run, request_from(words));
    size_t count;
    double *values = read_all(rows, &count);
    assert_int_equal(count, expected);
    pnd_rows_free(rows);
    return values;
}

TEST(a_run_gives_the_columns_and_times_that_are_chosen) {
    double *all = table_of(
        SIMPLE "chain.angle=2rad --select=lean1,potential,t,kinetic,angle1,rate1 --skip=0.25 --time=1 --every=0.5", 18);
    for (const double *row = all; row < all + 18; row += 6) {
        assert_near(row[2], 0.25 + (double)(row - all) / 12, 0);
        assert_near(row[0], remainder(row[4] - M_PI, 2 * M_PI), 1e-15);
        assert_near(row[1], -9 * cos(row[4]), 1e-14);
        assert_near(row[3], row[5] * row[5] / 2, 1e-14);
    }
    free(all);
}

TEST(copies_differ_in_the_key_that_is_named) {
    double *all = table_of(SIMPLE "chain.angle=1e-7rad ensemble.count=3 ensemble.key=world.gravity ensemble.spread=10 "
                                  "--select=angle1,potential --skip=2 --time=0",
                           6);
    for (int i = 0; i < 3; i++) {
        assert_near(all[2 * i], 1e-7 * cos(2 * sqrt(4 + 5 * i)), 1e-15);
        assert_near(all[2 * i + 1], -4 - 5 * i, 1e-12);
    }
    free(all);
    all = table_of("double ensemble.count=2 ensemble.key=chain.rate.2 ensemble.spread=2 --select=rate1,rate2 --time=0",
                   4);
    assert_memory_equal(all, ((double[]){0, -1, 0, 1}), 4 * sizeof *all);
    free(all);
    all = table_of("cartpole control.law=lqr chain.angle=180deg ensemble.count=2 ensemble.key=control.target "
                   "ensemble.spread=1 --select=cart_x --skip=30 --time=0",
                   2);
    assert_near(all[0], -0.5, 1e-6);
    assert_near(all[1], 0.5, 1e-6);
    free(all);
}

TEST(the_wave_forms_two_rows_and_meets_again) {
    double *all = table_of("wave --select=angle1 --skip=20 --time=20 --every=20", 30);
    for (int i = 0; i < 30; i++)
        assert_near(all[i], i < 15 && i % 2 ? -M_PI / 3 : M_PI / 3, 1e-6);
    free(all);
}

/* A moving joint's friction is a steady torque, which shifts the centre of a small swing. */
TEST(copies_with_and_without_friction_run_together) {
    double *all =
        table_of(SIMPLE "chain.angle=1e-5rad chain.friction=9e-6 ensemble.count=3 ensemble.key=chain.friction "
                        "ensemble.spread=18e-6 --select=angle1,kinetic --skip=0.5 --time=0",
                 6);
    for (int i = 0; i < 3; i++) {
        double centre = i * 1e-6, rate = 3 * (1e-5 - centre) * sin(1.5);
        assert_near(all[2 * i], centre + (1e-5 - centre) * cos(1.5), 1e-14);
        assert_near(all[2 * i + 1], rate * rate / 2, 1e-18);
    }
    free(all);
}

TEST(a_bead_on_a_turning_wire_has_its_whole_kinetic_energy) {
    double *all =
        table_of("single world.system=mechanism world.gravity=0 mechanism.coordinates=r start.r=1 body.b.mass=2 "
                 "body.b.x=r*cos(t) body.b.z=r*sin(t) --select=kinetic,energy --skip=1 --time=0",
                 2);
    assert_near(all[0], cosh(2), 1e-13); /* r = cosh t */
    assert_near(all[1], -1, 1e-13);
    free(all);
}

static bool blames_rounding(result_call *call, const char *words) {
    pnd_result *result = result_of(call, request_from(words));
    const pnd_result *notes = pnd_result_field(result, "notes");
    bool blames = pnd_result_count(notes) > 0 && strstr(text_at(result, "notes", 0), "only rounding");
    pnd_result_free(result);
    return blames;
}

TEST(rounding_is_blamed_for_a_fall_only_if_nothing_else_starts_it) {
    assert_true(blames_rounding(pnd_sweep, SIMPLE "--x=chain.angle=0:360deg --count=5 --measure=amplitude"));
    assert_false(blames_rounding(pnd_sweep, SIMPLE "--x=chain.angle=0:179.999deg --count=5 --measure=amplitude"));
    assert_false(blames_rounding(pnd_sweep, SIMPLE "--x=chain.angle=0:180deg --count=2 --measure=amplitude --time=1"));
    assert_true(blames_rounding(pnd_spectrum, SIMPLE "chain.angle=180deg"));
    assert_false(
        blames_rounding(pnd_lyapunov, SIMPLE "chain.angle=180deg disturbance.impulse=1 disturbance.time=1 --time=20"));
    assert_false(blames_rounding(pnd_lyapunov,
                                 "single world.system=mechanism mechanism.coordinates=s mechanism.kinetic=s'^2/2 "
                                 "mechanism.potential=cos(s) start.s=3.141592653589793 force.s=sin(2*t) --time=5"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_period_is_the_elliptic_integral_in_every_column),
        cmocka_unit_test(extremes_are_those_of_the_motion),
        cmocka_unit_test(a_mean_and_a_final_value_follow_the_cosine),
        cmocka_unit_test(a_weak_drive_gives_the_linear_resonance),
        cmocka_unit_test(a_resonance_curve_asks_for_a_skip),
        cmocka_unit_test(rounding_makes_no_period),
        cmocka_unit_test(a_lean_is_measured_across_its_jump),
        cmocka_unit_test(a_bouncing_ball_has_the_period_of_its_fall),
        cmocka_unit_test(carrying_finds_both_branches),
        cmocka_unit_test(carrying_keeps_step_with_the_drive),
        cmocka_unit_test(the_energy_sets_the_swing_and_brings_chaos),
        cmocka_unit_test(flips_and_exponents_count_from_the_skip),
        cmocka_unit_test(a_map_has_the_same_measures_and_no_false_mirror),
        cmocka_unit_test(slices_lanes_and_threads_give_the_same_bits),
        cmocka_unit_test(bad_requests_name_what_is_wrong),
        cmocka_unit_test(a_run_gives_the_columns_and_times_that_are_chosen),
        cmocka_unit_test(copies_differ_in_the_key_that_is_named),
        cmocka_unit_test(the_wave_forms_two_rows_and_meets_again),
        cmocka_unit_test(copies_with_and_without_friction_run_together),
        cmocka_unit_test(a_bead_on_a_turning_wire_has_its_whole_kinetic_energy),
        cmocka_unit_test(rounding_is_blamed_for_a_fall_only_if_nothing_else_starts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
