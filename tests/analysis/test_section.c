#include "support/check.h"

#include "analysis/chaos/bifurcation.h"
#include "analysis/chaos/section_fill.h"
#include "numeric/elementary.h"
#include "systems/chain/keys.h"

#include <stdio.h>

enum { MOST = 2000 };

static pnd_sim *sim_from(const char *words) {
    pnd_error error;
    pnd_scene *scene = scene_from("%s", words);
    pnd_sim *sim;
    assert_ok(pnd_sim_create(scene, &sim, &error));
    pnd_scene_free(scene);
    return sim;
}

/* One column at each crossing, with the sim stopped every `stride` s on the way. Returns how many there are. */
static int cross(const char *words, const char *when, double time, double stride, const char *name, double *values) {
    pnd_error error;
    pnd_sim *sim = sim_from(words);
    section_rule rule;
    section *cut;
    int column, count = 0;
    assert_ok(section_parse_rule(sim, when, "--when", &rule, &error));
    assert_ok(section_create(sim, rule, &cut, &error));
    assert_ok(section_find_column(cut, sim, name, "--y", &column, &error));
    for (double t = 0; t < time;) {
        t = fmin(t + stride, time);
        for (const double *row;;) {
            assert_ok(section_advance(cut, sim, t, NULL, &row, &error));
            if (!row)
                break;
            require(count < MOST);
            values[count++] = row[column];
        }
    }
    section_free(cut);
    pnd_sim_free(sim);
    return count;
}

TEST(the_double_pendulum_crosses_when_it_should) {
    double times[MOST];
    assert_int_equal(cross("double", "angle1=0", 7, 7, "t", times), 3);
    assert_near(times[0], 1.6341825604615603, 1e-12);
    assert_near(times[1], 3.6269337964635273, 1e-12);
    assert_near(times[2], 6.350670544148608, 1e-11);
}

TEST(a_turning_point_that_is_also_an_event_is_found_once) {
    static const char *const scenes[] = {"chain.links=1 chain.angle=0.01rad chain.friction=1e-4",
                                         "chain.links=1 chain.angle=0.01rad chain.quadratic_drag=0.1"};
    double times[MOST], period = TAU / sqrt(9.81);
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        assert_int_equal(cross(scenes[i], "rate1=0", 100 * period, 3, "t", times), 100);
        for (int swing = 0; swing < 100; swing++)
            assert_near(times[swing], (swing + 0.5) * period, 0.002);
    }
}

TEST(an_angle_is_matched_on_every_turn_but_not_at_the_start) {
    double angles[MOST];
    const char *spinning = "chain.links=1 world.gravity=0 chain.rate=100";
    assert_int_equal(cross(spinning, "angle1=-360deg", 10, 10, "angle1", angles), 159);
    for (int i = 0; i < 159; i++)
        assert_near(angles[i], (i + 1) * TAU, 1e-11);
    assert_int_equal(cross("chain.links=1 world.gravity=0 chain.rate=-100", "angle1=0", 10, 10, "t", angles), 0);
}

TEST(a_crossing_that_barely_happens_is_found) {
    /* The period from 1 rad is 2.139137600558689 s. These levels are above the swing for microseconds. */
    const char *swing = "chain.links=1 chain.angle=-1rad";
    char when[64];
    double times[MOST];
    for (int side = -1; side <= 1; side += 2)
        for (int by_position = 0; by_position < 2; by_position++) {
            snprintf(when, sizeof when, by_position ? "x1=%.17g" : "angle1=%.17grad",
                     (by_position ? sin(1) : 1) + side * 1e-11);
            int count = cross(swing, when, 21, 21, "t", times);
            assert_int_equal(count, side < 0 ? 10 : 0);
            for (int i = 0; i < count; i++)
                assert_near(times[i], (i + 0.5) * 2.139137600558689, 1e-5);
        }
}

