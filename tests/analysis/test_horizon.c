#include "truth.h"

#include "analysis/chaos/horizon.h"
#include "numeric/random.h"

#include <limits.h>

#define WIDE_WEDGE "world.system=ball room.vertices=0,0,6,4,-6,4 ball.y=2"

static pnd_sim *sim_of(pnd_scene *scene) {
    pnd_error error;
    pnd_sim *sim;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    pnd_scene_free(scene);
    return sim;
}

static horizon_reading find(const pnd_scene *scene, double time, bool quick) {
    pnd_error error;
    horizon_reading reading;
    assert_ok(horizon_find(scene, &(horizon_request){.time = time, .quick = quick}, &reading, &error));
    return reading;
}

/* Returns the true horizon. */
static double check_against_truth(pnd_scene *scene, double time) {
    horizon_reading full = find(scene, time, false), quick = find(scene, time, true);
    pnd_sim *sim = sim_of(scene);
    double real = (sim_model(sim)->system == &ball_system ? ball_wrong_at : chain_wrong_at)(sim, time, 0.004);
    assert_between(full.time, 0.6 * real, real);
    assert_int_equal(full.passed, real < time);
    assert_between(quick.time, 0.2 * real, real);
    pnd_sim_free(sim);
    return real;
}

TEST(it_is_safe_and_close_for_every_method) {
    const char *const methods[] = {"method=taylor", "tolerance=1e-15",   "tolerance=1e-6",
                                   "method=rk4",    "method=semi-euler", "method=euler"};
    random_stream chance = {3};
    for (int i = 0; i < 2 * COUNT_OF(methods); i++) {
        double first = random_between(&chance, 2, 3), second = random_between(&chance, -3, 3);
        pnd_scene *scene = scene_from("chain.angle=%.4frad,%.4frad solver.%s", first, second, methods[i / 2]);
        require(check_against_truth(scene, 100) < 100);
    }
}

TEST(it_is_safe_and_close_for_every_kind_of_chain) {
    const char *const scenes[] = {
        "driven",
        "chain.links=3 chain.length=0.7,0.3,0.45 chain.com=0.3,0.1,0.2 chain.inertia=0.013 chain.angle=2.5rad",
        "world.system=cart cart.mass=2 chain.mass=0.3 chain.length=0.7 chain.angle=2.9rad,2.1rad",
        "chain.angle=-0.8305rad,-2.6110rad drive.y=0.1 drive.x=0.03 drive.omega=7 chain.drag=0.05",
        "chain.links=1 chain.angle=1rad solver.method=rk4 solver.step=0.1",
        "chain.links=1 chain.angle=180deg",
        "double chain.angle=180deg",
    };
    for (int i = 0; i < COUNT_OF(scenes); i++)
        check_against_truth(scene_from("%s", scenes[i]), 60);
}

TEST(friction_may_end_the_chaos_just_in_time) {
    for (int i = 0; i < 6; i++)
        check_against_truth(scene_from("chain.angle=2.8rad,%.1frad chain.damping=0.02 chain.drag=0.01", 2.5 + 0.1 * i),
                            50);
}

TEST(it_is_safe_and_close_for_a_ball) {
    random_stream chance = {4};
    for (int i = 0; i < 12; i++) {
        double x = random_between(&chance, -1, 1), speed = random_between(&chance, -1, 1);
        require(check_against_truth(
                    scene_from(WIDE_WEDGE " ball.radius=%g ball.x=%g ball.vx=%g", i % 2 * 0.1, x, speed), 99) < 99);
        check_against_truth(scene_from("world.system=ball room.vertices=0,0,4,0.5,4,3,2,1.5,0,3 ball.radius=0.2 "
                                       "ball.y=1 ball.vx=%g ball.vy=%g",
                                       3 + x, 3 + speed),
                            300);
    }
}

/* An ellipse is followed to far fewer digits than a circle, and its horizon comes that much sooner. */
TEST(it_is_safe_and_close_on_curves) {
    for (int i = 0; i < 4; i++) {
        require(check_against_truth(scene_from("circle ensemble.count=1 ball.x=%g", 0.2 + 0.1 * i), 99) < 99);
        require(check_against_truth(scene_from("ellipse world.gravity=9.8 ball.x=1 ball.vx=%g", 1.1 + 0.3 * i), 99) <
                99);
    }
}

