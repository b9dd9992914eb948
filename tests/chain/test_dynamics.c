/* Derivatives and tangents, against closed forms and differences. */
#include "chain/rig.h"

#include "integrate/dynamics.h"

#define MOST 8 /* state variables */
#define NUDGE 1e-6

static const char *const SCENES[] = {"double", RIG_TRIPLE RIG_FRICTION RIG_DRIVE " control.joint=2",
                                     RIG_TRIPLE RIG_FRICTION RIG_CART " cart.damping=0.4"};

TEST(the_derivative_is_the_textbook_cart_pole) {
    rig r = rig_open(
        scene_from("world.system=cart chain.links=1 chain.length=2 chain.mass=0.5 cart.mass=5 cart.damping=1"));
    dynamics *equations = dynamics_create(r.compiled);
    double state[] = {3, 0.4, 2.2, -1.5}, got[4], sine = sin(2.2), cosine = cos(2.2);
    dynamics_derivative(equations, 0, state, 7, got);
    double push = (7 - 0.4 + 0.5 * sine * (2 * 1.5 * 1.5 + 9.81 * cosine)) / (5 + 0.5 * sine * sine);
    double want[] = {0.4, push, -1.5, -(9.81 * sine + push * cosine) / 2};
    assert_between(largest_difference(got, want, 4), 0, 1e-14);
    free(equations);
    rig_close(&r);
}

/* The start and u, with variable j moved; u is the last. */
static double nudged(const rig *r, int j, double by, double u, double *state) {
    memcpy(state, r->start, MOST * sizeof *state);
    if (j == r->model->size)
        return u + by;
    state[j] += by;
    return u;
}

TEST(jacobians_match_differences) {
    for (int scene = 0; scene < COUNT_OF(SCENES); scene++) {
        rig r = rig_open(scene_from("%s", SCENES[scene]));
        dynamics *equations = dynamics_create(r.compiled);
        int size = r.model->size;
        double a[MOST * MOST], b[MOST], state[MOST], above[MOST], below[MOST];
        dynamics_jacobians(equations, 0.3, r.start, 2, a, b);
        for (int j = 0; j <= size; j++) {
            dynamics_derivative(equations, 0.3, state, nudged(&r, j, NUDGE, 2, state), above);
            dynamics_derivative(equations, 0.3, state, nudged(&r, j, -NUDGE, 2, state), below);
            for (int i = 0; i < size; i++)
                assert_near(j < size ? a[i * size + j] : b[i], (above[i] - below[i]) / (2 * NUDGE), 1e-7);
        }
        free(equations);
        rig_close(&r);
    }
}

/* Row j is the derivative of the state at t by start variable j; the last is that by u. */
static void carry_all(rig *r, double t, double u, double *rows) {
    pnd_error error;
    int size = r->model->size;
    double vectors[MOST + 1][MOST + 1] = {0};
    for (int j = 0; j <= size; j++)
        vectors[j][j] = 1;
    tangent_set all = {vectors[0], size + 1, MOST + 1, .input_at = size, .input_unit = 1};
    while (r->motion->end < t) {
        assert_ok(motion_step(r->motion, u, INFINITY, &error));
        assert_ok(motion_carry(r->motion, r->motion->begin, fmin(t, r->motion->end), &all, &error));
    }
    for (int i = 0; i < (size + 1) * size; i++)
        rows[i] = vectors[i / size][i % size];
}

TEST(tangents_match_differences_under_every_method) {
    const char *const methods[] = {"taylor", "rk4", "semi-euler", "euler"};
    for (int trial = 0; trial < COUNT_OF(SCENES) * COUNT_OF(methods); trial++) {
        rig r = rig_open(scene_from("%s solver.step=0.02 solver.method=%s", SCENES[trial / 4], methods[trial % 4]));
        int size = r.model->size;
        double rows[(MOST + 1) * MOST], state[MOST], ends[2][MOST];
        carry_all(&r, 0.505, 0, rows);
        for (int j = 0; j <= size; j++) {
            for (int side = 0; side < 2; side++) {
                double u = nudged(&r, j, side ? NUDGE : -NUDGE, 0, state);
                motion_place(r.motion, 0, state, NULL);
                memcpy(ends[side], rig_run(&r, 0.505, u), sizeof ends[side]);
            }
            for (int i = 0; i < size; i++)
                assert_near(rows[j * size + i], (ends[1][i] - ends[0][i]) / (2 * NUDGE), 1e-6);
        }
        rig_close(&r);
    }
}

/* The motion takes its longest steps here, each many swings of the tangent. */
TEST(tangents_are_exact_at_rest) {
    rig r = rig_open(scene_from("chain.links=1 world.gravity=900"));
    double rows[6] = {0};
    carry_all(&r, 2.5, 0, rows);
    double want[] = {cos(75), -30 * sin(75), sin(75) / 30, cos(75), (1 - cos(75)) / 900, sin(75) / 30};
    assert_between(largest_difference(rows, want, 6), 0, 1e-10);
    rig_close(&r);
}

/* For one link, the phase area shrinks at exactly damping / inertia. */
TEST(tangents_obey_liouville) {
    rig r = rig_open(scene_from("chain.links=1 chain.angle=2rad chain.damping=0.3" RIG_DRIVE));
    double rows[6] = {0};
    carry_all(&r, 5, 0, rows);
    assert_near(rows[0] * rows[3] - rows[1] * rows[2], exp(-0.3 * 5), 1e-12);
    rig_close(&r);
}

/* A tangent that has a place for u always goes in dual numbers. The last two scenes outrun the short cut. */
TEST(tangents_along_a_step_agree_with_dual_numbers) {
    const char *const scenes[] = {"double",
                                  "double chain.mass.2=5 chain.rate=3",
                                  "driven",
                                  "single chain.angle=90deg",
                                  "double chain.angle=1e-6rad",
                                  "single chain.angle=0 world.gravity=900"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        pnd_error error;
        rig r = rig_open(scene_from("%s", scenes[i]));
        int size = r.model->size;
        double along[5] = {0.3, -1, 0.7, 0.2}, dual[5] = {0.3, -1, 0.7, 0.2};
        while (r.motion->end < 2) {
            assert_ok(motion_step(r.motion, 0, INFINITY, &error));
            double from = r.motion->begin, to = r.motion->end;
            assert_ok(motion_carry(r.motion, from, to, &(tangent_set){along, 1, .stride = 5}, &error));
            assert_ok(motion_carry(r.motion, from, to, &(tangent_set){dual, 1, 5, 4, .input_unit = 1}, &error));
        }
        assert_between(largest_difference(along, dual, size), 0, 1e-10);
        rig_close(&r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_derivative_is_the_textbook_cart_pole),
        cmocka_unit_test(jacobians_match_differences),
        cmocka_unit_test(tangents_match_differences_under_every_method),
        cmocka_unit_test(tangents_are_exact_at_rest),
        cmocka_unit_test(tangents_obey_liouville),
        cmocka_unit_test(tangents_along_a_step_agree_with_dual_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