TEST(any_column_matches_a_fine_search_however_the_run_is_stopped) {
    const struct {
        const char *scene, *column;
        double level;
    } cases[] = {
        {"double", "y2", -0.5},
        {"double", "rate2", 3},
        {"double solver.method=rk4", "x2", 0.3},
        {"driven", "energy", 0.5},
        {"world.system=cart chain.angle=2rad", "cart_v", 0.1},
        {"room", "y", 1.7},
        {"room", "vx", 0.01},
        {"room", "vy", 0},
        {"world.system=cart chain.links=1 chain.angle=170deg control.law=lqr control.noise=0.01", "u", 0.1},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char when[64];
        snprintf(when, sizeof when, "%s=%g", cases[i].column, cases[i].level);
        double times[MOST], again[MOST];
        int count = cross(cases[i].scene, when, 8.005, 9, "t", times), found = 0;
        assert_int_equal(cross(cases[i].scene, when, 8.005, 1 / 60.0, "t", again), count);
        pnd_sim *sim = sim_from(cases[i].scene);
        int column = pnd_sim_column(sim, cases[i].column);
        double before = INFINITY;
        for (int tick = 0; tick <= 16010; tick++) {
            require(pnd_sim_advance(sim, tick * 5e-4, NULL) == PND_OK);
            double now = pnd_sim_row(sim)[column];
            if (before < cases[i].level && now >= cases[i].level) {
                require(found < count);
                assert_between(times[found], sim_time(sim) - 5.001e-4, sim_time(sim) + 1e-12);
                assert_near(again[found], times[found], 1e-12);
                found++;
            }
            before = now;
        }
        require(found == count && count >= 2);
        pnd_sim_free(sim);
    }
}

TEST(the_drive_is_strobed_through_the_last_whole_period) {
    double values[MOST];
    assert_int_equal(cross("driven drive.torque=1.06", "drive", 300, 7.3, "angle1", values), 300);
    assert_near(values[299], -0.2465622651388, 1e-10);
    assert_int_equal(cross("driven drive.omega=20pi", "drive", 0.3, 1, "t", values), 3);
}

TEST(the_impact_map_of_a_box) {
    const char *box = "world.system=ball world.gravity=0 ball.radius=0 ball.x=1 ball.y=1 ball.vx=1 ball.vy=-2";
    double along[MOST] = {0}, tangential[MOST] = {0};
    assert_int_equal(cross(box, "impact", 3.2, 0.3, "along", along), 3);
    assert_int_equal(cross(box, "impact", 3.2, 9, "tangential", tangential), 3);
    const double expected[][2] = {{1.5, 1}, {8, -1}, {5, -2}};
    for (int i = 0; i < 3; i++) {
        assert_near(along[i], expected[i][0], 1e-12);
        assert_near(tangential[i], expected[i][1], 1e-12);
    }
}

TEST(orbits_of_one_energy_fill_the_section) {
    const char *const scenes[] = {"double", "world.system=cart chain.links=1", "wedge"};
    const double energies[] = {-20, -5, 12};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        pnd_error error;
        pnd_sim *sim = sim_from(scenes[i]);
        section_fill *fill;
        assert_ok(section_fill_create(sim, section_usual_rule(sim), energies[i], 12, 30, NULL, &fill, &error));
        int orbit = 0, rows = 0;
        double momentum, lowest = 0, highest = 0;
        for (const double *row;; rows++) {
            assert_ok(section_fill_next(fill, &row, &orbit, &momentum, &error));
            if (!row)
                break;
            assert_near(row[pnd_sim_column(sim, "energy")], energies[i], 1e-10);
            if (i < 2)
                assert_near(momentum, i ? 0 : row[4] + row[3] * cos(row[2] - row[1]), 1e-10);
            lowest = fmin(lowest, momentum), highest = fmax(highest, momentum);
        }
        require(orbit == 11 && rows > 100);
        /* With angle1 = 0, the double pendulum's momentum reaches √(2·9.43 J · 1 kg m²) either way. */
        if (i == 0)
            assert_between(highest - lowest, 0.9 * 2 * sqrt(2 * 9.43), 2 * sqrt(2 * 9.43));
        section_fill_free(fill);
        pnd_sim_free(sim);
    }
}