TEST(steady_motion_never_reaches_it) {
    const char *const scenes[] = {
        "chain.angle=0.3rad,0.2rad",
        "chain.links=1 drive.y=0.2 drive.omega=6.26", /* unstable, but hanging exactly */
        "world.system=cart chain.links=1 chain.angle=170deg control.law=lqr",
        "world.system=ball ball.restitution=0.5 ball.vx=1",
        "world.system=ball ball.radius=0 ball.y=0 ball.x=0",
        "wedge",
    };
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        pnd_scene *scene = scene_from("%s", scenes[i]);
        horizon_reading reading = find(scene, 60, false);
        require(reading.known && !reading.passed && reading.time == 60);
        assert_between(reading.error, 0, 1e-8);
        pnd_scene_free(scene);
    }
}

TEST(a_closed_loop_is_compared_with_a_closed_loop) {
    const char *rig = "world.system=cart chain.links=1 chain.angle=150deg control.law=lqr control.period=0.05";
    pnd_scene *scene = scene_from("%s solver.method=euler solver.step=0.05", rig);
    horizon_reading reading = find(scene, 10, false);
    pnd_sim *rough = sim_of(scene), *exact = sim_of(scene_from("%s", rig));
    double t = 0;
    while (t < 10 && fabs(sim_state(rough)[2] - sim_state(exact)[2]) <= 0.01) {
        t += 1e-3;
        require(pnd_sim_advance(rough, t, NULL) == PND_OK && pnd_sim_advance(exact, t, NULL) == PND_OK);
    }
    require(reading.passed);
    assert_between(reading.time, 0.9 * t, t);
    pnd_sim_free(rough);
    pnd_sim_free(exact);
}

static horizon_reading watch(pnd_sim *sim, double time, long budget_a_frame) {
    pnd_error error;
    horizon *tracker;
    horizon_reading reading = {0};
    assert_ok(horizon_create(sim, &tracker, &error));
    for (double end = sim_time(sim) + time; sim_time(sim) < end;) {
        long budget = budget_a_frame;
        assert_ok(pnd_sim_advance(sim, sim_time(sim) + 1 / 60.0, &error));
        reading = horizon_follow(tracker, sim, &budget);
    }
    horizon_free(tracker);
    return reading;
}

TEST(a_live_run_is_followed_and_can_start_again) {
    pnd_sim *sim = sim_of(scene_from("driven")), *judged = sim_of(scene_from("driven"));
    double real = chain_wrong_at(judged, 100, 0.01);
    horizon_reading reading = watch(sim, real + 1.3, LONG_MAX);
    require(reading.passed);
    assert_between(reading.time, 0.6 * real, real);

    /* The twins must take up the drive's phase. */
    require(sim_place(sim, (double[]){1, 0}, NULL) == PND_OK);
    reading = watch(sim, 2, LONG_MAX);
    require(reading.known && !reading.passed && reading.time == sim_time(sim));
    assert_between(reading.error, 1e-16, 1e-9);

    double before = sim_time(sim);
    reading = watch(sim, 2, 1);
    require(reading.known && !reading.passed);
    assert_between(reading.time, before + 0.1, sim_time(sim) - 0.1);
    pnd_sim_free(sim);
    pnd_sim_free(judged);
}

TEST(a_law_with_an_unknown_past_is_not_judged) {
    pnd_sim *sim = sim_of(scene_from("world.system=cart chain.links=1 chain.angle=175deg control.law=lqr"));
    require(watch(sim, 1, LONG_MAX).known);
    require(!watch(sim, 1, LONG_MAX).known);
    pnd_sim_free(sim);
}

TEST(a_quick_look_gives_up_on_a_long_steady_run) {
    pnd_scene *scene = scene_from("chain.angle=0.3rad");
    horizon_reading reading = find(scene, 5000, true);
    require(!reading.passed);
    assert_between(reading.time, 100, 4000);
    pnd_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_safe_and_close_for_every_method),
        cmocka_unit_test(it_is_safe_and_close_for_every_kind_of_chain),
        cmocka_unit_test(friction_may_end_the_chaos_just_in_time),
        cmocka_unit_test(it_is_safe_and_close_for_a_ball),
        cmocka_unit_test(it_is_safe_and_close_on_curves),
        cmocka_unit_test(steady_motion_never_reaches_it),
        cmocka_unit_test(a_closed_loop_is_compared_with_a_closed_loop),
        cmocka_unit_test(a_live_run_is_followed_and_can_start_again),
        cmocka_unit_test(a_law_with_an_unknown_past_is_not_judged),
        cmocka_unit_test(a_quick_look_gives_up_on_a_long_steady_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
