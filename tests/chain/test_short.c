/* Short chains have recurrences of their own. A trace of drag sends the same chain through the general one. */
#include "rig.h"

#include "numeric/polynomial.h"
#include "numeric/random.h"
#include "sim/ensemble.h"
#include "systems/chain/shape.h"
#include "systems/chain/system.h"

#define SHAPES (2 * SHORT_COORDINATES - 1) /* on a pivot, and then on a cart */

static void set_between(pnd_scene *scene, key_ref key, random_stream *random, double low, double high) {
    pnd_error error;
    assert_ok(scene_set_number(scene, key, random_between(random, low, high), &error));
}

/* Every other round of the shapes has damping, and every third lacks a drive or the pivot's share of it. */
static pnd_scene *random_chain(random_stream *random, int trial) {
    int shape = trial % SHAPES, round = trial / SHAPES, links = 1 + shape % SHORT_COORDINATES;
    bool cart = shape >= SHORT_COORDINATES;
    pnd_scene *scene = scene_from("chain.links=%d %s control.joint=%d", links,
                                  cart             ? RIG_CART " cart.damping=0.4"
                                  : round % 3 == 0 ? RIG_DRIVE
                                  : round % 3 == 1 ? "drive.omega=3 drive.torque=2"
                                                   : "",
                                  !cart + round % (links + cart));
    const struct {
        key_id id;
        double low, high;
    } ranges[] = {{KEY_CHAIN_LENGTH, 0.4, 1.2},
                  {KEY_CHAIN_MASS, 0.5, 2},
                  {KEY_CHAIN_COM, -0.5, 1.3},
                  {KEY_CHAIN_INERTIA, 0.12, 0.3},
                  {KEY_CHAIN_ANGLE, -9, 9},
                  {KEY_CHAIN_RATE, -5, 5},
                  {KEY_CHAIN_DAMPING, 0, 0.3 * (round % 2)}};
    for (int link = 0; link < links; link++)
        for (int i = 0; i < COUNT_OF(ranges); i++)
            set_between(scene, (key_ref){ranges[i].id, link}, random, ranges[i].low, ranges[i].high);
    return scene;
}

static rig with_a_trace_of_drag(const pnd_scene *scene) {
    pnd_error error;
    pnd_scene *copy = scene_clone(scene);
    assert_ok(scene_assign(copy, "chain.drag=1e-100", &error));
    rig made = rig_open(copy);
    assert_false(shape_is_short(chain_shape_of(made.model)));
    return made;
}

TEST(every_shape_moves_as_in_the_general_recurrence) {
    random_stream random = {11};
    for (int trial = 0; trial < 12 * SHAPES; trial++) {
        pnd_error error;
        pnd_scene *scene = random_chain(&random, trial);
        rig general = with_a_trace_of_drag(scene), ticked = rig_open(scene_clone(scene)), free_run = rig_open(scene);
        assert_true(shape_is_short(chain_shape_of(free_run.model)));
        int size = general.model->size;
        double u = random_between(&random, -3, 3), tick = trial % 2 ? 0.0625 : 0.0078125;
        rig_run(&general, 0.5, u);
        assert_between(largest_difference(rig_run(&free_run, 0.5, u), general.state, size), 0, 2e-12);
        assert_near(rig_energy(&free_run, 0.5, u), rig_energy(&general, 0.5, u), 1e-11);
        while (ticked.motion->end < 0.5)
            assert_ok(motion_step(ticked.motion, u, (floor(ticked.motion->end / tick) + 1) * tick, &error));
        assert_between(largest_difference(rig_run(&ticked, 0.5, u), general.state, size), 0, 2e-12);
        for (int variable = 0; variable < size; variable++) {
            double terms[SERIES_TERMS];
            int degree = motion_polynomial(free_run.motion, variable, terms);
            assert_near(polynomial_at(terms, degree, 0.5 - free_run.motion->begin), general.state[variable], 2e-12);
        }
        rig_close(&general);
        rig_close(&ticked);
        rig_close(&free_run);
    }
}

TEST(so_it_does_on_every_set_of_lanes) {
    random_stream random = {12};
    for (int trial = 0; trial < 6 * SHAPES; trial++) {
        pnd_error error;
        pnd_scene *scene = random_chain(&random, trial);
        rig general = with_a_trace_of_drag(scene);
        rig_run(&general, 0.5, 0);
        assert_ok(scene_assign(scene, "ensemble.count=3", &error));
        for (instruction_set set = INSTRUCTIONS_BASELINE; set < INSTRUCTIONS_COUNT; set++) {
            if (!instructions_available(set))
                continue;
            ensemble *all;
            double middle[2 * SHORT_COORDINATES];
            assert_ok(ensemble_create(scene, &(ensemble_options){.threads = 1, .lanes = set}, &all, &error));
            assert_ok(ensemble_advance(all, 0.5, NULL, &error));
            ensemble_state(all, 1, middle);
            assert_between(largest_difference(middle, general.state, general.model->size), 0, 2e-12);
            ensemble_free(all);
        }
        rig_close(&general);
        pnd_scene_free(scene);
    }
}

/* Its angle then has only the powers 2, 6, 10… of the time, and none among the last two of a step. */
TEST(a_link_let_go_from_the_horizontal_keeps_its_period) {
    const double quarter = 1.8540746773013719 / sqrt(9.81); /* K(½)·√(l/g) */
    for (int ticked = 0; ticked < 2; ticked++) {
        pnd_error error;
        rig r = rig_open(scene_from("chain.links=1 chain.angle=90deg"));
        while (ticked && r.motion->end < quarter)
            assert_ok(motion_step(r.motion, 0, r.motion->end + 0.1, &error));
        assert_near(rig_run(&r, quarter, 0)[0], 0, 2e-15);
        assert_near(rig_run(&r, 100 * quarter, 0)[1], 0, 1e-12);
        rig_close(&r);
    }
}

TEST(a_spinning_link_turns_less_than_half_a_turn_in_a_step) {
    pnd_error error;
    rig r = rig_open(scene_from("chain.links=1 chain.rate=1000 world.gravity=0"));
    assert_ok(motion_step(r.motion, 0, INFINITY, &error));
    assert_between(1000 * r.motion->end, 1, 2);
    rig_close(&r);
}

TEST(light_links_under_a_heavy_one_keep_their_energy) {
    rig r = rig_open(scene_from("chain.links=5 chain.mass=1e-3,1e-3,1e-3,1e-3,1 chain.angle=100deg"));
    double start = rig_energy(&r, 0, 0);
    for (int i = 1; i <= 20; i++)
        assert_near(rig_energy(&r, 0.1 * i, 0), start, 3e-12);
    rig_close(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_moves_as_in_the_general_recurrence),
        cmocka_unit_test(so_it_does_on_every_set_of_lanes),
        cmocka_unit_test(a_link_let_go_from_the_horizontal_keeps_its_period),
        cmocka_unit_test(a_spinning_link_turns_less_than_half_a_turn_in_a_step),
        cmocka_unit_test(light_links_under_a_heavy_one_keep_their_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