TEST(orbits_of_one_energy_start_inside_the_well) {
    /* Beyond three saddles, at a distance of 1, Hénon and Heiles's potential falls without end. */
    pnd_error error;
    pnd_sim *sim = sim_from("world.system=mechanism mechanism.coordinates=x,y mechanism.kinetic=(x'^2+y'^2)/2 "
                            "mechanism.potential=(x^2+y^2)/2+x^2*y-y^3/3");
    section_fill *fill;
    assert_ok(section_fill_create(sim, section_usual_rule(sim), 0.166, 12, 30, NULL, &fill, &error));
    int orbit = 0;
    double momentum;
    for (const double *row;;) {
        assert_ok(section_fill_next(fill, &row, &orbit, &momentum, &error));
        if (!row)
            break;
        assert_between(hypot(row[1], row[2]), 0, 1);
    }
    assert_int_equal(orbit, 11);
    section_fill_free(fill);
    pnd_sim_free(sim);
}

static int distinct_points(const bifurcation_slice *slice) {
    int period = 1;
    while (period < 64 && fabs(slice->points[slice->count - 1] - slice->points[slice->count - 1 - period]) > 1e-5)
        period++;
    return period;
}

TEST(the_period_doubles_where_the_textbook_says) {
    const double doublings[] = {1.0663, 1.0793, 1.0821};
    pnd_error error;
    pnd_scene *scene = scene_from("driven");
    for (int i = 0; i < COUNT_OF(doublings); i++) {
        bifurcation_request request = {{KEY_DRIVE_TORQUE, KEY_ALL},
                                       doublings[i] - 2e-4,
                                       doublings[i] + 2e-4,
                                       2,
                                       {SECTION_DRIVE, 0, 0},
                                       .column = 1,
                                       .skip = 1500,
                                       .time = 70,
                                       .threads = 2};
        bifurcation diagram;
        assert_ok(bifurcation_find(scene, &request, &diagram, &error));
        assert_int_equal(diagram.slices[0].count, 70);
        assert_int_equal(distinct_points(&diagram.slices[0]), 1 << i);
        assert_int_equal(distinct_points(&diagram.slices[1]), 2 << i);
        bifurcation_free(&diagram);
    }
    pnd_scene_free(scene);
}

TEST(lanes_pass_over_no_crossing) {
    static const char *const cases[][2] = {{"double", "angle1=0"},
                                           {"double", "rate2=1"},
                                           {"driven", "angle1=1rad"},
                                           {"cartpole control.law=lqr control.limit=3", "cart_x=0.01"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pnd_error error;
        pnd_scene *scene = scene_from("%s", cases[i][0]);
        pnd_sim *sim;
        assert_ok(pnd_sim_create(scene, &sim, &error));
        bifurcation_request request = {.low = -9, .high = 9, .count = 6, .skip = 0.5, .time = 12, .threads = 1};
        assert_ok(key_find("chain.rate", &request.key, &error));
        assert_ok(section_parse_rule(sim, cases[i][1], "when", &request.rule, &error));
        bifurcation found[2];
        for (int alone = 0; alone < 2; alone++) {
            request.alone = alone;
            assert_ok(bifurcation_find(scene, &request, &found[alone], &error));
        }
        int points = 0;
        for (int k = 0; k < request.count; k++) {
            const bifurcation_slice *a = &found[0].slices[k], *b = &found[1].slices[k];
            assert_int_equal(a->count, b->count);
            for (int j = 0; j < a->count; j++, points++)
                assert_near(a->points[j], b->points[j], 0);
        }
        assert_true(points > 0);
        bifurcation_free(&found[0]);
        bifurcation_free(&found[1]);
        pnd_sim_free(sim);
        pnd_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_double_pendulum_crosses_when_it_should),
        cmocka_unit_test(a_turning_point_that_is_also_an_event_is_found_once),
        cmocka_unit_test(an_angle_is_matched_on_every_turn_but_not_at_the_start),
        cmocka_unit_test(a_crossing_that_barely_happens_is_found),
        cmocka_unit_test(any_column_matches_a_fine_search_however_the_run_is_stopped),
        cmocka_unit_test(the_drive_is_strobed_through_the_last_whole_period),
        cmocka_unit_test(the_impact_map_of_a_box),
        cmocka_unit_test(orbits_of_one_energy_fill_the_section),
        cmocka_unit_test(orbits_of_one_energy_start_inside_the_well),
        cmocka_unit_test(the_period_doubles_where_the_textbook_says),
        cmocka_unit_test(lanes_pass_over_no_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
